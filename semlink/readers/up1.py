"""Universal Propositions 1: CoNLL-U, then the roleset, then a column of roles for each predicate.

Outside English, a mark for predicates and the roleset take the place of CoNLL-U's last two columns.
"""

from collections.abc import Iterator
from pathlib import Path

from semlink.corpus.spans import PARTS_OF_THE_PREDICATE
from semlink.lexicon.spellings import propbank_label
from semlink.readers import ud
from semlink.readers.columns import NONE, Block, Layout, read_blocks
from semlink.readers.files import SplitFiles
from semlink.records import Argument, Predicate, Sentence
from semlink.text import read_lines

LAYOUT = Layout("up1", (*ud.LAYOUT.names, "ROLESET"))
_PROJECTED_LAYOUT = Layout("up1", (*ud.LAYOUT.names[:8], "FILLPRED", "ROLESET"))


def read(files: SplitFiles) -> Iterator[Sentence]:
    for number, block in enumerate(read_blocks(files.path, _find_layout(files.path))):
        sentence = ud.parse_sentence(block, files.split, number)
        if "propbank" in block.comments and all(set(row[len(ud.LAYOUT.names) :]) <= {NONE} for row in block.rows):
            sentence.annotated = False
        else:
            sentence.predicates = _predicates(block)
        yield sentence


def _find_layout(path: Path) -> Layout:
    """A sentence without predicates fits both, so the first row that fills column 9 or 10 decides for the file."""
    for _, line in read_lines(path):
        cells = [cell.strip() for cell in line.split("\t")]
        if len(cells) >= 10 and cells[0].isdecimal() and cells[8:10] != [NONE] * 2:
            return _PROJECTED_LAYOUT if cells[8].upper() == "Y" else LAYOUT
    return LAYOUT


def _predicates(block: Block) -> list[Predicate]:
    fixed = len(block.layout.names)
    block.require_width(fixed)
    rolesets = block.senses("ROLESET")
    if not rolesets:
        for row in block.rows:  # some exports give such a sentence one blank column of roles
            if row[fixed:] == [NONE]:
                row.pop()
    block.require_role_columns(len(rolesets))
    verbs = ud.find_verbs(block)
    predicates = []
    for number, (position, roleset) in enumerate(rolesets.items()):
        roles = [(word, role) for word, role in block.roles(number) if role.upper() not in PARTS_OF_THE_PREDICATE]
        arguments = [Argument(word, propbank_label(role)) for word, role in roles]
        predicates.append(Predicate(position, roleset, verbs[position], arguments))
    return predicates
