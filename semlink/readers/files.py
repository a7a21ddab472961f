"""What a corpus reader is given, and what it declares about itself."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from semlink.records import Sentence


@dataclass(frozen=True)
class SplitFiles:
    """One file of a split. A split that has several is read one at a time."""

    split: str
    path: Path
    source_ids: Path | None = None  # line n names sentence n of the whole split
    ud: Path | None = None  # the Universal Dependencies file that `up2` stands off from


@dataclass(frozen=True)
class Reader:
    read: Callable[[SplitFiles], Iterable[Sentence]]
    companions: Callable[[Path], list[Path]] = lambda path: []  # further files that `read` opens beside `path`
    roles_given: bool = False  # the files hold VerbNet roles and frame elements of their own
    has_predicates: bool = True
    in_folder: Callable[[Path], list[Path]] = lambda folder: []  # the files to read where a study names a folder
    has_source_ids: Callable[[Path], bool] = lambda path: False  # `read` names sentences of this file as SemLink does
