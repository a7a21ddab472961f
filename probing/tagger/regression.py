"""Multinomial logistic regression on sparse features, by minibatch AdaGrad.

A step touches only the features that its batch has, in two sparse products. That is several times faster than
scikit-learn's solvers with hundreds of labels, and unlike liblinear it shares no state, so fits can run in threads.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array


class Schedule(NamedTuple):
    rate: float
    damping: float  # the sum of squared gradients that every weight starts from
    passes: int
    batch: int
    least_rows: int = 0  # little data gets more passes, until this many rows are seen or the passes are quadrupled


def fit_softmax(matrix: csr_array, classes: np.ndarray, size: int, schedule: Schedule) -> np.ndarray:
    """Weights with one row a feature and one column for each of the `size` classes."""
    generator = np.random.default_rng(0)
    order = generator.permutation(len(classes))
    parts = np.array_split(order, -(-len(order) // schedule.batch))
    place = np.zeros(matrix.shape[1], np.int32)
    batches = [(*_compact(matrix[rows], place), classes[rows]) for rows in parts]
    weights = np.zeros((matrix.shape[1], size), np.float32)
    squares = np.full(matrix.shape[1], schedule.damping, np.float32)
    for _ in range(np.clip(schedule.least_rows // len(classes), schedule.passes, 4 * schedule.passes)):
        for number in generator.permutation(len(batches)):
            columns, batch, transposed, gold = batches[number]
            touched = weights.take(columns, axis=0)
            error = batch @ touched
            error = np.exp(error - error.max(axis=1, keepdims=True))
            error /= error.sum(axis=1, keepdims=True)
            error[np.arange(len(gold)), gold] -= 1
            gradient = transposed @ error
            squares[columns] = total = squares.take(columns) + np.einsum("ij,ij->i", gradient, gradient)
            gradient *= (schedule.rate / np.sqrt(total))[:, None]
            touched -= gradient
            weights[columns] = touched
    return weights


def _compact(batch: csr_array, place: np.ndarray) -> tuple:
    """The columns that are not empty, the batch with those alone, and its transpose. `place` is scratch space."""
    ordered = np.sort(batch.indices)
    columns = ordered[np.diff(ordered, prepend=-1) > 0].astype(np.intp)
    place[columns] = np.arange(len(columns))
    compact = csr_array((batch.data, place.take(batch.indices), batch.indptr), shape=(batch.shape[0], len(columns)))
    return columns, compact, compact.T
