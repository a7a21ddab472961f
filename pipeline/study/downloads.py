"""Fetching open sources into the data folder."""

import hashlib
import logging
import time
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from filelock import FileLock

from pipeline.build.digests import Digests
from semlink.io.atomic import PARTIAL_SUFFIX
from semlink.io.errors import InputError
from semlink.io.progress import progress
from semlink.text import read_members

_PAUSES = (0, 1, 3)  # seconds before each attempt


@dataclass(frozen=True)
class Pin:
    url: str
    sha256: str
    members: str | None = None


@cache
def pins() -> dict[str, Pin]:
    listed = tomllib.loads(Path(__file__).with_name("pins.toml").read_text(encoding="utf-8"))
    return {path: Pin(**pin) for path, pin in listed.items()}


def pin_for(path: Path, data: Path) -> Pin | None:
    """Any part of the data folder may be a link to somewhere else."""
    path = path.resolve()
    return next((pin for name, pin in pins().items() if (data / name).resolve() == path), None)


def published(path: Path, data: Path, digests: Digests) -> bool:
    """Whether `path` is the pinned file of its place in the data folder."""
    pin = pin_for(path, data)
    if pin is None or not path.is_file():
        return False
    if not pin.members:
        return digests.of(path) == pin.sha256
    try:
        return digests.derived(path, pin.members, lambda: _checksum(path, pin)) == pin.sha256
    except InputError:  # no archive at all
        return False


def download(pin: Pin, path: Path) -> None:
    """`path` appears only when it is whole and matches the pin."""
    remedy = f"Download {pin.url} yourself and save it as {path}."
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name(f".{path.name}.lock")):
            if not path.exists():
                logging.getLogger("roleprobe").info("Downloading %s", pin.url)
                _fetch_with_retries(pin, path)
    except (OSError, InputError) as error:
        cause = error.problem if isinstance(error, InputError) else error.strerror or type(error).__name__
        raise InputError(f"this file is absent and could not be downloaded ({cause})", remedy, path) from error


def _fetch_with_retries(pin: Pin, path: Path) -> None:
    import pooch

    # A fixed name, so that the next attempt replaces what a killed one left.
    partial = path.with_name(f"{PARTIAL_SUFFIX}-{path.name}")
    for pause in _PAUSES:
        time.sleep(pause)
        try:
            with progress(path.name, 0, "B") as bar:
                bar.unit_scale = True
                pooch.HTTPDownloader(progressbar=bar, chunk_size=1 << 16)(pin.url, str(partial), None)
            if _checksum(partial, pin) != pin.sha256:
                raise InputError("what arrived has another checksum than the pinned file", "")
            partial.replace(path)
            return
        except (OSError, InputError):
            if pause == _PAUSES[-1]:
                raise
        finally:
            partial.unlink(missing_ok=True)


def _checksum(path: Path, pin: Pin) -> str:
    parts = [content for _, content in sorted(read_members(path, pin.members))] if pin.members else [path.read_bytes()]
    return hashlib.sha256(b"".join(parts)).hexdigest()
