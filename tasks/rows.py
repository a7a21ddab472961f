"""The dataset table: rows that can be read by themselves, made from a pool of sentences and positions in them."""

import hashlib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

SIDES = ("src", "tgt")
SPAN_COLUMNS = ("src_start", "src_end", "tgt_start", "tgt_end")
COLUMNS = (
    "split", "sentence_id", "text", "src", "tgt", "src_word", "tgt_word", "label", "src_lemma", "tgt_lemma",
    "provisional", "words", "text_b", "pool_index", "pool_size", "key", *SPAN_COLUMNS, "spaces",
)  # fmt: skip
_FURTHER = "+"  # before the names that users chose, while rows are worked on
_OF_AN_EXAMPLE = {**dict.fromkeys((*SIDES, *SPAN_COLUMNS), pa.int32()), "provisional": pa.bool_(), "key": pa.string()}


class Passage(NamedTuple):
    """A sentence, or the premise of a pair, as a dataset shows it."""

    split: str
    id: str
    words: Sequence[str]
    lemmas: Sequence[str]
    spaces: Sequence[bool] | None = None
    text_b: str | None = None

    @property
    def lot(self) -> bytes:
        """A random draw that depends on the letters and digits alone, so it is the same in any file and row order."""
        letters = re.sub(r"\W+", "", unicodedata.normalize("NFKC", "".join(self.words))).casefold()
        return hashlib.blake2b(letters.encode(), digest_size=16).digest()

    @property
    def content(self) -> tuple[tuple[str, ...], str | None]:
        return tuple(self.words), self.text_b

    @property
    def digest(self) -> str:
        """An id for a sentence that has none. It starts with a letter, so that no spreadsheet takes it for a number."""
        return "s" + hashlib.blake2b(json.dumps([self.content, self.spaces]).encode(), digest_size=8).hexdigest()


class Pool:
    """The sentences that a family of tasks draws from."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self.lengths = np.array([len(passage.words) for passage in passages], dtype=np.int64)
        self.splits = pa.array([passage.split for passage in passages], pa.string())
        self.ids = pa.array([passage.id for passage in passages], pa.string())

    def table(self, rows: pa.Table) -> pa.Table:
        """The dataset of `rows`, which come from `make_rows`."""
        sentences = self._columns.take(rows["passage"])
        columns = {name: part[name] for part in (rows, sentences) for name in part.column_names}
        starts = pa.array(np.cumsum(self.lengths) - self.lengths).take(rows["passage"])
        for side in SIDES:
            tokens = self._tokens.take(pc.add(starts, rows[side]))
            columns |= {f"{side}_word": tokens["word"], f"{side}_lemma": tokens["lemma"]}
        further = {name.removeprefix(_FURTHER): rows[name] for name in rows.column_names if name.startswith(_FURTHER)}
        return pa.table({name: columns[name] for name in COLUMNS} | further)

    @cached_property
    def drawn_order(self) -> list[int]:
        """The passages in a random order that repeats."""
        return sorted(range(len(self.passages)), key=lambda n: (self.passages[n].lot, self.passages[n].id))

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
            # Each word's row repeats its sentence, so its id and text are held once. On disk they are plain strings.
            "sentence_id": self.ids.dictionary_encode(),
            "text": pa.array(texts, pa.string()).dictionary_encode(),
            "words": pa.array(spaced, pa.list_(pa.string())),
            "spaces": pa.array([passage.spaces for passage in passages], pa.list_(pa.bool_())),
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
    label: pa.Array | pa.ChunkedArray,
    columns: Mapping[str, Any] = {},
    further: Mapping[str, Any] = {},
) -> pa.Table:
    """A row for each example, with its passage's place in the pool. What `columns` does not give is null."""
    rows = {"passage": pa.array(passage, pa.int32()), "label": label}
    for name, kind in _OF_AN_EXAMPLE.items():
        rows[name] = pa.array(columns[name], kind) if name in columns else pa.nulls(len(label), kind)
    rows["provisional"] = rows["provisional"].fill_null(False)
    for side in SIDES:
        rows[side] = pc.coalesce(rows[side], rows[f"{side}_start"])
    return pa.table(rows | {_FURTHER + name: column for name, column in further.items()})


def find_fault(pool: Pool, rows: pa.Table) -> tuple[int, str] | None:
    """The first row that a probe could not read, and why. For rows that users' own code or files gave."""
    lengths = pa.array(pool.lengths).take(rows["passage"])
    faults: dict[str, pa.ChunkedArray] = {}
    for side in SIDES:
        word, start, end = rows[side], rows[f"{side}_start"], rows[f"{side}_end"]
        faults |= {
            f"only one of `{side}_start` and `{side}_end` is given": pc.xor(start.is_null(), end.is_null()),
            f"the `{side}` span is empty, and its end is excluded": pc.greater_equal(start, end),
            f"the `{side}` span is not in its sentence": pc.or_(pc.less(start, 0), pc.greater(end, lengths)),
            f"`{side}` is not a position in its sentence, counted from 0": pc.or_(
                pc.less(word, 0), pc.greater_equal(word, lengths)
            ),
            f"`{side}` is outside its span": pc.or_(pc.less(word, start), pc.greater_equal(word, end)),
        }
        if word.null_count < len(rows):
            faults[f"`{side}` is missing, though other rows have one"] = word.is_null()
    faults["`src` is missing, though there is a `tgt`"] = pc.and_(rows["src"].is_null(), rows["tgt"].is_valid())
    if pa.types.is_floating(rows["label"].type):
        faults["the label is not a finite number"] = pc.invert(pc.is_finite(rows["label"]))
    for problem, faulty in faults.items():
        if (row := pc.index(faulty, True).as_py()) >= 0:
            return row, problem
    return None
