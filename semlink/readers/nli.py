"""Sentence pairs in the layouts of SNLI and XNLI."""

from collections.abc import Mapping
from pathlib import Path

import pyarrow as pa

from semlink.io.errors import InputError
from semlink.io.sheets import find_spreadsheet_quoting, read_sheet
from semlink.readers.checks import MAX_SENTENCE_WORDS, TOO_LONG

FORMATS = ("snli", "xnli")
LABELS = ("entailment", "neutral", "contradiction")
SCHEMA = pa.schema([(name, pa.string()) for name in ("split", "sentence_id", "premise", "hypothesis", "label")])
_COLUMNS = ("sentence1", "sentence2", "gold_label")
_NO_AGREEMENT = "-"

_Pair = tuple[str, str, str | None]


def read_pairs(format: str, paths: Mapping[str, Path], language: str | None = None) -> pa.Table:
    """The pairs of each split. The label is null where the annotators did not agree. `language` is for XNLI."""
    if format not in FORMATS:
        raise InputError(f"{format!r} is not a format of sentence pairs", f"Use one of: {', '.join(FORMATS)}.")
    splits: dict[str, list[_Pair]] = {}
    for split, path in paths.items():
        pairs = _read_file(format, path, language)
        for other in splits:
            if set(splits[other]) == set(pairs):
                problem = f"the {split} split has the same pairs as the {other} split"
                raise InputError(problem, "Name a different file for each split, or give `train` alone.", path)
        splits[split] = pairs
    rows = [(split, f"{split}:{n}", *pair) for split, pairs in splits.items() for n, pair in enumerate(pairs)]
    return pa.Table.from_pylist([dict(zip(SCHEMA.names, row, strict=True)) for row in rows], SCHEMA)


def _read_file(format: str, path: Path, language: str | None) -> list[_Pair]:
    is_xnli = format == "xnli"
    languages: dict[str, list[_Pair]] = {}
    columns, optional = ((*_COLUMNS, "language"), ()) if is_xnli else (_COLUMNS, ("language",))
    for number, cells in read_sheet(path, columns, quoted=not is_xnli).select(*columns, *optional):
        premise, hypothesis, label = *(" ".join(cell.split()) for cell in cells[:2]), cells[2].lower()
        if label not in (*LABELS, _NO_AGREEMENT):
            remedy = f"Use one of: {', '.join(LABELS)}, or {_NO_AGREEMENT} for none."
            raise InputError(f"the label is {label[:40]!r}", remedy, path, number)
        if not premise or not hypothesis:
            raise InputError("a sentence of the pair is empty", "Give both, or take the row out.", path, number)
        if max(premise.count(" "), hypothesis.count(" ")) >= MAX_SENTENCE_WORDS:
            raise InputError(TOO_LONG, "Take the row out.", path, number)
        pair = (premise, hypothesis, None if label == _NO_AGREEMENT else label)
        languages.setdefault(cells[3].lower(), []).append(pair)
    if not languages:
        raise InputError("the file has no pairs", "Name a file with rows below its header.", path)
    texts = (text for pairs in languages.values() for pair in pairs for text in pair[:2])
    if is_xnli and find_spreadsheet_quoting(texts):
        problem = "its quotes are doubled as a spreadsheet saves them, but in XNLI they are plain text"
        raise InputError(problem, 'Set format = "snli", which also takes a `language`.', path)
    if len(languages) == 1 and (language is None or "" in languages):
        return next(iter(languages.values()))
    if language is None or language.lower() not in languages:
        problem = "the file has several languages" if language is None else f"no pair has the language {language!r}"
        raise InputError(problem, f"Set the `language` of `nli` to one of: {', '.join(sorted(languages))}.", path)
    return languages[language.lower()]
