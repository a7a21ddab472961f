"""Pair the rows of a comparison's tasks by key, so that row n is the same item in each."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semlink.io.errors import InputError
from semlink.records import SPLITS
from tasks.draft import Draft
from tasks.rows import SIDES, Passage, Pool


def pair(comparison: str, drafts: Mapping[str, Draft]) -> list[Draft]:
    """Each task's rows with the keys that all have, in the order of the first task and with its sentence numbers."""
    on_dependent = any(task.startswith("deprel") for task in drafts)  # analyses differ in a word's head
    keys = pa.chunked_array([_keys_of(draft, on_dependent) for draft in drafts.values()]).dictionary_encode().chunks
    reference, *others = map(_Keyed, drafts, drafts.values(), keys)
    partners = [reference.partners_in(other) for other in others]
    shared = np.flatnonzero(np.min(partners, axis=0) >= 0)
    if not len(shared):
        firsts = ", ".join(f"{keyed.keys[0].as_py()!r} in {keyed.task}" for keyed in (reference, *others))
        remedy = "Give the same item the same `key`, or the same `sentence_id` and positions, in every task."
        raise InputError(f"the tasks of the comparison {comparison} share no key (the first are {firsts})", remedy)
    reason = f"not in every task of the comparison {comparison}"
    paired = [reference.draft.take(shared, reason)]
    for other, rows in zip(others, partners, strict=True):
        draft = other.draft.take(rows[shared], reason)
        pool = reference.pool_for(shared, other, rows[shared])
        paired.append(draft.on(pool, paired[0].rows["passage"].to_numpy()))
    return paired


def _keys_of(draft: Draft, on_dependent: bool) -> pa.Array:
    """A row's `key`, or else its sentence's id and its sides, as in `s7:2` or `s7:2:4-6`."""
    rows = draft.rows
    if not rows["key"].null_count:
        return rows["key"].combine_chunks()
    parts = [draft.pool.ids.take(rows["passage"])]
    for side in ["tgt"] if on_dependent and not rows["tgt"].null_count else SIDES:
        word, start, end = (rows[name].cast(pa.string()) for name in (side, f"{side}_start", f"{side}_end"))
        if word.null_count < len(rows):
            is_phrase = pc.greater(pc.subtract(rows[f"{side}_end"], rows[f"{side}_start"]), 1).fill_null(False)
            parts.append(pc.if_else(is_phrase, pc.binary_join_element_wise(start, end, "-"), word))
    return pc.coalesce(rows["key"], pc.binary_join_element_wise(*parts, ":")).combine_chunks()


class _Keyed:
    def __init__(self, task: str, draft: Draft, keys: pa.DictionaryArray) -> None:
        """The keys of all tasks share one dictionary, so their codes can stand for them."""
        self.task, self.draft, self.keys, self.codes = task, draft, keys, keys.indices.to_numpy()
        self.passages = draft.rows["passage"].to_numpy()
        # Ids, and so keys, may start again in each split.
        splits = pc.index_in(draft.pool.splits, pa.array(SPLITS)).to_numpy()[self.passages]
        self.items = self.codes.astype(np.int64) * len(SPLITS) + splits

    def passage(self, row: int) -> Passage:
        return self.draft.pool.passages[self.passages[row]]

    def error(self, row: int, problem: str, remedy: str) -> InputError:
        problem = f"the key {self.keys[row].as_py()!r} of {self.task} {problem}"
        place = self.draft.place
        return place.error(self.draft.numbers[row], problem, remedy) if place else InputError(problem, remedy)

    def partners_in(self, other: "_Keyed") -> np.ndarray:
        """For each row, the row of `other` that is the same item, or -1."""
        if self.draft.pool is other.draft.pool and np.array_equal(self.items, other.items):
            return np.arange(len(self.items))
        self._check_distinct()
        other._check_distinct()
        partners = _find(self.items, other.items)
        alone, theirs = np.flatnonzero(partners < 0), np.setdiff1d(np.arange(len(other.items)), partners)
        elsewhere = _find(self.codes[alone], other.codes[theirs])
        for row, partner in zip(alone[elsewhere >= 0], theirs[elsewhere[elsewhere >= 0]], strict=True):
            here, there = self.passage(row), other.passage(partner)
            if here.content == there.content:
                problem = f"is in the {there.split} split, but in {self.task} it is in {here.split}"
                raise other.error(partner, problem, "Give an item one split in all tasks, or leave `split` out.")
        return partners

    def pool_for(self, rows: np.ndarray, other: "_Keyed", partners: np.ndarray) -> Pool:
        """The pool of this task, with the sentences of `other` in the places of those that they are paired with."""
        mine, theirs = self.passages[rows], other.passages[partners]
        if self.draft.pool is other.draft.pool and np.array_equal(mine, theirs):
            return self.draft.pool
        passages = list(self.draft.pool.passages)
        placed: dict[int, Passage] = {}
        firsts = np.unique(mine.astype(np.int64) * len(other.draft.pool.passages) + theirs, return_index=True)[1]
        for row, partner in zip(rows[firsts], partners[firsts], strict=True):
            here, there = self.passage(row), other.passage(partner)
            has_keys = all(k.draft.rows["key"][n].is_valid for k, n in ((self, row), (other, partner)))
            if here.content != there.content and not (has_keys and self.draft.place and other.draft.place):
                problem = f"is in another sentence than in {self.task}, where it is in {' '.join(here.words)!r}"
                raise other.error(partner, problem, "Give a sentence the same id and the same words in all tasks.")
            if placed.setdefault(self.passages[row], there).content != there.content:
                problem = f"shares its sentence with other keys in {self.task} than here"
                raise other.error(partner, problem, "Keep the items of one sentence in one sentence in all tasks.")
            passages[self.passages[row]] = there
        return Pool(passages)

    def _check_distinct(self) -> None:
        firsts = _find(self.items, self.items)
        if len(repeats := np.flatnonzero(firsts != np.arange(len(firsts)))):
            place, first = self.draft.place, self.draft.numbers[firsts[repeats[0]]]
            problem = f"is that of {place.describe(first) if place else 'another example'} too, so it cannot be paired"
            raise self.error(repeats[0], problem, "Take one of them out, or give each a `key` of its own.")


def _find(values: np.ndarray, among: np.ndarray) -> np.ndarray:
    """The first place of each value, or -1."""
    places = np.full(max(values.max(initial=0), among.max(initial=0)) + 1, -1, np.int32)
    distinct, firsts = np.unique(among, return_index=True)
    places[distinct] = firsts
    return places[values]
