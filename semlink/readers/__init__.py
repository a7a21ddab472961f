"""One reader per corpus format, and the registry that names them."""

from collections.abc import Sequence

from semlink.io.errors import InputError
from semlink.io.registry import Registry
from semlink.readers import conll2009, sr3de, up1, up2
from semlink.readers.checks import check_sentences, check_splits_differ
from semlink.readers.files import Reader, SplitFiles
from semlink.readers.source_ids import name_sentences
from semlink.records import Sentence

__all__ = ["READERS", "Reader", "SplitFiles", "read_corpus", "register_reader"]

READERS = Registry(
    "format",
    {
        "conll2009": Reader(conll2009.read),
        "up1": Reader(up1.read),
        "up2": Reader(up2.read),
        "sr3de": Reader(sr3de.read, sr3de.companions, roles_given=True),
    },
)


def register_reader(name: str, reader: Reader) -> None:
    """Make `name` a value of a study's `format`."""
    READERS.register(name, reader)


def read_corpus(format: str, splits: Sequence[SplitFiles]) -> list[Sentence]:
    """The sentences of all splits in the order given, checked for what would give plausible but wrong numbers."""
    if format not in READERS:
        raise InputError(f"{format!r} is not a corpus format", f"Use one of: {', '.join(READERS)}.")
    parts = []
    for files in splits:
        sentences = list(READERS[format].read(files))
        if not sentences:
            raise InputError("the file has no sentences", f"Name the corpus's {files.split} file.", files.path)
        if files.source_ids is not None:
            name_sentences(sentences, files.source_ids, files.path)
        check_sentences(sentences, files)
        parts.append((files, sentences))
    check_splits_differ(parts)
    corpus = [sentence for _, sentences in parts for sentence in sentences]
    if all(sentence.predicted in (None, sentence.gold) for sentence in corpus):
        for sentence in corpus:
            sentence.predicted = None
    return corpus
