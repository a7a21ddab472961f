import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from probing.settings import Anchors
from probing.stats import confusions, mixes
from probing.stats.bootstrap import interval, resample_scores, sentence_counts
from probing.stats.names import short_names
from probing.stats.results import where
from probing.stats.scores import intervals_and_contrasts
from probing.stats.verdicts import verdict
from tests.probing.planted_study import Planted

PLACE = {"encoder": "e", "corpus": "c"}


def predictions(sentences, gold, guess, seed=1, task="role.pb", variant="main"):
    frame = pd.DataFrame({"sentence_id": pd.Categorical(sentences), "seed": seed, "task": task, "variant": variant})
    frame = frame.assign(**PLACE, split="dev", row=range(len(frame)))
    if np.asarray(gold).dtype == float:
        return frame.assign(value=gold, predicted_value=guess)
    labels = range(200)
    return frame.assign(value=np.nan, label=pd.Categorical(gold, labels), prediction=pd.Categorical(guess, labels))


def mix_rows(weights_by_seed, task="role.pb", variant="main", side="src"):
    key = PLACE | {"task": task, "variant": variant, "side": side, "checkpoint": "last"}
    return [
        key | {"seed": seed, "layer": layer, "weight": weight}
        for seed, weights in enumerate(weights_by_seed, 1)
        for layer, weight in enumerate(weights, 1)
    ]


def two_layers(centres):
    return [(2 - centre, centre - 1) for centre in centres]


@given(st.lists(st.tuples(*[st.integers(0, 5)] * 4), min_size=1, max_size=30))
def test_class_scores_match_scikit_learn_on_the_sample_and_on_a_resample(rows):
    sentences, gold, *guesses = np.array(rows).T
    scores = resample_scores(pd.concat(predictions(sentences, gold, own, seed) for seed, own in enumerate(guesses)))
    distinct, index = np.unique(sentences, return_inverse=True)
    for draw in (0, 7):
        again = np.repeat(np.arange(len(rows)), sentence_counts(len(distinct))[index, draw].astype(int))
        accuracy = np.mean([metrics.accuracy_score(gold[again], own[again]) for own in guesses])
        assert scores["accuracy"][draw] == pytest.approx(accuracy)
    f1 = np.mean([metrics.f1_score(gold, own, average="macro", zero_division=0) for own in guesses])
    assert scores["macro_f1"][0] == pytest.approx(f1)


def test_regression_scores_match_scikit_learn_on_resamples():
    random = np.random.default_rng(0)
    sentences, gold = np.arange(60) // 3, random.normal(1000, 1, 60)
    guess = gold + random.normal(0, 0.5, 60)
    scores = resample_scores(predictions(sentences, gold, guess))
    for draw in range(3):
        weights = sentence_counts(20)[sentences, draw]
        assert scores["mse"][draw] == pytest.approx(metrics.mean_squared_error(gold, guess, sample_weight=weights))
        assert scores["r2"][draw] == pytest.approx(metrics.r2_score(gold, guess, sample_weight=weights))


def test_the_interval_resamples_whole_sentences_as_scipy_does():
    right = np.random.default_rng(0).random(200) < 0.7  # ten rows a sentence, all right or all wrong
    frame = predictions(np.arange(2000) // 10, np.ones(2000, int), right.repeat(10).astype(int))
    _, *ours = interval(resample_scores(frame)["accuracy"], 200)
    theirs = stats.bootstrap([right.astype(float)], np.mean, method="percentile", rng=1).confidence_interval
    assert ours == pytest.approx(theirs, abs=0.0075)


def test_macro_f1_lies_inside_its_interval_when_most_labels_are_rare():
    gold = np.concatenate([np.arange(1000) % 20, np.arange(20, 120)])
    value, low, high = interval(resample_scores(predictions(range(1100), gold, gold * (gold < 20)))["macro_f1"], 1100)
    assert low < value < high


def test_one_sentence_or_one_gold_value_gives_no_interval():
    intervals, _ = intervals_and_contrasts(predictions([0, 0], [1, 2], [1, 1]))
    assert where(intervals, metric="accuracy").value.item() == 0.5
    assert intervals.low.isna().all()
    intervals, _ = intervals_and_contrasts(predictions([0, 1], [3.0, 3.0], [1.0, 2.0]))
    assert where(intervals, metric="r2")[["value", "low", "high"]].isna().all(axis=None)


def test_a_contrast_is_paired_as_in_scipy():
    random = np.random.default_rng(0)
    propbank = (random.random(400) < 0.6).astype(int)
    verbnet = propbank * (random.random(400) < 0.93)
    both = [predictions(range(400), [1] * 400, own, task=t) for t, own in (("role.pb", propbank), ("role.vn", verbnet))]
    intervals, contrasts = intervals_and_contrasts(pd.concat(both))
    (ours,) = where(contrasts, metric="accuracy").itertuples()
    theirs = stats.bootstrap(
        (verbnet, propbank), lambda a, b, axis: (a - b).mean(axis), paired=True, method="percentile", rng=1
    )
    assert (ours.task, ours.baseline) == ("role.vn", "role.pb")
    assert ours.difference == pytest.approx(verbnet.mean() - propbank.mean())
    assert (ours.low, ours.high) == pytest.approx(theirs.confidence_interval, abs=0.004)
    alone = where(intervals, metric="accuracy")
    assert alone.high.min() > alone.low.max() and ours.high < 0


def test_probes_scored_on_different_sentences_are_not_contrasted():
    both = [predictions([0, 1], [1, 1], [1, 0]), predictions([1, 2], [1, 1], [1, 0], task="role.vn")]
    assert intervals_and_contrasts(pd.concat(both).astype({"sentence_id": "category"}))[1].empty


def test_an_interval_does_not_depend_on_the_other_tasks(tmp_path):
    alone = Planted(tasks=("role.pb",)).analysed(tmp_path / "alone")["intervals"]
    together = Planted(variants=("cumulative",)).analysed(tmp_path / "together")["intervals"]
    pd.testing.assert_frame_equal(alone, where(together, task="role.pb").reset_index(drop=True))


def test_centres_of_a_worked_example():
    seeds = mixes.seed_centres(pd.DataFrame(mix_rows([(0.5, 0.25, 0.25, 0), (0.25, 0.25, 0.25, 0.25)])))
    assert seeds[["centre", "moved"]].to_numpy().tolist() == [[1.75, 0.25], [2.5, 0]]
    (row,) = mixes.centre_table(seeds).itertuples()
    assert (row.centre, row.sd, row.lowest, row.highest) == pytest.approx((2.125, 0.75 / 2**0.5, 1.75, 2.5))


def test_a_shift_is_scipys_paired_t_interval_and_relabelled_controls_meet_plain_propbank():
    propbank, verbnet, groups = [1.9, 1.5, 1.7], [1.6, 1.22, 1.39], [1.1, 1.0, 1.2]
    rows = mix_rows(two_layers(propbank)) + mix_rows(two_layers(verbnet), "role.vn")
    rows += mix_rows(two_layers(groups), "role.vn", "verb-groups")
    rows += mix_rows(two_layers(groups), "role.vn", "standardised")  # has no PropBank probe of its own
    shifts = mixes.shift_table(mixes.seed_centres(pd.DataFrame(rows[::-1])))
    assert list(shifts.variant) == ["main", "verb-groups"]
    for row, centres in zip(shifts.itertuples(), (verbnet, groups), strict=True):
        assert (row.low, row.high) == pytest.approx(stats.ttest_rel(centres, propbank).confidence_interval())
        assert (row.finding, row.baseline_variant) == ("lower", "main")


@pytest.mark.parametrize(
    ("estimate", "expected"),
    [
        ((-0.8, -1.0, -0.6), "lower"),
        ((0.3, 0.1, 0.5), "higher"),
        ((-0.1, -0.11, -0.09), "negligible"),
        ((-0.2, -0.3, -0.1), "unclear"),
        ((-0.8, -1.7, 0.1), "unclear"),
        ((-3.0, np.nan, np.nan), "untested"),
    ],
)
def test_findings_at_twelve_layers(estimate, expected):
    assert mixes.finding(*estimate, 12) == expected


@pytest.mark.parametrize(
    ("shares", "expected"),
    [
        ((2.0, 1.5, 2.5), "reproduced"),
        ((0.4, 0.3, 0.5), "partly reproduced"),
        ((-1.0, -1.2, -0.8), "reversed"),
        ((0.1, 0.05, 0.15), "absent"),
        ((-0.3, -0.9, 0.3), "absent"),
        ((0.1, -0.5, 0.7), "unclear"),
        ((0.9, -0.1, 1.9), "unclear"),
    ],
)
def test_verdicts(shares, expected):
    assert verdict(*shares) == expected


def test_the_anchor_map_is_the_divergence_from_target_to_anchor():
    target, anchor = (0.7, 0.2, 0.1), (0.3, 0.3, 0.4)
    rows = mix_rows([target], "mine", side="tgt") + mix_rows([anchor], "pos") + mix_rows([anchor], "ttype")
    rows += mix_rows([anchor], "mine", "control-task")
    (row,) = mixes.anchor_table(pd.DataFrame(rows), Anchors(targets=["m*"], anchors=["pos"])).itertuples()
    assert (row.target, row.target_side, row.anchor, row.anchor_side) == ("mine", "tgt", "pos", "src")
    assert row.kl == pytest.approx(stats.entropy(target, anchor))
    assert row.kl != pytest.approx(stats.entropy(anchor, target))


def test_confusions_overlaps_and_errors_of_a_worked_example():
    gold = [0, 0, 1, 1]
    guesses = {"role.pb": ([0, 1, 1, 1], [0, 1, 1, 0]), "role.vn": ([0, 0, 0, 1], [0, 0, 0, 0])}
    frames = [predictions(range(4), gold, own, n, task) for task in guesses for n, own in enumerate(guesses[task])]
    answers = confusions.role_answers(pd.concat([*frames, predictions(range(4), gold, [5] * 4, variant="majority")]))
    table = where(confusions.confusion_table(answers), task="role.pb")
    expected = metrics.confusion_matrix(gold * 2, np.concatenate(guesses["role.pb"]))
    assert table.arguments.tolist() == (expected / 2).ravel().tolist()
    assert table.share.tolist() == [0.5, 0.5, 0.25, 0.75]
    (overlap,) = confusions.overlap_table(answers).itertuples()
    assert (overlap.both, overlap.task_only, overlap.baseline_only, overlap.neither) == (3 / 8, 2 / 8, 2 / 8, 1 / 8)
    errors = where(confusions.error_table(answers), task="role.pb")
    assert errors[["row", "seeds"]].to_numpy().tolist() == [[1, 2], [3, 1]]


def test_correspondences_cross_the_gold_labels(tmp_path):
    table = where(Planted().analysed(tmp_path)["correspondences"], baseline="role.pb", task="role.vn")
    labels = [pd.read_parquet(tmp_path / f"datasets/en/role.{name}.parquet").label for name in ("pb", "vn")]
    assert table.arguments.tolist() == pd.crosstab(*labels).to_numpy().ravel().tolist()


def test_encoders_with_one_last_name_are_told_apart():
    names = short_names(["makers/bert", "/models/BERT/", "C:\\models\\gpt2"])
    assert list(names.values()) == ["bert (1)", "BERT (2)", "gpt2"]
