"""The CoNLL-2012 layout, in which OntoNotes comes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from semlink.io.errors import InputError
from semlink.readers import penn
from semlink.readers.brackets import read_grids
from semlink.readers.files import SplitFiles
from semlink.records import Sentence
from semlink.text import read_lines

_COLUMNS = {"word": 3, "tag": 4, "parse": 5, "lemma": 6, "sense": 7}
_FIRST_PREDICATE = 11
_REMEDY = (
    "Correct the line, or the study's `format` if the file is in another: conll2012 has the columns document, part, "
    "number, word, tag, parse, lemma, sense, word sense, speaker, entity, one for each predicate, and coreference."
)
_WSJ = re.compile(r"(?:^|/)(wsj_\d+)(?:\s|$)")


def read(files: SplitFiles) -> Iterator[Sentence]:
    """Sentences count from 0 through all parts of their document."""
    counts: Counter[str] = Counter()
    origin = _origin(files.path)
    tags = []
    for grid in read_grids(read_lines(files.path), files.path, _REMEDY):
        grid.require_width(_FIRST_PREDICATE + 1)
        document = grid.rows[0][0]
        name = f"{match[1]}.mrg" if (match := _WSJ.search(document)) else document
        propositions = grid.propositions(_COLUMNS["sense"], _FIRST_PREDICATE, after=1)
        sentence = penn.build_sentence(grid, files.split, f"{name}:{counts[document]}", _COLUMNS, propositions)
        sentence.genre, sentence.syntax_origin = document.partition("/")[0] if "/" in document else None, origin
        counts[document] += 1
        tags += sentence.gold.tags
        yield sentence
    if not penn.are_penn_tags(tags):
        problem = "the tags are not those of the English Penn Treebank, which the head rules need"
        raise InputError(problem, "Name English files only, or convert these to conll2009.", files.path)


def in_folder(folder: Path) -> list[Path]:
    """OntoNotes keeps a document's gold and automatic annotation side by side. This takes the gold."""
    versions = defaultdict(list)
    for path in sorted(folder.rglob("[!.]*_conll*")):
        if path.name.removesuffix(".gz").endswith("_conll") and path.is_file():
            versions[path.parent, path.name.partition(".")[0]].append(path)
    return [path for paths in versions.values() for path in [p for p in paths if "gold_conll" in p.name] or paths]


def has_source_ids(path: Path) -> bool:
    return any("wsj_" in line and _WSJ.search(line) for _, line in read_lines(path))


def _origin(path: Path) -> str:
    return (
        "predicted" if "auto_conll" in path.name else "gold" if re.search(r"gold\w*_conll", path.name) else "unstated"
    )
