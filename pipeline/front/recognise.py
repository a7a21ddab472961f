"""Which of a user's files are a corpus and which are datasets, and to what split each belongs."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from semlink.io.errors import InputError
from semlink.readers import READERS, SplitFiles
from semlink.records import SPLITS, Sentence
from tasks.external.cells import SPLIT_NAMES, read_cells
from tasks.registry import BUILT_IN

_SURELY_DATASETS = {".csv", ".xlsx", ".xlsm", ".xls", ".ods", ".jsonl", ".ndjson", ".json", ".parquet", ".pq"}
_PERHAPS_DATASETS = {".tsv", ".tab", ".txt"}
_STRICTEST_FIRST = ("sr3de", "conll2009", "conll2012", "up1", "conllu", "conll2005")
_SPLIT_WORD = re.compile(rf"(?<![a-z])({'|'.join(SPLIT_NAMES)})(?![a-z])", re.IGNORECASE)

Dataset = Path | dict[str, Path]


def recognise(files: Sequence[Path]) -> tuple[dict[str, list[Path]], list[Sentence], dict[str, Dataset]]:
    """The corpus files by their format or a companion's suffix, the first one's sentences, and the datasets by name."""
    treebank: dict[str, list[Path]] = defaultdict(list)
    tables: list[Path] = []
    sentences: list[Sentence] = []
    for file in dict.fromkeys(files):
        if not file.exists():
            raise InputError("there is no such file", "Check the path.", file)
        if companion := next((suffix for suffix in (".source_ids", ".conllup") if suffix in file.suffixes[-2:]), None):
            treebank[companion].append(file)
        elif found := _read_as_corpus(file):
            treebank[found[0]].append(file)
            sentences = sentences or found[1]
        else:
            tables.append(file)
    return treebank, sentences, _named(tables)


def _read_as_corpus(file: Path) -> tuple[str, list[Sentence]] | None:
    """The format whose reader takes it, or None for a dataset."""
    suffixes = set(map(str.lower, file.suffixes[-2:]))
    if suffixes & _SURELY_DATASETS:
        return None
    failures = {}
    for name in _STRICTEST_FIRST:
        reader = READERS[name]
        try:
            first = next(iter(reader.in_folder(file)), None) if file.is_dir() else file
            if first and (sentences := list(reader.read(SplitFiles("train", first)))):
                return name, sentences
        except InputError as error:
            if (error.line or 0) > 1:
                failures[name] = error
    try:  # only now, since a corpus's row for the word "text" looks like a header
        if suffixes & _PERHAPS_DATASETS and read_cells(file, file.name).table.num_columns > 1:
            return None
    except InputError as error:
        if "no header" not in error.problem:
            raise
    # The reader that came furthest has probably met its own format.
    name = max(failures, key=lambda name: failures[name].line or 0, default="")
    fault = f" (as {name}, at line {failures[name].line}: {failures[name].problem})" if name else ""
    remedy = f"A corpus is in one of the formats {', '.join(READERS)}. A dataset has the columns text and label."
    raise InputError(f"this is no dataset, and no corpus{fault}", remedy, file)


def _split_of(file: Path) -> str | None:
    found = _SPLIT_WORD.findall(file.name) or _SPLIT_WORD.findall(file.absolute().parent.name)
    return SPLIT_NAMES[found[-1].lower()] if found else None


def files_by_split(files: Sequence[Path]) -> dict[str, list[Path]]:
    """By their names, or else in the order given."""
    splits = [_split_of(file) for file in files]
    if not any(splits) and len(files) <= len(SPLITS):
        splits = list(SPLITS[: len(files)])
    if None in splits:
        raise InputError("its name gives no split", f"Put {', '.join(SPLITS)} in the names.", files[splits.index(None)])
    return {split: [f for f, s in zip(files, splits, strict=True) if s == split] for split in SPLITS if split in splits}


def _named(tables: Sequence[Path]) -> dict[str, Dataset]:
    """Files whose names differ only in a split's name are one dataset."""
    groups = defaultdict(list)
    for file in tables:
        groups[file.parent, _SPLIT_WORD.sub("", file.name.partition(".")[0])].append(file)
    datasets: dict[str, Dataset] = {}
    for (folder, stem), files in groups.items():
        by_split = {str(_split_of(file)): file for file in files}
        is_one = len(by_split) == len(files) > 1 and "train" in by_split and "None" not in by_split
        for source in [by_split] if is_one else files:
            wish = source.name.partition(".")[0] if isinstance(source, Path) else stem or folder.absolute().name
            name = base = re.sub(r"[\W_]+", "_", wish).strip("_") or "mine"
            number = 1
            while name.lower() in map(str.lower, [*BUILT_IN, *datasets]):
                name = f"{base}_{(number := number + 1)}"
            datasets[name] = source
    return datasets
