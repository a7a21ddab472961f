"""How far one labelling's centre of gravity lies from another's. Below zero, it reads lower layers."""

from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from probing.controls import MAIN, variants
from probing.stats.bootstrap import CONFIDENCE
from probing.stats.mixes import FIT
from probing.stats.results import Case, typed, where

# Seeds can agree so closely that any difference is significant. Below this share of the depth, a shift is none.
NEGLIGIBLE = 0.02
EFFECTS = ("lower", "higher")
HORIZON = 3  # a shift's growth is followed to this many times the epochs that were run

_KEYS = ["encoder", "corpus", "comparison", "side"]


def _quantile(count: int) -> float:
    return stdtrit(count - 1, (1 + CONFIDENCE) / 2)


def seed_interval(values: np.ndarray) -> tuple[float, float, float]:
    """The mean and its Student's t interval. One seed gives no interval."""
    mean, count = values.mean(), len(values)
    half = _quantile(count) * values.std(ddof=1) / np.sqrt(count) if count > 1 else np.nan
    return mean, mean - half, mean + half


def draw_interval(shift: float, draws: np.ndarray) -> tuple[float, float, float]:
    """The spread of bootstrap draws is the standard error itself, so more draws do not narrow the interval."""
    half = _quantile(len(draws)) * draws.std(ddof=1) if len(draws) > 1 else np.nan
    return shift, shift - half, shift + half


def finding(shift: float, low: float, high: float, layers: int) -> str:
    """One of lower, higher, negligible, unclear and untested."""
    margin = NEGLIGIBLE * layers
    if np.isnan(low):
        return "untested"
    if abs(shift) >= margin and (high < 0 or low > 0):
        return "lower" if shift < 0 else "higher"
    return "negligible" if -margin < low and high < margin else "unclear"


def is_growing(by_epoch: np.ndarray, layers: int) -> bool:
    """At the last quarter's pace, would a small shift reach the margin, or a large one grow by half?"""
    curve, epochs = np.concatenate([[0], by_epoch]), len(by_epoch)  # all mixes start alike
    quarter, margin = max(1, epochs // 4), NEGLIGIBLE * layers
    later = curve[-1] + (curve[-1] - curve[-1 - quarter]) / quarter * (HORIZON - 1) * epochs
    return bool(abs(later) >= margin if abs(curve[-1]) < margin else later / curve[-1] >= 1.5)


def curve_table(cases: Iterable[Case], curves: pd.DataFrame) -> pd.DataFrame:
    """The main probes' shifts after each epoch, with intervals over seeds."""
    rows, curves = [], where(curves, variant=MAIN)
    for case in cases:
        for side in case.sides:
            centres = case.select(curves).pivot(index=["epoch", "seed"], columns="task", values=f"{side}_centre")
            for task, baseline in case.comparison.pairs:
                if task in centres and baseline in centres:
                    by_epoch = (centres[task] - centres[baseline]).dropna().unstack()
                    key = (*case.key.values(), side, task, baseline)
                    for epoch, shifts in zip(by_epoch.index, by_epoch.to_numpy(float), strict=True):
                        rows.append((*key, epoch, *seed_interval(shifts)))
    return typed(rows, [*_KEYS, "task", "baseline"], epoch=int, difference=float, low=float, high=float)


def shift_table(cases: Iterable[Case], centres: pd.DataFrame, curves: pd.DataFrame) -> pd.DataFrame:
    """`centres` has a row for each fit, and `curves` is a `curve_table`."""
    rows = []
    for case in cases:
        for (side, checkpoint), fits in case.select(centres).groupby(["side", "checkpoint"]):
            layers = fits.layers.max()
            for (task, variant, baseline, against, basis), estimate, count in _shifts(case, fits):
                growing = False
                if checkpoint == "last" and (variant == MAIN or basis == "draws"):
                    curve = case.select(curves, side=side, task=task, baseline=baseline).difference.to_numpy()
                    growing = len(curve) > 0 and is_growing(curve, layers)
                key = (*case.key.values(), side, checkpoint, task, variant, baseline, against)
                found = finding(*estimate, layers)
                rows.append((*key, found, basis, *estimate, count, layers, estimate[0] / layers, growing))
    texts = [*_KEYS, "checkpoint", "task", "variant", "baseline", "baseline_variant", "finding", "interval"]
    numbers = dict.fromkeys(["difference", "low", "high"], float) | {"seeds": int, "layers": int}
    return typed(rows, texts, **numbers, relative_difference=float, growing=bool)


def _shifts(case: Case, fits: pd.DataFrame) -> Iterator[tuple[tuple[str, ...], tuple[float, float, float], int]]:
    by_fit, controls = fits.pivot(index=FIT, columns=["task", "variant"], values="centre"), variants()

    def paired(mix: tuple[str, str], baseline: tuple[str, str]) -> np.ndarray:
        both = mix in by_fit and baseline in by_fit
        return (by_fit[mix] - by_fit[baseline]).dropna().to_numpy() if both else np.empty(0)

    for variant, (task, baseline) in product(sorted(set(fits.variant)), case.comparison.pairs):
        control = controls[variant][1]
        against = MAIN if control.relabels_reference and baseline == case.comparison.reference else variant
        if not len(shifts := paired((task, variant), (baseline, against))):
            continue
        if control.kind == "resampling":
            estimate = draw_interval(paired((task, MAIN), (baseline, MAIN)).mean(), shifts)
            yield (task, variant, baseline, against, "draws"), estimate, len(shifts)
        else:
            yield (task, variant, baseline, against, "seeds"), seed_interval(shifts), len(shifts)


def best_founded(shifts: pd.DataFrame) -> pd.DataFrame:
    """The main probes' shifts, each with its interval over draws of the training data if there is one."""
    rows = shifts[(shifts.variant == MAIN) | ((shifts.interval == "draws") & shifts.low.notna())]
    rows = rows.sort_values("interval", kind="stable")  # draws, then seeds
    return rows.drop_duplicates([*_KEYS, "checkpoint", "task", "baseline"]).sort_index()


def in_question(case: Case, shifts: pd.DataFrame | None = None) -> pd.DataFrame:
    """Every variant's shift of the mix that the verdict is about, from the reference, after equally long training."""
    shifts = case.results.table("shifts") if shifts is None else shifts
    return case.select(shifts, side=case.side, checkpoint="last", baseline=case.comparison.reference)
