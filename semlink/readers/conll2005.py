"""CoNLL-2005's parallel files pasted side by side: the words first, the propositions last, the rest in any order."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from semlink.readers import penn
from semlink.readers.brackets import Grid, parse_cell, read_grids
from semlink.readers.files import SplitFiles
from semlink.records import Sentence
from semlink.text import read_lines

_REMEDY = (
    "Correct the line, or the study's `format` if the file is in another: conll2005 has the words first, then in any "
    "order Penn tags, a full parse and perhaps senses, and last the predicate's lemma and a column for each predicate."
)
_SENTENCES_THAT_SHOW_THE_ORDER = 200
_SENSE = re.compile(r"\d{1,3}|XX|LV|-")


def read(files: SplitFiles) -> Iterator[Sentence]:
    grids = read_grids(read_lines(files.path), files.path, _REMEDY)
    if not (first := list(islice(grids, _SENTENCES_THAT_SHOW_THE_ORDER))):
        return
    columns = _find_columns(first)
    for number, grid in enumerate(chain(first, grids)):
        grid.require_width(columns["lemma"] + 1)
        propositions = grid.propositions(columns["lemma"], columns["lemma"] + 1)
        sentence = penn.build_sentence(grid, files.split, f"{files.split}:{number}", columns, propositions)
        sentence.syntax_origin = "unstated"
        yield sentence


def _find_columns(grids: Sequence[Grid]) -> dict[str, int]:
    """Each column is known by what most of its cells hold, so that a faulty cell is reported in its own line."""
    for grid in grids:
        grid.require_width(4)
    rows = [row for grid in grids for row in grid.rows]
    cells = {n: [row[n] for row in rows if n < len(row)] for n in range(1, max(map(len, rows)))}
    plain = [n for n, column in cells.items() if sum("*" in cell for cell in column) < len(column) / 2]
    tag = next((n for n in plain if penn.are_penn_tags(cells[n])), None)
    if tag is None:
        raise grids[0].error("no column holds Penn Treebank tags")
    if (lemma := plain[-1]) == tag:
        raise grids[0].error("no column holds the predicates' lemmas")
    parse = next((n for n in range(1, lemma) if n not in plain and _is_full_parse(cells[n])), None)
    if parse is None:
        raise grids[0].error("no column holds a full parse, from which heads are found")
    senses = [n for n in plain[:-1] if sum(bool(_SENSE.fullmatch(cell)) for cell in cells[n]) > 0.9 * len(cells[n])]
    columns = {"word": 0, "tag": tag, "parse": parse, "lemma": lemma}
    return columns | ({"sense": max(senses, key=lambda n: len(set(cells[n])))} if senses else {})


def _is_full_parse(cells: Sequence[str]) -> bool:
    """Chunks and entities never nest, and the column of clauses has no label but S."""
    opened = [parsed[0] for cell in cells if (parsed := parse_cell(cell))]
    return any(len(labels) > 1 and set(labels) != {"S"} for labels in opened)
