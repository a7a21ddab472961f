"""The CoNLL-2009 layout."""

import re
from collections.abc import Iterator

from semlink.lexicon.spellings import is_verb_tag, propbank_label
from semlink.readers.columns import NONE, Block, Layout, read_blocks
from semlink.readers.files import SplitFiles
from semlink.records import Argument, Predicate, Sentence

_GOLD = ("LEMMA", "POS", "FEAT", "HEAD", "DEPREL")
_PREDICTED = tuple(f"P{name}" for name in _GOLD)
LAYOUT = Layout(
    "conll2009", ("ID", "FORM", *(f"{kind}{name}" for name in _GOLD for kind in ("", "P")), "FILLPRED", "PRED")
)
_WITH_THEMATIC_ROLE = re.compile(r"arg([0-9L])-(?!dsp)([a-z]+)", re.IGNORECASE)  # Catalan and Spanish: arg0-agt


def read(files: SplitFiles) -> Iterator[Sentence]:
    for number, block in enumerate(read_blocks(files.path, LAYOUT)):
        yield parse_sentence(block, files.split, number)


def parse_sentence(block: Block, split: str, number: int, *, opaque_labels: bool = False) -> Sentence:
    block.require_width(len(LAYOUT.names))
    names = _best_columns(block)
    gold = block.syntax(*names)
    predicted = None if _is_blank(block, "PHEAD") else block.syntax(*_PREDICTED)
    senses = block.senses("PRED")
    block.require_role_columns(len(senses))
    argument = Argument if opaque_labels else _argument
    predicates = [
        Predicate(at, sense, is_verb_tag(gold.tags[at]), [argument(word, role) for word, role in block.roles(n)])
        for n, (at, sense) in enumerate(senses.items())
    ]
    name, origin = block.sentence_id(split, number), "gold" if names == _GOLD else "predicted"
    predicted = gold if predicted == gold else predicted
    return Sentence(split, name, block.column("FORM"), gold, predicted, predicates, syntax_origin=origin)


def _best_columns(block: Block) -> tuple[str, ...]:
    """The gold columns, but the predicted one where only that is filled, as in a parser's output."""
    lacking = {name for name in _GOLD if _is_blank(block, name) and not _is_blank(block, f"P{name}")}
    if "LEMMA" in lacking and not any(map(str.isalpha, block.column("FORM"))):
        lacking.remove("LEMMA")  # German gives punctuation no lemma
    if lacking == {"FEAT"}:  # a whole sentence can be without features
        return _GOLD
    return tuple(f"P{name}" if name in lacking else name for name in _GOLD)


def _is_blank(block: Block, name: str) -> bool:
    index = LAYOUT.names.index(name)
    return all(row[index] == NONE for row in block.rows)


def _argument(position: int, label: str) -> Argument:
    if match := _WITH_THEMATIC_ROLE.fullmatch(label):
        role = match[2].lower()
        return Argument(position, f"A{match[1].upper()}", thematic_role=None if role == "null" else role)
    return Argument(position, propbank_label(label))
