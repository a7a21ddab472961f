import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from probing.settings import Anchors, Settings
from probing.stats import confusions, mixes, shifts
from probing.stats.bootstrap import interval, resample_scores, sentence_counts, sentence_numbers
from probing.stats.labels import predictability_table
from probing.stats.metrics import score
from probing.stats.names import short_names
from probing.stats.results import Case, where
from probing.stats.scores import score_tables
from probing.stats.slices import groups_of
from probing.stats.verdicts import verdict
from tasks.comparisons import BUILT_IN_COMPARISONS, Comparison
from tests.probing.planted_study import ROLES, Planted, treebank

COMPARISONS = {"c": {"roles": BUILT_IN_COMPARISONS["roles"]}}
CASE = Case(None, "e", treebank("c"), "roles", BUILT_IN_COMPARISONS["roles"])
NO_CURVES = shifts.curve_table([], pd.DataFrame({"variant": []}))
PLACE = {"encoder": "e", "corpus": "c"}


def predictions(sentences, gold, guess, seed=1, task="role.pb", variant="main"):
    frame = pd.DataFrame({"sentence_id": pd.Categorical(sentences), "seed": seed, "task": task, "variant": variant})
    frame = frame.assign(**PLACE, split="dev", row=range(len(frame)))
    if np.asarray(gold).dtype == float:
        return frame.assign(value=gold, predicted_value=guess)
    labels = range(200)
    return frame.assign(value=np.nan, label=pd.Categorical(gold, labels), prediction=pd.Categorical(guess, labels))


def resampled(frame):
    return resample_scores(frame, sentence_numbers(frame))


def intervals_and_contrasts(frame):
    tables = score_tables(frame.astype({"sentence_id": "category"}), COMPARISONS, ["e"])
    return tables["intervals"], tables["contrasts"]


def mix_rows(weights_by_seed, task="role.pb", variant="main", side="src"):
    key = PLACE | {"task": task, "variant": variant, "side": side, "checkpoint": "last", "draw": np.nan}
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
    scores = resampled(pd.concat(predictions(sentences, gold, guess, seed) for seed, guess in enumerate(guesses)))
    distinct, index = np.unique(sentences, return_inverse=True)
    for draw in (0, 7):
        again = np.repeat(np.arange(len(rows)), sentence_counts(len(distinct))[index, draw].astype(int))
        accuracy = np.mean([metrics.accuracy_score(gold[again], guess[again]) for guess in guesses])
        assert scores["accuracy"][draw] == pytest.approx(accuracy)
    f1 = np.mean([metrics.f1_score(gold, guess, average="macro", zero_division=0) for guess in guesses])
    assert scores["macro_f1"][0] == pytest.approx(f1)
    assert np.mean([score(gold, guess, False)["macro_f1"] for guess in guesses]) == pytest.approx(f1)


def test_regression_scores_match_scikit_learn_on_resamples():
    random = np.random.default_rng(0)
    sentences, gold = np.arange(60) // 3, random.normal(1000, 1, 60)
    guess = gold + random.normal(0, 0.5, 60)
    scores = resampled(predictions(sentences, gold, guess))
    for draw in range(3):
        weights = sentence_counts(20)[sentences, draw]
        assert scores["mse"][draw] == pytest.approx(metrics.mean_squared_error(gold, guess, sample_weight=weights))
        assert scores["r2"][draw] == pytest.approx(metrics.r2_score(gold, guess, sample_weight=weights))


def test_the_interval_resamples_whole_sentences_as_scipy_does():
    right = np.random.default_rng(0).random(200) < 0.7  # ten rows a sentence, all right or all wrong
    frame = predictions(np.arange(2000) // 10, np.ones(2000, int), right.repeat(10).astype(int))
    _, *ours = interval(resampled(frame)["accuracy"], 200)
    theirs = stats.bootstrap([right.astype(float)], np.mean, method="percentile", rng=1).confidence_interval
    assert ours == pytest.approx(theirs, abs=0.0075)


def test_macro_f1_lies_inside_its_interval_when_most_labels_are_rare():
    gold = np.concatenate([np.arange(1000) % 20, np.arange(20, 120)])
    value, low, high = interval(resampled(predictions(range(1100), gold, gold * (gold < 20)))["macro_f1"], 1100)
    assert low < value < high


@pytest.mark.filterwarnings("error")
def test_seeds_with_different_rows_still_give_an_interval():
    seeds = [predictions(range(20), [1, 0] * 10, [1] * 20), predictions([0, 1], [1, 0], [1, 1], seed=2)]
    assert intervals_and_contrasts(pd.concat(seeds))[0].low.notna().all()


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
    both = [
        predictions(range(400), [1] * 400, guess, task=t) for t, guess in (("role.pb", propbank), ("role.vn", verbnet))
    ]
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


def test_probes_scored_on_different_rows_are_not_contrasted():
    both = [predictions([0, 1], [1, 1], [1, 0]), predictions([0, 1], [1, 1], [1, 0], task="role.vn").assign(row=[1, 2])]
    assert intervals_and_contrasts(pd.concat(both))[1].empty


def test_a_contrast_is_paired_by_row_whatever_the_sentences_are_called():
    random = np.random.default_rng(0)
    sentences, right = np.arange(300) // 3, random.integers(2, size=300)

    def contrast(names):
        other = predictions(names, [1] * 300, right * (np.arange(300) > 20), task="role.vn")
        return intervals_and_contrasts(pd.concat([predictions(sentences, [1] * 300, right), other]))[1]

    assert len(contrast(sentences)) == 2
    for names in (random.permutation(100)[sentences], 1000 + np.arange(300)):
        pd.testing.assert_frame_equal(contrast(names), contrast(sentences))


def test_encoders_are_contrasted_on_the_same_resamples_in_the_studys_order():
    random = np.random.default_rng(0)
    first = (random.random(400) < 0.6).astype(int)
    second = first * (random.random(400) < 0.93)
    parts = [("z", "main", first), ("a", "main", second), ("a", "read-twice", first)]
    frame = pd.concat(predictions(range(400), [1] * 400, x, variant=v).assign(encoder=e) for e, v, x in parts)
    table = where(score_tables(frame, COMPARISONS, ["z", "a"])["encoder_contrasts"], metric="accuracy")
    plain, twice = table.itertuples()
    theirs = stats.bootstrap([second - first], np.mean, method="percentile", rng=1).confidence_interval
    assert (plain.encoder, plain.baseline_encoder) == ("a", "z")
    assert (plain.low, plain.high) == pytest.approx(theirs, abs=0.004)
    assert (twice.variant, twice.baseline_variant, twice.low, twice.high) == ("read-twice", "main", 0, 0)


def test_the_interval_over_draws_is_their_spread_around_the_main_shift():
    propbank, verbnet = [1.9, 1.7], [1.5, 1.4]
    rows = mix_rows(two_layers(propbank)) + mix_rows(two_layers(verbnet), "role.vn")
    random, differences = np.random.default_rng(0), []
    for draw in range(6):
        reference, difference = random.uniform(1.5, 2, 2), random.normal(-0.3, 0.05, 2)
        differences += list(difference)
        for task, centres in (("role.pb", reference), ("role.vn", reference + difference)):
            rows += [row | {"draw": draw} for row in mix_rows(two_layers(centres), task, "resampled-verbs")]
    table = shifts.shift_table([CASE], mixes.fit_centres(pd.DataFrame(rows).sample(frac=1, random_state=0)), NO_CURVES)
    (row,) = shifts.best_founded(table).itertuples()
    assert (row.interval, row.seeds, row.difference) == ("draws", 12, pytest.approx(-0.35))
    assert (row.low, row.high) == pytest.approx(stats.t.interval(0.95, 11, -0.35, np.std(differences, ddof=1)))


@pytest.mark.parametrize(
    ("curve", "expected"),
    [
        (np.linspace(-0.02, -0.2, 10), True),
        (0.12 * (np.arange(1, 11) / 10) ** 2, True),
        (np.minimum(np.arange(1, 21) / 50, 0.2), False),
        (np.linspace(0.001, 0.02, 20), False),
        (np.linspace(-0.05, -1, 20), True),
        (np.linspace(1.5, 1, 20), False),
        (np.array([0.1]), True),
    ],
)
def test_a_shift_is_growing_if_more_epochs_would_change_its_finding_or_size(curve, expected):
    assert shifts.is_growing(curve, 12) == expected


def test_a_slice_is_the_score_of_its_rows_with_an_interval_like_scipys(tmp_path):
    table = Planted(tasks=("role.pb",), sentences=200, accuracies={("role.pb", "main"): 0.7}).analysed(tmp_path)[
        "slices"
    ]
    given = pd.read_parquet(tmp_path / "results/predictions.parquet").query("split == 'dev' and row % 2 == 1")
    right = (given.label == given.prediction).groupby(given.row).mean()
    (row,) = where(table, split="dev", by="order", group="after").itertuples()
    theirs = stats.bootstrap([right], np.mean, method="percentile", rng=1).confidence_interval
    assert (row.value, row.rows) == (pytest.approx(right.mean()), 200)
    assert (row.low, row.high) == pytest.approx(theirs, abs=0.006)


@pytest.mark.parametrize(
    ("values", "groups"),
    [
        ([10, 9, None, 2.5], ["2.5", "9", "10"]),
        ([*map(str, range(60)), None], ["0 to 14", "15 to 29", "30 to 44", "45 to 59"]),
        (["10", "9.10", "9.1"], ["9.1", "9.10", "10"]),
        (["b", None, "a"], ["a", "b"]),
        ([True, None, False], ["False", "True"]),
    ],
)
def test_a_slices_groups_are_in_order_and_leave_nulls_out(values, groups):
    found = groups_of(pd.Series(values))
    assert list(found.categories) == groups
    assert list(found.isna()) == [value is None for value in values]


def test_what_the_entry_and_the_reference_label_predict_in_a_worked_example(tmp_path):
    results = Planted(tasks=ROLES[:2], sentences=1).results(tmp_path)
    rows = pd.DataFrame({"split": ["train"] * 3 + ["dev"] * 3, "entry": list("xxxxxy")})
    for task, labels in {"role.pb": "001010", "role.vn": "AABACD"}.items():
        rows.assign(label=list(labels)).to_parquet(results.dataset_path("en", task))
    (row,) = predictability_table(results).itertuples()
    assert (row.with_entry, row.share, row.held_out) == (True, 5 / 6, 1 / 3)


def test_each_comparison_gets_its_own_rows_and_the_side_that_it_names(tmp_path):
    mine = Comparison(tasks=["role.vn", "x"], side="tgt")
    study = Planted(
        tasks=(*ROLES[:2], "x"), variants=("random-encoder",), sentences=4, centres={("x", "tgt"): 8},
        settings=Settings(comparisons={"mine": mine}), encoders=("z", "a"),
    )  # fmt: skip
    tables = study.analysed(tmp_path)
    for name in ("shifts", "contrasts", "overlaps"):
        pairs = tables[name].dropna(subset="comparison")[["comparison", "task", "baseline"]]
        assert set(pairs.itertuples(index=False)) == {("roles", "role.vn", "role.pb"), ("mine", "x", "role.vn")}
    assert list(tables["verdicts"].verdict) == ["no effect to explain", "reproduced"] * 2
    assert all(
        list(table.encoder.unique()) == ["z", "a"] for name, table in tables.items() if name in ("centres", "slices")
    )


def test_an_interval_does_not_depend_on_the_other_tasks(tmp_path):
    alone = Planted(tasks=("role.pb",)).analysed(tmp_path / "alone")["intervals"]
    together = Planted(variants=("cumulative",)).analysed(tmp_path / "together")["intervals"]
    pd.testing.assert_frame_equal(alone, where(together, task="role.pb").reset_index(drop=True))


def test_centres_of_a_worked_example():
    seeds = mixes.fit_centres(pd.DataFrame(mix_rows([(0.5, 0.25, 0.25, 0), (0.25, 0.25, 0.25, 0.25)])))
    assert seeds[["centre", "moved"]].to_numpy().tolist() == [[1.75, 0.25], [2.5, 0]]
    (row,) = mixes.centre_table(seeds).itertuples()
    assert (row.centre, row.sd, row.lowest, row.highest) == pytest.approx((2.125, 0.75 / 2**0.5, 1.75, 2.5))


def test_a_shift_is_scipys_paired_t_interval_and_relabelled_controls_meet_plain_propbank():
    propbank, verbnet, groups = [1.9, 1.5, 1.7], [1.6, 1.22, 1.39], [1.1, 1.0, 1.2]
    rows = mix_rows(two_layers(propbank)) + mix_rows(two_layers(verbnet), "role.vn")
    rows += mix_rows(two_layers(groups), "role.vn", "verb-groups")
    rows += mix_rows(two_layers(groups), "role.vn", "standardised")  # has no PropBank probe of its guess
    found = shifts.shift_table([CASE], mixes.fit_centres(pd.DataFrame(rows[::-1])), NO_CURVES)
    assert list(found.variant) == ["main", "verb-groups"]
    for row, centres in zip(found.itertuples(), (verbnet, groups), strict=True):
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
    assert shifts.finding(*estimate, 12) == expected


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
    frames = [predictions(range(4), gold, guess, n, task) for task in guesses for n, guess in enumerate(guesses[task])]
    answers = confusions.compared_answers(
        pd.concat([*frames, predictions(range(4), gold, [5] * 4, variant="majority")]), COMPARISONS
    )
    table = where(confusions.confusion_table(answers), task="role.pb")
    expected = metrics.confusion_matrix(gold * 2, np.concatenate(guesses["role.pb"]))
    assert table.arguments.tolist() == (expected / 2).ravel().tolist()
    assert table.share.tolist() == [0.5, 0.5, 0.25, 0.75]
    (overlap,) = confusions.overlap_table([CASE], answers).itertuples()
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
