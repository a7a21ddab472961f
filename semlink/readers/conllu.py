"""Plain CoNLL-U, as Universal Dependencies and SUD come. It has no predicates."""

from collections.abc import Iterator
from dataclasses import replace
from sys import intern

from semlink.readers import ud
from semlink.readers.columns import read_blocks
from semlink.readers.files import SplitFiles
from semlink.records import Sentence

LAYOUT = replace(ud.LAYOUT, format="conllu")


def read(files: SplitFiles) -> Iterator[Sentence]:
    """Relations keep their subtypes, as in `comp:obj`, and lose SUD's deep features, as in `@pass`."""
    for number, block in enumerate(read_blocks(files.path, LAYOUT)):
        block.require_fixed_columns()
        sentence = ud.parse_sentence(block, files.split, number)
        sentence.gold.deprels = [intern(deprel.partition("@")[0]) for deprel in sentence.gold.deprels]
        sentence.annotated = False
        yield sentence
