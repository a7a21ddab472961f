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
    return Sentence(split, name, block.column("FORM"), gold, genre=prefix if prefix in _EWT_GENRES else None)


def find_verbs(block: Block) -> list[bool]:
    """Auxiliaries and copulas are predicates too, but not verbs."""
    return [tag == "VERB" for tag in block.column("UPOS")]
