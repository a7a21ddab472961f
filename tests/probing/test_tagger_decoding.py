from itertools import product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import random_array
from scipy.special import log_expit, log_softmax, softmax
from sklearn.linear_model import LogisticRegression

from probing.tagger.decoding import Lattice, decode
from probing.tagger.propositions import INSIDE, Label
from probing.tagger.regression import Schedule, fit_softmax

A0, A1, TMP = Label("A0", True), Label("A1", True), Label("AM-TMP", False)
LABELS = [A0, A1, TMP, Label("A0", True, "R"), Label("A1", True, "C"), Label("AM-TMP", False, "R"), INSIDE]
# Four words, and a phrase with two candidates inside it and one that may extend it.
EXTENTS = np.array([[(0, 1, -1), (1, 2, 1), (2, 3, 2), (4, 5, -1)], [(0, 3, -1), (0, 1, -1), (1, 2, -1), (3, 4, 3)]])


def is_legal(sequence, extents):
    """The constraints as the paper words them, on plain strings."""
    taken = [(str(label), *extent) for label, extent in zip(sequence, extents, strict=True) if label]
    names, ends = [name for name, *_ in taken], [0, *(end for _, _, end, _ in taken)]
    return (
        all(names.count(core) < 2 for core in ("A0", "A1"))
        and all(name[2:] in names[:at] for at, name in enumerate(names) if name[:2] in ("R-", "C-"))
        and all(ends[at] <= start for at, (_, start, _, _) in enumerate(taken))
        and all(ends[at] == follows for at, (name, _, _, follows) in enumerate(taken) if name == "I")
    )


def log_probability(sequence, labels, odds, emit, follow):
    total, last = 0, len(labels)
    for index, label in enumerate(sequence):
        total += log_expit(odds[index] if label else -odds[index])
        if label:
            total += log_softmax(emit[index] + follow[last])[labels.index(label)]
            last = labels.index(label)
    return total


def decode_words(odds, emit, labels):
    words, size = np.arange(len(odds)), len(labels)
    extents, follow = np.c_[words, words + 1, words * 0 - 1], np.zeros((size + 1, size))
    chosen, (exact,) = decode(Lattice(words * 0, extents, odds, emit, follow, np.ones((1, size), bool)), labels)
    return [[*labels, None][choice] for choice in chosen], exact


@settings(max_examples=40)
@given(st.integers(0, 2**32), st.lists(st.sampled_from(LABELS), min_size=1, max_size=5, unique=True))
def test_the_search_finds_what_exhaustive_search_finds(seed, labels):
    generator, size = np.random.default_rng(seed), len(labels)
    lengths = generator.permutation([0, 2, 3, 4])
    owners, extents = np.arange(4).repeat(lengths), np.vstack([generator.choice(EXTENTS)[:n] for n in lengths])
    emit = generator.normal(0, 2, (9, size)) + generator.normal(0, 2, size)  # candidates want the same labels
    odds, follow = generator.normal(2, 4, 9), generator.normal(0, 2, (size + 1, size))
    allowed = generator.random((4, size)) < 0.8
    chosen, exact = decode(Lattice(owners, extents, odds, emit, follow, allowed), labels)
    assert exact.all()
    for owner, length in enumerate(lengths):
        rows, options = owners == owner, [label for label, kept in zip(labels, allowed[owner], strict=True) if kept]
        legal = (sequence for sequence in product([None, *options], repeat=length) if is_legal(sequence, extents[rows]))
        best = max(legal, key=lambda sequence: log_probability(sequence, labels, odds[rows], emit[rows], follow))
        assert [[*labels, None][choice] for choice in chosen[rows]] == list(best)


def test_an_early_word_gives_up_a_role_that_a_later_one_needs_more():
    assert decode_words(np.full(2, 9.0), np.log([[0.6, 0.4], [0.99, 0.01]]), [A0, A1]) == ([A1, A0], True)


def test_nothing_to_choose():
    assert decode_words(np.zeros(0), np.zeros((0, 1)), [A0]) == ([], True)


def test_a_search_past_the_limit_ends_legally_and_says_so():
    labels = [Label(f"Role{number}", True) for number in range(30)]
    emit = np.random.default_rng(0).normal(0, 0.1, (40, 30)) + np.linspace(0, 3, 30)
    chosen, exact = decode_words(np.full(40, 12.0), emit, labels)
    given_labels = [label for label in chosen if label]
    assert not exact and len(chosen) == 40 and len(set(given_labels)) == len(given_labels) > 0


def test_the_regression_converges_to_scikit_learns():
    generator = np.random.default_rng(0)
    matrix = random_array((3000, 12), density=0.3, format="csr", dtype=np.float32, rng=generator)
    classes = (matrix @ generator.normal(0, 2, (12, 4)) + generator.gumbel(size=(3000, 4))).argmax(axis=1)
    ours = softmax(matrix @ fit_softmax(matrix, classes, 4, Schedule(1, 1, 60, 500)), axis=1)
    theirs = LogisticRegression(C=1e6, fit_intercept=False).fit(matrix, classes).predict_proba(matrix)
    assert abs(ours - theirs).mean() < 0.01 and abs(ours - theirs).max() < 0.08
