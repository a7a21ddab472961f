"""Correct, excess and missed arguments, overall and by scope, on the sample and on its resamples."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from probing.stats.bootstrap import sentence_counts
from probing.tagger.propositions import Label, Proposition, Tagging

# The paper's bands of a verb's training frequency, by their lower ends.
BANDS = {0: "0-49", 50: "50-99", 100: "100-499", 500: "500-899", 900: "900+"}


class Outcome(NamedTuple):
    proposition: Proposition
    gold: Tagging
    predicted: Tagging
    exact: bool  # the search was
    frequency: int  # of the verb in training


class Scope(NamedTuple):
    kind: str  # overall, role or frequency
    name: str


ALL, CORE, ADJUNCT = (Scope("overall", name) for name in ("all", "core", "adjunct"))


@dataclass(frozen=True)
class Score:
    correct: int
    excess: int
    missed: int
    f1: np.ndarray  # on the sample, then on every resample; NaN where a resample has nothing in the scope
    units: int  # the sentences or verbs that were resampled

    @property
    def precision(self) -> float:
        return self.correct / max(self.correct + self.excess, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.correct + self.missed, 1)


def join_continuations(tagging: Tagging) -> Tagging:
    """Arguments as srl-eval.pl counts them: C-X is one more piece of the nearest earlier X, or else is an X itself."""
    joined: Tagging = []
    latest: dict[str, int] = {}
    for extent, label in tagging:
        if label.link == "C":
            if (index := latest.get(label.role)) is not None:
                joined[index] = joined[index][0] + extent, joined[index][1]
                continue
            label = label.referent
        latest[str(label)] = len(joined)
        joined.append((extent, label))
    return joined


def match(gold: Tagging, predicted: Tagging) -> tuple[Tagging, Tagging, Tagging]:
    """The correct, excess and missed arguments. One is correct if its label and all its pieces are."""
    correct, excess, missed = [], [], list(gold)
    for argument in predicted:
        if argument in missed:
            missed.remove(argument)
            correct.append(argument)
        else:
            excess.append(argument)
    return correct, excess, missed


def score(
    outcomes: Sequence[Outcome], as_scored: Callable[[Tagging], Tagging] = list, by_verb: bool = False
) -> dict[Scope, Score]:
    """Outcomes of the same propositions get the same resamples, so their differences are paired."""
    units: dict[Hashable, int] = {}
    kinds: dict[tuple[Label, int, int], int] = {}  # a label, its verb's band, and correct, excess or missed
    cells = []
    for outcome in outcomes:
        unit = units.setdefault(_unit(outcome.proposition, by_verb), len(units))
        band = _band(outcome.frequency)
        for verdict, arguments in enumerate(match(as_scored(outcome.gold), as_scored(outcome.predicted))):
            for _, label in arguments:
                cells.append((kinds.setdefault((label, band, verdict), len(kinds)), unit))
    if not cells:
        return {}
    scopes = sorted({scope for label, band, _ in kinds for scope in _scopes(label, band)}, key=_rank)
    rows = {scope: row for row, scope in enumerate(scopes)}
    sums = [
        (3 * rows[scope] + verdict, kind)
        for (label, band, verdict), kind in kinds.items()
        for scope in _scopes(label, band)
    ]
    counts = _counted(sums, (3 * len(scopes), len(kinds))) @ _counted(cells, (len(kinds), len(units)))
    correct, excess, missed = (counts @ sentence_counts(len(units))).reshape(len(scopes), 3, -1).swapaxes(0, 1)
    with np.errstate(invalid="ignore"):
        f1 = 2 * correct / (2 * correct + excess + missed)
    return {
        scope: Score(int(correct[row, 0]), int(excess[row, 0]), int(missed[row, 0]), f1[row], len(units))
        for scope, row in rows.items()
    }


def _counted(cells: list[tuple[int, int]], shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(cells)), tuple(np.array(cells).T)), shape=shape)


def _unit(proposition: Proposition, by_verb: bool) -> Hashable:
    return proposition.verb if by_verb else (proposition.sentence.split, proposition.sentence.id)


@lru_cache(maxsize=4096)
def _band(frequency: int) -> int:
    return max(least for least in BANDS if least <= frequency)


def _scopes(label: Label, band: int) -> tuple[Scope, ...]:
    return ALL, CORE if label.core else ADJUNCT, Scope("frequency", BANDS[band]), Scope("role", str(label))


def _rank(scope: Scope) -> tuple[int, str]:
    order = [ALL, CORE, ADJUNCT, *(Scope("frequency", band) for band in BANDS.values())]
    return (order.index(scope), "") if scope in order else (len(order), scope.name)
