"""Universal Propositions 2: predicates and roles that stand off from a Universal Dependencies file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from semlink.io.errors import InputError
from semlink.lexicon.spellings import propbank_label
from semlink.readers import ud
from semlink.readers.columns import NONE, Block, Layout, read_blocks
from semlink.readers.files import SplitFiles
from semlink.records import Argument, Elided, Predicate, Sentence

LAYOUT = Layout("up2", ("ID", "UP:PRED", "UP:ARGHEADS", "UP:ARGSPANS"))
_ARGUMENT = re.compile(r"([^:\s]+):(\d{1,9})")
_SAME_RELEASE = "Name under `ud` the same split of the Universal Dependencies release that these propositions cite."


class _Node(NamedTuple):
    position: int | None  # None for an empty node
    word: str


def read(files: SplitFiles) -> Iterator[Sentence]:
    """The sentences of the UD file. Those that the propositions leave out are marked as not annotated."""
    if files.ud is None:
        remedy = f'Name its Universal Dependencies file in the study: ud = {{ {files.split} = "FILE.conllu" }}.'
        raise InputError("an up2 file holds no words", remedy, files.path)
    standoff = _read_standoff(files)
    if not standoff:
        return
    for number, block in enumerate(read_blocks(files.ud, ud.LAYOUT)):
        sentence = ud.parse_sentence(block, files.split, number)
        if (roles := standoff.pop(sentence.id, None)) is None:
            sentence.annotated = False
        elif len(roles.rows) != len(block.rows):
            problem = f"{sentence.id!r} has {len(roles.rows)} words here and {len(block.rows)} in {files.ud}"
            raise roles.error(problem, remedy=_SAME_RELEASE)
        else:
            _add_predicates(sentence, block, roles)
        yield sentence
    for name, roles in standoff.items():
        raise roles.error(f"{name!r} is not in {files.ud}", remedy=_SAME_RELEASE)


def _read_standoff(files: SplitFiles) -> dict[str, Block]:
    blocks: dict[str, Block] = {}
    for block in read_blocks(files.path, LAYOUT):
        block.require_fixed_columns()
        for position, row in enumerate(block.rows):
            if row[1] == NONE and row[2] != NONE:
                raise block.error("the row has arguments but no predicate", position)
        for words_before, row in block.empty_nodes:
            if set(row[1:]) != {NONE}:
                remedy = "Put it on the row whose ID is its place among the words and empty nodes, as UP 2.0 does."
                raise block.error(
                    f"the empty node {row[0]} has a predicate", min(words_before, len(block.rows) - 1), remedy
                )
        name = block.comments.get("sent_id")
        if not name or name in blocks:
            remedy = "Put the line `# sent_id = ...` of the Universal Dependencies file above each sentence."
            raise block.error("the sentence has no sent_id of its own", remedy=remedy)
        blocks[name] = block
    return blocks


def _add_predicates(sentence: Sentence, words: Block, roles: Block) -> None:
    """A row's ID, like an argument's number, is no ID of the UD file: it counts words and empty nodes together."""
    nodes = [_Node(position, word) for position, word in enumerate(sentence.words)]
    for words_before, row in reversed(words.empty_nodes):
        nodes.insert(words_before, _Node(None, row[1]))
    verbs = ud.find_verbs(words)
    for row_number, roleset in enumerate(roles.column("UP:PRED")):
        if roleset == NONE:
            continue
        node, arguments = nodes[row_number], []
        if node.position is None:
            sentence.elided.append(Elided(node.word, roleset))
        for number, label in _arguments(roles, row_number, len(nodes)):
            position, word = nodes[number - 1]
            if node.position is None or position is None:
                sentence.elided.append(Elided(node.word, roleset, label, word))
            else:
                arguments.append(Argument(position, label))
        if node.position is not None:
            sentence.predicates.append(Predicate(node.position, roleset, verbs[node.position], arguments))


def _arguments(block: Block, row_number: int, nodes: int) -> list[tuple[int, str]]:
    cell = block.rows[row_number][LAYOUT.names.index("UP:ARGHEADS")]
    arguments = []
    for item in [] if cell == NONE else cell.split("|"):
        match = _ARGUMENT.fullmatch(item)
        if not match or not 1 <= int(match[2]) <= nodes:
            problem = f"{item[:40]!r} is not a role and the number of one of the {nodes} words"
            raise block.error(problem, row_number, "Write arguments as A0:1|A1:5.")
        arguments.append((int(match[2]), propbank_label(match[1])))
    return sorted(arguments, key=lambda argument: argument[0])
