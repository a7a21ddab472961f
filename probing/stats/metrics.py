"""Scores of one probe."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

MAIN_METRICS = ("accuracy", "mse")  # of a task with classes, and of one with numbers


def score(gold: np.ndarray, predicted: np.ndarray, is_regression: bool) -> dict[str, float]:
    """The first metric is the task's main one."""
    scores = weighted_scores(gold, predicted, is_regression, np.zeros(len(gold), int), np.ones((1, 1)))
    return {metric: float(values[0]) for metric, values in scores.items()}


def row_scores(gold: np.ndarray, predicted: np.ndarray, is_regression: bool) -> tuple[str, np.ndarray]:
    """The main metric's name, and the value of each row, whose mean it is."""
    return ("mse", (gold.astype(float) - predicted) ** 2) if is_regression else ("accuracy", gold == predicted)


@np.errstate(invalid="ignore")  # a column that counts no row gives NaN
def weighted_scores(
    gold: np.ndarray, predicted: np.ndarray, is_regression: bool, unit: np.ndarray, counts: np.ndarray
) -> dict[str, np.ndarray]:
    """Each metric for each column of `counts`, which says how often the rows of each `unit` count.

    Macro F1 averages over the labels that are gold or predicted.
    """
    size = np.bincount(unit, minlength=len(counts)) @ counts

    def mean(values: np.ndarray) -> np.ndarray:
        return np.bincount(unit, values, len(counts)) @ counts / size

    metric, values = row_scores(gold, predicted, is_regression)
    main = mean(values)
    if is_regression:
        centred = gold - gold.mean(dtype=float)
        variance = mean(centred**2) - mean(centred) ** 2
        return {metric: main, "r2": 1 - main / np.where(variance > 1e-12 * np.mean(centred**2), variance, np.nan)}
    codes = np.unique(np.concatenate([gold, predicted]), return_inverse=True)[1]
    correct = group_sums(codes, np.tile(values, 2), np.tile(unit, 2), counts)
    mentions = group_sums(codes, np.ones(len(codes)), np.tile(unit, 2), counts)
    return {metric: main, "macro_f1": (correct / np.maximum(mentions, 1)).sum(axis=0) / (mentions > 0).sum(axis=0)}


def group_sums(group: np.ndarray, values: np.ndarray, unit: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The sum of `values` by group and by column of `counts`."""
    return csr_array((values.astype(float), (group, unit)), shape=(group.max() + 1, len(counts))) @ counts


def expected_layer(cumulative: Sequence[float]) -> float:
    """The mean of layers 1 and up, weighted by what each adds to the score (Tenney et al. 2019).

    NaN where the layers add nothing, or where losses along the way put that mean outside the model.
    """
    gains = np.diff(cumulative)
    if not gains.sum() > 0:
        return np.nan
    layer = np.dot(np.arange(1, len(cumulative)), gains / gains.sum()).round(9)
    return layer if 1 <= layer <= len(gains) else np.nan
