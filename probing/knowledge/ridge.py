"""Ridge regression that leaves out one verb at a time, as a matrix that turns all targets into all predictions.

The penalty is fixed, so the matrix does not depend on the targets, and shuffled targets cost one product.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

PENALTY = 1.0  # in units of a verb's mean squared distance from the centre
_INTERCEPT = 1e4  # a constant feature this large goes unpenalised


def left_out(gram: np.ndarray) -> np.ndarray:
    """Given the features' inner products. Row i weighs the other verbs' targets into the prediction for verb i."""
    centred = gram - gram.mean(0) - gram.mean(1, keepdims=True) + gram.mean()
    identity = np.eye(len(gram))
    inverse = np.linalg.inv(centred / max(centred.diagonal().mean(), 1e-9) + _INTERCEPT + PENALTY * identity)
    return (identity - inverse / inverse.diagonal()[:, None]).astype(np.float32)


def from_vectors(vectors: np.ndarray) -> np.ndarray:
    """Each dimension is standardised, as a few huge ones would otherwise decide alone."""
    centred = vectors - vectors.mean(0, dtype=np.float64)
    scaled = centred / np.maximum(centred.std(0), 1e-9)
    return left_out(scaled @ scaled.T)


def from_spelling(verbs: Sequence[str]) -> Iterator[np.ndarray]:
    """Several ways to read a spelling: among all n-grams, a telling prefix or suffix would be drowned."""
    readings = [
        *(TfidfVectorizer(analyzer="char_wb", ngram_range=sizes) for sizes in [(1, 1), (2, 2), (3, 3), (2, 5)]),
        *(TfidfVectorizer(analyzer=lambda verb, size=size: [verb[:size]]) for size in (1, 2, 3)),
        *(TfidfVectorizer(analyzer=lambda verb, size=size: [verb[-size:]]) for size in (1, 2, 3)),
    ]
    for reading in readings:
        features = reading.fit_transform(verbs)
        yield left_out((features @ features.T).toarray())
