"""The tagger on constituents, and the scorer of CoNLL-2005."""

import random

import pytest

from probing.stats.results import where
from probing.tagger.facts import REACH
from probing.tagger.features import Features
from probing.tagger.kinds import SPANS
from probing.tagger.propositions import find_propositions
from probing.tagger.props import score_props, write_props
from probing.tagger.scoring import ALL, Outcome, score
from probing.tagger.trials import Recipe, Request
from semlink.io.errors import InputError
from semlink.readers import SplitFiles, read_corpus
from semlink.readers.joins import join_spans
from tests.probing.tagger_corpus import bracketed, span_corpus
from tests.probing.tagger_results import Reported, column, compare, row


def candidates(sentence):
    (proposition,) = find_propositions([sentence], SPANS.arguments_in)
    return [" ".join(sentence.words[one.start : one.end]) for one in SPANS.describe(proposition)[1]]


def test_candidates_are_the_sisters_of_ancestors_and_parts_of_some():
    tree = "(S (NP DT/the NN/cat) ,/, (VP MD/may (VP VB/take (NP DT/a NN/nap) (PP IN/on (NP DT/the NN/mat)))) ./.)"
    assert candidates(bracketed(tree)) == ["the cat", "may", "a nap", "nap", "on the mat", "the mat"]


def test_a_huge_flat_tree_gives_a_bounded_number_of_candidates():
    assert len(candidates(bracketed(f"(S {'NN/a ' * 2500} VB/go {'NN/b ' * 2500})"))) == 2 * REACH


@pytest.mark.parametrize(("extent", "reachable"), [((0, 2), 1), ((3, 8), 1), ((3, 4), 0), ((5, 8), 0), ((0, 5), 0)])
def test_an_argument_is_one_candidate_or_a_run_of_sisters(extent, reachable):
    tree = "(S (NP DT/the NN/cat) (VP VBD/saw (NP DT/a NN/dog) ,/, (ADJP RB/very JJ/wet)))"
    propositions = find_propositions([bracketed(tree, A1=extent)], SPANS.arguments_in)
    assert Features(propositions, SPANS).count_reachable(propositions) == reachable


def props(path, *sentences):
    """A sentence is its columns, each a string of cells."""
    blocks = ("\n".join(map(" ".join, zip(*map(str.split, columns), strict=True))) for columns in sentences)
    path.write_text("\n\n".join(blocks) + "\n")
    return path


@pytest.mark.parametrize(
    ("gold", "predicted", "totals"),
    [
        ("(A0* *) (V*) (AM-TMP*) *", "(A0* *) (V*) (AM-TMP*) *", (2, 0, 0)),  # modifiers count, and V does not
        ("(A0* *) (V*) * *", "* (A0*) (V*) * *", (0, 1, 1)),  # the words must match
        ("(A0* *) (V*) * *", "(A1* *) (V*) * *", (0, 1, 1)),  # and the label
        ("(A1*) * (V*) (C-A1* *)", "(A1*) * (V*) (C-A1* *)", (1, 0, 0)),  # pieces count once
        ("(A1*) * (V*) (C-A1* *)", "(A1*) * (V*) * *", (0, 1, 1)),  # and all must be there
        ("(A1*) * (V*) (C-A1* *)", "(A1*) * (V*) (A1* *)", (0, 2, 1)),
        ("(A1* *) (V*) * *", "(A1*) (C-A1*) (V*) * *", (0, 1, 1)),  # adjacent pieces are not merged
        ("(A1*) (A1*) (V*) (C-A1*) *", "(A1*) * (V*) * *", (1, 0, 1)),  # a piece joins the nearest before it
        ("(C-A1*) * (V*) (A1*) *", "(A1*) * (V*) (A1*) *", (2, 0, 0)),  # or else stands alone
        ("(C-A1*) * (V*) (C-A1*) *", "(A1*) * (V*) (C-A1*) *", (1, 0, 0)),
        ("(A0*) (R-A0*) (V*) * *", "* (R-A0*) (V*) * *", (1, 0, 1)),  # a reference is scored apart
        ("(R-A0*) (A0*) (V*) (C-R-A0*) *", "* (A0*) (V*) * *", (1, 0, 1)),
        ("(A1-DSP*) * (V*) * *", "(A1*) * (V*) * *", (0, 1, 1)),
        ("(A0*) * (V*) * (C-V*)", "(A0*) * (V*) * *", (1, 0, 0)),  # a wrong V spoils nothing
        ("* * (V*) * *", "* * (V*) * *", (0, 0, 0)),
    ],
)
def test_each_rule_of_the_conll_scorer(tmp_path, gold, predicted, totals):
    lemmas = "- - go - -"
    found = score_props(props(tmp_path / "gold", (lemmas, gold)), props(tmp_path / "ours", (lemmas, predicted)))
    assert (found.totals, found.perfect) == (totals, totals[1:] == (0, 0))
    assert found.missed["V"] == found.excess["V"] == ("C-V" in gold)
    assert totals[0] or found.precision_recall_f1 == (0, 0, 0)


def test_propositions_pair_by_position_and_lemma(tmp_path):
    first, second = "(V*) (A1*) (A2*)", "(A0*) (A1*) (V*)"
    gold = props(tmp_path / "gold", ("go - see", first, second), ("go - -", first), ("go - -", first))
    ours = props(tmp_path / "ours", ("- - see", second), ("went - -", first), ("go - see", "(V*) (A1* *)", second))
    found = score_props(gold, ours)
    assert (found.totals, found.propositions, found.perfect) == ((2, 1, 6), 4, 1)
    assert found.precision_recall_f1 == pytest.approx((2 / 3, 1 / 4, 4 / 11))
    for wrong in ([("- -",), ("- - -",), ("- - -",)], [("- - -",)]):
        with pytest.raises(InputError, match="not as long as in gold"):
            score_props(gold, props(tmp_path / "ours", *wrong))


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("props")
    return compare(span_corpus(), folder=folder), folder


def test_every_shape_of_argument_is_learnt_and_pb_takes_every_verb(planted):
    tables, _ = planted
    for comparison, formalism, used in (("pb", "pb", 60), ("pb-vn", "vn", 48)):
        found = row(tables, "rolesets_spans", comparison=comparison, setting="no-sense", formalism=formalism)
        assert (found["correct"], found["f1"]) == (12 * (3 + 2 + 1 + 1), 1)
        assert row(tables, "rolesets_spans_notes", comparison=comparison, subject="used", split="test")["count"] == used
    assert row(tables, "rolesets_spans", setting="no-verb", formalism="pb")["f1"] == 1
    assert row(tables, "rolesets_spans", setting="no-verb", formalism="vn")["f1"] < 0.8
    assert list(tables["rolesets_spans"].dtypes) == list(tables["rolesets"].dtypes)
    assert set(tables["rolesets_notes"].text) == {"the corpus has no dependency relations"}


def test_the_props_files_score_as_the_table_says(tmp_path):
    sentences, generator = span_corpus(), random.Random(0)
    for one in sentences:  # noise, so that there are mistakes of every kind
        one.constituents = [span for span in one.constituents if span.label == "TOP" or generator.random() < 0.7]
    scores = where(compare(sentences, folder=tmp_path)["rolesets_spans"], scope="all")
    written = [path for path in tmp_path.glob("*/*.props") if ".gold." not in path.name]
    assert len(written) == 4 + 2 * 4 + 2
    for path in written:
        split, formalism, setting, _ = path.name.split(".")
        (ours,) = where(scores, comparison=path.parent.name, setting=setting, formalism=formalism).itertuples()
        found = score_props(path.with_name(f"{split}.{formalism}.gold.props"), path)
        assert found.totals == (ours.correct, ours.excess, ours.missed) and ours.missed
        assert path.read_text().count("\n\n") == 60


@pytest.mark.parametrize("origin", ["gold", "predicted", "unstated"])
def test_the_report_marks_whose_trees_are_gold(tmp_path, origin):
    sentences = span_corpus(train=60, test=20)
    for one in sentences:
        one.syntax_origin = origin
    reported = Reported(compare(sentences, "no-sense", "no-verb"), tmp_path)
    basic, alone = (reported.tables[f"rolesets-spans-{name}-toy"] for name in ("basic", "propbank"))
    assert origin in basic.header[2] and origin in reported.answer.caveats[0]
    assert column(basic, "paper, predicted trees") == ["0.789", "0.735", "0.770", "0.618"]
    assert not any("paper" in heading for heading in alone.header)


def test_sentences_without_a_tree_are_counted():
    sentences = span_corpus(train=30, test=10)
    sentences[-2].constituents = sentences[-2].predicates[0].spans = None
    note = row(compare(sentences, "no-sense"), "rolesets_spans_notes", comparison="pb", subject="no tree", split="test")
    assert (note["count"], note["total"]) == (1, 10)


def wsj_spans(shared_data):
    splits = ("train", "dev", "test")
    return read_corpus(
        "conll2012", [SplitFiles(one, shared_data / "wsj-spans" / f"{one}.gold_conll") for one in splits]
    )


def test_gold_against_itself_gives_the_documented_counts(shared_data, tmp_path):
    ewt = read_corpus("up1", [SplitFiles("dev", shared_data / "up-english-ewt" / "en_ewt-up-dev.conllu")])
    join_spans(ewt, [shared_data / "ewt-propbank" / "ewt-gold-skel.tar.gz"])
    wsj = wsj_spans(shared_data)
    for sentences, split, count in (
        (wsj, "train", 13_795),
        (wsj, "dev", 3_813),
        (wsj, "test", 2_435),
        (ewt, "dev", 9_496),
    ):
        among = [one for one in sentences if one.split == split]
        for predicate in (predicate for one in among for predicate in one.predicates):
            predicate.is_verb = True  # the counts include nouns and adjectives
        propositions = tuple(find_propositions(among, SPANS.arguments_in))
        outcomes = [Outcome(one, one.gold["pb"], one.gold["pb"], True, 0) for one in propositions]
        write_props(tmp_path, Request("same", "pb", split, Recipe("sense"), propositions), outcomes, among)
        written = score_props(tmp_path / f"{split}.pb.gold.props", tmp_path / f"{split}.pb.same.props")
        assert written.totals == (count, 0, 0) and score(outcomes, SPANS.as_scored)[ALL].correct == count


def test_the_wsj_sample_is_tagged_well_above_a_plain_tagger(shared_data):
    tables = compare(wsj_spans(shared_data), "no-sense")
    assert row(tables, "rolesets_spans", comparison="pb", split="dev")["f1"] >= 0.825


def test_a_split_without_senses_gets_no_score_for_knowing_them():
    sentences = span_corpus(train=30, dev=10, test=10)
    for one in sentences[40:]:
        one.predicates[0].roleset = None
    tables = compare(sentences, "sense", "no-sense")
    assert set(where(tables["rolesets_spans"], setting="sense").split) == {"dev"}
    assert (
        row(tables, "rolesets_spans_notes", topic="skipped", subject="sense")["text"] == "the test split has no senses"
    )


def test_a_treebank_without_predicates_is_not_mentioned():
    sentences = span_corpus(train=5, dev=5)
    for one in sentences:
        one.predicates.clear()
    assert all(table.empty for table in compare(sentences).values())
