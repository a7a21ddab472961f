"""Files with a word on each line. conllu parses the lines; this adds line numbers and refuses ragged rows."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from sys import intern
from typing import Any

from conllu.exceptions import ParseException
from conllu.parser import parse_comment_line, parse_id_value, parse_line

from semlink.io.errors import InputError
from semlink.io.sheets import find_spreadsheet_quoting
from semlink.readers.checks import MAX_SENTENCE_WORDS, TOO_LONG, find_bad_head
from semlink.records import Syntax
from semlink.text import read_lines

NONE = "_"
_ID_WITHOUT_SIGN = re.compile(r"#\s*sent_id\s+([^=\s]+)")  # as version 1 of CoNLL-U has it

# conllu drops columns that it has no name for, so the last field takes the whole row.
_FIELDS = ("id", "cells")
_PARSERS: dict[str, Any] = {"id": lambda cells, i: parse_id_value(cells[i]), "cells": lambda cells, _: cells}


@dataclass(frozen=True)
class Layout:
    """A format's fixed columns. A column of roles for each predicate may follow them."""

    format: str
    names: tuple[str, ...]

    @property
    def remedy(self) -> str:
        return (
            f"Correct the line, or the study's `format` if the file is in another: {self.format} has "
            f"the tab-separated columns {' '.join(self.names)}."
        )


@dataclass
class Block:
    """One sentence's comments and word rows. Multiword tokens and empty nodes are kept apart from the words."""

    path: Path
    layout: Layout
    comments: dict[str, str | None]
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    multiwords: list[tuple[range, list[str]]] = field(default_factory=list)  # each with the positions of its words
    empty_nodes: list[tuple[int, list[str]]] = field(default_factory=list)  # each with the number of words before it

    def error(self, problem: str, position: int = 0, remedy: str | None = None) -> InputError:
        return InputError(problem, remedy or self.layout.remedy, self.path, self.lines[position])

    def sentence_id(self, split: str, number: int) -> str:
        return self.comments.get("sent_id") or f"{split}:{number}"

    def require_width(self, width: int) -> None:
        for position, row in enumerate(self.rows):
            if len(row) < width:
                raise self.error(f"the row has {len(row)} columns, and needs at least {width}", position)

    def require_fixed_columns(self) -> None:
        for position, row in enumerate(self.rows):
            if len(row) != len(self.layout.names):
                raise self.error(f"the row has {len(row)} columns, and not {len(self.layout.names)}", position)

    def require_role_columns(self, predicates: int) -> None:
        """Each row has the fixed columns, and one more for each of the sentence's predicates."""
        fixed = len(self.layout.names)
        widths = Counter(map(len, self.rows))
        usual = fixed + predicates if fixed + predicates in widths else widths.most_common(1)[0][0]
        for position, row in enumerate(self.rows):
            if len(row) != usual or (len(widths) == 1 and usual != fixed + predicates):
                problem = f"the row has {len(row)} columns, and not {fixed} and one for each predicate ({predicates})"
                raise self.error(problem, position)

    def column(self, name: str) -> list[str]:
        index = self.layout.names.index(name)
        return [intern(row[index]) for row in self.rows]

    def senses(self, name: str) -> dict[int, str | None]:
        """The predicates' positions, and what the column `name` holds there. FILLPRED can mark one that has nothing."""
        marks = self.column("FILLPRED") if "FILLPRED" in self.layout.names else [NONE] * len(self.rows)
        senses = {}
        for position, (mark, sense) in enumerate(zip(marks, self.column(name), strict=True)):
            if mark not in ("Y", "y", NONE):
                raise self.error(f"the FILLPRED column holds {mark[:40]!r}, and not Y or {NONE}", position)
            if mark != NONE or sense != NONE:
                senses[position] = None if sense == NONE else sense
        return senses

    def roles(self, predicate_number: int) -> Iterator[tuple[int, str]]:
        """The positions and labels in a predicate's column. A word may have several, joined by bars."""
        index = len(self.layout.names) + predicate_number
        for position, row in enumerate(self.rows):
            if row[index] != NONE:
                for label in row[index].split("|"):
                    if not label.strip():
                        raise self.error(f"column {index + 1} has an empty role", position)
                    yield position, intern(label.strip())

    def syntax(self, lemma: str, tag: str, features: str, head: str, deprel: str) -> Syntax:
        """The syntax in the named columns. Here alone do heads change from IDs to positions."""
        cells = self.column(head)
        for position, cell in enumerate(cells):
            if not (cell.isdecimal() and len(cell) < 10):
                raise self.error(f"the {head} column holds {cell[:40]!r}, which is not a word's ID or 0", position)
        heads = [int(cell) - 1 for cell in cells]
        if bad := find_bad_head(heads):
            remedy = "Give the ID of the word's head in the same sentence, or 0 for a root."
            raise self.error(f"the head {cells[bad[0]]} in the {head} column {bad[1]}", bad[0], remedy)
        return Syntax(self.column(lemma), self.column(tag), self.column(features), heads, self.column(deprel))


def read_blocks(path: Path, layout: Layout) -> Iterator[Block]:
    """A sentence starts where the IDs start again, so blank lines may be missing or extra."""
    block = Block(path, layout, {})
    comments: dict[str, str | None] = {}
    multiwords: list[tuple[range, list[str]]] = []  # these two may come before their sentence's first word
    empty_nodes: list[tuple[int, list[str]]] = []
    quoted: dict[str, int] = {}  # the first line of each cell that has a quotation mark
    for number, line in read_lines(path):
        line = line.rstrip(" \t").lstrip(" ")
        if not line or line.isspace():
            continue
        if line[0] == "#":
            old_id = _ID_WITHOUT_SIGN.fullmatch(line)
            comments.update([("sent_id", old_id[1])] if old_id else parse_comment_line(line))
            continue
        word_id, cells = _parse_row(line, layout, path, number)
        if not isinstance(word_id, int):
            first, separator, last = word_id
            if separator == "-":
                (multiwords if first == 1 else block.multiwords).append((range(first - 1, last), cells))
            else:
                (empty_nodes if first == 0 else block.empty_nodes).append((first, cells))
            continue
        if word_id == 1:
            if block.rows:
                yield block
            block = Block(path, layout, comments, multiwords=multiwords, empty_nodes=empty_nodes)
            comments, multiwords, empty_nodes = {}, [], []
        if word_id != len(block.rows) + 1:
            problem = f"the ID is {word_id} where {len(block.rows) + 1} is due"
            raise InputError(problem, "Number each sentence's words from 1, with no gaps.", path, number)
        if word_id > MAX_SENTENCE_WORDS:
            raise InputError(TOO_LONG, "Split it, or take it out.", path, number)
        block.rows.append(cells)
        block.lines.append(number)
        for cell in cells if '"' in line else ():
            quoted.setdefault(cell, number)
    if sign := find_spreadsheet_quoting(quoted):
        # Not undone here, since a spreadsheet also turns words into numbers and dates.
        problem = f"the cell {sign[:40]} has the extra quotes that a spreadsheet adds, but here quotes are plain text"
        raise InputError(problem, "Use the original file, and edit it with a text editor.", path, quoted[sign])
    if block.rows:
        yield block


def _parse_row(line: str, layout: Layout, path: Path, number: int) -> tuple[int | tuple[int, str, int], list[str]]:
    if "\t" not in line:
        raise InputError("the line has no tabs", layout.remedy, path, number)
    try:
        token = parse_line(line, _FIELDS, _PARSERS)
    except (ParseException, ValueError):  # int() refuses thousands of digits
        token = None
    if token is None or token["id"] is None:
        start = line.partition("\t")[0][:40]
        raise InputError(f"the row starts with {start!r}, which is not an ID", layout.remedy, path, number)
    cells = token["cells"]
    if " " in line:
        cells = [cell.strip(" ") or cell for cell in cells]
    if "" in cells and isinstance(token["id"], int):
        raise InputError(f"column {cells.index('') + 1} is empty", f"Write {NONE} for no value.", path, number)
    return token["id"], cells
