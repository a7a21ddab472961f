"""One reader per corpus format, and the registry that names them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from semlink.io.errors import InputError
from semlink.io.memory import many_records
from semlink.io.registry import Registry
from semlink.readers import conll2005, conll2009, conll2012, conllu, sr3de, up1, up2
from semlink.readers.checks import check_sentences, check_splits_differ
from semlink.readers.files import Reader, SplitFiles
from semlink.readers.source_ids import name_sentences
from semlink.records import Sentence

__all__ = ["READERS", "Reader", "SplitFiles", "read_corpus", "register_reader"]

READERS = Registry(
    "format",
    {
        "conll2005": Reader(conll2005.read),
        "conll2009": Reader(conll2009.read),
        "conll2012": Reader(conll2012.read, in_folder=conll2012.in_folder, has_source_ids=conll2012.has_source_ids),
        "conllu": Reader(conllu.read, has_predicates=False),
        "up1": Reader(up1.read),
        "up2": Reader(up2.read),
        "sr3de": Reader(sr3de.read, sr3de.companions, roles_given=True),
    },
)


def register_reader(name: str, reader: Reader) -> None:
    """Make `name` a value of a study's `format`."""
    READERS.register(name, reader)


@many_records()
def read_corpus(format: str, splits: Sequence[SplitFiles]) -> list[Sentence]:
    """The sentences of all splits in the order given, checked for what would give plausible but wrong numbers.

    A split of several files has a `SplitFiles` for each.
    """
    if format not in READERS:
        raise InputError(f"{format!r} is not a corpus format", f"Use one of: {', '.join(READERS)}.")
    by_split: dict[str, list[tuple[SplitFiles, list[Sentence]]]] = {}
    for files in splits:
        if not (sentences := list(READERS[format].read(files))):
            raise InputError("the file has no sentences", f"Name the corpus's {files.split} file.", files.path)
        by_split.setdefault(files.split, []).append((files, sentences))
    parts = [(split[0][0], _join_files(split)) for split in by_split.values()]
    check_splits_differ(parts)
    _check_files_differ(splits)
    corpus = [sentence for _, sentences in parts for sentence in sentences]
    if all(sentence.predicted in (None, sentence.gold) for sentence in corpus):
        for sentence in corpus:
            sentence.predicted = None
    if all(all(sentence.spaces or ()) for sentence in corpus):  # no SpaceAfter=No at all says nothing about spaces
        for sentence in corpus:
            sentence.spaces = None
    return corpus


def _join_files(parts: Sequence[tuple[SplitFiles, list[Sentence]]]) -> list[Sentence]:
    """One split's sentences, each with an id of its own."""
    first, split = parts[0][0], [sentence for _, sentences in parts for sentence in sentences]
    if first.source_ids is not None:
        name_sentences(split, first.source_ids, first.path)
    start = 0
    for files, sentences in parts:
        check_sentences(sentences, files)
        for number, sentence in enumerate(sentences):
            if sentence.id == f"{files.split}:{number}":
                sentence.id = f"{files.split}:{start + number}"
        start += len(sentences)
    if repeats := len(split) - len({sentence.id for sentence in split}):
        if repeats == len(split) - len({(sentence.id, *sentence.words) for sentence in split}):
            [(name, _)] = Counter(sentence.id for sentence in split).most_common(1)
            *_, path = (files.path for files, sentences in parts if any(s.id == name for s in sentences))
            problem = f"the sentence {name!r} is in an earlier file of the {first.split} split too"
            raise InputError(problem, "Name one version of each file.", path)
        # Other sentences under the same ids: each file counts from the start.
        for number, (_, sentences) in enumerate(parts, 1):
            for sentence in sentences:
                sentence.id = f"file{number}:{sentence.id}"
    return split


def _check_files_differ(splits: Sequence[SplitFiles]) -> None:
    """Patterns that overlap would count a file twice, or train on what is scored."""
    seen: dict[Path, SplitFiles] = {}
    for files in splits:
        if (earlier := seen.setdefault(files.path.resolve(), files)) is not files:
            problem = f"the file is in the {earlier.split} split, and again in the {files.split} split"
            raise InputError(problem, "Name each file once, with patterns that do not overlap.", files.path)
