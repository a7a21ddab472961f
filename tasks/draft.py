"""A dataset while rows are being left out of it, each for a reason that is counted."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semlink.io.errors import InputError
from tasks.rows import Pool


@dataclass(frozen=True)
class Place:
    """Where the rows of a user's dataset are, for messages."""

    name: Path | str
    lines: Sequence[int] | None = None  # by row; by default its number
    is_text: bool = False  # whether those are a file's lines, or else rows counted from 0
    parts: Sequence[tuple[int, "Place"]] = ()  # of a dataset that has a source for each split, with their first rows

    def describe(self, row: int) -> str:
        if self.parts:
            part, row = self._part_with(row)
            return f"{part.describe(row)} of {part.name}"
        number = row if self.lines is None else self.lines[row]
        return f"line {number}" if self.is_text else f"row {number} (counted from 0)"

    def error(self, row: int, problem: str, remedy: str) -> InputError:
        if self.parts:
            part, row = self._part_with(row)
            return part.error(row, problem, remedy)
        if self.lines is None or not self.is_text:
            return InputError(f"in {self.describe(row)}, {problem}", remedy, self.name)
        return InputError(problem, remedy, self.name, self.lines[row])

    def _part_with(self, row: int) -> tuple["Place", int]:
        row = row if self.lines is None else self.lines[row]
        return next((part, row - first) for first, part in reversed(self.parts) if first <= row)


@dataclass(frozen=True)
class Draft:
    pool: Pool
    rows: pa.Table  # from `make_rows`
    numbers: np.ndarray  # each row's place among those that were first given
    dropped: Mapping[str, int] = field(default_factory=dict)
    place: Place | None = None  # of a user's dataset
    needs: Sequence[str] = ("train", "dev")

    @classmethod
    def of(
        cls,
        pool: Pool,
        rows: pa.Table,
        *,
        dropped: Mapping[str, int] = {},
        unlabelled: str = "no label",
        place: Place | None = None,
    ) -> Self:
        """Without the rows that have no label."""
        return cls(pool, rows, np.arange(len(rows)), dropped, place).keep(rows["label"].is_valid(), unlabelled)

    @property
    def splits(self) -> pa.ChunkedArray:
        return self.pool.splits.take(self.rows["passage"])

    def take(self, chosen: np.ndarray, reason: str) -> Self:
        dropped = Counter(self.dropped) + Counter({reason: len(self.rows) - len(chosen)})
        rows = self.rows if np.array_equal(chosen, np.arange(len(self.rows))) else self.rows.take(chosen)
        return replace(self, rows=rows, numbers=self.numbers[chosen], dropped=dict(dropped))

    def keep(self, kept: pa.ChunkedArray | np.ndarray, reason: str) -> Self:
        return self.take(np.flatnonzero(kept), reason)

    def on(self, pool: Pool, passages: np.ndarray) -> Self:
        """The same rows, with their sentences at other places in another pool."""
        return replace(self, pool=pool, rows=self.rows.set_column(0, "passage", pa.array(passages, pa.int32())))

    def with_commonest_labels(self, count: int) -> Self:
        frequencies = sorted((-item["counts"], item["values"]) for item in self._training_labels().to_pylist())
        commonest = pa.array([label for _, label in frequencies[:count]], self.rows["label"].type)
        return self.keep(pc.is_in(self.rows["label"], commonest), f"outside the {count} commonest training labels")

    def obstacle(self) -> str | None:
        """Why no probe could learn from it."""
        splits = pc.unique(self.splits).to_pylist()
        if empty := [split for split in self.needs if split not in splits]:
            return f"the {empty[0]} split has no example"
        return "the train split has only one label" if len(self._training_labels()) == 1 else None

    def _training_labels(self) -> pa.StructArray:
        return pc.value_counts(self.rows["label"].filter(pc.equal(self.splits, "train")))
