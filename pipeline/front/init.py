"""A first study file for the corpus and dataset files that a user shows."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pipeline.front.recognise import Dataset, files_by_split, recognise
from pipeline.study.schema import Study
from semlink.io.errors import InputError
from semlink.readers import READERS
from semlink.records import SPLITS, Sentence
from tasks.comparisons import Comparison
from tasks.datasets import Built, build_datasets
from tasks.rows import COLUMNS

_ENGLISH = {"the", "and", "of", "that", "with", "you"}
_LEAST_ENGLISH_SHARE = 0.02
_MOST_GROUPS = 20


def write_study(files: Sequence[Path], path: Path = Path("study.toml")) -> Path:
    """Reads the files, so that a fault in one shows now. Overwrites nothing."""
    exists = InputError("there is such a file already", "Pass another name with --study.", path)
    if os.path.lexists(path):
        raise exists
    if path.suffix != ".toml":
        raise InputError("a study file's name ends in .toml", "Pass another name with --study.", path)
    text = "\n".join(_lines(*recognise(files), path)) + "\n"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as study:
            study.write(text)
    except FileExistsError:
        raise exists from None
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror})", "Pass another name with --study.", path) from None
    return path


def _lines(
    treebank: Mapping[str, list[Path]], sentences: Sequence[Sentence], datasets: Mapping[str, Dataset], path: Path
) -> Iterator[str]:
    built = list(build_datasets(external=datasets))
    defaults = {name: field.default for name, field in Study.model_fields.items()}
    yield f"# Run it with: roleprobe BuildAll --study {' '.join(path.name.split())}"
    yield "# Paths start at this file's folder. A line that is commented out shows a choice."
    yield ""
    yield f"encoders = {_toml(defaults['encoders'], path)}  # hub names, or folders such as ./my-model"
    yield f"# seeds = {_toml(defaults['seeds'], path)}"
    yield "# max_sentences = 500  # a quick pilot on at most this many sentences of each split"
    yield '# controls = ["majority"]  # by default, each control that suits a task'
    if columns := _groupings(built):
        yield f"slices = {_toml(columns, path)}  # scores are also reported by these columns"
    yield ""
    yield "[corpora.mine]"
    if treebank:
        yield from _treebank_lines(dict(treebank), sentences, path)
    yield "# quote = true  # lets the report show sentences, if their licence allows it"
    if datasets:
        yield ""
        yield "[corpora.mine.datasets]  # a task for each"
    for dataset in built:
        yield f"{_key(dataset.task)} = {_toml(datasets[dataset.task], path)}  # {_summary(dataset)}"
    if len(datasets) > 1:
        off = "" if _label_the_same_items(datasets, built) else "# "
        yield ""
        yield "# Tasks that label the same items can be compared. The first is the reference."
        yield f"{off}[comparisons.labellings]"
        yield f"{off}tasks = {_toml(list(datasets), path)}"


def _treebank_lines(files: dict[str, list[Path]], sentences: Sequence[Sentence], path: Path) -> Iterator[str]:
    companions = {"source_ids": files.pop(".source_ids", [])}
    if ".conllup" in files:
        if "conllu" not in files:
            problem = "this file stands off from a Universal Dependencies file"
            raise InputError(problem, "Name the .conllu files too.", files[".conllup"][0])
        companions["ud"], files["up2"] = files.pop("conllu"), files.pop(".conllup")
    if len(files) != 1:
        found = "; ".join(f"{name}: {paths[0]}" for name, paths in files.items()) or "none"
        raise InputError(f"the corpus files are not of one format ({found})", "Name the files of one corpus.")
    [(name, paths)] = files.items()
    splits = files_by_split(paths)
    if lacking := [split for split in SPLITS[:2] if split not in splits]:
        remedy = "Name a file for train and one for dev, with those words in their names."
        raise InputError(f"the corpus has no {lacking[0]} file", remedy, paths[0])
    yield f"format = {_toml(name, path)}"
    yield from (f"{split} = {_toml(_one_or_all(found), path)}" for split, found in splits.items())
    for key, given in companions.items():
        if given:
            by_split = {split: _one_or_all(found) for split, found in files_by_split(given).items()}
            yield f"{key} = {_toml(by_split, path)}"
    words = [word.lower() for sentence in sentences for word in sentence.words]
    if READERS[name].has_predicates and not READERS[name].roles_given:
        is_english = sum(word in _ENGLISH for word in words) >= _LEAST_ENGLISH_SHARE * len(words)
        yield f'{"# " * is_english}roles = "none"  # PropBank alone, without SemLink, which is for English'
    yield '# tasks = ["pos", "role.*"]  # by default, all that the corpus supports'


def _one_or_all(files: list[Path]) -> Path | list[Path]:
    return files[0] if len(files) == 1 else files


def _groupings(built: Sequence[Built]) -> list[str]:
    """The further columns that put held-out rows into a few groups."""
    found = []
    for table in (dataset.table for dataset in built if dataset.table is not None):
        for name in (field.name for field in table.schema if field.name not in COLUMNS and not field.type.num_fields):
            if 1 < len(table[name].drop_null().unique()) <= min(_MOST_GROUPS, len(table[name].drop_null()) / 2):
                found.append(name)
    return list(dict.fromkeys(found))


def _summary(dataset: Built) -> str:
    assert dataset.table is not None
    table = dataset.table
    kind = "values" if table["label"].type == "double" else f"{len(table['label'].unique()):,} classes"
    sides = " and ".join(side for side in ("src", "tgt") if table[side].null_count < len(table))
    return f"{len(table):,} rows, with {kind} for {sides or 'whole sentences'}"


def _label_the_same_items(datasets: Mapping[str, Dataset], built: Sequence[Built]) -> bool:
    try:
        paired = next(build_datasets(external=datasets, comparisons={"all": Comparison(tasks=list(datasets))}))
    except InputError:
        return False
    return 2 * len(paired.table or ()) > max(len(dataset.table or ()) for dataset in built)


def _key(name: str) -> str:
    return name if name.isascii() else json.dumps(name, ensure_ascii=False)


def _toml(value: object, study: Path) -> str:
    """JSON's strings are TOML's too."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(item, study)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(_toml(item, study) for item in value) + "]"
    if isinstance(value, Path):
        relative = os.path.relpath(value.parent.resolve() / value.name, study.parent.resolve())
        value = value.as_posix() if value.is_absolute() and relative.startswith("..") else Path(relative).as_posix()
    return json.dumps(value, ensure_ascii=False)
