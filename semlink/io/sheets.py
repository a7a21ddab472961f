"""Tables with a header, as their makers publish them or as a spreadsheet saves them. Every cell stays text."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from semlink.io.errors import InputError
from semlink.io.workbooks import is_workbook, read_worksheets
from semlink.text import read_lines

_DELIMITERS = "\t,;|"
_LINES_ABOVE_HEADER = 1_000
_CSV_QUOTED = re.compile(r'"(?:[^"]|"")*"')
RESAVE = "Save the sheet from a spreadsheet, or put the cell in double quotes and double those inside it."

Row = tuple[int, list[str]]  # its first line, from 1, and its cells


@dataclass(frozen=True)
class Sheet:
    """`rows` can be read once. It leaves out empty rows, and each row has a stripped cell for every column."""

    path: Path
    line: int  # of the header
    titles: list[str]  # the header as it is written; a column without a name has ""
    rows: Iterator[Row]
    delimiter: str | None = None  # None in a workbook

    @property
    def header(self) -> list[str]:
        return _names(self.titles)

    def index(self, name: str) -> int | None:
        """Where the column is, whatever its letter case."""
        if self.header.count(name.lower()) > 1:
            problem = f"the header has several columns named {name!r}"
            raise InputError(problem, "Name the columns once each.", self.path, self.line)
        return self.header.index(name.lower()) if name.lower() in self.header else None

    def select(self, *names: str) -> Iterator[Row]:
        """Each row's cells under `names`, which are empty if there is no such column."""
        indices = list(map(self.index, names))
        for line, cells in self.rows:
            yield line, ["" if index is None else cells[index] for index in indices]


def read_sheet(
    path: Path,
    required: Sequence[str],
    *,
    quoted: bool = True,
    short_rows: bool = False,
    lines: Iterable[tuple[int, str]] | None = None,
    remedy: str = "",
) -> Sheet:
    """The table below the first row that names the `required` columns, in a workbook or in delimited text.

    Unless `quoted`, the quotes in tab-separated text are plain text. With `short_rows`, a row of text may end before
    a required column. `lines` stand in for the file's own, and `remedy` is advice for a file without such a header.
    """
    search = _HeaderSearch(path, required, remedy)
    if lines is None and is_workbook(path):
        return _find_worksheet(search)
    lines = iter(read_lines(path) if lines is None else lines)
    for number, line in islice(lines, _LINES_ABOVE_HEADER + 1):
        for delimiter in _DELIMITERS:
            titles = next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True))
            if search.accepts(number, titles):
                least = 0 if short_rows else max(_names(titles).index(name.lower()) for name in required) + 1
                text = _Text(path, delimiter, quoted or delimiter != "\t", len(titles), least)
                return _sheet(search, number, titles, text.rows(lines), delimiter)
    raise search.failure()


def has_csv_quotes(sheet: Sheet, if_unsure: bool = True) -> bool:
    """Tab-separated text often holds quotes as plain text, and copies that pandas or a spreadsheet saved do not.

    Cells that are merely enclosed in quotes leave it unsure, since Excel encloses a cell that has a comma.
    """
    if sheet.delimiter != "\t":
        return True
    escaped = bare = 0
    for number, line in read_lines(sheet.path):
        if number == sheet.line and '"' in line:
            return True
        if number > sheet.line and '"' in line:
            cells = [cell.strip() for cell in line.split("\t")]
            if len(cells) < len(sheet.titles) and line.count('"') % 2:  # one end of a cell with a line break
                escaped += 2
            for cell in (cell for cell in cells if '"' in cell):
                is_bare = not _is_csv_quoted(cell) or cell[1] == cell[-2] == " "  # as in: " Go home . "
                bare += is_bare
                escaped += not is_bare and '""' in cell[1:-1]
    return escaped >= bare if escaped or bare else if_unsure


def _is_csv_quoted(cell: str) -> bool:
    return _CSV_QUOTED.fullmatch(cell) is not None


def find_spreadsheet_quoting(cells: Iterable[str]) -> str | None:
    """A cell that shows that a spreadsheet has put quotes around plain text. One bare quote shows that none has."""
    with_quotes = [cell for cell in cells if '"' in cell]
    if not all(map(_is_csv_quoted, with_quotes)):
        return None
    return next((cell for cell in with_quotes if '""' in cell[1:-1] or cell == '","'), None)


class _HeaderSearch:
    """Remembers the row that came nearest, for the message."""

    def __init__(self, path: Path, required: Sequence[str], remedy: str) -> None:
        self.path, self.required, self.remedy = path, required, remedy
        self.missing, self.nearest = [name.lower() for name in required], 1

    def accepts(self, line: int, cells: Sequence[str]) -> bool:
        names = _names(cells)
        absent = [name.lower() for name in self.required if name.lower() not in names]
        if len(absent) < len(self.missing):
            self.missing, self.nearest = absent, line
        return not absent

    def failure(self) -> InputError:
        remedy = f"It needs the columns {', '.join(self.required)}. {self.remedy}".strip()
        return InputError(f"found no header with a column named {self.missing[0]!r}", remedy, self.path, self.nearest)


@dataclass(frozen=True)
class _Text:
    path: Path
    delimiter: str
    quoted: bool
    width: int  # of the header
    least_width: int

    def rows(self, lines: Iterator[tuple[int, str]]) -> Iterator[Row]:
        for number, line in lines:
            cells = self._unquote(number, line, lines) if self.quoted and '"' in line else line.split(self.delimiter)
            problem = f"the row has {len(cells)} columns, and the header has {self.width}"
            if len(cells) < self.least_width and "".join(cells).strip():
                raise InputError(problem, "Give each row a cell for each column.", self.path, number)
            if "".join(cells[self.width :]).strip():
                problem += f", so a cell may hold an unquoted {self.delimiter!r}"
                raise InputError(problem, RESAVE, self.path, number)
            yield number, cells

    def _unquote(self, number: int, first: str, rest: Iterator[tuple[int, str]]) -> list[str]:
        used = [first]

        def feed() -> Iterator[str]:
            yield first.rstrip(" ") + "\n"
            for _, line in rest:
                used.append(line)
                yield line.rstrip(" ") + "\n"

        try:
            cells = next(csv.reader(feed(), delimiter=self.delimiter, strict=True, skipinitialspace=True))
            # A cell may hold line breaks, but two stray quotes must not swallow the rows between them.
            if sum(line.count(self.delimiter) >= self.width - 1 for line in used) > 1:
                raise csv.Error("a cell runs over the next rows")
        except csv.Error as error:
            problem = f"the row has a quotation mark that is not closed properly ({error})"
            raise InputError(problem, RESAVE, self.path, number) from None
        return cells


def _find_worksheet(search: _HeaderSearch) -> Sheet:
    found = {}
    for name, rows in read_worksheets(search.path).items():
        for number, cells in enumerate(rows[: _LINES_ABOVE_HEADER + 1], start=1):
            if search.accepts(number, cells):
                found[name] = _sheet(search, number, cells, enumerate(rows[number:], start=number + 1))
                break
    if len(found) > 1:
        problem = f"the worksheets {' and '.join(map(repr, found))} each hold such a table"
        raise InputError(problem, "Put all rows on one worksheet, and delete the others.", search.path)
    if not found:
        raise search.failure()
    return found.popitem()[1]


def _sheet(
    search: _HeaderSearch, line: int, titles: list[str], rows: Iterable[Row], delimiter: str | None = None
) -> Sheet:
    def filled() -> Iterator[Row]:
        for number, cells in rows:
            cells = [cell.strip() for cell in cells] + [""] * (len(titles) - len(cells))
            # The header comes again where two sheets were pasted together.
            if any(cells) and not all(cells[i].lstrip("\ufeff").lower() == name for i, name in places):
                yield number, cells

    sheet = Sheet(search.path, line, [title.strip() for title in titles], filled(), delimiter)
    for name in search.required:
        sheet.index(name)
    places = [(i, name) for i, name in enumerate(sheet.header) if name in map(str.lower, search.required)]
    if len(places) == 1:  # one cell can equal its title by chance
        places = list(enumerate(sheet.header))
    return sheet


def _names(titles: Iterable[str]) -> list[str]:
    return [title.strip().lower() for title in titles]
