from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import log_expit, log_softmax, logsumexp

from probing.tagger import decoding
from probing.tagger.decoding import Lattice, decode
from probing.tagger.propositions import Label

A0, A1, TMP = Label("A0", True), Label("A1", True), Label("AM-TMP", False)
LABELS = [A0, A1, TMP, Label("A0", True, "R"), Label("A1", True, "C"), Label("AM-TMP", False, "R")]


def is_legal(sequence):
    """The constraints as the paper words them, on plain strings."""
    names = [str(label) for label in sequence if label]
    repeats = any(names.count(core) > 1 for core in ("A0", "A1"))
    return not repeats and all(name[2:] in names[:at] for at, name in enumerate(names) if name[:2] in ("R-", "C-"))


def log_probability(sequence, labels, odds, emit, follow):
    total, last = 0, len(labels)
    for index, label in enumerate(sequence):
        total += log_expit(odds[index] if label else -odds[index])
        if label:
            total += log_softmax(emit[index] + follow[last])[labels.index(label)]
            last = labels.index(label)
    return total


def lattice(odds, emit, follow):
    scale = log_expit(odds)[:, None] - logsumexp(emit[:, None] + follow, axis=2)
    return Lattice(log_expit(-odds), log_expit(odds), emit, follow, scale)


@settings(max_examples=120)
@given(st.integers(0, 2**32), st.integers(1, 4), st.lists(st.sampled_from(LABELS), min_size=1, max_size=5, unique=True))
def test_the_search_finds_what_exhaustive_search_finds(seed, length, labels):
    generator, size = np.random.default_rng(seed), len(labels)
    emit = generator.normal(0, 2, (length, size)) + generator.normal(0, 2, size)  # candidates want the same labels
    model = generator.normal(2, 4, length), emit, generator.normal(0, 2, (size + 1, size))
    legal = filter(is_legal, product([None, *labels], repeat=length))
    best = max(legal, key=lambda sequence: log_probability(sequence, labels, *model))
    assert decode(lattice(*model), labels) == (list(best), True)


def test_an_early_word_gives_up_a_role_that_a_later_one_needs_more():
    emit = np.log([[0.6, 0.4], [0.99, 0.01]])
    assert decode(lattice(np.full(2, 9.0), emit, np.zeros((3, 2))), [A0, A1]) == ([A1, A0], True)


@pytest.mark.parametrize(("length", "labels"), [(0, [A0]), (2, [])])
def test_nothing_to_choose(length, labels):
    size = len(labels)
    empty = Lattice(*np.full((2, length), -0.7), *map(np.zeros, [(length, size), (size + 1, size), (length, size + 1)]))
    assert decode(empty, labels) == ([None] * length, True)


def test_a_search_past_the_limit_ends_legally_and_says_so(monkeypatch):
    monkeypatch.setattr(decoding, "MAX_STATES", 200)
    labels = [Label(f"Role{number}", True) for number in range(30)]
    generator = np.random.default_rng(0)
    emit = generator.normal(0, 0.1, (40, 30)) + np.linspace(0, 3, 30)
    chosen, exact = decode(lattice(np.full(40, 12.0), emit, np.zeros((31, 30))), labels)
    given_labels = [label for label in chosen if label]
    assert not exact and len(chosen) == 40 and len(set(given_labels)) == len(given_labels) > 0
