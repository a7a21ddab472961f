"""SR3de: the same sentences in the folders PB, VN and FN, each with its own senses and roles."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from unicodedata import normalize

from semlink.corpus.role_sets import SENSE_FIELDS
from semlink.io.errors import InputError
from semlink.readers import conll2009
from semlink.readers.columns import read_blocks
from semlink.readers.files import SplitFiles
from semlink.records import Argument, Predicate, Sentence

LAYOUT = replace(conll2009.LAYOUT, format="sr3de")
_PARALLEL = "The PB, VN and FN files of a split must hold the same sentences in the same order."
_SOURCE_FIELDS = {"vn": "source", "fn": "fn_source"}


def companions(path: Path) -> list[Path]:
    """The VerbNet and FrameNet files that belong to a PropBank file."""
    return [path.absolute().parent.parent / folder / path.name for folder in ("VN", "FN")]


def read(files: SplitFiles) -> Iterator[Sentence]:
    if files.path.absolute().parent.name.upper() in ("VN", "FN"):
        raise InputError("this is not the PropBank file", "Name the file in the folder PB.", files.path)
    paths = [files.path, *companions(files.path)]
    for number, blocks in enumerate(zip_longest(*(read_blocks(path, LAYOUT) for path in paths))):
        if None in blocks:
            problem = f"it ends after {number:,} sentences, before the split's other files do"
            raise InputError(problem, _PARALLEL, paths[blocks.index(None)])
        sentence = conll2009.parse_sentence(blocks[0], files.split, number)
        for formalism, block in zip(_SOURCE_FIELDS, blocks[1:], strict=True):
            parallel = conll2009.parse_sentence(block, files.split, number, opaque_labels=True)
            for position, (ours, theirs) in enumerate(zip_longest(sentence.words, parallel.words)):
                if ours != theirs and normalize("NFC", ours or "") != normalize("NFC", theirs or ""):
                    problem = f"word {position + 1} of the sentence is {theirs!r} here and {ours!r} in {files.path}"
                    raise block.error(problem, min(position, len(block.rows) - 1), _PARALLEL)
            _merge(sentence, parallel, formalism)
        yield sentence


def _merge(sentence: Sentence, parallel: Sentence, formalism: str) -> None:
    """Add the senses and roles of `parallel`, which was read as if it were PropBank, joined on position."""
    predicates = {predicate.position: predicate for predicate in sentence.predicates}
    for theirs in parallel.predicates:
        predicate = predicates.setdefault(theirs.position, Predicate(theirs.position, None, theirs.is_verb))
        setattr(predicate, SENSE_FIELDS[formalism], theirs.roleset)
        for given in theirs.arguments:
            free = (a for a in predicate.arguments if a.position == given.position and not getattr(a, formalism))
            if (argument := next(free, None)) is None:
                argument = Argument(given.position, None)
                predicate.arguments.append(argument)
            setattr(argument, formalism, given.pb)
            setattr(argument, _SOURCE_FIELDS[formalism], "corpus")
        predicate.arguments.sort(key=lambda argument: argument.position)
    sentence.predicates = [predicates[position] for position in sorted(predicates)]
