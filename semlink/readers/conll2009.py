"""The CoNLL-2009 layout."""

from collections.abc import Callable, Iterator

from semlink.lexicon.spellings import propbank_label
from semlink.readers.columns import NONE, Block, Layout, read_blocks
from semlink.readers.files import SplitFiles
from semlink.records import Argument, Predicate, Sentence

_GOLD = ("LEMMA", "POS", "FEAT", "HEAD", "DEPREL")
_PREDICTED = tuple(f"P{name}" for name in _GOLD)
LAYOUT = Layout(
    "conll2009", ("ID", "FORM", *(f"{kind}{name}" for name in _GOLD for kind in ("", "P")), "FILLPRED", "PRED")
)
SENSE_FIELDS = {"pb": "roleset", "vn": "vn_class", "fn": "fn_frame"}


def read(files: SplitFiles) -> Iterator[Sentence]:
    for number, block in enumerate(read_blocks(files.path, LAYOUT)):
        yield parse_sentence(block, files.split, number)


def parse_sentence(block: Block, split: str, number: int, spell: Callable[[str], str] = propbank_label) -> Sentence:
    block.require_width(len(LAYOUT.names))
    gold = block.syntax(*_GOLD)
    predicted = block.syntax(*_PREDICTED) if any(head != NONE for head in block.column("PHEAD")) else None
    senses = {}
    for position, (mark, sense) in enumerate(zip(block.column("FILLPRED"), block.column("PRED"), strict=True)):
        if mark not in ("Y", "y", NONE):
            raise block.error(f"the FILLPRED column holds {mark[:40]!r}, and not Y or {NONE}", position)
        if mark != NONE or sense != NONE:
            senses[position] = None if sense == NONE else sense
    block.require_role_columns(len(senses))
    predicates = [
        # Verb tags start with V in the Penn and Stuttgart tag sets alike.
        Predicate(at, sense, gold.tags[at][0] in "Vv", [Argument(word, spell(role)) for word, role in block.roles(n)])
        for n, (at, sense) in enumerate(senses.items())
    ]
    name = block.sentence_id(split, number)
    return Sentence(split, name, block.column("FORM"), gold, gold if predicted == gold else predicted, predicates)
