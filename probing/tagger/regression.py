"""Multinomial logistic regression on sparse features, by minibatch AdaGrad.

A step touches only the features that its batch has, and a pass visits only a weighted sample of the rows that are
learnt already. Unlike liblinear it shares no state, so fits can run in threads.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

_LEARNT, _LEAST_CHANCE = 0.1, 0.1  # a row whose class lacks less probability than the first is visited less often


class Schedule(NamedTuple):
    rate: float
    damping: float  # the sum of squared gradients that every weight starts from
    passes: int
    batch: int
    least_rows: int = 0  # little data gets more passes, until this many rows are seen or the passes are quadrupled


def fit_softmax(matrix: csr_array, classes: np.ndarray, size: int, schedule: Schedule) -> np.ndarray:
    """Weights with one row a feature and one column for each of the `size` classes."""
    generator = np.random.default_rng(0)
    weights = np.zeros((matrix.shape[1], size), np.float32)
    squares = np.full(matrix.shape[1], schedule.damping, np.float32)
    place = np.zeros(matrix.shape[1], np.int32)  # of each feature among those of the batch
    lacking = np.ones(len(classes), np.float32)
    for _ in range(np.clip(schedule.least_rows // len(classes), schedule.passes, 4 * schedule.passes)):
        chance = np.clip(lacking / _LEARNT, _LEAST_CHANCE, 1)
        visited = generator.permutation(np.flatnonzero(generator.random(len(classes)) < chance))
        for start in range(0, len(visited), schedule.batch):
            rows = visited[start : start + schedule.batch]
            columns, batch = _compact(matrix[rows], place)
            touched, gold = weights.take(columns, axis=0), (np.arange(len(rows)), classes[rows])
            error = batch @ touched
            error = np.exp(error - error.max(axis=1, keepdims=True))
            error /= error.sum(axis=1, keepdims=True)
            error[gold] -= 1
            lacking[rows] = -error[gold]
            gradient = batch.T @ (error / chance[rows, None])
            squares[columns] = total = squares.take(columns) + np.einsum("ij,ij->i", gradient, gradient)
            gradient *= (schedule.rate / np.sqrt(total))[:, None]
            touched -= gradient
            weights[columns] = touched
    return weights


def _compact(batch: csr_array, place: np.ndarray) -> tuple[np.ndarray, csr_array]:
    """The columns that are not empty, and the batch with those alone."""
    ordered = np.sort(batch.indices)
    columns = ordered[np.append(True, ordered[1:] != ordered[:-1])].astype(np.intp)
    place[columns] = np.arange(len(columns))
    parts = batch.data, place.take(batch.indices), batch.indptr
    return columns, csr_array(parts, shape=(batch.shape[0], len(columns)))
