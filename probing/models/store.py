"""One encoder's vectors on disk: a file that only grows, and an index that is replaced whole after each write.

An entry is a whole sentence, with a row for each word, or one row for a word, a span or a text's summary.
A row holds its layers in float16, and then one exponent per layer. A layer's true value is `stored * 2 ** exponent`,
so activations past float16's range are kept too.
"""

import json
import os
import shutil
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from probing.models.text import KEY_BYTES, Part, Text
from semlink.io.atomic import PARTIAL_SUFFIX, atomic_path
from semlink.io.errors import InputError

_INDEX = "roleprobe-index"
_ENTRY = np.dtype([("key", f"V{KEY_BYTES}"), ("start", "<i8"), ("rows", "<i8")])
_ROW_ALIGNMENT = 32  # float16 values in a cache line


@dataclass(frozen=True)
class RowLayout:
    layers: int  # the embeddings included
    hidden_size: int

    @property
    def values(self) -> slice:
        return slice(0, self.layers * self.hidden_size)

    @property
    def exponents(self) -> slice:
        return slice(self.values.stop, self.values.stop + self.layers)

    @property
    def width(self) -> int:
        return -(-self.exponents.stop // _ROW_ALIGNMENT) * _ROW_ALIGNMENT

    @property
    def row_bytes(self) -> int:
        return 2 * self.width


class Store:
    """A view of the folder as it was when last opened or written. Any number of processes may share the folder."""

    layout: RowLayout
    notes: dict[str, Any]  # how the vectors were made
    entries: dict[bytes, tuple[int, int]]  # each entry's first row and number of rows
    _end: int  # the first row past them all
    _generation: int  # names the data file

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.refresh()

    @staticmethod
    def all_in(parent: Path) -> list["Store"]:
        return [Store(index.parent) for index in sorted(parent.glob(f"*/{_INDEX}"))]

    def locate(self, texts: Sequence[Text], numbers: np.ndarray, firsts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The row of each extent, given the number of its text in `texts`, its first word and its end."""
        keys = [text.key for text in texts]
        wholes = np.array([self.entries.get(key, (-1,))[0] for key in keys], np.int64)[numbers]
        rows = wholes + firsts
        apart = np.flatnonzero((wholes < 0) | (ends - firsts != 1))
        parts = zip(*(column[apart].tolist() for column in (numbers, firsts, ends)), strict=True)
        try:
            rows[apart] = [self.entries[Part(keys[number], (first, end)).key][0] for number, first, end in parts]
        except KeyError:
            raise InputError("some vectors are missing", "Run Encode again.", self.folder) from None
        return rows

    def rows(self) -> np.ndarray:
        return np.memmap(self._data, np.float16, "r", shape=(self._end, self.layout.width))

    def vectors(self, text: Text) -> np.ndarray:
        """Float32, by word, layer and dimension."""
        words = np.arange(len(text.words))
        return self.vectors_at(self.locate([text], np.zeros_like(words), words, words + 1))

    def vectors_at(self, numbers: np.ndarray) -> np.ndarray:
        """Float32, by row, layer and dimension."""
        rows = self.rows()[numbers].astype(np.float32)
        values = rows[:, self.layout.values].reshape(len(rows), self.layout.layers, -1)
        return values * np.exp2(rows[:, self.layout.exponents, None])

    def require_space(self, rows: int, layout: RowLayout) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        needed, free = rows * layout.row_bytes, shutil.disk_usage(self.folder).free
        if needed > free:
            raise InputError(
                f"the vectors need {needed / 1e9:.2f} GB and the disk has {free / 1e9:.2f} GB free",
                "Free some space, run Prune, or pass a --workspace on a larger disk.",
                self.folder,
            )

    def write(self, layout: RowLayout, rows: Mapping[Text | Part, np.ndarray], **notes: Any) -> None:
        """Keep each entry's rows. One that is stored already is written over."""
        with self._lock():
            self.refresh()
            self.layout, self.notes = layout, notes
            self._write_index()  # entries of rows that were lost must go before other rows take their place
            self._data.touch()
            with self._data.open("r+b") as file:
                file.truncate(self._end * layout.row_bytes)  # whatever an interrupted write left
                for entry, values in rows.items():
                    start, _ = self.entries.setdefault(entry.key, (self._end, len(values)))
                    self._end = max(self._end, start + len(values))
                    file.seek(start * layout.row_bytes)
                    file.write(values.data)
                file.flush()
                os.fsync(file.fileno())  # the index must never promise rows that a power cut can lose
            self._write_index()

    def keep_only(self, keys: Collection[bytes]) -> int:
        """Drop every other entry and return the bytes freed."""
        with self._lock():
            self.refresh()
            before = self.size
            kept = {key: entry for key, entry in self.entries.items() if key in keys}
            if kept and len(kept) < len(self.entries):
                self._copy_to_next_generation(kept)
            if not kept:
                (self.folder / _INDEX).unlink()
            for path in self._files():
                if path != self.folder / _INDEX and not (kept and path == self._data):
                    path.unlink()
            self.refresh()
            return before - self.size

    @property
    def size(self) -> int:
        return sum(path.stat().st_size for path in self._files())

    def _copy_to_next_generation(self, kept: dict[bytes, tuple[int, int]]) -> None:
        self.require_space(sum(count for _, count in kept.values()), self.layout)
        old = self.rows()
        self._generation += 1
        self.entries, self._end = {}, 0
        with self._data.open("wb") as file:
            for key, (start, count) in kept.items():
                file.write(old[start : start + count].data)
                self.entries[key] = (self._end, count)
                self._end += count
            file.flush()
            os.fsync(file.fileno())
        self._write_index()

    def _files(self) -> list[Path]:
        patterns = (_INDEX, "roleprobe-vectors-*.f16", f".*{PARTIAL_SUFFIX}")
        return [path for pattern in patterns for path in self.folder.glob(pattern)]

    @property
    def _data(self) -> Path:
        return self.folder / f"roleprobe-vectors-{self._generation}.f16"

    def _lock(self) -> FileLock:
        self.folder.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder / ".lock")

    def refresh(self) -> None:
        """What a damaged index or a shortened data file no longer vouches for counts as never stored."""
        self.layout, self._generation, self.notes, self.entries = RowLayout(0, 0), 0, {}, {}
        try:
            header, _, body = (self.folder / _INDEX).read_bytes().partition(b"\n")
            layers, hidden_size, self._generation, self.notes = json.loads(header)
            self.layout = RowLayout(layers, hidden_size)
            on_disk = self._data.stat().st_size // self.layout.row_bytes
            listed = np.frombuffer(body, _ENTRY, len(body) // _ENTRY.itemsize).tolist()
            self.entries = {key: (start, count) for key, start, count in listed if start + count <= on_disk}
        except (FileNotFoundError, ValueError):
            pass
        self._end = max((start + count for start, count in self.entries.values()), default=0)

    def _write_index(self) -> None:
        header = json.dumps([self.layout.layers, self.layout.hidden_size, self._generation, self.notes])
        body = np.array([(key, *entry) for key, entry in self.entries.items()], _ENTRY)
        with atomic_path(self.folder / _INDEX) as partial:
            partial.write_bytes(header.encode() + b"\n" + body.tobytes())
