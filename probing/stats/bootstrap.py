"""Scores on resampled sentences.

A resample is a count for each sentence, so a score on all resamples is one matrix product. Equal sets of sentences get
equal resamples, which makes the difference of two scores a paired one.
"""

from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

DRAWS = 1000
CONFIDENCE = 0.95


@lru_cache(maxsize=4)
def sentence_counts(sentences: int) -> np.ndarray:
    """One row a sentence. Column 0 is the sample itself and the others are resamples of it."""
    generator = np.random.default_rng(sentences)
    counts = np.ones((sentences, 1 + DRAWS))
    for draw in range(1, 1 + DRAWS):
        counts[:, draw] = np.bincount(generator.integers(sentences, size=sentences), minlength=sentences)
    return counts


def resample_scores(predictions: pd.DataFrame) -> dict[str, np.ndarray]:
    """Each metric of one probe on one split, averaged over its seeds: on the sample, then on every resample."""
    distinct, sentence = np.unique(predictions.sentence_id.cat.codes, return_inverse=True)
    counts = sentence_counts(len(distinct))
    size = np.bincount(sentence) @ counts

    def mean(values: np.ndarray) -> np.ndarray:
        return np.bincount(sentence, values) @ counts / size

    if predictions.value.notna().all():
        gold, guess = predictions.value.to_numpy(float), predictions.predicted_value.to_numpy(float)
        error = mean((gold - guess) ** 2)
        variance = mean((gold - gold.mean()) ** 2) - mean(gold - gold.mean()) ** 2
        return {"mse": error, "r2": 1 - error / np.where(variance > 1e-12, variance, np.nan)}

    gold, guess, seed = (
        predictions.label.cat.codes.to_numpy(),
        predictions.prediction.cat.codes.to_numpy(),
        predictions.seed.to_numpy(),
    )
    f1 = [_macro_f1(gold[rows], guess[rows], sentence[rows], counts) for rows in np.unique(seed)[:, None] == seed]
    return {"accuracy": mean(gold == guess), "macro_f1": _recentred(np.mean(f1, axis=0))}


def _macro_f1(gold: np.ndarray, guess: np.ndarray, sentence: np.ndarray, counts: np.ndarray) -> np.ndarray:
    labels, codes = np.unique([gold, guess], return_inverse=True)

    def per_label(label: np.ndarray, weight: np.ndarray) -> np.ndarray:
        return csr_array((weight.astype(float), (label, sentence)), shape=(len(labels), len(counts))) @ counts

    correct = per_label(codes[0], gold == guess)
    total = per_label(codes[0], np.ones(len(gold))) + per_label(codes[1], np.ones(len(gold)))
    return (2 * correct / np.maximum(total, 1)).sum(axis=0) / (total > 0).sum(axis=0)


def _recentred(scores: np.ndarray) -> np.ndarray:
    """A resample lacks many rare labels, which score worst, so its macro F1 is too high. Take that bias off."""
    draws = scores[1:] - (scores[1:].mean() - scores[0])
    return np.concatenate([scores[:1], draws.clip(0, 1)])


def interval(scores: np.ndarray, sentences: int) -> tuple[float, float, float]:
    """The score and its percentile interval. One sentence gives no interval."""
    draws = scores[1:][np.isfinite(scores[1:])]
    if sentences < 2 or not len(draws):
        return scores[0], np.nan, np.nan
    low, high = np.quantile(draws, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return scores[0], low, high
