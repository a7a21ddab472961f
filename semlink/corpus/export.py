"""The labelled corpus in the layouts that other tools read."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from semlink.io.atomic import atomic_path
from semlink.readers.columns import NONE
from semlink.readers.conll2009 import SENSE_FIELDS
from semlink.records import Sentence, Syntax


def export_corpus(sentences: Sequence[Sentence], formalisms: Sequence[str], folder: Path) -> None:
    for split in dict.fromkeys(sentence.split for sentence in sentences):
        chosen = [sentence for sentence in sentences if sentence.split == split]
        for formalism in formalisms:
            write_conll(chosen, formalism, folder / formalism / f"{split}.conll")


def write_conll(sentences: Iterable[Sentence], formalism: str, path: Path) -> None:
    """Write every sentence, with the predicates that have a sense or a role in `formalism` (pb, vn or fn)."""
    with atomic_path(path) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        for sentence in sentences:
            file.write("\n".join(map("\t".join, zip(*_columns(sentence, formalism), strict=True))) + "\n\n")


def _columns(sentence: Sentence, formalism: str) -> list[list[str]]:
    length = len(sentence.words)
    columns = [[str(n + 1) for n in range(length)], sentence.words]
    gold = _syntax_columns(sentence.gold)
    for pair in zip(gold, _syntax_columns(sentence.predicted) if sentence.predicted else gold, strict=True):
        columns += pair
    marks, senses = [NONE] * length, [NONE] * length
    columns += marks, senses
    for predicate in sorted(sentence.predicates, key=lambda predicate: predicate.position):
        roles = [NONE] * length
        for argument in predicate.arguments:
            if role := getattr(argument, formalism):
                held = roles[argument.position]
                roles[argument.position] = role if held == NONE else f"{held}|{role}"
        sense = getattr(predicate, SENSE_FIELDS[formalism])
        if sense or roles.count(NONE) < length:
            marks[predicate.position], senses[predicate.position] = "Y", sense or NONE
            columns.append(roles)
    return columns


def _syntax_columns(syntax: Syntax) -> list[list[str]]:
    return [syntax.lemmas, syntax.tags, syntax.features, [str(head + 1) for head in syntax.heads], syntax.deprels]
