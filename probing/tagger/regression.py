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
        sample = matrix[visited]
        for start in range(0, len(visited), schedule.batch):
            rows = visited[start : start + schedule.batch]
            columns, batch = _compact(sample, start, start + len(rows), place)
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


def _compact(matrix: csr_array, start: int, stop: int, place: np.ndarray) -> tuple[np.ndarray, csr_array]:
    """The columns that some rows have, and those rows with those columns alone."""
    starts = matrix.indptr[start : stop + 1]
    cells = slice(starts[0], starts[-1])
    ordered = np.sort(matrix.indices[cells])
    columns = ordered[np.append(True, ordered[1:] != ordered[:-1])].astype(np.intp)
    place[columns] = np.arange(len(columns))
    parts = matrix.data[cells], place.take(matrix.indices[cells]), starts - starts[0]
    return columns, csr_array(parts, shape=(stop - start, len(columns)))
