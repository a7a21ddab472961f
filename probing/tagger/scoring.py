"""Correct, excess and missed arguments, overall and by scope, on the sample and on its resamples."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from probing.stats.bootstrap import sentence_counts
from probing.tagger.propositions import Label, Proposition
from probing.tagger.trials import Outcome

# The paper's bands of a verb's training frequency, by their lower ends.
BANDS = {0: "0-49", 50: "50-99", 100: "100-499", 500: "500-899", 900: "900+"}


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


def score(outcomes: Sequence[Outcome], by_verb: bool = False) -> dict[Scope, Score]:
    """Outcomes of the same propositions get the same resamples, so their differences are paired."""
    units: dict[Hashable, int] = {}
    tally: Counter[tuple[Scope, int, int]] = Counter()
    for outcome in outcomes:
        unit = units.setdefault(_unit(outcome.proposition, by_verb), len(units))
        gold, predicted = Counter(outcome.gold), Counter(outcome.predicted)
        for verdict, arguments in enumerate((gold & predicted, predicted - gold, gold - predicted)):
            for _, label in arguments.elements():
                tally.update((scope, verdict, unit) for scope in _scopes(label, outcome.frequency))
    scopes = {scope: row for row, scope in enumerate(sorted({key[0] for key in tally}, key=_rank))}
    cells = ([3 * scopes[scope] + verdict for scope, verdict, _ in tally], [unit for _, _, unit in tally])
    counts = coo_array((list(tally.values()), cells), shape=(3 * len(scopes), len(units))).tocsr()
    correct, excess, missed = (counts @ sentence_counts(len(units))).reshape(len(scopes), 3, -1).swapaxes(0, 1)
    with np.errstate(invalid="ignore"):
        f1 = 2 * correct / (2 * correct + excess + missed)
    return {
        scope: Score(int(correct[row, 0]), int(excess[row, 0]), int(missed[row, 0]), f1[row], len(units))
        for scope, row in scopes.items()
    }


def _unit(proposition: Proposition, by_verb: bool) -> Hashable:
    return proposition.verb if by_verb else (proposition.sentence.split, proposition.sentence.id)


def _scopes(label: Label, frequency: int) -> Iterator[Scope]:
    yield ALL
    yield CORE if label.core else ADJUNCT
    yield Scope("frequency", BANDS[max(least for least in BANDS if least <= frequency)])
    yield Scope("role", str(label))


def _rank(scope: Scope) -> tuple[int, str]:
    order = [ALL, CORE, ADJUNCT, *(Scope("frequency", band) for band in BANDS.values())]
    return (order.index(scope), "") if scope in order else (len(order), scope.name)
