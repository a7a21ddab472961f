"""Source files as numbered lines, and archives as members in memory, both within limits."""

import gzip
import io
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import IO, Any

from xopen import xopen

from semlink.io.errors import InputError

MAX_LINE_CHARACTERS = 1_000_000
MAX_UNPACKED_BYTES = 500_000_000
_SKIPPED_FACTOR = 10  # with the members that are passed over, a tar archive may be this much larger


def with_home(path: str | os.PathLike) -> Path:
    """Unlike `Path.expanduser`, this takes a name such as Excel's `~$a.xlsx` as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


@contextmanager
def open_source(path: Path) -> Iterator[IO[bytes]]:
    """The file's bytes, unpacked if it is compressed with gzip, bzip2, xz or Zstandard."""
    with _open_file(path) as file, xopen(file, "rb", threads=0) as content:
        yield file if content is file else io.BufferedReader(_Unpacked(content, path), 1 << 16)


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each line's number, from 1, and its text without the line ending."""
    with open_source(path) as file:
        yield from decode_lines(file, path)


def decode_lines(file: IO[bytes], name: Path | str) -> Iterator[tuple[int, str]]:
    """`read_lines` for an open file, such as an archive's member."""
    # Decoding runs a block ahead of the lines, so bad bytes are let through and then found in their own line.
    with io.TextIOWrapper(file, encoding="utf-8-sig", errors="surrogateescape") as text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS + 1), ""), start=1):
            line = line.removesuffix("\n")
            if "\0" in line or not (line.isascii() or _is_unicode(line)):
                raise InputError(*_why_not_text(line), name, number)
            if len(line) > MAX_LINE_CHARACTERS:
                problem = f"the line is longer than the limit of {MAX_LINE_CHARACTERS:,} characters"
                raise InputError(problem, "Check that the file has kept its line breaks.", name, number)
            yield number, line


def read_members(archive: Path, pattern: str) -> Iterator[tuple[str, bytes]]:
    """The names and contents of the files in a zip or tar.gz archive that match `pattern`. Nothing is extracted."""

    def wanted(name: str) -> bool:
        return fnmatchcase(name, pattern) and not PurePosixPath(name).name.startswith("._")

    with _open_file(archive) as file:
        try:
            read = _read_zip if zipfile.is_zipfile(file) else _read_tar
            file.seek(0)
            yield from read(file, archive, wanted)
        # zipfile raises RuntimeError for an encrypted member and ValueError for some broken headers.
        except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
            problem = "this is not a whole, readable zip or tar.gz archive"
            raise InputError(problem, "Delete it and download it again.", archive) from None


def _read_zip(file: IO[bytes], archive: Path, wanted: Callable[[str], bool]) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(file) as zipped:
        entries = [entry for entry in zipped.infolist() if not entry.is_dir() and wanted(entry.filename)]
        check_unpacked_size(sum(entry.file_size for entry in entries), archive)
        for entry in entries:
            with zipped.open(entry) as content:
                yield entry.filename, content.read(entry.file_size + 1)


def _read_tar(file: IO[bytes], archive: Path, wanted: Callable[[str], bool]) -> Iterator[tuple[str, bytes]]:
    size = 0
    with gzip.GzipFile(fileobj=file) as unpacked, tarfile.open(fileobj=unpacked, mode="r:") as tarred:
        for member in tarred:
            check_unpacked_size(member.offset_data + member.size, archive, _SKIPPED_FACTOR)
            if member.isfile() and wanted(member.name) and (stream := tarred.extractfile(member)):
                check_unpacked_size(size := size + member.size, archive)
                yield member.name, stream.read()
        while unpacked.read(1 << 20):  # tarfile stops before the checksum at the end
            check_unpacked_size(unpacked.tell(), archive, _SKIPPED_FACTOR)


class _Unpacked(io.RawIOBase):
    def __init__(self, content: IO[bytes], path: Path) -> None:
        self._content, self._path, self._size = content, path, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            block = self._content.read(len(buffer))
        except Exception as error:  # each of xopen's libraries has error classes of its own
            problem = f"this is not a whole, readable compressed file ({error})"
            raise InputError(problem, "Download it again, or correct its name's ending.", self._path) from None
        self._size += len(block)
        check_unpacked_size(self._size, self._path)
        buffer[: len(block)] = block
        return len(block)


def _open_file(path: Path) -> IO[bytes]:
    try:
        return path.open("rb")
    except FileNotFoundError:
        raise InputError("there is no such file", "Check the path, or put the file there.", path) from None
    except OSError as error:
        raise InputError(f"cannot be opened ({error.strerror})", "Name a file that you may read.", path) from None


def _why_not_text(line: str) -> tuple[str, str]:
    raw = line.encode(errors="surrogateescape")
    resave = 'Save it as UTF-8, which spreadsheets call "CSV UTF-8".'
    if raw.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")) or raw[257:262] == b"ustar":
        remedy = "Name a file from inside an archive. Save a sheet under a name that ends in .xlsx or .csv."
        return "this is not UTF-8 text but an archive or a workbook", remedy
    if raw.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" in raw:
        return "this is not UTF-8 text: its encoding seems to be UTF-16, or it is no text at all", resave
    return "this is not UTF-8 text: its encoding seems to be an older one, such as Windows-1252 (cp1252)", resave


def _is_unicode(line: str) -> bool:
    try:
        line.encode()
    except UnicodeEncodeError:
        return False
    return True


def check_unpacked_size(size: int, path: Path, factor: int = 1) -> None:
    if size > factor * MAX_UNPACKED_BYTES:
        problem = f"the file unpacks to more than the limit of {factor * MAX_UNPACKED_BYTES:,} bytes"
        raise InputError(problem, "Check that it is the right file.", path)
