"""A corpus as four tables that a person can query, and back again without loss."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from semlink.parquet import read_table
from semlink.records import Argument, Predicate, Sentence, Syntax

TABLES = ("sentences", "tokens", "predicates", "arguments")

_TEXT, _NUMBER, _FLAG = pa.string(), pa.int32(), pa.bool_()
# Column names for the fields of `Syntax`, in its order.
_SYNTAX = {"lemma": "lemmas", "pos": "tags", "features": "features", "head": "heads", "deprel": "deprels"}
_PREDICATE = {
    "position": _NUMBER,
    "roleset": _TEXT,
    "vn_class": _TEXT,
    "fn_frame": _TEXT,
    "semlink_terminal": _NUMBER,
    "status": _TEXT,
    "is_verb": _FLAG,
}
_ARGUMENT = {
    "position": _NUMBER,
    "pb": _TEXT,
    "vn": _TEXT,
    "fn": _TEXT,
    "source": _TEXT,
    "fn_source": _TEXT,
    "provisional": _FLAG,
}


def to_tables(sentences: Sequence[Sentence]) -> dict[str, pa.Table]:
    """Rows are in corpus order. Positions and heads count from 0, and a root's head is -1."""
    splits = pa.array([sentence.split for sentence in sentences], _TEXT)
    ids = pa.array([sentence.id for sentence in sentences], _TEXT)

    def table(rows_per_sentence: Sequence[int], columns: Mapping[str, pa.Array]) -> pa.Table:
        owner = np.repeat(np.arange(len(sentences)), np.array(rows_per_sentence, dtype=np.int64))
        return pa.table({"split": splits.take(owner), "sentence_id": ids.take(owner), **columns})

    lengths = [len(sentence.words) for sentence in sentences]
    summary = {
        "length": pa.array(lengths, _NUMBER),
        "annotated": pa.array([sentence.annotated for sentence in sentences], _FLAG),
        "genre": pa.array([sentence.genre for sentence in sentences], _TEXT),
    }
    predicates = [predicate for sentence in sentences for predicate in sentence.predicates]
    arguments = [argument for predicate in predicates for argument in predicate.arguments]
    governors = pa.array([predicate.position for predicate in predicates for _ in predicate.arguments], _NUMBER)
    return {
        "sentences": table([1] * len(sentences), summary),
        "tokens": table(lengths, _token_columns(sentences)),
        "predicates": table([len(sentence.predicates) for sentence in sentences], _fields(predicates, _PREDICATE)),
        "arguments": table(
            [sum(len(predicate.arguments) for predicate in sentence.predicates) for sentence in sentences],
            {"predicate": governors, **_fields(arguments, _ARGUMENT)},
        ),
    }


def from_tables(tables: Mapping[str, pa.Table]) -> list[Sentence]:
    tokens = tables["tokens"]
    forms = to_list(tokens["form"])
    gold = [to_list(tokens[name]) for name in _SYNTAX]
    has_predicted = tokens["predicted_head"].null_count < len(tokens)
    predicted = [to_list(tokens[f"predicted_{name}"]) for name in _SYNTAX] if has_predicted else []
    sentences = {}
    start = 0
    for split, name, length, annotated, genre in _rows(tables["sentences"], "length", "annotated", "genre"):
        span = slice(start, start + length)
        sentence = Sentence(split, name, forms[span], Syntax(*(c[span] for c in gold)), None, [], annotated, genre)
        if has_predicted and predicted[0][start] is not None:
            sentence.predicted = Syntax(*(column[span] for column in predicted))
        sentences[split, name] = sentence
        start += length
    predicates = {}
    for split, name, *values in _rows(tables["predicates"], *_PREDICATE):
        predicate = Predicate(**dict(zip(_PREDICATE, values, strict=True)))
        sentences[split, name].predicates.append(predicate)
        predicates[split, name, predicate.position] = predicate
    for split, name, governor, *values in _rows(tables["arguments"], "predicate", *_ARGUMENT):
        predicates[split, name, governor].arguments.append(Argument(**dict(zip(_ARGUMENT, values, strict=True))))
    return list(sentences.values())


def load_corpus(folder: Path) -> list[Sentence]:
    """The corpus in a folder such as WORKSPACE/STUDY/corpora/CORPUS."""
    return from_tables({name: read_table(folder / f"{name}.parquet") for name in TABLES})


def to_list(column: pa.ChunkedArray) -> list[Any]:
    """`to_pylist` with one object for each distinct value, which takes a fraction of the time and memory."""
    encoded = column.combine_chunks().dictionary_encode()
    values = np.array([*encoded.dictionary.to_pylist(), None], dtype=object)
    return values[encoded.indices.fill_null(-1).to_numpy()].tolist()


def _token_columns(sentences: Sequence[Sentence]) -> dict[str, pa.Array]:
    def flat(parts: Iterable[Iterable[Any]], kind: pa.DataType) -> pa.Array:
        return pa.array(list(chain.from_iterable(parts)), kind)

    columns = {
        "position": flat((range(len(sentence.words)) for sentence in sentences), _NUMBER),
        "form": flat((sentence.words for sentence in sentences), _TEXT),
    }
    for prefix, layer in (("", "gold"), ("predicted_", "predicted")):
        layers = [(getattr(sentence, layer), len(sentence.words)) for sentence in sentences]
        for name, field in _SYNTAX.items():
            parts = (getattr(syntax, field) if syntax else [None] * length for syntax, length in layers)
            columns[prefix + name] = flat(parts, _NUMBER if name == "head" else _TEXT)
    return columns


def _fields(records: Sequence[object], kinds: Mapping[str, pa.DataType]) -> dict[str, pa.Array]:
    return {name: pa.array([getattr(record, name) for record in records], kind) for name, kind in kinds.items()}


def _rows(table: pa.Table, *names: str) -> Iterable[tuple[Any, ...]]:
    return zip(*(to_list(table[name]) for name in ("split", "sentence_id", *names)), strict=True)
