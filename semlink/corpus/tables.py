"""A corpus as four tables that a person can query, and back again without loss."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from semlink.io.memory import many_records
from semlink.parquet import read_table
from semlink.records import Argument, Elided, Predicate, Sentence, Span, Syntax

TABLES = ("sentences", "tokens", "predicates", "arguments")

_TEXT, _NUMBER, _FLAG = pa.string(), pa.int32(), pa.bool_()
_SPANS = pa.list_(pa.struct({"start": _NUMBER, "end": _NUMBER, "label": _TEXT}))
_ELIDED = pa.list_(pa.struct(dict.fromkeys(Elided._fields, _TEXT)))
_RECORDS: dict[str, Callable[..., Any]] = {"constituents": Span, "spans": Span, "elided": Elided}  # columns of lists
# Column names for the fields of `Syntax`, in its order.
_SYNTAX = {"lemma": "lemmas", "pos": "tags", "features": "features", "head": "heads", "deprel": "deprels"}
_SENTENCE = {"annotated": _FLAG, "genre": _TEXT, "syntax_origin": _TEXT, "constituents": _SPANS, "elided": _ELIDED}
_PREDICATE = {
    "position": _NUMBER,
    "roleset": _TEXT,
    "vn_class": _TEXT,
    "fn_frame": _TEXT,
    "semlink_terminal": _NUMBER,
    "status": _TEXT,
    "is_verb": _FLAG,
    "spans": _SPANS,
}
_ARGUMENT = {
    "position": _NUMBER,
    "pb": _TEXT,
    "vn": _TEXT,
    "fn": _TEXT,
    "source": _TEXT,
    "fn_source": _TEXT,
    "provisional": _FLAG,
    "thematic_role": _TEXT,
}


def to_tables(sentences: Sequence[Sentence]) -> dict[str, pa.Table]:
    """Rows are in corpus order. Positions and heads count from 0, and a root's head is -1."""
    splits = pa.array([sentence.split for sentence in sentences], _TEXT)
    ids = pa.array([sentence.id for sentence in sentences], _TEXT)

    def table(rows_per_sentence: Sequence[int], columns: Mapping[str, pa.Array]) -> pa.Table:
        owner = np.repeat(np.arange(len(sentences)), np.array(rows_per_sentence, dtype=np.int64))
        return pa.table({"split": splits.take(owner), "sentence_id": ids.take(owner), **columns})

    lengths = [len(sentence.words) for sentence in sentences]
    predicates = [predicate for sentence in sentences for predicate in sentence.predicates]
    arguments = [argument for predicate in predicates for argument in predicate.arguments]
    governors = pa.array([predicate.position for predicate in predicates for _ in predicate.arguments], _NUMBER)
    edges = {
        name: pa.array([argument.span[edge] if argument.span else None for argument in arguments], _NUMBER)
        for edge, name in enumerate(("span_start", "span_end"))
    }
    return {
        "sentences": table([1] * len(lengths), {"length": pa.array(lengths, _NUMBER), **_fields(sentences, _SENTENCE)}),
        "tokens": table(lengths, _token_columns(sentences)),
        "predicates": table([len(sentence.predicates) for sentence in sentences], _fields(predicates, _PREDICATE)),
        "arguments": table(
            [sum(len(predicate.arguments) for predicate in sentence.predicates) for sentence in sentences],
            {"predicate": governors, **_fields(arguments, _ARGUMENT), **edges},
        ),
    }


@many_records()
def from_tables(tables: Mapping[str, pa.Table]) -> list[Sentence]:
    """A field whose column is absent, as in the tables of an earlier release, keeps its default."""
    tokens = tables["tokens"]
    extents = [slice(*edges) for edges in pairwise(accumulate(to_list(tables["sentences"]["length"]), initial=0))]

    def by_sentence(name: str) -> list[Any]:
        if name not in tokens.column_names or tokens[name].null_count == len(tokens):
            return [None] * len(extents)
        values = to_list(tokens[name])
        return [None if values[extent.start] is None else values[extent] for extent in extents]

    def layer(pattern: str) -> list[Any]:
        columns = (by_sentence(pattern.format(name)) for name in _SYNTAX)
        return [None if None in fields else Syntax(*fields) for fields in zip(*columns, strict=True)]

    sentences = {
        key: Sentence(*key, words, gold, predicted, spaces=spaces, **fields)
        for (key, fields), words, gold, predicted, spaces in zip(
            _rows(tables["sentences"], _SENTENCE),
            by_sentence("form"),
            layer("{}"),
            layer("predicted_{}"),
            by_sentence("space_after"),
            strict=True,
        )
    }
    for name in [column.removeprefix("head.") for column in tokens.column_names if column.startswith("head.")]:
        for sentence, tree in zip(sentences.values(), layer("{}." + name), strict=True):
            if tree:
                sentence.trees[name] = tree
    predicates = {}
    for key, fields in _rows(tables["predicates"], _PREDICATE):
        predicates[key, fields["position"]] = predicate = Predicate(**fields)
        sentences[key].predicates.append(predicate)
    for key, fields in _rows(tables["arguments"], ["predicate", "span_start", "span_end", *_ARGUMENT]):
        governor, start, end = fields.pop("predicate"), fields.pop("span_start", None), fields.pop("span_end", None)
        predicates[key, governor].arguments.append(Argument(**fields, span=None if start is None else (start, end)))
    return list(sentences.values())


def load_corpus(folder: Path) -> list[Sentence]:
    """The corpus in a folder such as WORKSPACE/STUDY/corpora/CORPUS."""
    return from_tables({name: read_table(folder / f"{name}.parquet") for name in TABLES})


def join_table(joins: Mapping[str, Mapping[Any, int]]) -> pa.Table:
    """The counts that `join_trees` and `join_spans` return, by what was joined."""
    schema = pa.schema({"source": _TEXT, "split": _TEXT, "unit": _TEXT, "reason": _TEXT, "count": pa.int64()})
    rows = [
        {"source": name, **key._asdict(), "count": n} for name, counts in joins.items() for key, n in counts.items()
    ]
    return pa.Table.from_pylist(rows, schema)


def to_list(column: pa.ChunkedArray | pa.Array) -> list[Any]:
    """`to_pylist` with one object for each distinct value, which takes a fraction of the time and memory."""
    encoded = (column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column).dictionary_encode()
    values = np.array([*encoded.dictionary.to_pylist(), None], dtype=object)
    return values[encoded.indices.fill_null(-1).to_numpy()].tolist()


def _to_records(column: pa.ListArray, kind: Callable[..., Any]) -> list[list[Any] | None]:
    records = list(map(cache(kind), *map(to_list, column.flatten().flatten())))
    counts = column.value_lengths().to_pylist()
    ends = accumulate(count or 0 for count in counts)
    return [None if count is None else records[end - count : end] for count, end in zip(counts, ends, strict=True)]


def _token_columns(sentences: Sequence[Sentence]) -> dict[str, pa.Array]:
    lengths = [len(sentence.words) for sentence in sentences]

    def flat(parts: Iterable[Any], kind: pa.DataType) -> pa.Array:
        filled = (part or [None] * length for part, length in zip(parts, lengths, strict=True))
        return pa.array(list(chain.from_iterable(filled)), kind)

    columns = {"position": flat(map(range, lengths), _NUMBER), "form": flat((s.words for s in sentences), _TEXT)}
    layers: dict[str, Sequence[Syntax | None]] = {
        "{}": [sentence.gold for sentence in sentences],
        "predicted_{}": [sentence.predicted for sentence in sentences],
    }
    for tree in dict.fromkeys(tree for sentence in sentences for tree in sentence.trees):
        layers["{}." + tree] = [sentence.trees.get(tree) for sentence in sentences]
    for pattern, analyses in layers.items():
        for name, field in _SYNTAX.items():
            parts = (syntax and getattr(syntax, field) for syntax in analyses)
            columns[pattern.format(name)] = flat(parts, _NUMBER if name == "head" else _TEXT)
    return columns | {"space_after": flat((sentence.spaces for sentence in sentences), _FLAG)}


def _fields(records: Sequence[object], kinds: Mapping[str, pa.DataType]) -> dict[str, pa.Array]:
    return {name: pa.array([getattr(record, name) for record in records], kind) for name, kind in kinds.items()}


def _rows(table: pa.Table, names: Iterable[str]) -> Iterable[tuple[tuple[str, str], dict[str, Any]]]:
    """Each row's sentence, and its values in those of the columns `names` that the table has."""
    present = [name for name in names if name in table.column_names]
    columns = (
        _to_records(table[name].combine_chunks(), _RECORDS[name]) if name in _RECORDS else to_list(table[name])
        for name in ("split", "sentence_id", *present)
    )
    for split, name, *values in zip(*columns, strict=True):
        yield (split, name), dict(zip(present, values, strict=True))
