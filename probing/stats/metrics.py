"""Scores of one probe."""

from collections.abc import Sequence

import numpy as np


def score(gold: np.ndarray, predicted: np.ndarray, is_regression: bool) -> dict[str, float]:
    """The first metric is the task's main one. Macro F1 averages over labels that are gold or predicted."""
    if is_regression:
        error, variance = np.mean((gold - predicted) ** 2), np.var(gold)
        return {"mse": error, "r2": 1 - error / variance if variance else np.nan}
    predicted = predicted.astype(np.int64)
    mentions = np.bincount(np.concatenate([gold, predicted]))
    correct = np.bincount(gold[gold == predicted], minlength=len(mentions))
    return {
        "accuracy": np.mean(gold == predicted),
        "macro_f1": np.mean(2 * correct[mentions > 0] / mentions[mentions > 0]),
    }


def expected_layer(cumulative: Sequence[float]) -> float:
    """The mean of layers 1 and up, weighted by what each adds to the score (Tenney et al. 2019).

    NaN where the layers add nothing, or where losses along the way put that mean outside the model.
    """
    gains = np.diff(cumulative)
    if not gains.sum() > 0:
        return np.nan
    layer = np.dot(np.arange(1, len(cumulative)), gains / gains.sum()).round(9)
    return layer if 1 <= layer <= len(gains) else np.nan
