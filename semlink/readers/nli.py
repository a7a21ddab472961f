"""Sentence pairs in the layouts of SNLI, MNLI and XNLI."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from semlink.io.errors import InputError
from semlink.io.registry import Registry
from semlink.io.sheets import has_csv_quotes, read_sheet
from semlink.readers.checks import MAX_SENTENCE_WORDS, TOO_LONG

LABELS = ("entailment", "neutral", "contradiction")
SCHEMA = pa.schema([(name, pa.string()) for name in ("split", "sentence_id", "premise", "hypothesis", "label")])
_COLUMNS = ("sentence1", "sentence2", "gold_label")
_MAKERS_COLUMNS = {"sentence1_parse", "sentence1_binary_parse", "pairid", "language"}
_NO_AGREEMENT = "-"


class Pair(NamedTuple):
    premise: str
    hypothesis: str
    label: str | None  # None where the annotators did not agree
    language: str = ""


def read_pairs(format: str, paths: Mapping[str, Path], language: str | None = None) -> pa.Table:
    """The pairs of each split. `language` chooses among those of a file that has several."""
    if format not in PAIR_READERS:
        raise InputError(f"{format!r} is not a format of sentence pairs", f"Use one of: {', '.join(PAIR_READERS)}.")
    splits: dict[str, list[Pair]] = {}
    for split, path in paths.items():
        pairs = _in_language(PAIR_READERS[format](path), language, path)
        for other in splits:
            if set(splits[other]) == set(pairs):
                problem = f"the {split} split has the same pairs as the {other} split"
                raise InputError(problem, "Name a different file for each split, or give `train` alone.", path)
        splits[split] = pairs
    rows = [(split, f"{split}:{n}", *pair[:3]) for split, pairs in splits.items() for n, pair in enumerate(pairs)]
    return pa.Table.from_pylist([dict(zip(SCHEMA.names, row, strict=True)) for row in rows], SCHEMA)


def _in_language(pairs: Iterable[Pair], language: str | None, path: Path) -> list[Pair]:
    languages: dict[str, list[Pair]] = {}
    for pair in pairs:
        languages.setdefault(pair.language.lower(), []).append(pair)
    if not languages:
        raise InputError("the file has no pairs", "Name a file with rows below its header.", path)
    if len(languages) == 1 and (language is None or "" in languages):
        return next(iter(languages.values()))
    if language is None or language.lower() not in languages:
        problem = "the file has several languages" if language is None else f"no pair has the language {language!r}"
        raise InputError(problem, f"Set the `language` of `nli` to one of: {', '.join(sorted(languages))}.", path)
    return languages[language.lower()]


def _read_table(required: tuple[str, ...], path: Path) -> Iterator[Pair]:
    read = partial(read_sheet, path, required, remedy="Check the study's `format`.")
    sheet = read(quoted=False)
    is_makers = not _MAKERS_COLUMNS.isdisjoint(sheet.header)  # there a cell in quotes is a quotation
    if has_csv_quotes(sheet, if_unsure=not is_makers):
        sheet = read(quoted=True)
    for number, cells in sheet.select(*_COLUMNS, "language", "sentence1_tokenized", "sentence2_tokenized"):
        first, second, label, language, first_words, second_words = cells
        premise, hypothesis = " ".join((first_words or first).split()), " ".join((second_words or second).split())
        if label.lower() not in (*LABELS, _NO_AGREEMENT):
            remedy = f"Use one of: {', '.join(LABELS)}, or {_NO_AGREEMENT} for none."
            raise InputError(f"the label is {label[:40]!r}", remedy, path, number)
        if not premise or not hypothesis:
            raise InputError("a sentence of the pair is empty", "Give both, or take the row out.", path, number)
        if max(premise.count(" "), hypothesis.count(" ")) >= MAX_SENTENCE_WORDS:
            raise InputError(TOO_LONG, "Take the row out.", path, number)
        yield Pair(premise, hypothesis, None if label == _NO_AGREEMENT else label.lower(), language)


PAIR_READERS: Registry[Callable[[Path], Iterable[Pair]]] = Registry(
    "format of sentence pairs",
    {"snli": partial(_read_table, _COLUMNS), "xnli": partial(_read_table, (*_COLUMNS, "language"))},
)
