"""The SHA-256 of a file, remembered for as long as the file cannot have changed."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from probing.fingerprint import fingerprint, sha256_of

_WORTH_SAVING_BYTES = 8 << 20
_SETTLED_NANOSECONDS = 2 * 10**9  # a second change within one tick of a coarse file system leaves the dates as they are


class Digests:
    """Unlike the modification time, the change time cannot be set back, so it is part of what is remembered."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._known: dict[str, str] = {}

    def of(self, path: Path) -> str | None:
        """None for a file that is absent."""
        if not path.is_file():
            return None
        status = path.stat()
        stamp = "-".join(
            map(str, (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
        )
        if stamp in self._known:
            return self._known[stamp]
        note = self._folder / f"{status.st_dev}-{status.st_ino}"
        is_large = status.st_size >= _WORTH_SAVING_BYTES
        settled = time.time_ns() - status.st_ctime_ns > _SETTLED_NANOSECONDS
        digest, _, noted_stamp = (note.read_text() if is_large and note.is_file() else "").partition(" ")
        if noted_stamp != stamp:
            digest = sha256_of(path)
            if is_large and settled:
                self._save(note, f"{digest} {stamp}")
        if settled:
            self._known[stamp] = digest
        return digest

    def derived(self, path: Path, way: str, compute: Callable[[], str]) -> str:
        """Another SHA-256 of the file's content, such as that of an archive's members. It is computed once."""
        key = fingerprint(self.of(path), way)
        note = self._folder / key
        noted = note.read_text() if note.is_file() else ""
        if key not in self._known:
            self._known[key] = noted if len(noted) == 64 else compute()
        if noted != self._known[key]:
            self._save(note, self._known[key])
        return self._known[key]

    def _save(self, note: Path, text: str) -> None:
        with suppress(OSError):  # no workspace yet, or a full one; the note only saves time
            self._folder.mkdir(exist_ok=True)
            note.write_text(text)
