"""The best label sequences under the paper's constraints, for many propositions at once.

Constraints on labels far apart are beyond Viterbi's algorithm, so this is a beam search. A score never rises along a
sequence, so a result is exact if it beats all that fell off the beam. Where it does not, the beam is widened.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import log_expit

from probing.tagger.propositions import INSIDE, Label

WIDTHS = (1, 8, 64, 512)  # the problem is NP-hard, so a search ends after the last, and says that it may be inexact
_CELLS = 1 << 20  # of the arrays of one search


@dataclass(frozen=True)
class Lattice:
    """The n candidates of p propositions, in order, and k labels. Index k is no label, or none so far.

    Given that candidate i is an argument and the last label was j, its label is a softmax of `emit[i] + follow[j]`.
    """

    owners: np.ndarray  # n: each one's proposition
    extents: np.ndarray  # n by 3: its start, its end, and the end of the candidate that it may extend or -1
    odds: np.ndarray  # n: the log-odds that it is an argument
    emit: np.ndarray  # n by k
    follow: np.ndarray  # k + 1 by k
    allowed: np.ndarray  # p by k


def broken_constraint(label: Label, earlier: Collection[Label]) -> str | None:
    """The constraint, if any, that `label` breaks by coming after the `earlier` ones."""
    if label.link:
        return None if label.referent in earlier else f"{label.link}-X without an earlier X"
    return "repeated core role" if label.core and label in earlier else None


def decode(lattice: Lattice, labels: Sequence[Label]) -> tuple[np.ndarray, np.ndarray]:
    """The index of each candidate's label, and for each proposition whether its search was exact."""
    search = _Search(lattice, labels)
    exact = search.sizes == 0
    for width in WIDTHS:
        pending = np.flatnonzero(~exact)
        pending = pending[np.argsort(-search.sizes[pending], kind="stable")]
        step = max(_CELLS // (width * (len(labels) + 1)), 1)
        for start in range(0, len(pending), step):
            exact[pending[start : start + step]] = search.run(pending[start : start + step], width)
    return search.chosen, exact


class _Search:
    def __init__(self, lattice: Lattice, labels: Sequence[Label]) -> None:
        self.lattice, self.none = lattice, len(labels)
        self.sizes = np.bincount(lattice.owners, minlength=len(lattice.allowed))
        self.first = self.sizes.cumsum() - self.sizes
        self.chosen = np.full(len(lattice.owners), self.none)
        # Each candidate's better option scores 0, so a partial score is a tight bound on the whole.
        skip, take = log_expit(-lattice.odds), log_expit(lattice.odds)
        self.skip, self.take = np.array([skip, take], np.float32) - np.maximum(skip, take).astype(np.float32)
        self.inside = [number for number, label in enumerate(labels) if label == INSIDE]
        self.legal_at_first = np.array([not broken_constraint(label, ()) for label in labels], bool)
        # Which labels each label forbids, or permits, from then on.
        self.forbids, self.permits = np.zeros((2, self.none + 1, self.none), bool)
        numbers = {label: number for number, label in enumerate(labels)}
        for label, number in numbers.items():
            if label.referent in numbers:
                table = self.forbids if broken_constraint(label, [label.referent]) else self.permits
                table[numbers[label.referent], number] = True

    def run(self, propositions: np.ndarray, width: int) -> np.ndarray:
        """Label `propositions`, which come longest first, and say for each whether the result is the best there is."""
        lattice, none, sizes = self.lattice, self.none, self.sizes[propositions]
        shape = len(propositions), width
        score = np.full(shape, -np.inf, np.float32)
        score[:, 0] = 0
        last, reached = np.full(shape, none), np.zeros(shape, np.int32)  # the last label, and where its words end
        legal = np.tile(self.legal_at_first, (*shape, 1))
        dropped, history = np.full(len(propositions), -np.inf), []
        for step in range(sizes[0]):
            live = np.count_nonzero(sizes > step)
            rows, each = self.first[propositions[:live]] + step, np.arange(live)[:, None]
            start, end, follows = lattice.extents[rows].T[:, :, None]
            labelled = lattice.emit[rows, None] + lattice.follow[last[:live]]
            labelled -= labelled.max(axis=2, keepdims=True)
            base = score[:live] + self.take[rows, None] - np.log(np.exp(labelled).sum(axis=2))
            base[start < reached[:live]] = -np.inf  # arguments do not overlap
            possible = legal[:live] & lattice.allowed[propositions[:live], None]
            possible[:, :, self.inside] &= (follows == reached[:live])[:, :, None]
            skipped = score[:live] + self.skip[rows, None]
            options = np.dstack([np.where(possible, labelled + base[:, :, None], -np.inf), skipped]).reshape(live, -1)
            best = np.argpartition(-options, width, axis=1)[:, : width + 1]
            dropped[:live] = np.maximum(dropped[:live], options[each, best][:, width])
            score[:live] = options[each, best[:, :width]]
            parent, choice = np.divmod(best[:, :width], none + 1)
            legal[:live] = legal[each, parent] & ~self.forbids[choice] | self.permits[choice]
            last[:live] = np.where(choice == none, last[each, parent], choice)
            reached[:live] = np.where(choice == none, reached[each, parent], end)
            history.append((rows, parent, choice))
        winner = score.argmax(axis=1)
        for rows, parent, choice in reversed(history):
            place = np.arange(len(rows)), winner[: len(rows)]
            self.chosen[rows], winner[: len(rows)] = choice[place], parent[place]
        return score.max(axis=1) >= dropped
