"""A file or a table of any kind as named columns, each row with its place."""

import ast
import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from semlink.corpus.tables import to_list
from semlink.io.errors import InputError
from semlink.io.sheets import Sheet, has_csv_quotes, read_sheet
from semlink.parquet import read_table
from semlink.records import SPLITS
from semlink.text import read_lines, with_home
from tasks.draft import Place
from tasks.rows import COLUMNS

SPLIT_NAMES = {split: split for split in SPLITS} | {"training": "train", "development": "dev"}
SPLIT_NAMES |= dict.fromkeys(("validation", "valid", "val"), "dev")
_OTHER_NAMES = {"sentence": "text", "tokens": "words"}  # where the usual name is absent
_SENTENCE_COLUMNS = ("text", "words", *_OTHER_NAMES)
NOTHING = {"na", "nan", "none", "null", "<na>", "n/a"}  # what R and pandas write for a missing number


@dataclass(frozen=True)
class Cells:
    table: pa.Table
    place: Place
    is_typed: bool = True  # False where every cell is text, whatever it means
    has_decimal_commas: bool = False

    def __len__(self) -> int:
        return len(self.table)

    def has(self, name: str) -> bool:
        """Whether the column is there and holds a value."""
        return name in self.table.column_names and self.table[name].null_count < len(self)

    def without(self, *names: str) -> "Cells":
        return replace(self, table=self.table.select([name for name in self.table.column_names if name not in names]))

    def texts(self, name: str) -> list[str | None]:
        """Stripped, and None for a blank."""
        if not self.has(name):
            return [None] * len(self)
        try:
            return to_list(_without_blanks(pc.utf8_trim_whitespace(self.table[name].cast(pa.string()))))
        except pa.ArrowException:
            problem = f"the column {name!r} holds {self.table[name].type}, and not text"
            raise InputError(problem, "Convert it.", self.place.name) from None

    def parsed(self, name: str, parse: Callable[[str], Any], meaning: str) -> list[Any]:
        """Each cell through `parse`, which raises ValueError for one that is not `meaning`."""
        texts = self.texts(name)
        values: dict[str | None, Any] = {}
        for text in dict.fromkeys(texts):
            try:
                values[text] = None if text is None or text.lower() in NOTHING else parse(text)
            except (ValueError, KeyError, OverflowError, SyntaxError):
                raise self.place.error(texts.index(text), f"`{name}` is {text!r}", f"It must be {meaning}.") from None
        return [values[text] for text in texts]

    def positions(self, name: str) -> list[int | None]:
        return self.parsed(name, _position, "a whole number that counts words from 0")

    def flags(self, name: str) -> list[bool | None]:
        return self.parsed(name, _flag, "true or false")

    def lists(self, name: str) -> pa.ChunkedArray | None:
        """None unless the column holds lists."""
        return self.table[name] if self.has(name) and pa.types.is_list(self.table[name].type) else None

    def with_lists(self, name: str, parse: Callable[[str], list], meaning: str) -> "Cells":
        """With a column of lists that were written as text read back."""
        if not self.has(name) or self.lists(name):
            return self
        column = pa.array(self.parsed(name, parse, meaning))
        return replace(self, table=self.table.set_column(self.table.column_names.index(name), name, column))

    def with_word_lists(self, name: str) -> "Cells":
        return self.with_lists(name, _words, 'words with spaces between them, or a list such as ["Dogs", "bark"]')


def read_cells(source: Any, name: str) -> Cells:
    """`source` is a path, anything that converts to an Arrow table, or one of those for each split."""
    if is_by_split(source):
        splits = sorted(source, key=lambda split: SPLITS.index(SPLIT_NAMES[split]))
        return _joined({split: read_cells(source[split], f"{name} ({split})") for split in splits}, name)
    if not isinstance(source, str | os.PathLike):
        place = Place(f"the table {name}")
        cells = Cells(_from_memory(source, place), place)
    elif {".parquet", ".pq"} & (suffixes := set(map(str.lower, (path := with_home(source)).suffixes[-2:]))):
        cells = Cells(_with_class_names(read_table(path)), Place(path))
    elif {".jsonl", ".ndjson", ".json"} & suffixes:
        cells = _from_json_lines(path)
    elif {".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm"} & suffixes:
        cells = _from_sheet(path)
    elif {".xls", ".ods", ".numbers"} & suffixes:
        raise InputError("a dataset cannot be read from this kind of workbook", "Save it as .xlsx or .csv.", path)
    else:
        cells = Cells(read_table(path), Place(path))
    if not len(cells):
        raise InputError("the dataset has no rows", "Give it a row for each example.", cells.place.name)
    cells = replace(cells, table=_tidied(cells.table, cells.place)).with_word_lists("words")
    return cells.with_lists("spaces", lambda text: list(map(_flag, re.findall(r"\w+", text))), "a list of flags")


def is_by_split(source: Any) -> bool:
    """Whether it is one dataset as a table for each split, as a Hugging Face `DatasetDict` is."""
    return isinstance(source, Mapping) and bool(source) and all(name in SPLIT_NAMES for name in source)


def _joined(parts: Mapping[str, Cells], name: str) -> Cells:
    is_typed = all(part.is_typed for part in parts.values())
    tables: list[pa.Table] = []
    places = []
    for split, part in parts.items():
        given = part.texts("split")
        if stray := next(
            (text for text in given if text and SPLIT_NAMES.get(text.lower()) != SPLIT_NAMES[split]), None
        ):
            problem = f"the split is {stray!r}, though all these rows are given as {split}"
            raise part.place.error(given.index(stray), problem, "Leave out the column `split`.")
        table = part.without("split").table.append_column("split", pa.repeat(split, len(part)))
        if not is_typed:  # beside a sheet, every cell is text as it would be in a sheet
            for number, column in enumerate(table.columns):
                if not pa.types.is_nested(column.type) and column.type != pa.string():
                    texts = [None if value is None else str(value) for value in column.to_pylist()]
                    table = table.set_column(number, table.column_names[number], pa.array(texts, pa.string()))
        places.append((sum(earlier.num_rows for earlier in tables), part.place))
        tables.append(table)
    place = Place(f"the dataset {name}", parts=places)
    try:
        table = pa.concat_tables(tables, promote_options="permissive")
    except pa.ArrowException as error:
        raise InputError(f"its splits differ ({error})", "Give a column one type in all of them.", place.name) from None
    return Cells(table, place, is_typed, any(part.has_decimal_commas for part in parts.values()))


def _from_memory(source: Any, place: Place) -> pa.Table:
    try:
        if isinstance(source, pd.DataFrame):
            is_named = any(source.index.names) and source.columns.intersection(source.index.names).empty
            return pa.Table.from_pandas(source.reset_index(drop=not is_named), preserve_index=False)
        if hasattr(source, "with_format"):  # a Hugging Face dataset, whose own table ignores `select` and `shuffle`
            return _with_class_names(source.with_format("arrow")[:])
        if isinstance(source, list) and all(isinstance(row, Mapping) for row in source):
            return pa.table(_by_column(source))
        return _with_class_names(pa.table(source))
    except (pa.ArrowException, TypeError, ValueError) as error:
        remedy = "Give a DataFrame, an Arrow table or a dict of columns, with one type in each column."
        raise InputError(f"it does not convert to a table ({error})", remedy, place.name) from error


def _with_class_names(table: pa.Table) -> pa.Table:
    """Hugging Face keeps a `ClassLabel` as numbers, with -1 for none, and its names in the schema."""
    described = json.loads((table.schema.metadata or {}).get(b"huggingface", "{}"))
    for name, feature in described.get("info", {}).get("features", {}).items():
        feature = feature[0] if isinstance(feature, list) else feature
        if name in table.column_names and (names := feature.get("feature", feature).get("names")):
            named = dict(enumerate(names))
            values = [[*map(named.get, v)] if isinstance(v, list) else named.get(v) for v in table[name].to_pylist()]
            table = table.set_column(table.column_names.index(name), name, pa.array(values))
    return table


def _from_json_lines(path: Path) -> Cells:
    records, lines = [], []
    for line, text in read_lines(path):
        if text.strip():
            try:
                records.append({name.strip().lower(): value for name, value in json.loads(text).items()})
            except (ValueError, AttributeError, RecursionError):
                raise InputError("this is no JSON object", "Write one whole object on each line.", path, line) from None
            lines.append(line)
    place, columns = Place(path, lines, True), {}
    for name, values in _by_column(records).items():
        try:
            columns[name] = pa.array(values, from_pandas=True)
        except (pa.ArrowException, OverflowError, UnicodeError):
            kinds = [type(value) for value in values]
            usual = next(kind for kind in kinds if kind is not type(None))
            if name in COLUMNS and name not in ("sentence_id", "key"):
                row = next((n for n, kind in enumerate(kinds) if kind not in (usual, type(None))), 0)
                raise place.error(row, f"`{name}` is {values[row]!r}", "Give it one type on every line.") from None
            columns[name] = pa.array([v if v is None or isinstance(v, str) else json.dumps(v) for v in values])
    return Cells(pa.table(columns), place)


def _by_column(records: Sequence[Mapping[str, Any]]) -> dict[str, list[Any]]:
    names = dict.fromkeys(name for record in records for name in record)
    return {name: [record.get(name) for record in records] for name in names}


def _from_sheet(path: Path) -> Cells:
    sheet = _find_sheet(path)
    rows = list(sheet.rows)
    places = {name: sheet.index(name) or 0 for name in sheet.header if name}
    columns = {name: pa.array([cells[at] or None for _, cells in rows], pa.string()) for name, at in places.items()}
    return Cells(pa.table(columns), Place(path, [line for line, _ in rows], True), False, sheet.delimiter == ";")


def _find_sheet(path: Path) -> Sheet:
    # Two names tell the header from a title better than one does, but labels may go by another name, or be absent.
    failures = []
    for required in (["text", "label"], *([name] for name in _SENTENCE_COLUMNS)):
        try:
            sheet = read_sheet(path, required)
            return sheet if has_csv_quotes(sheet) else read_sheet(path, required, quoted=False)
        except InputError as error:
            failures.append(error)
    raise next((error for error in failures if "no header" not in error.problem), failures[0])


def _tidied(table: pa.Table, place: Place) -> pa.Table:
    """Columns under their usual names and of plain types."""
    columns: dict[str, pa.ChunkedArray] = {}
    for title, column in zip(table.column_names, table.columns, strict=True):
        name = title.strip().lower()
        if (joined := re.sub(r"[\s-]+", "_", name)) in COLUMNS:
            name = joined
        if name != title and name in table.column_names:
            name = title
        if name in columns:
            raise InputError(f"it has several columns named {name!r}", "Name the columns once each.", place.name)
        if pa.types.is_dictionary(column.type):  # Arrow cannot look up the string views of Polars
            column = column.cast(pa.dictionary(column.type.index_type, _plain(column.type)))
        column = column.cast(_plain(column.type))
        columns[name] = _without_blanks(column) if pa.types.is_string(column.type) else column
    if not columns.keys() & {"text", "words"}:
        columns = {_OTHER_NAMES.get(name, name): column for name, column in columns.items()}
    return pa.table({name: column for name, column in columns.items() if not name.startswith("__index_level_")})


def _plain(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_dictionary(kind):
        return _plain(kind.value_type)
    if isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        return pa.list_(_plain(kind.value_type))
    return pa.string() if kind in (pa.large_string(), pa.string_view()) else kind


def _without_blanks(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(pc.equal(pc.utf8_trim_whitespace(texts), ""), pa.scalar(None, pa.string()), texts)


def _position(text: str) -> int:
    if not re.fullmatch(r"-?\d{1,9}([.,]0{1,2})?", text):
        raise ValueError(text)
    return int(re.split("[.,]", text)[0])


def _flag(text: str) -> bool:
    return {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}[text.lower()]


def _words(text: str) -> list[str]:
    if not re.match(r"""\[\s*["']""", text) or not text.endswith("]"):
        return text.split()
    with suppress(ValueError):
        return list(map(str, json.loads(text)))
    words = ast.literal_eval(text)
    if len(words) == 1 and re.search(r"""["']\s+["']""", text):  # NumPy writes no commas, and Python joins the words
        return [ast.literal_eval(word) for word in re.findall(r"""'(?:[^'\\]|\\.)*'|"[^"]*\"""", text)]
    return list(map(str, words))
