"""Files with a word on each line, columns between spaces, and spans in brackets: `(A0*`, `*`, `*)`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from sys import intern

from semlink.io.errors import InputError
from semlink.lexicon.spellings import propbank_label
from semlink.readers.checks import MAX_SENTENCE_WORDS, TOO_LONG
from semlink.records import Span

BLANK = "-"
TOP = "TOP"

_CELL = re.compile(r"((?:\([^()*]+)*)\*((?:[^()*]*\))*)")  # a closing bracket may repeat its label
_COLUMN = re.compile(r"[^ \t]+")
_DOCUMENT_MARKS = ("#begin document", "#end document")
_BALANCE = "Close each bracket in its own column and sentence, with one blank line between sentences and none inside."
_span = lru_cache(maxsize=1 << 17)(Span)  # equal spans share their memory


@dataclass
class Grid:
    """One sentence's rows."""

    path: Path | str
    remedy: str  # describes the format's columns
    first_line: int
    rows: list[list[str]] = field(default_factory=list)

    def error(self, problem: str, position: int = 0, remedy: str | None = None) -> InputError:
        return InputError(problem, remedy or self.remedy, self.path, self.first_line + position)

    def require_width(self, fixed: int) -> None:
        """Every row has as many columns as the others, and at least `fixed`."""
        widths = Counter(map(len, self.rows))
        [(usual, _)] = widths.most_common(1)
        if len(widths) > 1 or usual < fixed:
            position = next(n for n, row in enumerate(self.rows) if len(row) != usual or usual < fixed)
            expected = f"needs at least {fixed}" if usual < fixed else f"the rest of its sentence has {usual}"
            raise self.error(f"the row has {len(self.rows[position])} columns, and {expected}", position)

    def column(self, index: int) -> list[str]:
        return [intern(row[index]) for row in self.rows]

    def spans(self, index: int) -> list[Span]:
        """A column's spans as it spells them, each before those inside it."""
        found: list[list] = []
        unclosed: list[list] = []
        for position, row in enumerate(self.rows):
            if (cell := row[index]) == "*":
                continue
            if (parsed := parse_cell(cell)) is None:
                raise self.error(f"column {index + 1} holds {cell[:40]!r}, and not brackets around a *", position)
            opened, closed = parsed
            for label in opened:
                unclosed.append([position, None, label])
                found.append(unclosed[-1])
            if closed > len(unclosed):
                raise self.error(f"column {index + 1} closes a bracket that is not open", position, _BALANCE)
            for _ in range(closed):
                unclosed.pop()[1] = position + 1
        for position, _, label in unclosed:
            raise self.error(f"the bracket ({label[:40]} in column {index + 1} is never closed", position, _BALANCE)
        return [_span(*span) for span in found]

    def tree(self, index: int) -> list[Span]:
        """A parse column's phrases, without function tags, under one root that is called TOP."""
        spans = self.spans(index)
        if not spans or spans[0][:2] != (0, len(self.rows)):
            outside = spans[0].end if spans and spans[0].start == 0 else 0
            remedy = "Give each sentence one whole tree, and put a blank line between sentences."
            raise self.error(f"the word is outside the sentence's tree in column {index + 1}", outside, remedy)
        below = spans[1:] if spans[0].label in (TOP, "S1", "ROOT") else spans
        return [_span(0, len(self.rows), TOP), *(_span(start, end, _category(label)) for start, end, label in below)]

    def propositions(self, mark: int, first: int, after: int = 0) -> dict[int, list[Span]]:
        """The spans of each row with a value in column `mark`: columns `first` on, but for the last `after`."""
        positions = [position for position, row in enumerate(self.rows) if row[mark] != BLANK]
        if (width := len(self.rows[0])) != first + len(positions) + after:
            raise self.error(
                f"the sentence has {width} columns, and not {first + after} and one for each "
                f"predicate ({len(positions)}, marked in column {mark + 1})"
            )
        return {
            position: [_span(start, end, propbank_label(label)) for start, end, label in self.spans(index)]
            for index, position in enumerate(positions, first)
        }


def read_grids(lines: Iterable[tuple[int, str]], path: Path | str, remedy: str) -> Iterator[Grid]:
    """A blank line or the mark of a document ends a sentence. Any other `#` is a word."""
    grid = None
    for number, line in lines:
        cells = line.split() if line.isascii() else _COLUMN.findall(line)  # a no-break space is part of its word
        if not cells or line.startswith(_DOCUMENT_MARKS):
            if grid:
                yield grid
            grid = None
            continue
        grid = grid or Grid(path, remedy, number)
        if len(grid.rows) == MAX_SENTENCE_WORDS:
            raise InputError(TOO_LONG, "Put a blank line between sentences.", path, number)
        grid.rows.append(cells)
    if grid:
        yield grid


@lru_cache(maxsize=65536)
def parse_cell(cell: str) -> tuple[tuple[str, ...], int] | None:
    """The labels that a cell opens, and how many brackets it closes. None if it is no cell of brackets."""
    match = _CELL.fullmatch(cell)
    return (tuple(match[1].split("(")[1:]), match[2].count(")")) if match else None


@lru_cache(maxsize=4096)
def _category(label: str) -> str:
    return re.split("[-=]", label)[0] or label
