"""The maximum-entropy Markov model: P(label | candidate, last label) = P(argument | candidate) P(label | both).

The first factor does not depend on the role set, so all role sets share one `Finder`. The second, a `Labeller`, is
trained on arguments only, which are a third of the candidates.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack
from scipy.special import logit

from probing.tagger.decoding import Lattice, decode
from probing.tagger.facts import HIDDEN
from probing.tagger.features import EXTENDS, NO_ARGUMENT, Features, Vocabulary
from probing.tagger.propositions import INSIDE, Proposition, Tagging
from probing.tagger.regression import Schedule, fit_softmax
from semlink.corpus.role_sets import sense_in

# Chosen on development splits. On little data, stopping early would hold back the role set with more labels.
FINDER = Schedule(rate=0.08, damping=0.1, passes=4, batch=1024, least_rows=300_000)
LABELLER = Schedule(rate=0.2, damping=0.01, passes=4, batch=256, least_rows=100_000)
FINDER_LEAST_COUNT = 2
LABELLER_SYNTAX_VALUE = 0.4
LEAST_CHANCE = 0.01  # of being an argument; a candidate below it is none


class Shortlist(NamedTuple):
    """The candidates of some propositions that may be arguments."""

    rows: np.ndarray
    owners: np.ndarray
    odds: np.ndarray
    matrix: csr_array  # as a labeller reads them


class Finder:
    """Is a candidate an argument? `knowledge` is a key of `HIDDEN`. It also holds what its labellers share."""

    def __init__(self, features: Features, training: Sequence[Proposition], knowledge: str) -> None:
        self.features, hidden = features, HIDDEN[knowledge]
        rows, owners = features.rows(training)
        found = features.answers[rows] != NO_ARGUMENT
        self._vocabulary = Vocabulary(features, rows, hidden, FINDER_LEAST_COUNT)
        weights = fit_softmax(self._vocabulary.matrix(rows), found.astype(np.intp), 2, FINDER)
        self._weights = weights[:, 1] - weights[:, 0]
        self._argument_vocabulary = Vocabulary(
            features, rows[found], hidden, features.least_count, LABELLER_SYNTAX_VALUE
        )
        self._shortlists: dict[tuple[Proposition, ...], Shortlist] = {}
        self.arguments = self._listed(rows[found], owners[found], np.zeros(0))

    def shortlist(self, propositions: tuple[Proposition, ...]) -> Shortlist:
        if propositions not in self._shortlists:
            rows, owners = self.features.rows(propositions)
            odds = self._vocabulary.matrix(rows) @ self._weights
            kept = odds >= logit(LEAST_CHANCE)
            self._shortlists[propositions] = self._listed(rows[kept], owners[kept], odds[kept])
        return self._shortlists[propositions]

    def _listed(self, rows: np.ndarray, owners: np.ndarray, odds: np.ndarray) -> Shortlist:
        return Shortlist(rows, owners, odds, self._argument_vocabulary.matrix(rows))


class Entries:
    """The core roles that each verb has in training, and each of its senses if `formalism` says whose are known."""

    def __init__(self, training: Sequence[Proposition], gold: Sequence[Tagging], formalism: str | None) -> None:
        self._formalism = formalism
        self._roles: dict[tuple[str, str | None], set[str]] = defaultdict(set)
        for proposition, tagging in zip(training, gold, strict=True):
            roles = [label.role for _, label in tagging if label.core]
            for key in {(proposition.verb, None), self._key(proposition)}:
                self._roles[key].update(roles)

    def of(self, proposition: Proposition) -> set[str] | None:
        """The sense's roles, else the verb's. None for a verb that training gives none, which may take any role."""
        return self._roles.get(self._key(proposition)) or self._roles.get((proposition.verb, None)) or None

    def _key(self, proposition: Proposition) -> tuple[str, str | None]:
        return proposition.verb, self._formalism and sense_in(proposition.predicate, self._formalism)


class Labeller:
    """Which label has an argument? `gold` labels the finder's training propositions."""

    def __init__(self, finder: Finder, gold: Sequence[Tagging]) -> None:
        self._finder, (rows, owners, _, matrix) = finder, finder.arguments
        answers = zip(owners.tolist(), finder.features.answers[rows].tolist(), strict=True)
        sequence = [INSIDE if answer == EXTENDS else gold[owner][answer][1] for owner, answer in answers]
        self.labels = sorted(set(sequence))
        numbers, size = {label: number for number, label in enumerate(self.labels)}, len(self.labels)
        classes = np.array([numbers[label] for label in sequence])
        last = np.where(np.diff(owners, prepend=-1), size, np.roll(classes, 1))
        history = eye_array(size + 1, dtype=np.float32, format="csr")[last]
        weights = fit_softmax(hstack([matrix, history], format="csr"), classes, size, LABELLER)
        self._weights, self._follow = np.split(weights, [matrix.shape[1]])

    def tag(
        self, propositions: tuple[Proposition, ...], entry: Callable[[Proposition], set[str] | None] | None
    ) -> list[tuple[Tagging, bool]]:
        """Each proposition's best tagging with core roles from its `entry`, and whether the search was exact."""
        rows, owners, odds, matrix = self._finder.shortlist(propositions)
        extents, allowed = self._finder.features.extents[rows], self._allowed(propositions, entry)
        lattice = Lattice(owners, extents, odds, matrix @ self._weights, self._follow, allowed)
        chosen, exact = decode(lattice, self.labels)
        taggings: list[Tagging] = [[] for _ in propositions]
        for owner, start, end, choice in np.c_[owners, extents[:, :2], chosen][chosen < len(self.labels)].tolist():
            if (label := self.labels[choice]) == INSIDE:
                (start, _), label = taggings[owner].pop()
            taggings[owner].append(((start, end), label))
        return list(zip(taggings, exact.tolist(), strict=True))

    def _allowed(
        self, propositions: Sequence[Proposition], entry: Callable[[Proposition], set[str] | None] | None
    ) -> np.ndarray:
        entries: dict[frozenset[str] | None, int] = {}
        found = (entry and entry(proposition) for proposition in propositions)
        numbers = [entries.setdefault(None if roles is None else frozenset(roles), len(entries)) for roles in found]
        table = [[roles is None or not label.core or label.role in roles for label in self.labels] for roles in entries]
        return np.array(table, bool)[numbers]
