from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from probing.knowledge import ridge
from probing.knowledge.evidence import Resamples
from probing.knowledge.study import VerbTests
from probing.knowledge.variants import DIFFERENCES, SCORES
from probing.knowledge.verb_class import VerbClass, class_evidence
from probing.probes.probe import TEST, TRAIN
from probing.settings import Settings
from tasks.comparisons import Comparison
from tests.probing.planted_verbs import COMPARISONS, FACTS, SETTINGS, Verbs, run_tests


def test_the_closed_form_is_ridge_regression_with_each_verb_left_out():
    random = np.random.default_rng(0)
    vectors, targets = random.normal(3, [1, 10, 100, 1, 1], size=(20, 5)), random.normal(2, size=(20, 3))
    standardised = (vectors - vectors.mean(0)) / vectors.std(0)
    expected = cross_val_predict(Ridge(5 * ridge.PENALTY), standardised, targets, cv=LeaveOneOut())
    np.testing.assert_allclose(ridge.from_vectors(vectors) @ targets, expected, atol=1e-3)


def test_picking_the_best_layer_does_not_pass_for_a_lead():
    resamples, random = Resamples(200), np.random.default_rng(0)
    leads = [resamples.lead(random.integers(2, size=(13, 200)) - random.integers(2, size=200)) for _ in range(200)]
    assert np.mean([lead.value for lead in leads]) > 0.04
    assert np.mean([lead.low > 0 for lead in leads]) <= 0.05
    assert np.mean([lead.p <= 0.025 for lead in leads]) <= 0.05


def test_planted_classes_are_found_by_both_tests_in_their_layer(tmp_path):
    verbs = Verbs.draw(0)
    knowledge, verdicts = run_tests(tmp_path, verbs, "class")
    assert verdicts.finding.to_dict() == {"verb-class": "yes", "unseen-verbs": "yes"}
    assert verdicts.loc["verb-class", ["verbs", "labels", "best_layer"]].tolist() == [80, 4, 2]
    whole = knowledge[knowledge.layer.isna()].set_index(["test", "variant"])
    assert set(whole.index) == {(test, variant) for test in SCORES for variant in SCORES[test] | DIFFERENCES[test]}
    assert ((knowledge.low <= knowledge.value) & (knowledge.value <= knowledge.high)).all()
    assert whole.low["verb-class", "context"] > 0.4
    assert whole.value["verb-class", "majority"] == verbs.classes.value_counts().max() / 80
    unseen = whole.value["unseen-verbs"]
    assert unseen["main"] > 0.9 > 0.45 > max(unseen[["shuffled-lexicon", "random-encoder", "look-up"]])
    assert unseen["over-look-up"] == pytest.approx(unseen["main"] - unseen["look-up"])


@pytest.mark.parametrize("holding", ["identity", "spelling"])
def test_verb_class_says_yes_to_a_fake_no_more_often_than_it_may(holding):
    found = []
    for seed in range(20):
        verbs = Verbs.draw(seed)
        found.append(class_evidence(verbs.classes, verbs.vectors(holding), verbs.vectors("identity"), seed))
    assert sum(evidence.finding()[0] == "yes" for evidence in found) <= 1
    adds = np.mean([evidence.estimates["context"].low > 0 for evidence in found])
    assert adds > 0.7 if holding == "spelling" else adds <= 0.05  # spelling is planted in the last layer
    fooled = np.mean([evidence.estimates["main"].p <= 0.05 for evidence in found])
    assert fooled > 0.9 if holding == "spelling" else fooled <= 0.15  # the permutation test by itself


@pytest.mark.parametrize("holding", ["identity", "spelling"])
def test_neither_test_says_yes_to_a_fake(tmp_path, holding):
    for seed in range(3):
        _, verdicts = run_tests(tmp_path / str(seed), Verbs.draw(seed), holding)
        assert set(verdicts.finding) <= {"no", "unclear"}


def test_enough_verbs_without_their_class_give_no():
    verbs = Verbs.draw(0, 300)
    assert class_evidence(verbs.classes, verbs.vectors("identity"), verbs.vectors("identity"), 0).finding()[0] == "no"


@pytest.mark.parametrize("count", [1, 29])
def test_too_few_verbs_are_untested_and_need_no_vectors(tmp_path, count):
    tests = VerbTests(Verbs.draw(0, count).datasets(), COMPARISONS, SETTINGS, FACTS)
    tables = tests.run(None, "planted", "xx", tmp_path, "cpu")
    assert tables["knowledge_verdicts"]["finding"].to_pylist() == ["untested"] * 2
    assert all("needs 30 verbs" in reason for reason in tables["knowledge_verdicts"]["reason"].to_pylist())
    assert not tables["knowledge"].num_rows


def test_labels_that_only_rename_the_reference_are_untested(tmp_path):
    datasets = Verbs.draw(0).datasets(verb_class="one")
    tests = VerbTests(datasets | {"roles": datasets["numbers"]}, COMPARISONS, SETTINGS, FACTS)
    reasons = tests.run(None, "planted", "xx", tmp_path, "cpu")["knowledge_verdicts"]["reason"].to_pylist()
    assert "only one class" in reasons[0]
    assert "changes next to no label" in reasons[1]


@pytest.mark.parametrize("columns", [{"verb_class": None}, {"tgt_start": 1, "tgt_end": 3}])
def test_spans_and_tasks_without_classes_are_left_out(tmp_path, columns):
    tests = VerbTests(Verbs.draw(0).datasets(**columns), COMPARISONS, SETTINGS, FACTS)
    assert not tests.run(None, "planted", "xx", tmp_path, "cpu")["knowledge_verdicts"].num_rows


def test_every_sense_of_a_verb_stays_on_one_side_and_work_stops_growing():
    datasets = Verbs.draw(0, 30).datasets(sentences_each=150)
    rows = datasets["roles"].rows
    rows["entry"] += (rows["pool_index"] % 3).astype(str)
    ((training, experiments),) = VerbTests(datasets, COMPARISONS, Settings(), FACTS).experiments.items()
    tested = []
    for selection in {experiment.selection for experiment in experiments}:
        verbs = rows["verb"].to_numpy()[selection.rows]
        assert not set(verbs[selection.split == TRAIN]) & set(verbs[selection.split == TEST])
        assert set(pd.Series(verbs).value_counts()) == {200}
        tested += set(verbs[selection.split == TEST])
    assert sorted(tested) == sorted(set(rows["verb"]))
    assert training.epochs == 14  # 75 steps each


def test_a_verb_has_the_class_of_its_commonest_sense():
    verbs = Verbs.draw(0)
    dataset = verbs.datasets(sentences_each=3)["roles"]
    rows, rare = dataset.rows.copy(), dataset.rows["pool_index"] % 3 == 0
    rows.loc[rare, ["entry", "verb_class"]] = "a-rare-sense", "a-rare-class"
    assert VerbClass(replace(dataset, rows=rows), 1).classes.to_dict() == ("c" + verbs.classes.astype(str)).to_dict()


@pytest.mark.parametrize("names", [[], ["verb-class"]])
def test_a_test_that_is_left_out_costs_nothing(names):
    tests = VerbTests(Verbs.draw(0).datasets(), COMPARISONS, Settings(verb_tests=names), FACTS)
    assert not tests.experiments
    assert len(tests.datasets) == len(names)


def test_a_further_comparison_does_not_change_the_reference_of_a_test():
    def lexicons(comparisons):
        (experiments,) = VerbTests(datasets, comparisons, SETTINGS, FACTS).experiments.values()
        return [experiment.labels.targets.tolist() for experiment in experiments]

    datasets = Verbs.draw(0).datasets()
    datasets["other"] = replace(datasets["numbers"], rows=datasets["numbers"].rows.assign(label="one"))
    assert lexicons(COMPARISONS | {"later": Comparison(tasks=["other", "roles"])}) == lexicons(COMPARISONS)


def test_a_verb_is_one_verb_in_any_letter_case():
    verbs = Verbs.draw(0)
    dataset = verbs.datasets()["roles"]
    rows = dataset.rows.assign(verb=lambda rows: rows.verb.mask(rows.pool_index % 2 == 0, rows.verb.str.title()))
    assert VerbClass(replace(dataset, rows=rows), 1).classes.index.equals(verbs.classes.index)
