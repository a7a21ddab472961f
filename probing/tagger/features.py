"""Feature templates, and the features of every candidate, extracted once for all experiments."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import count

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from probing.tagger.facts import SENSE_FACTS, VERB_FACTS, Facts, describe
from probing.tagger.propositions import Proposition

# What a tagger may know of the verb, as the facts that it must do without.
HIDDEN = {"sense": frozenset[str](), "no-sense": SENSE_FACTS, "no-verb": SENSE_FACTS | VERB_FACTS}

# Each template is a conjunction of facts. The empty one is the bias.
TEMPLATES = (
    (), ("word",), ("lemma",), ("tag",), ("deprel",), ("marker",), ("path",), ("path_ends",), ("tag_path",),
    ("first",), ("last",), ("word_before",), ("word_after",), ("dependents",), ("morphology", "deprel"),
    ("suffix", "content_tag"), ("height", "side", "distance"), ("lemma", "deprel"), ("lemma", "marker"),
    ("lemma", "side", "height"), ("marker", "content_tag"), ("marker", "first_tag", "deprel"), ("marker", "first"),
    ("path", "side"), ("path", "tag"), ("path", "word"), ("path", "marker"), ("path", "top"), ("path", "frame"),
    ("path", "auxiliary", "side"), ("path", "subcategorisation"), ("path", "verb_marker", "nearer_subject"),
    ("path", "top_frame", "nearer_subject"), ("path", "namesakes"), ("path", "sibling_before", "sibling_after"),
    ("path_ends", "nearer_subject", "frame"), ("path_ends", "governor"), ("deprel", "height", "verb_deprel", "side"),
    ("path", "voice", "side"), ("path", "verb_tag", "objects"), ("path_ends", "voice", "frame", "tag"),
    ("deprel", "voice", "objects", "side"), ("marker", "voice", "deprel"),
    ("verb",), ("verb", "path"), ("verb", "deprel", "voice"), ("verb", "side", "voice"), ("verb", "marker"),
    ("verb", "lemma"), ("verb", "content_tag", "marker"), ("verb", "objects", "side", "voice"),
    ("verb", "particle", "deprel", "marker"), ("verb_word", "side"),
    ("function", "objects"), ("function", "lemma"), ("function", "content_tag", "path_ends"),
    ("verb", "function"), ("verb", "function", "objects"), ("verb", "function", "content_tag"),
    ("verb", "function", "particle"), ("verb", "function", "lemma"),
    ("verb", "function", "object_lemmas"), ("verb", "function", "object_tags"), ("verb", "function", "markers"),
    ("verb", "function", "next_word"), ("verb_word", "function"), ("verb", "function", "verb_deprel", "auxiliary"),
    ("shape", "marker"), ("own_subject", "marker", "deprel"), ("own_auxiliary", "marker", "tag"),
    ("path", "top_arguments", "top"),
    ("roleset", "function"), ("vn_class", "function"), ("fn_frame", "function"),
    ("roleset",), ("roleset", "deprel", "voice"), ("roleset", "side", "voice"), ("roleset", "marker"),
    ("vn_class", "deprel", "voice"), ("vn_class", "marker", "side"), ("fn_frame", "deprel", "voice", "marker"),
)  # fmt: skip
LEAST_COUNT = 2
_LEXICAL = frozenset({"verb", "lemma", "word", *SENSE_FACTS})


class Features:
    """One row a candidate and one column a template. A cell numbers the value that the template takes there.

    Values are numbered in order of appearance, and a number means nothing until a `Vocabulary` finds it in training.
    """

    def __init__(self, propositions: Sequence[Proposition]) -> None:
        clauses, candidates = _Columns(), _Columns()
        positions: list[int] = []
        self._rows: dict[Proposition, range] = {}
        for proposition in propositions:
            clause, found = describe(proposition)
            clauses.append(clause)
            start = len(positions)
            for position, facts in found:
                positions.append(position)
                candidates.append(facts)
            self._rows[proposition] = range(start, len(positions))
        self._positions = positions
        sizes = [len(rows) for rows in self._rows.values()]
        codes = candidates.arrays() | {fact: values.repeat(sizes) for fact, values in clauses.arrays().items()}
        self.values = np.zeros((len(positions), len(TEMPLATES)), np.int32, order="F")
        for column, template in enumerate(TEMPLATES if positions else ()):
            for fact in template:
                self.values[:, column] = pd.factorize(self.values[:, column].astype(np.int64) << 32 | codes[fact])[0]

    def positions(self, proposition: Proposition) -> list[int]:
        rows = self._rows[proposition]
        return self._positions[rows.start : rows.stop]

    def rows(self, propositions: Sequence[Proposition]) -> np.ndarray:
        return np.array([row for proposition in propositions for row in self._rows[proposition]], np.intp)


class _Columns:
    def __init__(self) -> None:
        self.numbers: dict[str, dict[Hashable, int]] = defaultdict(lambda: defaultdict(count().__next__))
        self.codes: dict[str, list[int]] = defaultdict(list)

    def append(self, facts: Facts) -> None:
        for fact, value in facts.items():
            self.codes[fact].append(self.numbers[fact][value])

    def arrays(self) -> dict[str, np.ndarray]:
        return {fact: np.array(codes, np.int32) for fact, codes in self.codes.items()}


class Vocabulary:
    """The features that recur in the training rows, without those that tell a hidden fact.

    A feature that names a word has the value 1, and any other has `syntax_value`. Many templates say much the same
    about syntax, and a value below 1 keeps them from drowning what is known of the words.
    """

    def __init__(self, features: Features, rows: np.ndarray, hidden: frozenset[str], syntax_value: float = 1) -> None:
        self._features, self.size = features, 0
        self._numbers: dict[int, np.ndarray] = {}
        for column, template in enumerate(TEMPLATES):
            if hidden.isdisjoint(template):
                values = features.values[:, column]
                kept = np.flatnonzero(np.bincount(values[rows]) >= (LEAST_COUNT if template else 1))
                self._numbers[column] = np.full(values.max() + 1, -1, np.int32)
                self._numbers[column][kept] = self.size + np.arange(len(kept))
                self.size += len(kept)
        lexical = [not _LEXICAL.isdisjoint(TEMPLATES[column]) for column in self._numbers]
        self._values = np.where(lexical, 1, syntax_value).astype(np.float32)

    def matrix(self, rows: np.ndarray) -> csr_array:
        values = self._features.values
        cells = np.stack([numbers[values[rows, column]] for column, numbers in self._numbers.items()], axis=1)
        known = cells >= 0
        starts = np.concatenate([[0], known.sum(axis=1).cumsum()]).astype(np.int32)
        return csr_array(
            (np.broadcast_to(self._values, cells.shape)[known], cells[known], starts), shape=(len(rows), self.size)
        )
