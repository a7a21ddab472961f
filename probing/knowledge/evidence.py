"""From each verb's score to intervals, p-values and a finding."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from probing.knowledge.variants import REQUIRED

LEAST_VERBS = 30
_RESAMPLES = 1999
_TAIL = 0.025  # one-sided, so that a lead counts when its 95% interval is above zero
# Each verb also trains what predicts the others. Where scores are luck, that doubles the variance that resampling sees.
_WIDENING = 2**0.5
_NEGLIGIBLE = 0.03  # of accuracy


class UntestedError(Exception):
    """With the reason."""


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    p: float | None = None


class Resamples:
    """The same draws of verbs for every score, so that differences are paired."""

    def __init__(self, verbs: int) -> None:
        shares = np.full(verbs, 1 / verbs)
        self._excess = np.random.default_rng(verbs).multinomial(verbs, shares, _RESAMPLES) / verbs - shares

    def score(self, by_verb: np.ndarray) -> Estimate:
        """The mean over verbs. Given a row for each layer, the best layer's."""
        value, low, high, _ = self.lead(by_verb)
        return Estimate(value, max(0.0, low), min(1.0, high))

    def lead(self, by_verb: np.ndarray) -> Estimate:
        """Likewise for differences. The lower end and p allow for the luck of picking the best row."""
        rows = np.atleast_2d(by_verb).astype(float)
        means, deviations = rows.mean(1), _WIDENING * self._excess @ rows.T
        value, luck = means.max(), deviations.max(1)
        low, high = value - np.quantile(luck, 1 - _TAIL), value - np.quantile(deviations[:, means.argmax()], _TAIL)
        return Estimate(value, low, high, p_value(value, luck))


def p_value(observed: float, by_chance: np.ndarray) -> float:
    return (1 + np.count_nonzero(by_chance >= observed - 1e-9)) / (1 + len(by_chance))


@dataclass(frozen=True)
class Evidence:
    """What one test found for one task."""

    test: str
    verbs: int
    labels: int
    estimates: Mapping[str, Estimate]  # by variant
    by_layer: Mapping[str, list[Estimate]] = field(default_factory=dict)
    best_layer: int | None = None

    def finding(self) -> tuple[str, str]:
        """With its reason."""
        leads = {null: self.estimates[variant] for variant, null in REQUIRED[self.test].items()}
        unbeaten = [null for null, lead in leads.items() if lead.p is None or lead.p > _TAIL]
        if not unbeaten:
            return "yes", "it beats every null"
        if matched := [null for null in unbeaten if leads[null].high < _NEGLIGIBLE]:
            return "no", f"it leads {matched[0]} by less than {_NEGLIGIBLE}, if at all"
        return "unclear", f"it is not clearly ahead of {unbeaten[0]}"
