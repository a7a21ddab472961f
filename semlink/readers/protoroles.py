"""Proto-role ratings from 1 to 5, located as their source locates them. `place_ratings` puts them on a corpus."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from unicodedata import normalize

import pyarrow as pa

from semlink.io.errors import InputError
from semlink.io.registry import Registry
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


class Rating(NamedTuple):
    """One property of one argument. `SCHEMA` says which fields locate it in each built-in format."""

    split: str | None  # None where the file does not say
    property: str
    value: float
    sentence_id: str | None = None
    sentence_number: int | None = None
    terminal: int | None = None
    roleset: str | None = None
    pb: str | None = None
    predicate: int | None = None
    position: int | None = None
    words: list[str] | None = None


def read_ratings(format: str, source: Path | Mapping[str, Path]) -> pa.Table:
    """One row for each property of each rated argument, from one file or from one for each split."""
    if format not in RATING_READERS:
        raise InputError(f"{format!r} is not a format of ratings", f"Use one of: {', '.join(RATING_READERS)}.")
    parts: dict[str | None, list[Rating]] = {}
    for split, path in source.items() if isinstance(source, Mapping) else [(None, source)]:
        found = list(RATING_READERS[format](path))
        if not found:
            raise InputError("the file has no ratings", f"Name a file in the format {format}.", path)
        if found in parts.values():
            raise InputError("another split has the same ratings", "Name a different file for each split.", path)
        if split and (other := {rating.split for rating in found} - {split, None}):
            problem = f"it is named as the {split} split, but has ratings of the {min(map(str, other))} split"
            raise InputError(problem, "Give a file that holds several splits as `path`.", path)
        parts[split] = found
    ratings = [rating for found in parts.values() for rating in found]
    columns = dict(zip(Rating._fields, map(list, zip(*ratings, strict=True)), strict=True))
    columns["split"] = [name for split, found in parts.items() for name in _name_splits(found, split)]
    return pa.table({name: columns[name] for name in SCHEMA.names}, schema=SCHEMA)


def _name_splits(ratings: Sequence[Rating], split: str | None) -> Iterator[str]:
    """Where nothing names the splits, dev and test each take every tenth sentence."""
    order: dict[str | None, int] = {}
    for rating in ratings:
        number = order.setdefault(rating.sentence_id, len(order))
        yield rating.split or split or {1: "dev", 2: "test"}.get(number % 10, "train")


def _read_spr1(path: Path) -> Iterator[Rating]:
    lines = decode_lines(io.BytesIO(_member(path, "*.tsv")), path) if _is_archive(path) else None
    sheet = read_sheet(path, _SPR1_COLUMNS, lines=lines, remedy="Check the study's `format`.")
    for number, (split, sentence, terminal, arg, roleset, name, value) in sheet.select(*_SPR1_COLUMNS):
        with _expecting("a row of SPR1, with a Sentence.ID such as 1778_51 and a Response from 1 to 5", path, number):
            if not (match := _SPR1_SENTENCE.fullmatch(sentence)):
                raise ValueError(f"the Sentence.ID is {sentence[:40]!r}")
            yield Rating(
                _split(split),
                _property(name),
                _within(value, "Response", 1, 5),
                sentence_id=f"wsj_{int(match[1]):04}.mrg:{int(match[2])}",
                terminal=_whole(terminal, "Pred.Token", 0, 10**6),
                roleset=roleset,
                pb=f"A{_whole(arg, 'Arg', 0, 9)}",
            )


def _read_spr1_json(path: Path) -> Iterator[Rating]:
    sentences: dict[str, list[str]] = {}
    shape = "a line with tokens, sent_id and spr1: [{pred_idx, arg_idx, responses: [{spr_property, response}]}]"
    for number, line in read_lines(path):
        if not line.strip():
            continue
        with _expecting(shape, path, number):
            record = json.loads(line)
            name, words = _text(str(record["sent_id"])), record["tokens"]
            if not isinstance(words, list) or len(words) > MAX_SENTENCE_WORDS:
                raise ValueError(TOO_LONG if isinstance(words, list) else "tokens is not a list")
            known = sentences.setdefault(name, list(map(_text, words)))
            if known != words:
                raise ValueError(f"an earlier line has other tokens for {name!r}")
            split = _split(record["split"]) if "split" in record else None
            for pair in record["spr1"]:
                predicate, position = (_whole(pair[key], key, 0, len(words) - 1) for key in ("pred_idx", "arg_idx"))
                for response in pair["responses"]:
                    rating = _property(response["spr_property"]), _within(response["response"], "response", 1, 5)
                    yield Rating(split, *rating, name, predicate=predicate, position=position, words=known)


def _read_uds(path: Path) -> Iterator[Rating]:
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
                    yield Rating(
                        match[2], _property(name), value, sentence_number=number, predicate=predicate, position=position
                    )


RATING_READERS: Registry[Callable[[Path], Iterable[Rating]]] = Registry(
    "format of ratings", {"spr1": _read_spr1, "spr1-json": _read_spr1_json, "uds": _read_uds}
)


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
