"""The labelled corpus in the layouts that other tools read."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from semlink.corpus.role_sets import sense_in
from semlink.corpus.spans import bio_tags, bracket_column, spans_in
from semlink.io.atomic import atomic_path
from semlink.readers.brackets import BLANK
from semlink.readers.columns import NONE
from semlink.readers.penn import BRACKET_NAMES
from semlink.records import Predicate, Sentence, Span, Syntax


def export_corpus(sentences: Sequence[Sentence], formalisms: Sequence[str], folder: Path) -> None:
    for split in dict.fromkeys(sentence.split for sentence in sentences):
        chosen = [sentence for sentence in sentences if sentence.split == split]
        for formalism in formalisms:
            write_conll(chosen, formalism, folder / formalism / f"{split}.conll")
            if any(sentence.constituents for sentence in chosen):
                write_conll2005(chosen, formalism, folder / formalism / f"{split}.conll05")
                write_bio(chosen, formalism, folder / formalism / f"{split}.bio.jsonl")


def write_conll(sentences: Iterable[Sentence], formalism: str, path: Path) -> None:
    """Write every sentence, with the predicates that have a sense or a role in `formalism` (pb, vn or fn)."""
    _write(path, (_block(_conll2009_columns(sentence, formalism)) for sentence in sentences))


def write_conll2005(sentences: Iterable[Sentence], formalism: str, path: Path) -> None:
    """Write the sentences that have a tree as word, tag, parse, entity (always `*`), sense and propositions."""
    _write(path, (_block(_conll2005_columns(s, formalism)) for s in sentences if s.constituents))


def write_bio(sentences: Iterable[Sentence], formalism: str, path: Path) -> None:
    """Write a JSON object for each predicate, with a tag for each word."""
    records = (
        {
            "sentence_id": sentence.id,
            "words": sentence.words,
            "predicate": predicate.position,
            "sense": sense_in(predicate, formalism),
            "tags": bio_tags(spans, len(sentence.words)),
        }
        for sentence in sentences
        for predicate, spans in _propositions(sentence, formalism)
    )
    _write(path, map(json.JSONEncoder(ensure_ascii=False).encode, records))


def _write(path: Path, lines: Iterable[str]) -> None:
    with atomic_path(path) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


def _block(columns: Sequence[Sequence[str]]) -> str:
    return "\n".join(map("\t".join, zip(*columns, strict=True))) + "\n"


def _propositions(sentence: Sentence, formalism: str) -> Iterator[tuple[Predicate, list[Span]]]:
    """Only those that are labelled in full, as a gap would read as "no argument here"."""
    for predicate in sorted(sentence.predicates, key=lambda predicate: predicate.position):
        is_labelled = formalism == "pb" or sense_in(predicate, formalism) or predicate.numbered
        if is_labelled and (spans := spans_in(predicate, formalism)) is not None:
            yield predicate, spans


def _conll2005_columns(sentence: Sentence, formalism: str) -> list[list[str]]:
    length = len(sentence.words)
    senses, lemmas, roles = [BLANK] * length, [BLANK] * length, []
    for predicate, spans in _propositions(sentence, formalism):
        lemma, _, number = (predicate.roleset or "").rpartition(".")
        sense = number if formalism == "pb" else sense_in(predicate, formalism)
        senses[predicate.position] = sense or BLANK
        lemmas[predicate.position] = lemma or sentence.gold.lemmas[predicate.position]
        roles.append(bracket_column(spans, length))
    words = [BRACKET_NAMES.get(word) or word.replace(" ", "_") for word in sentence.words]
    parse = bracket_column(sentence.constituents or (), length)
    return [words, sentence.gold.tags, parse, ["*"] * length, senses, lemmas, *roles]


def _conll2009_columns(sentence: Sentence, formalism: str) -> list[list[str]]:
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
        sense = sense_in(predicate, formalism)
        if sense or roles.count(NONE) < length:
            marks[predicate.position], senses[predicate.position] = "Y", sense or NONE
            columns.append(roles)
    return columns


def _syntax_columns(syntax: Syntax) -> list[list[str]]:
    return [syntax.lemmas, syntax.tags, syntax.features, [str(head + 1) for head in syntax.heads], syntax.deprels]
