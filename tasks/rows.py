"""The dataset table: rows that can be read by themselves, made from a pool of sentences and positions in them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


class Passage(NamedTuple):
    """A sentence, or the premise of a pair, as a dataset shows it."""

    split: str
    id: str
    words: Sequence[str]
    lemmas: Sequence[str]
    text_b: str | None = None


@dataclass(frozen=True)
class Rows:
    """One value for each example in each array."""

    passage: pa.Array
    src: pa.Array
    tgt: pa.Array
    label: pa.Array
    provisional: pa.Array


class Pool:
    """The sentences that a family of tasks draws from."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self.lengths = np.array([len(passage.words) for passage in passages], dtype=np.int64)
        self.splits = pa.array([passage.split for passage in passages], pa.string())

    def table(self, rows: Rows) -> pa.Table:
        own = self._columns.take(rows.passage)
        starts = pa.array(np.cumsum(self.lengths) - self.lengths).take(rows.passage)
        src, tgt = (self._tokens.take(pc.add(starts, side)) for side in (rows.src, rows.tgt))
        columns = {
            **{name: own[name] for name in ("split", "sentence_id", "text")},
            "src": rows.src,
            "tgt": rows.tgt,
            "src_word": src["word"],
            "tgt_word": tgt["word"],
            "label": rows.label,
            "src_lemma": src["lemma"],
            "tgt_lemma": tgt["lemma"],
            "provisional": rows.provisional,
            **{name: own[name] for name in ("words", "text_b", "pool_index", "pool_size")},
        }
        return pa.table(columns)

    @cached_property
    def _columns(self) -> pa.Table:
        passages = self.passages
        sizes: Counter[str] = Counter()
        numbers = []
        for passage in passages:
            numbers.append(sizes[passage.split])
            sizes[passage.split] += 1
        texts = [" ".join(passage.words) for passage in passages]
        spaced = [p.words if text.count(" ") >= len(p.words) else None for p, text in zip(passages, texts, strict=True)]
        columns = {
            "split": self.splits,
            "sentence_id": pa.array([passage.id for passage in passages], pa.string()),
            # Each word's row repeats its sentence, so the text is held once. On disk it is a plain string.
            "text": pa.array(texts, pa.string()).dictionary_encode(),
            "words": pa.array(spaced, pa.list_(pa.string())),
            "text_b": pa.array([passage.text_b for passage in passages], pa.string()),
            "pool_index": pa.array(numbers, pa.int32()),
            "pool_size": pa.array([sizes[passage.split] for passage in passages], pa.int32()),
        }
        return pa.table(columns)

    @cached_property
    def _tokens(self) -> pa.Table:
        words = pa.array([word for passage in self.passages for word in passage.words], pa.string())
        lemmas = pa.array([lemma.lower() for passage in self.passages for lemma in passage.lemmas], pa.string())
        return pa.table({"word": words, "lemma": lemmas})


def make_rows(
    passage: Sequence[int],
    src: Sequence[int | None],
    tgt: Sequence[int | None],
    label: pa.Array,
    provisional: Sequence[bool] | None = None,
) -> Rows:
    flags = pa.array(provisional or [False] * len(passage), pa.bool_())
    return Rows(pa.array(passage, pa.int32()), pa.array(src, pa.int32()), pa.array(tgt, pa.int32()), label, flags)


def filter_rows(rows: Rows, keep: pa.Array) -> Rows:
    return Rows(**{name: column.filter(keep) for name, column in vars(rows).items()})


def find_fault(pool: Pool, rows: Rows, are_pairs: bool = False) -> tuple[int, str] | None:
    """The first row that a probe could not read, and why. For rows that users' own code or files gave."""
    lengths = pa.array(pool.lengths).take(rows.passage)
    faults = {
        f"`{name}` is not a position in its sentence, counted from 0": pc.or_(
            pc.less(side, 0), pc.greater_equal(side, lengths)
        )
        for name, side in (("src", rows.src), ("tgt", rows.tgt))
    }
    if not are_pairs:  # a pair of sentences points at no word
        faults["`src` is missing"] = rows.src.is_null()
    if rows.tgt.null_count < len(rows.tgt):
        faults["`tgt` is missing, though other rows have one"] = rows.tgt.is_null()
    if pa.types.is_floating(rows.label.type):
        faults["the label is not a finite number"] = pc.invert(pc.is_finite(rows.label))
    for problem, faulty in faults.items():
        if (row := pc.index(faulty, True).as_py()) >= 0:
            return row, problem
    return None
