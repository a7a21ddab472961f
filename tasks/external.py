"""A user's own Parquet file in the dataset schema, checked before it is probed."""

from pathlib import Path
from typing import Any

import pyarrow as pa

from semlink.corpus.tables import to_list
from semlink.io.errors import InputError
from semlink.parquet import read_table
from semlink.readers.checks import MAX_SENTENCE_WORDS, TOO_LONG
from semlink.records import SPLITS
from tasks.rows import COLUMNS, Passage, Pool, find_fault, make_rows

_REQUIRED = ("split", "sentence_id", "text", "src", "label")
_REMEDY = "`text` is the words joined by single spaces, and `src` and `tgt` are positions among them, counted from 0."


def read_dataset(path: Any) -> tuple[Pool, pa.Table]:
    """Labels of a floating-point type make a regression, and any others are classes."""
    table = read_table(path) if isinstance(path, Path) else pa.table(path)
    path = path if isinstance(path, Path) else None
    if missing := [name for name in _REQUIRED if table.schema.names.count(name) != 1]:
        remedy = f"A dataset has the columns {', '.join(_REQUIRED)}, and `tgt` if it is about two words."
        raise InputError(f"it needs one column named {missing[0]!r}", remedy, path)
    source = _Source(table, path)
    passages, numbers = source.passages()
    pool = Pool(passages)
    label = source.column("label", pa.float64() if pa.types.is_floating(table["label"].type) else pa.string())
    src, tgt = (source.values(side, pa.int32()) for side in ("src", "tgt"))
    rows = make_rows(
        numbers,
        label,
        {
            "src": src,
            "tgt": tgt,
            "provisional": source.values("provisional", pa.bool_(), False),
            "key": source.values("key", pa.string()),
        }
        | {name: table[name] for name in table.schema.names if name not in COLUMNS},
    )
    for row, number in enumerate(numbers):
        if passages[number].text_b and (src[row], tgt[row]) != (None, None):
            remedy = "Leave out `text_b` to probe words, or leave `src` and `tgt` empty to probe the pair."
            raise source.error(row, "a pair of sentences has one vector, so it has no word positions", remedy)
    if fault := find_fault(pool, rows):
        raise source.error(*fault)
    for side, positions in (("src", src), ("tgt", tgt)):
        for row, word in enumerate(source.values(f"{side}_word", pa.string())):
            if word and positions[row] is not None and (found := passages[numbers[row]].words[positions[row]]) != word:
                raise source.error(row, f"`{side}_word` is {word!r}, but `{side}` points at {found!r}")
    return pool, rows


class _Source:
    def __init__(self, table: pa.Table, path: Path) -> None:
        self.table, self.path = table, path

    def error(self, row: int, problem: str, remedy: str = _REMEDY) -> InputError:
        return InputError(f"in row {row} (counted from 0), {problem}", remedy, self.path)

    def column(self, name: str, kind: pa.DataType) -> pa.ChunkedArray:
        if name not in self.table.schema.names or self.table[name].null_count == len(self.table):
            return pa.chunked_array([pa.nulls(len(self.table), kind)])
        try:
            return self.table[name].cast(kind)
        except pa.ArrowException as error:
            raise InputError(f"the column {name!r} is not {kind} ({error})", "Convert it.", self.path) from None

    def values(self, name: str, kind: pa.DataType, default: Any = None) -> list[Any]:
        return [default if value is None else value for value in to_list(self.column(name, kind))]

    def passages(self) -> tuple[list[Passage], list[int]]:
        """The distinct sentences, and for each row which of them it is in."""
        given_words = self.column("words", pa.list_(pa.string()))
        columns = (self.values(name, pa.string()) for name in ("split", "sentence_id", "text", "text_b"))
        known: dict[tuple[str, str], tuple[int, str, str | None]] = {}
        passages: list[Passage] = []
        lemmas: list[list[str]] = []
        numbers = []
        for row, (split, name, text, text_b) in enumerate(zip(*columns, strict=True)):
            if (split, name) not in known:
                words = self._words(row, split, name, text, given_words[row].as_py())
                known[split, name] = len(passages), text, text_b
                lemmas.append(list(words))  # a word stands for its lemma unless a row gives one
                passages.append(Passage(split, name, words, lemmas[-1], None, (text_b or "").strip() or None))
            if known[split, name][1:] != (text, text_b):
                raise self.error(row, f"{name!r} has another text than before", "Give each sentence its own id.")
            numbers.append(known[split, name][0])
        for side in ("src", "tgt"):
            given = zip(numbers, self.values(side, pa.int32()), self.values(f"{side}_lemma", pa.string()), strict=True)
            for number, position, lemma in given:
                if lemma and position in range(len(lemmas[number])):
                    lemmas[number][position] = lemma
        return passages, numbers

    def _words(self, row: int, split: str, name: str, text: str, given: list[str] | None) -> list[str]:
        if split not in SPLITS:
            raise self.error(row, f"the split is {split!r}", f"Use one of: {', '.join(SPLITS)}.")
        if not name or not text:
            raise self.error(row, "`sentence_id` or `text` is missing", "Give both in every row.")
        words = given or text.split(" ")
        if not all(words) or " ".join(words) != text:
            raise self.error(row, "`text` has a stray space, or differs from `words`")
        if len(words) > MAX_SENTENCE_WORDS:
            raise self.error(row, TOO_LONG, "Split it, or take it out.")
        return words
