"""Text tables with a header, as their makers publish them or as a spreadsheet saves them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from semlink.io.errors import InputError

_DELIMITERS = "\t,;"
_LINES_ABOVE_HEADER = 20
_CSV_QUOTED = re.compile(r'"(?:[^"]|"")*"')


def read_rows(
    lines: Iterable[tuple[int, str]],
    path: Path | str,
    names: Sequence[str],
    optional: Sequence[str] = (),
    *,
    quoted: bool = True,
) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and its cells under `names` and `optional`, which are empty if the header lacks them.

    Unless `quoted`, the quotes in a tab-separated file are plain text.
    """
    lines = iter(lines)
    delimiter, header = _find_header(lines, path, names)
    indices = [header.index(name.lower()) if name.lower() in header else None for name in (*names, *optional)]
    last = max(index for index in indices if index is not None)
    quoted = quoted or delimiter != "\t"
    for number, line in lines:
        try:
            cells = _split(line, delimiter, quoted)
        except csv.Error as error:
            remedy = "Put a cell with a quote in quotes and double its own, or check the study's `format`."
            raise InputError(f"the row's quotes do not pair up ({error})", remedy, path, number) from None
        if not "".join(cells).strip():
            continue
        if len(cells) <= last or "".join(cells[len(header) :]).strip():
            problem = f"the row has {len(cells)} columns, and the header has {len(header)}"
            raise InputError(problem, "Give each row a cell for each column.", path, number)
        yield number, ["" if index is None else cells[index].strip() for index in indices]


def find_spreadsheet_quoting(cells: Iterable[str]) -> str | None:
    """A cell that shows that a spreadsheet has put quotes around plain text. One bare quote shows that none has."""
    with_quotes = [cell for cell in cells if '"' in cell]
    if not all(map(_CSV_QUOTED.fullmatch, with_quotes)):
        return None
    return next((cell for cell in with_quotes if '""' in cell[1:-1] or cell == '","'), None)


def _split(line: str, delimiter: str, quoted: bool) -> list[str]:
    # One line at a time, so that a stray quote cannot swallow the next rows.
    if quoted and '"' in line:
        return next(csv.reader([line.rstrip(" ")], delimiter=delimiter, strict=True, skipinitialspace=True))
    return line.split(delimiter)


def _find_header(lines: Iterator[tuple[int, str]], path: Path | str, names: Sequence[str]) -> tuple[str, list[str]]:
    wanted = [name.lower() for name in names]
    missing, nearest = wanted, 1
    for number, line in islice(lines, _LINES_ABOVE_HEADER + 1):
        for delimiter in _DELIMITERS:
            header = [cell.strip(' "').lower() for cell in line.rstrip(f"{delimiter} ").split(delimiter)]
            absent = [name for name in wanted if header.count(name) != 1]
            if not absent:
                return delimiter, header
            if len(absent) < len(missing):
                missing, nearest = absent, number
    remedy = f"Check the study's `format`. This one needs the columns {', '.join(names)}."
    raise InputError(f"found no header with one column named {missing[0]!r}", remedy, path, nearest)
