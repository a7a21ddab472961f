"""The maximum-entropy Markov model: P(label | candidate, last label) = P(argument | candidate) P(label | both).

The first factor does not depend on the role set, so all role sets share one `Finder`. The second, a `Labeller`, is
trained on arguments only, which are a third of the candidates.
"""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import log_expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from probing.tagger.decoding import Lattice, decode
from probing.tagger.features import HIDDEN, Features, Vocabulary
from probing.tagger.propositions import Proposition, Tagging

# Chosen on the development split of English EWT. Scores level off long before the solvers would converge.
FINDER: dict[str, Any] = {"solver": "liblinear", "dual": True, "C": 0.5, "max_iter": 15}
LABELLER: dict[str, Any] = {"solver": "saga", "C": 4.0, "tol": 0.01}
LABELLER_SYNTAX_VALUE = 0.4
_CERTAIN = 20.0  # the log-odds of the only class that training has


def _fit(matrix: csr_array, classes: np.ndarray, options: dict[str, Any]) -> np.ndarray:
    """Softmax weights, one row a feature and one column for each of the classes 0, 1, ..."""
    if not classes.any():
        return np.zeros((matrix.shape[1], 1), np.float32)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")  # FrameNet in a small corpus
        weights = LogisticRegression(fit_intercept=False, random_state=0, **options).fit(matrix, classes).coef_.T
    return np.ascontiguousarray(np.hstack([np.zeros_like(weights), weights]) if weights.shape[1] == 1 else weights)


class Finder:
    """Is a candidate an argument? `knowledge` is a key of `HIDDEN`."""

    def __init__(self, features: Features, training: Sequence[Proposition], knowledge: str) -> None:
        self.features, self.training, self.hidden = features, training, HIDDEN[knowledge]
        rows, found = features.rows(training), []
        for proposition in training:
            gold = dict(proposition.gold["pb"])
            found += [position in gold for position in features.positions(proposition)]
        self.argument_rows = rows[found]
        self._vocabulary = Vocabulary(features, rows, self.hidden)
        if all(found):
            self._weights = np.zeros(self._vocabulary.size)
            self._weights[0] = _CERTAIN  # the bias
        else:
            self._weights = _fit(self._vocabulary.matrix(rows), np.array(found, int), FINDER)[:, 1]

    def log_odds(self, rows: np.ndarray) -> np.ndarray:
        return self._vocabulary.matrix(rows) @ self._weights


class Entries:
    """The core roles that each verb, and each of its senses, has in training."""

    def __init__(self, training: Sequence[Proposition], gold: Sequence[Tagging], formalism: str) -> None:
        self._formalism = formalism
        self._roles: dict[tuple[str, str | None], set[str]] = defaultdict(set)
        for proposition, tagging in zip(training, gold, strict=True):
            for sense in (None, proposition.sense(formalism)):
                self._roles[proposition.verb, sense].update(label.role for _, label in tagging if label.core)

    def of_verb(self, proposition: Proposition) -> set[str] | None:
        """None for a verb that training lacks, which may take any role."""
        return self._roles.get((proposition.verb, None))

    def of_sense(self, proposition: Proposition) -> set[str] | None:
        return self._roles.get((proposition.verb, proposition.sense(self._formalism))) or self.of_verb(proposition)


class Labeller:
    """Which label has an argument? `gold` labels the finder's training propositions."""

    def __init__(self, finder: Finder, gold: Sequence[Tagging]) -> None:
        self._finder, features = finder, finder.features
        sequences = []
        for proposition, tagging in zip(finder.training, gold, strict=True):
            label_at = dict(tagging)
            sequences.append([label_at[word] for word in features.positions(proposition) if word in label_at])
        self.labels = sorted({label for sequence in sequences for label in sequence})
        number = {label: number for number, label in enumerate(self.labels)}
        numbered = [[number[label] for label in sequence] for sequence in sequences]
        classes = np.array([one for sequence in numbered for one in sequence])
        last = [one for sequence in numbered for one in [len(number), *sequence][:-1]]
        history = csr_array(np.eye(len(number) + 1, dtype=np.float32))[last]
        self._vocabulary = Vocabulary(features, finder.argument_rows, finder.hidden, LABELLER_SYNTAX_VALUE)
        matrix = hstack([self._vocabulary.matrix(finder.argument_rows), history], format="csr")
        # On little data, stopping early would hold back the role set with more labels.
        passes = int(np.clip(100_000 // len(classes), 10, 40))
        weights = _fit(matrix, classes, LABELLER | {"max_iter": passes})
        self._weights, self._follow = weights[: self._vocabulary.size], weights[self._vocabulary.size :].astype(float)

    def tag(
        self, propositions: Sequence[Proposition], entry: Callable[[Proposition], set[str] | None] | None
    ) -> Iterator[tuple[Tagging, bool]]:
        """Each proposition's best tagging with core roles from its `entry`, and whether the search was exact."""
        features = self._finder.features
        rows = features.rows(propositions)
        odds, emit = self._finder.log_odds(rows), self._vocabulary.matrix(rows) @ self._weights
        skip, take, growth, stop = log_expit(-odds), log_expit(odds), np.exp(self._follow).T, 0
        for proposition in propositions:
            positions = features.positions(proposition)
            own, stop = slice(stop, stop + len(positions)), stop + len(positions)
            scores = emit[own].astype(float)
            scores -= scores.max(axis=1, keepdims=True)
            scale = take[own, None] - np.log(np.exp(scores) @ growth)
            follow, labels = self._follow, self.labels
            if entry and (roles := entry(proposition)) is not None:
                kept = [number for number, label in enumerate(labels) if not label.core or label.role in roles]
                lasts = [*kept, len(labels)]
                scores, follow, scale = scores[:, kept], follow[lasts][:, kept], scale[:, lasts]
                labels = [labels[number] for number in kept]
            chosen, exact = decode(Lattice(skip[own], take[own], scores, follow, scale), labels)
            yield [(word, label) for word, label in zip(positions, chosen, strict=True) if label], exact
