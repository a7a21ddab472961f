import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import entropy

from probing.controls.baselines import look_up
from probing.controls.lexicon import donors, shuffle_lexicon
from probing.controls.online_code import code_length
from probing.probes.labels import Labels, label_by_type, split_roles
from probing.stats.metrics import expected_layer


def test_classes_come_from_the_training_split_alone():
    labels = Labels.of(pd.Series(["b", "c", "a", "b"], dtype="category"), np.array([True, True, False, False]))
    assert (labels.names, labels.classes, labels.targets.tolist()) == (["b", "c", "a"], 2, [0, 1, 2, 0])


def test_a_control_task_gives_each_type_one_label_in_the_training_proportions():
    words = pd.Series([f"w{i % 3000}" for i in range(9000)])
    labels = pd.Series(["common"] * 6400 + ["rare"] * 1600 + ["dev only"] * 1000)
    one, two = (label_by_type(labels, words, np.arange(9000) < 8000, seed) for seed in (1, 2))
    assert one.groupby(words).nunique().max() == 1
    assert one.value_counts(normalize=True).to_dict() == pytest.approx({"common": 0.8, "rare": 0.2}, abs=0.03)
    assert not one.equals(two)


@given(st.integers(0, 10**6), st.integers(1, 80))
def test_split_roles_have_exactly_the_asked_labels_and_refine_propbank(seed, count):
    random = np.random.default_rng(seed)
    rows = pd.DataFrame({"role": random.choice(["A0", "A1", "A2"], 150, p=[0.4, 0.5, 0.1])})
    rows["verb"], in_training = random.integers(25, size=150), np.arange(150) < 100
    labels = split_roles(rows.role, rows.verb, in_training, count, seed)
    if not rows.role[in_training].nunique() < count <= len(rows[in_training].drop_duplicates()):
        assert labels is None
        return
    assert labels[in_training].nunique() == count
    assert rows.role.groupby(labels).nunique().max() == 1
    assert labels.groupby([rows.role, rows.verb]).nunique().max() == 1


def test_a_look_up_backs_off_and_reads_no_held_out_label():
    rows = pd.DataFrame(
        [("eat", "dog", "A0"), ("eat", "pie", "A1"), ("eat", "bun", "A1"), ("go", "home", "A4"), ("be", "it", "A1")]
        + [(verb, word, "A9") for verb, word in [("eat", "dog"), ("go", "dog"), ("see", "home"), ("see", "cat")]],
        columns=["verb", "word", "label"],
    )
    in_training = np.arange(9) < 5
    labels = Labels.of(rows.label, in_training)
    guesses = look_up(rows, labels, in_training, [["verb", "word"], ["verb"], ["word"]])
    assert [labels.names[int(guess)] for guess in guesses] == ["A0", "A4", "A4", "A1"]
    ratings = Labels.of(pd.Series([1.0, 2, 3, 4, 5, 9, 9, 9, 9]), in_training)
    assert look_up(rows, ratings, in_training, [["verb"]]).tolist() == [2, 4, 3, 3]


def test_expected_layer_by_hand():
    assert expected_layer([0.5, 0.7, 0.8, 0.9]) == pytest.approx((1 * 0.2 + 2 * 0.1 + 3 * 0.1) / 0.4)
    assert np.isnan(expected_layer([0.5, 0.6, 0.5]))
    assert np.isnan(expected_layer([0.5, 0.9, 0.51]))


def test_code_length_by_hand():
    """Four classes: one label at the uniform 2 bits, then two that a probe gave probabilities 1/2 and 1/8."""
    assert code_length(np.array([1.0, 3.0]), 3, 4) == pytest.approx(
        {"codelength_bits": 6, "uniform_bits": 6, "compression": 1}
    )


def lexicon_rows(seed, entries=60):
    random = np.random.default_rng(seed)
    rows = []
    for entry in range(entries):
        roles = {number: f"role {random.integers(8)}" for number in ("A0", "A1", "A2")[: 1 + entry % 3]}
        rows += [(f"verb.{entry}", *pair) for pair in roles.items()] * (5 + 120 // (entry + 5))
    return pd.DataFrame(rows, columns=["entry", "number", "label"])


@settings(max_examples=10)
@given(st.integers(0, 10**6))
def test_a_shuffled_lexicon_exchanges_whole_entries_and_keeps_the_entropy(seed):
    rows = lexicon_rows(seed)
    shuffled = rows.assign(label=shuffle_lexicon(rows.entry, rows.number, rows.label, seed))

    def entries(table):
        return sorted(sorted(set(zip(part.number, part.label, strict=True))) for _, part in table.groupby("entry"))

    assert entries(shuffled) == entries(rows)
    assert entropy(shuffled.label.value_counts(), base=2) == pytest.approx(
        entropy(rows.label.value_counts(), base=2), abs=0.1
    )
    assert (shuffled.label == rows.label).mean() < 0.35
    given_by = donors(rows.entry, rows.number, seed)
    assert all(entry != donor for entry, donor in given_by.items())
    assert given_by != donors(rows.entry, rows.number, seed + 1)
    assert given_by == donors(rows.entry[::-1], rows.number[::-1], seed)


def test_donors_are_of_a_similar_frequency_and_a_lone_entry_keeps_its_labels():
    entries = pd.Series([f"e{size}" for size in range(1, 41) for _ in range(size)] + ["lone"])
    given_by = donors(entries, pd.Series(["A0"] * (len(entries) - 1) + ["A4"]), 1)
    assert given_by.pop("lone") == "lone"
    assert max(abs(int(entry[1:]) - int(donor[1:])) for entry, donor in given_by.items()) < 5
