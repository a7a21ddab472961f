"""Scores on resampled sentences.

A resample is a count for each sentence, so a score on all resamples is one matrix product. Equal sets of sentences get
equal resamples, which makes the difference of two scores a paired one.
"""

from functools import lru_cache

import numpy as np
import pandas as pd

from probing.stats.metrics import weighted_scores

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


def gold_and_predicted(predictions: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, bool]:
    """As the metrics take them. The last says whether the task is a regression."""
    if predictions.value.notna().all():
        return predictions.value.to_numpy(float), predictions.predicted_value.to_numpy(float), True
    return predictions.label.cat.codes.to_numpy(), predictions.prediction.cat.codes.to_numpy(), False


def sentence_numbers(predictions: pd.DataFrame) -> np.ndarray:
    """Each row's sentence, counted from 0 in the order of their ids."""
    return np.unique(predictions.sentence_id.cat.codes, return_inverse=True)[1]


def resample_scores(predictions: pd.DataFrame, sentence: np.ndarray) -> dict[str, np.ndarray]:
    """Each metric of one probe on one split, averaged over its seeds: on the sample, then on every resample."""
    counts = sentence_counts(int(sentence.max()) + 1)
    gold, predicted, is_regression = gold_and_predicted(predictions)
    seed = predictions.seed.to_numpy()
    by_seed = [
        weighted_scores(gold[rows], predicted[rows], is_regression, sentence[rows], counts)
        for rows in np.unique(seed)[:, None] == seed
    ]
    scores = {metric: np.mean([scores[metric] for scores in by_seed], axis=0) for metric in by_seed[0]}
    return scores if is_regression else scores | {"macro_f1": _recentred(scores["macro_f1"])}


def _recentred(scores: np.ndarray) -> np.ndarray:
    """A resample lacks many rare labels, which score worst, so its macro F1 is too high. Take that bias off."""
    draws = scores[1:] - (np.nanmean(scores[1:]) - scores[0])
    return np.concatenate([scores[:1], draws.clip(0, 1)])


def interval(scores: np.ndarray, sentences: int) -> tuple[float, float, float]:
    """The score and its percentile interval. One sentence gives no interval."""
    draws = scores[1:][np.isfinite(scores[1:])]
    if sentences < 2 or not len(draws):
        return scores[0], np.nan, np.nan
    low, high = np.quantile(draws, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return scores[0], low, high
