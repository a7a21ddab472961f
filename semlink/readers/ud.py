"""The ten CoNLL-U columns that both versions of Universal Propositions build on."""

from semlink.readers.columns import NONE, Block, Layout
from semlink.records import Sentence

LAYOUT = Layout("CoNLL-U", ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"))
_EWT_GENRES = ("answers", "email", "newsgroup", "reviews", "weblog")


def parse_sentence(block: Block, split: str, number: int) -> Sentence:
    """The words and syntax, with no predicates yet."""
    block.require_width(len(LAYOUT.names))
    gold = block.syntax("LEMMA", "XPOS", "FEATS", "HEAD", "DEPREL")
    if NONE in gold.tags:  # not every treebank has tags of its own
        gold.tags = [tag if tag != NONE else upos for tag, upos in zip(gold.tags, block.column("UPOS"), strict=True)]
    name = block.sentence_id(split, number)
    prefix = name.partition("-")[0]
    genre = prefix if prefix in _EWT_GENRES else None
    spaces = _find_spaces(block) if "MISC" in block.layout.names else None
    return Sentence(split, name, block.column("FORM"), gold, genre=genre, spaces=spaces)


def find_verbs(block: Block) -> list[bool]:
    """Auxiliaries and copulas are predicates too, but not verbs."""
    return [tag == "VERB" for tag in block.column("UPOS")]


def _find_spaces(block: Block) -> list[bool]:
    form, misc = map(block.layout.names.index, ("FORM", "MISC"))
    spaces = [_is_space_after(row[misc]) for row in block.rows]
    for positions, token in block.multiwords:
        if positions and positions.stop <= len(spaces):
            # "do" and "n't" spell their token. "zu" and "dem" do not spell "zum", and joined they are another word.
            is_spelled = "".join(block.rows[position][form] for position in positions) == token[form]
            spaces[positions.start : positions.stop - 1] = [not is_spelled] * (len(positions) - 1)
            spaces[positions[-1]] &= len(token) <= misc or _is_space_after(token[misc])
    return spaces


def _is_space_after(misc: str) -> bool:
    return misc == NONE or "spaceafter=no" not in misc.lower().split("|")
