"""Lists that give each sentence its place in the Treebank, which CoNLL-2009 itself does not record."""

from collections.abc import Sequence
from pathlib import Path

from semlink.io.errors import InputError
from semlink.records import Sentence
from semlink.text import read_lines

_REMEDY = "Give the list that belongs to this split: one id a line, such as wsj_0001.mrg:0, for each sentence in order."


def name_sentences(sentences: Sequence[Sentence], path: Path, corpus: Path) -> None:
    lines: dict[str, int] = {}
    for number, line in read_lines(path):
        match line.split():
            case [name] if name in lines:
                raise InputError(f"the id {name!r} is also on line {lines[name]}", _REMEDY, path, number)
            case [name]:
                lines[name] = number
            case [_, *_]:
                raise InputError("the line holds more than an id", _REMEDY, path, number)
    if len(lines) != len(sentences):
        problem = f"it lists {len(lines):,} ids, but {corpus} has {len(sentences):,} sentences"
        numbers = list(lines.values()) or [1]
        raise InputError(problem, _REMEDY, path, numbers[min(len(sentences), len(numbers) - 1)])
    for sentence, name in zip(sentences, lines, strict=True):
        sentence.id = name
