"""What a task says about one item."""

from collections.abc import Mapping
from typing import NamedTuple


class Phrase(NamedTuple):
    """A span of words, which a probe reads as their mean."""

    start: int
    end: int  # excluded
    head: int | None = None


Side = int | Phrase | tuple[int, int] | None


class Example(NamedTuple):
    """Positions count from 0. An example whose label is None is left out, and counted."""

    src: Side  # None is the whole sentence
    label: str | float | None
    tgt: Side = None
    provisional: bool = False
    key: str | int | None = None  # pairs it with another task's example in the same sentence; by default its sides do
    columns: Mapping[str, object] | None = None  # further columns of the dataset, to report by
