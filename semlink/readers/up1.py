"""Universal Propositions 1: CoNLL-U, then the roleset, then a column of roles for each predicate."""

from collections.abc import Iterator

from semlink.lexicon.spellings import propbank_label
from semlink.readers import ud
from semlink.readers.columns import NONE, Block, Layout, read_blocks
from semlink.readers.files import SplitFiles
from semlink.records import Argument, Predicate, Sentence

LAYOUT = Layout("up1", (*ud.LAYOUT.names, "ROLESET"))
_PARTS_OF_THE_PREDICATE = ("V", "C-V")


def read(files: SplitFiles) -> Iterator[Sentence]:
    for number, block in enumerate(read_blocks(files.path, LAYOUT)):
        sentence = ud.parse_sentence(block, files.split, number)
        if "propbank" in block.comments and all(set(row[len(ud.LAYOUT.names) :]) <= {NONE} for row in block.rows):
            sentence.annotated = False
        else:
            sentence.predicates = _predicates(block)
        yield sentence


def _predicates(block: Block) -> list[Predicate]:
    block.require_width(len(LAYOUT.names))
    rolesets = {position: roleset for position, roleset in enumerate(block.column("ROLESET")) if roleset != NONE}
    if not rolesets:
        for row in block.rows:  # some exports give such a sentence one blank column of roles
            if row[len(LAYOUT.names) :] == [NONE]:
                row.pop()
    block.require_role_columns(len(rolesets))
    verbs = ud.find_verbs(block)
    predicates = []
    for number, (position, roleset) in enumerate(rolesets.items()):
        roles = [(word, role) for word, role in block.roles(number) if role.upper() not in _PARTS_OF_THE_PREDICATE]
        arguments = [Argument(word, propbank_label(role)) for word, role in roles]
        predicates.append(Predicate(position, roleset, verbs[position], arguments))
    return predicates
