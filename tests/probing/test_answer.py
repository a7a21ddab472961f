"""The report finds an effect that was planted, and none where there is none."""

import pandas as pd
import pytest

from probing.overview import CorpusInfo
from probing.report import paper_claims
from probing.report.claims import FAILS, HOLDS, UNCLEAR, UNTESTABLE
from probing.report.opening import questions
from probing.report.opening.cautions import cautions
from probing.settings import Settings
from probing.stats.names import WORD_TASKS
from tasks.comparisons import Comparison
from tests.probing.planted_study import ROLES, SPANS, Planted, knowledge_tables, treebank


def both(variant, shift, tasks=ROLES):
    return {(task, variant): shift for task in tasks[1:]}


def text_of(answer):
    return " ".join([answer.headline, *answer.paragraphs, *answer.details])


@pytest.fixture
def answer(tmp_path):
    def of(question=0, index=0, **planted):
        found = questions(Planted(**planted).results(tmp_path))[question].answers[index]
        return found.conclusion, text_of(found)

    return of


def test_a_planted_shift_is_found_with_its_size(answer):
    conclusion, text = answer(shifts={("role.vn", "main"): -1, ("role.fn", "main"): 0.5}, noise=0.001)
    assert conclusion == "effect"
    assert "from lower layers for VerbNet and from higher layers for FrameNet than for PropBank" in text
    assert "moves by −1.00 [" in text and "and +0.50 [" in text
    assert "No control was run" in text and "over 3 seeds alone" in text


def test_no_effect_is_found_where_there_is_none_whatever_the_controls_do(answer):
    conclusion, text = answer(variants=("verb-groups",), shifts=both("verb-groups", -2))
    assert conclusion == "none"
    assert text.startswith("No: ") and "verb groups" not in text


def test_a_significant_but_tiny_shift_is_no_effect(answer):
    assert answer(shifts=both("main", -0.1), noise=0.001)[0] == "none"


def test_the_controls_that_reproduce_the_shift_are_named(answer):
    shifts = both("main", -1) | both("verb-groups", -2) | {("role.vn", "standardised"): -1}
    _, text = answer(
        variants=("verb-groups", "lemma-groups", "random-encoder", "standardised"), shifts=shifts, noise=1e-4
    )
    assert "But a control does the same" in text and "does not pass every check" in text
    assert "It also arises with the control “random verb groups”, so " in text
    assert "Random verb groups: reproduced for VerbNet (−2.00) and FrameNet (−2.00)" in text
    assert "Random lemma groups: absent for VerbNet (+0.00) and FrameNet (+0.00). Random weights: absent" in text
    assert "Standardised layers: reproduced for VerbNet (−1.00); absent for FrameNet (+0.00)" in text


def test_a_shift_that_no_control_reproduces_stands_unqualified(answer):
    _, text = answer(variants=("verb-groups",), shifts={("role.vn", "main"): -1})
    assert "for VerbNet than for PropBank. Against" in text
    assert "For FrameNet it is negligible" in text


@pytest.mark.parametrize(
    ("planted", "reason"),
    [
        ({"seeds": (1,), "shifts": both("main", -2)}, "one seed"),
        ({"shifts": both("main", -0.15), "noise": 0.001, "levelled": False}, "it is still growing"),
        ({"shifts": both("main", -1), "variants": ("resampled-verbs",), "draw_noise": 1}, "over 12 draws of resampled"),
        ({"noise": 0.5}, "allows both a real shift and none"),
        ({"uniform": True}, "barely left their uniform start"),
        (
            {"variants": ("majority",), "shifts": both("main", -2), "accuracies": {("role.fn", "main"): 0.45}},
            "for FrameNet, the probe does not clearly beat the majority label",
        ),
    ],
)
def test_weak_data_support_no_conclusion(answer, planted, reason):
    conclusion, text = answer(**planted)
    assert conclusion == "open"
    assert text.startswith("No conclusion") and reason in text


def test_a_gap_in_accuracy_is_told_from_none(answer):
    _, text = answer(accuracies={("role.pb", "main"): 1, ("role.vn", "main"): 1, ("role.fn", "main"): 0.6})
    assert "Test accuracy is 1.000 for PropBank" in text
    assert "For VerbNet, the data do not show a difference" in text


@pytest.mark.parametrize(("roles", "from_maps"), [("maps", True), ("instances", False)])
def test_the_cautions_give_what_the_lexicon_predicts_whatever_the_labels_source(tmp_path, roles, from_maps):
    results = Planted(corpora=(treebank(roles=roles, note="Projected roles."),), sentences=4).results(tmp_path)
    path = tmp_path / "corpora/en/sentences.parquet"
    pd.read_parquet(path).eval("syntax_origin = split").replace({"syntax_origin": {"dev": "predicted"}}).to_parquet(
        path
    )
    text = " ".join(cautions(results)["en"])
    share = results.table("predictability", task="role.vn").share.item()
    assert f"The lexicon entry and the PropBank label alone predict {share:.1%} of VerbNet's labels" in text
    assert ("96.6%" in text, "69%" in text) == (from_maps, from_maps)
    assert "In dev, a parser's predicted columns stand in" in text and text.endswith("Projected roles.")


def test_one_seed_leaves_the_controls_untested(tmp_path):
    study = Planted(seeds=(1,), sentences=5, variants=("verb-groups",), shifts=both("main", -2))
    assert set(study.analysed(tmp_path)["verdicts"].verdict) == {"untested"}


def test_a_comparison_of_ones_own_is_answered_in_its_own_words(tmp_path):
    mine = Comparison(tasks=["a", "b"], names={"b": "SUD"}, noun="scheme", tgt="dependent", side="tgt")
    settings, corpora = Settings(comparisons={"mine": mine}), (CorpusInfo("fr"),)
    study = Planted(
        ("a", "b"), shifts={("b", "main"): -2}, centres={("b", "tgt"): 7.5}, settings=settings, corpora=corpora
    )
    (question,) = questions(study.results(tmp_path))
    assert question.title == "Does the scheme change what the probe finds?"
    assert question.answers[0].headline.startswith("Yes: the probe reads the dependent from higher layers for SUD than")


def test_a_study_that_compares_nothing_says_what_each_probe_beats(answer):
    _, text = answer(tasks=("pos", "mine"), variants=("majority",), accuracies={("mine", "main"): 0.4})
    assert text.startswith("For pos, the probe clearly beats every baseline") and "For mine, the probe is not" in text


def test_the_opening_says_that_the_verb_explains_the_shift_and_yet_the_model_knows_classes(tmp_path):
    shifts = both("main", -1) | both("shuffled-lexicon", -1.8)
    study = Planted(variants=("shuffled-lexicon",), shifts=shifts, sentences=4, tables=knowledge_tables())
    shift, knowledge = (text_of(question.answers[0]) for question in questions(study.results(tmp_path)))
    assert "needing to know the verb is enough" in shift
    assert knowledge.startswith("Yes: ") and "31% of verbs for VerbNet (nulls: 7% at most)" in knowledge
    assert "The VerbNet probe barely beats a look-up" in knowledge and "the FrameNet probe beats it" in knowledge


@pytest.mark.parametrize(
    ("findings", "start"),
    [(("yes", "no"), "In part"), (("unclear", "no"), "Unclear"), (("untested",) * 2, "Not tested")],
)
def test_knowledge_is_claimed_only_where_a_test_found_it(answer, findings, start):
    _, text = answer(1, sentences=2, tables=knowledge_tables(findings))
    assert text.startswith(start) and "their roles" not in text
    assert ("knows something of their classes" in text) == ("yes" in findings)


@pytest.mark.parametrize(
    ("shift", "said"), [(-0.8, "does not change the answer"), (0, "changes the answer for VerbNet")]
)
def test_the_span_is_set_against_the_head(answer, shift, said):
    shifts = both("main", -1) | both("main", shift, SPANS)
    _, text = answer(0, 1, tasks=(*ROLES, *SPANS), shifts=shifts, sentences=2)
    assert text.startswith(f"Reading the argument span in place of the argument's head {said}")


def test_several_encoders_open_with_one_table_and_say_what_word_order_explains(tmp_path):
    accuracies = {("gpt", task, "main"): 0.6 for task in ROLES}
    accuracies |= {("gpt", "role.vn", "read-twice"): 0.75, ("gpt", "role.fn", "read-twice"): 0.55}
    accuracies |= {("gpt", "role.pb", "read-twice"): 0.95}
    shifts = both("main", -1) | {("gpt", "role.fn", "main"): 0}
    study = Planted(variants=("read-twice",), encoders=("gpt", "bert"), accuracies=accuracies, shifts=shifts)
    (question,) = questions(study.results(tmp_path))
    (table,), (found,) = question.tables, question.answers
    rows = [dict(zip(table.header, row, strict=True)) for row in table.rows]
    assert [(row["encoder"], row["lead"][:2], row["finding"]) for row in rows[4:]] == [
        ("gpt", "−0", "negligible"),
        ("bert", "to", "lower"),
    ]
    assert float(rows[5]["shift, % of depth"].split()[0].replace("−", "-")) == pytest.approx(-100 / 12, abs=0.3)
    assert {"read twice", "order: after", "order: before"} < set(table.header)
    assert found.headline == "The encoders disagree on the shift. bert scores best for PropBank, VerbNet and FrameNet."
    assert all(
        said in text_of(found) for said in ("PropBank, it may", "VerbNet, in part", "FrameNet, nothing shows it")
    )


@pytest.mark.parametrize(
    ("planted", "expected"),
    [
        ({"shifts": {("role.vn", "main"): -2, ("role.fn", "main"): -2.6}}, [HOLDS, HOLDS, HOLDS]),
        ({"shifts": {("role.vn", "main"): -2.6, ("role.fn", "main"): -2}}, [HOLDS, HOLDS, FAILS]),
        ({}, [FAILS, FAILS, FAILS]),
        ({"uniform": True}, [UNCLEAR, UNCLEAR, UNCLEAR]),
        ({"tasks": ("role.pb",)}, [UNTESTABLE] * 3),
    ],
)
def test_the_papers_findings_hold_where_they_are_planted_and_nowhere_else(tmp_path, planted, expected):
    centres = {("ttype", "src"): 3.5, ("lex.unit", "src"): 4}
    study = Planted(**{"tasks": (*WORD_TASKS[1:], *ROLES), "sentences": 2, "centres": centres} | planted)
    claims = paper_claims.claims(study.results(tmp_path), study.encoders[0], study.corpora[0])
    topics = ("depend on the formalism", "VerbNet's predicate uses", "deeper layers than FrameNet", "German PropBank")
    assert [claim.verdict for topic in topics for claim in claims if topic in claim.text] == [*expected, UNTESTABLE]
