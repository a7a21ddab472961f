"""What a corpus reader is given, and what it declares about itself."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from semlink.records import Sentence


@dataclass(frozen=True)
class SplitFiles:
    split: str
    path: Path
    source_ids: Path | None = None  # line n names sentence n
    ud: Path | None = None  # the Universal Dependencies file that `up2` stands off from


@dataclass(frozen=True)
class Reader:
    read: Callable[[SplitFiles], Iterable[Sentence]]
    companions: Callable[[Path], list[Path]] = lambda path: []  # further files that `read` opens beside `path`
    roles_given: bool = False  # the files hold VerbNet roles and frame elements of their own
