"""The features of every candidate, extracted once for all experiments."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import count, pairwise

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from probing.tagger.facts import SENSE_FACTS, Candidate, Facts
from probing.tagger.kinds import Kind
from probing.tagger.propositions import Proposition, Tagging
from probing.tagger.role_sets import REFERENCE

NO_ARGUMENT, EXTENDS = -1, -2
_BLOCK = 4096  # rows; a matrix is built a block at a time, which stays in the cache
_LEXICAL = frozenset({"verb", "lemma", "word", *SENSE_FACTS})


class Features:
    """One row a candidate and one column a template. A cell numbers the value that the template takes there.

    Values are numbered in order of appearance, and a number means nothing until a `Vocabulary` finds it in training.
    """

    def __init__(self, propositions: Sequence[Proposition], kind: Kind) -> None:
        self.templates, self.least_count = kind.templates, kind.least_count
        self._number = {proposition: number for number, proposition in enumerate(propositions)}
        clauses, described = _FactTable(), _FactTable()
        extents, answers, sizes = array("i"), array("i"), []
        for proposition in propositions:
            clause, candidates = kind.describe(proposition)
            clauses.append(clause)
            for candidate in candidates:
                described.append(candidate.facts)
                extents.extend((candidate.start, candidate.end, candidate.follows or -1))
            answers.extend(_answers(candidates, proposition.gold[REFERENCE]))
            sizes.append(len(candidates))
        self._sizes = np.array(sizes, np.intp)
        self._first = self._sizes.cumsum() - self._sizes
        self.extents = np.array(extents).reshape(-1, 3)  # start, end, and the end that it may extend or -1
        self.answers = np.array(answers)  # which gold argument it begins, else NO_ARGUMENT or EXTENDS

        codes = described.columns() | {fact: values.repeat(sizes) for fact, values in clauses.columns().items()}
        self.values = np.zeros((len(answers), len(self.templates)), np.int32, order="F")
        for column, template in enumerate(self.templates if answers else ()):
            for fact in template:
                self.values[:, column] = pd.factorize(self.values[:, column].astype(np.int64) << 32 | codes[fact])[0]

    def rows(self, propositions: Sequence[Proposition]) -> tuple[np.ndarray, np.ndarray]:
        """The rows of their candidates, and for each its proposition's place among `propositions`."""
        numbers = np.array([self._number[proposition] for proposition in propositions], np.intp)
        sizes = self._sizes[numbers]
        owners = np.arange(len(numbers)).repeat(sizes)
        return np.arange(len(owners)) + (self._first[numbers] - (sizes.cumsum() - sizes))[owners], owners

    def count_reachable(self, propositions: Sequence[Proposition]) -> int:
        """The gold arguments that the candidates can make up."""
        return int((self.answers[self.rows(propositions)[0]] >= 0).sum())


class _FactTable:
    """Rows with the same facts in the same order, each value as a number."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = defaultdict(count().__next__)
        self._cells = array("i")
        self._row: Facts = {}

    def append(self, facts: Facts) -> None:
        self._row = facts
        self._cells.extend(map(self._numbers.__getitem__, facts.values()))

    def columns(self) -> dict[str, np.ndarray]:
        return {fact: np.asarray(self._cells)[at :: len(self._row)].copy() for at, fact in enumerate(self._row)}


def _answers(candidates: Sequence[Candidate], gold: Tagging) -> list[int]:
    """An argument is the outermost candidate with its extent, or else a run of candidates that extend each other."""
    answers = [NO_ARGUMENT] * len(candidates)
    for number, ((start, end), _) in enumerate(gold):
        run: list[int] = []
        for index, candidate in enumerate(candidates):
            if (candidates[run[-1]].end if run else start) <= candidate.start and candidate.end <= end:
                run.append(index)
        pieces = [candidates[index] for index in run]
        whole = pieces and (pieces[0].start, pieces[-1].end) == (start, end)
        if whole and all(after.follows == before.end for before, after in pairwise(pieces)):
            for index in run:
                answers[index] = number if index == run[0] else EXTENDS
    return answers


class Vocabulary:
    """The features that the training rows have `least_count` times, without those that tell a hidden fact.

    A feature that names a word has the value 1, and any other has `syntax_value`. Many templates say much the same
    about syntax, and a value below 1 keeps them from drowning what is known of the words.
    """

    def __init__(
        self, features: Features, rows: np.ndarray, hidden: frozenset[str], least_count: int, syntax_value: float = 1
    ) -> None:
        self._features, self.size = features, 0
        self._numbers: dict[int, np.ndarray] = {}
        for column, template in enumerate(features.templates):
            if hidden.isdisjoint(template):
                values = features.values[:, column]
                kept = np.flatnonzero(np.bincount(values[rows]) >= (least_count if template else 1))
                self._numbers[column] = np.full(values.max() + 1, -1, np.int32)
                self._numbers[column][kept] = self.size + np.arange(len(kept))
                self.size += len(kept)
        lexical = [not _LEXICAL.isdisjoint(features.templates[column]) for column in self._numbers]
        self._values = np.where(lexical, 1, syntax_value).astype(np.float32)

    def matrix(self, rows: np.ndarray) -> csr_array:
        return vstack([self._block(block) for block in np.array_split(rows, len(rows) // _BLOCK + 1)], format="csr")

    def _block(self, rows: np.ndarray) -> csr_array:
        values = self._features.values
        cells = np.array([numbers.take(values[:, column].take(rows)) for column, numbers in self._numbers.items()])
        cells = np.ascontiguousarray(cells.T)
        known = cells >= 0
        starts = np.concatenate([[0], known.sum(axis=1).cumsum()]).astype(np.int32)
        return csr_array(
            (np.broadcast_to(self._values, cells.shape)[known], cells[known], starts), shape=(len(rows), self.size)
        )
