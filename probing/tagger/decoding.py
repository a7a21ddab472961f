"""The best label sequence under the paper's constraints, by A* search.

Constraints on labels far apart are beyond Viterbi's algorithm. But its scores without the constraints bound the true
ones from above, so a best-first search that they guide is exact, and goes straight to the end when nothing conflicts.
"""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from probing.tagger.propositions import Label

MAX_STATES = 100_000  # the problem is NP-hard, so a search is finished greedily after this many


@dataclass(frozen=True)
class Lattice:
    """Log-probabilities for n candidates and k labels. Index k is no label: the start, or a word that is no argument.

    Giving candidate i the label y, when p was the last label given, scores `emit[i, y] + follow[p, y] + scale[i, p]`.
    That is never above `take[i]`. Passing over it scores `skip[i]`.
    """

    skip: np.ndarray  # n
    take: np.ndarray  # n
    emit: np.ndarray  # n by k
    follow: np.ndarray  # k + 1 by k
    scale: np.ndarray  # n by k + 1


def broken_constraint(label: Label, earlier: frozenset[Label]) -> str | None:
    """The constraint, if any, that `label` breaks by coming after the `earlier` ones."""
    if label.link:
        return None if label.referent in earlier else f"{label.link}-X without an earlier X"
    return "repeated core role" if label.core and label in earlier else None


def decode(lattice: Lattice, labels: Sequence[Label]) -> tuple[list[Label | None], bool]:
    """A label or None for each candidate, and whether the search ended within `MAX_STATES` and so is exact."""
    length, none = lattice.emit.shape
    ahead = _best_completions(lattice)
    referents = {label.referent for label in labels if label.link}
    queue: list[tuple] = []
    ties = count()
    visited = set()

    def offer(state: tuple, ranked: list[int], bounds: np.ndarray, rank: int) -> None:
        """Queue only the best legal choice from `rank` on. The next is offered when that one is taken."""
        while (choice := ranked[rank]) != none and broken_constraint(labels[choice], state[2]):
            rank += 1
            if rank == len(ranked):
                return
        heapq.heappush(queue, (-bounds[choice], -next(ties), state, ranked, bounds, rank))

    state: tuple = (0, none, frozenset(), 0.0, ())  # candidate, last label, labels that constrain, score, choices
    while state[0] < length:
        index, last, used, score, _ = state
        if state[:3] not in visited:
            visited.add(state[:3])
            if len(visited) > MAX_STATES:
                queue.clear()
            bounds = score + ahead[index + 1]
            bounds[none] = score + ahead[index + 1, last] + lattice.skip[index]
            bounds[:none] += lattice.emit[index] + lattice.follow[last] + lattice.scale[index, last]
            offer(state, np.argsort(-bounds, kind="stable").tolist(), bounds, 0)
        _, _, parent, ranked, bounds, rank = heapq.heappop(queue)
        if rank + 1 < len(ranked):
            offer(parent, ranked, bounds, rank + 1)
        index, last, used, _, choices = parent
        if (choice := ranked[rank]) != none:
            last, label = choice, labels[choice]
            if (label.core and not label.link) or label in referents:
                used = used | {label}
        state = (index + 1, last, used, bounds[choice] - ahead[index + 1, last], (*choices, choice))
    return [None if choice == none else labels[choice] for choice in state[4]], len(visited) <= MAX_STATES


def _best_completions(lattice: Lattice) -> np.ndarray:
    """Viterbi's algorithm, backwards: the best score from each candidate on, for each last label."""
    length, size = lattice.emit.shape
    ahead = np.zeros((length + 1, size + 1))
    for index in reversed(range(length)):
        after = ahead[index + 1]
        ahead[index] = lattice.skip[index] + after
        if size and lattice.take[index] + after.max() > ahead[index].min():  # most candidates are hopeless
            labelled = (lattice.follow + (lattice.emit[index] + after[:size])).max(axis=1) + lattice.scale[index]
            np.maximum(ahead[index], labelled, out=ahead[index])
    return ahead
