"""Proto-role ratings from 1 to 5, located as their source locates them. `place_ratings` puts them on a corpus."""

import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from statistics import fmean
from typing import Any
from unicodedata import normalize

import pyarrow as pa

from semlink.io.errors import InputError
from semlink.io.sheets import read_sheet
from semlink.readers.checks import MAX_SENTENCE_WORDS, TOO_LONG
from semlink.text import MAX_UNPACKED_BYTES, decode_lines, open_source, read_lines, read_members

SCHEMA = pa.schema(
    {
        "split": pa.string(),
        "sentence_id": pa.string(),  # spr1, spr1-json
        "sentence_number": pa.int32(),  # uds: its place in the corpus's split, from 0
        "terminal": pa.int32(),  # spr1, with roleset and pb
        "roleset": pa.string(),
        "pb": pa.string(),
        "predicate": pa.int32(),  # uds, spr1-json, with position
        "position": pa.int32(),
        "words": pa.list_(pa.string()),  # spr1-json
        "property": pa.string(),
        "value": pa.float64(),
    }
)
_SPLITS = ("train", "dev", "test")
_ARCHIVES = (".tar.gz", ".tgz", ".zip")
_SPR1_COLUMNS = ("Split", "Sentence.ID", "Pred.Token", "Arg", "Roleset", "Property", "Response")
_SPR1_SENTENCE = re.compile(r"(\d{1,4})_(\d{1,9})")
_UDS_PAIR = re.compile(r"(ewt-(train|dev|test)-(\d{1,9}))-semantics-pred-(\d{1,9})%%\1-semantics-arg-(\d{1,9})")
_SPR1_SPELLING = {"change_of_possession": "changes_possession"}

_Rating = tuple[Any, ...]  # the columns of SCHEMA


def read_ratings(format: str, path: Path) -> pa.Table:
    """One row for each property of each rated argument."""
    if format not in FORMATS:
        raise InputError(f"{format!r} is not a format of ratings", f"Use one of: {', '.join(FORMATS)}.")
    ratings = list(FORMATS[format](path))
    if not ratings:
        raise InputError("the file has no ratings", f"Name a file in the format {format}.", path)
    return pa.table(list(map(list, zip(*ratings, strict=True))), schema=SCHEMA)


def _read_spr1(path: Path) -> Iterator[_Rating]:
    lines = decode_lines(io.BytesIO(_member(path, "*.tsv")), path) if _is_archive(path) else None
    sheet = read_sheet(path, _SPR1_COLUMNS, lines=lines, remedy="Check the study's `format`.")
    for number, (split, sentence, terminal, arg, roleset, name, value) in sheet.select(*_SPR1_COLUMNS):
        with _expecting("a row of SPR1, with a Sentence.ID such as 1778_51 and a Response from 1 to 5", path, number):
            if not (match := _SPR1_SENTENCE.fullmatch(sentence)):
                raise ValueError(f"the Sentence.ID is {sentence[:40]!r}")
            where = f"wsj_{int(match[1]):04}.mrg:{int(match[2])}", None, _whole(terminal, "Pred.Token", 0, 10**6)
            role = roleset, f"A{_whole(arg, 'Arg', 0, 9)}"
            yield _split(split), *where, *role, None, None, None, _property(name), _within(value, "Response", 1, 5)


def _read_spr1_json(path: Path) -> Iterator[_Rating]:
    sentences: dict[str, tuple[int, list[str]]] = {}
    shape = "a line with tokens, sent_id and spr1: [{pred_idx, arg_idx, responses: [{spr_property, response}]}]"
    for number, line in read_lines(path):
        if not line.strip():
            continue
        with _expecting(shape, path, number):
            record = json.loads(line)
            name, words = _text(str(record["sent_id"])), record["tokens"]
            if not isinstance(words, list) or len(words) > MAX_SENTENCE_WORDS:
                raise ValueError(TOO_LONG if isinstance(words, list) else "tokens is not a list")
            order, known = sentences.setdefault(name, (len(sentences), list(map(_text, words))))
            if known != words:
                raise ValueError(f"an earlier line has other tokens for {name!r}")
            split = _split(record["split"]) if "split" in record else {1: "dev", 2: "test"}.get(order % 10, "train")
            for pair in record["spr1"]:
                positions = [_whole(pair[key], key, 0, len(words) - 1) for key in ("pred_idx", "arg_idx")]
                for response in pair["responses"]:
                    rating = _property(response["spr_property"]), _within(response["response"], "response", 1, 5)
                    yield split, name, None, None, None, None, *positions, known, *rating


def _read_uds(path: Path) -> Iterator[_Rating]:
    if _is_archive(path):
        content = _member(path, "*.json")
    else:
        with open_source(path) as file:
            content = file.read(MAX_UNPACKED_BYTES)
    with _expecting("the raw sentence-level protoroles.json of UDS 2.0", path):
        for sentence in json.loads(content)["data"].values():
            for key, annotation in sentence.items():
                if not (match := _UDS_PAIR.fullmatch(key)):
                    raise ValueError(f"{key[:100]!r} does not name a predicate and an argument")
                number, predicate, position = (int(digits) - 1 for digits in match.groups()[2:])
                for name, answers in annotation["protoroles"].items():
                    value = fmean([_within(answer, key, 0, 4) for answer in answers["value"].values()]) + 1
                    yield match[2], None, number, None, None, None, predicate, position, None, _property(name), value


FORMATS: dict[str, Callable[[Path], Iterator[_Rating]]] = {
    "spr1": _read_spr1,
    "spr1-json": _read_spr1_json,
    "uds": _read_uds,
}


@contextmanager
def _expecting(shape: str, path: Path, line: int | None = None) -> Iterator[None]:
    """Turn whatever a wrong shape raises into a message."""
    remedy = f"Give {shape}, or correct the study's `format`."
    try:
        yield
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON ({error.msg})", remedy, path, line or error.lineno) from None
    except KeyError as error:
        raise InputError(f"the key {error} is missing", remedy, path, line) from None
    except ValueError as error:
        raise InputError(str(error), remedy, path, line) from None
    except (TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(f"a value has the wrong shape ({error})", remedy, path, line) from None


def _is_archive(path: Path) -> bool:
    return path.name.lower().endswith(_ARCHIVES)


def _member(archive: Path, pattern: str) -> bytes:
    members = list(read_members(archive, pattern))
    if len(members) != 1:
        problem = f"the archive has {len(members)} files named {pattern}"
        raise InputError(problem, "Check the study's `format`, or unpack the archive and name the file.", archive)
    return members[0][1]


def _split(name: str) -> str:
    if name.lower() not in _SPLITS:
        raise ValueError(f"the split is {name[:40]!r}, and not one of {', '.join(_SPLITS)}")
    return name.lower()


@lru_cache(maxsize=256)
def _property(name: str) -> str:
    """One spelling, since a task would pass over another: the paper writes `change.of.state`."""
    name = _text("_".join(re.findall(r"[^\W_]+", normalize("NFKC", name).lower())))
    return _SPR1_SPELLING.get(name, name)


def _text(value: str) -> str:
    if not value.encode():  # encoding also refuses the lone surrogates that JSON can spell
        raise ValueError("a word or a name is empty")
    return value


def _within(value: str | float, name: str, low: int, high: int) -> float:
    try:
        if low <= (number := float(value)) <= high:
            return number
    except ValueError:
        pass
    raise ValueError(f"{name} is {str(value)[:40]!r}, and not a number from {low} to {high}")


def _whole(value: str | float, name: str, low: int, high: int) -> int:
    if not (number := _within(value, name, low, high)).is_integer():
        raise ValueError(f"{name} is {value!r}, and not a whole number")
    return int(number)
