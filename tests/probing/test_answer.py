"""The report finds an effect that was planted, and none where there is none."""

import pytest

from probing.overview import CorpusInfo
from probing.report.answer import answers
from probing.stats.results import Results
from tests.probing.planted_study import Planted


def both(variant, shift):
    return {("role.vn", variant): shift, ("role.fn", variant): shift}


@pytest.fixture
def answer(tmp_path):
    def of(**planted):
        study = Planted(**planted)
        study.analysed(tmp_path)
        (found,) = answers(Results(tmp_path, study.overview))
        controls = map(": ".join, found.controls)
        return found.conclusion, " ".join([found.headline, *found.paragraphs, *controls, *found.caveats])

    return of


def test_a_planted_shift_is_found_with_its_size(answer):
    conclusion, text = answer(shifts={("role.vn", "main"): -1, ("role.fn", "main"): 0.5}, noise=0.001)
    assert conclusion == "effect"
    assert "from lower layers for VerbNet and from higher layers for FrameNet than for PropBank" in text
    assert "moves by −1.00 [" in text and "and +0.50 [" in text
    assert "No control was run" in text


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
    assert (
        "Random verb groups: reproduced for VerbNet (−2.00) and FrameNet (−2.00), so needing to know the verb" in text
    )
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
        ({"tasks": ("pos", "role.pb")}, "needs role.pb and at least one other"),
        ({"tasks": ("role.vn", "role.fn")}, "needs role.pb and at least one other"),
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
    assert "Dev accuracy is 1.000 for PropBank" in text
    assert "For VerbNet, the data do not show a difference" in text


@pytest.mark.parametrize(("roles", "biased"), [("maps", True), ("instances+maps", True), ("instances", False)])
def test_the_kind_of_labels_and_the_note_are_stated(answer, roles, biased):
    _, text = answer(corpora=(CorpusInfo("en", roles, note="Projected roles."),))
    assert ("may favour lexical layers" in text) == biased
    assert text.endswith("Projected roles.")


def test_one_seed_leaves_the_controls_untested(tmp_path):
    study = Planted(seeds=(1,), sentences=5, variants=("verb-groups",), shifts=both("main", -2))
    assert set(study.analysed(tmp_path)["verdicts"].verdict) == {"untested"}
