"""Paths in a study file."""

import glob
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from pipeline.study.downloads import pins
from semlink.text import with_home


def _from_study_folder(path: Path, info: ValidationInfo) -> Path:
    assert info.context
    return info.context["folder"] / with_home(path)


File = Annotated[Path, Field(strict=False), AfterValidator(_from_study_folder)]
# One entry or a list. An entry is a file, a folder or a pattern, and `find_files` gives what they stand for.
Files = Annotated[list[File], Field(min_length=1), BeforeValidator(lambda v: v if isinstance(v, list) else [v])]


def find_files(
    entries: Iterable[Path], data: Path | None = None, in_folder: Callable[[Path], list[Path]] = lambda folder: []
) -> list[Path]:
    """An entry's files are in name order. One that finds none stands for itself, and so is reported as missing.

    A pattern also finds the files that can be downloaded to `data`, whether or not they are there yet.
    """
    found = []
    for entry in entries:
        matches = [entry] if entry.exists() else sorted({*_on_disk(entry), *_downloadable(entry, data)})
        found += [file for match in matches for file in (in_folder(match) if match.is_dir() else [match])] or [entry]
    return found


def _on_disk(pattern: Path) -> list[Path]:
    root = next(folder for folder in pattern.parents if folder.is_dir())  # a [ in its name is no pattern
    # Unlike Path.glob, this leaves out hidden files.
    names = glob.glob(str(pattern.relative_to(root)), root_dir=root, recursive=True)  # noqa: PTH207
    return [root / name for name in names]


def _downloadable(pattern: Path, data: Path | None) -> list[Path]:
    if data is None or not pattern.resolve().is_relative_to(data.resolve()):
        return []
    inside = pattern.resolve().relative_to(data.resolve())
    depth = len(inside.parts)
    names = [name for name in map(Path, pins()) if len(name.parts) == depth and name.match(str(inside))]
    return [pattern.parents[depth - 1] / name for name in names]
