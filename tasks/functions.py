"""The word and role tasks of Kuznetsov and Gurevych (2020)."""

from collections.abc import Iterator
from typing import NamedTuple

from semlink.records import ROOT, Sentence

INDEXED_WORDS = 20
_BLANK = "_"


class Example(NamedTuple):
    """Positions count from 0. An example whose label is None is left out, and counted."""

    src: int
    label: str | float | None
    tgt: int | None = None
    provisional: bool = False


def token_index(sentence: Sentence) -> Iterator[Example]:
    for position in range(min(len(sentence.words), INDEXED_WORDS)):
        yield Example(position, position + 1)


def token_type(sentence: Sentence) -> Iterator[Example]:
    for position, word in enumerate(sentence.words):
        yield Example(position, word)


def lexical_unit(sentence: Sentence) -> Iterator[Example]:
    gold = sentence.gold
    for position, (word, lemma, tag) in enumerate(zip(sentence.words, gold.lemmas, gold.tags, strict=True)):
        # German corpora give all punctuation the lemma "_". On any other word it means that the lemma is unknown.
        unknown = tag == _BLANK or (lemma == _BLANK and any(map(str.isalnum, word)))
        yield Example(position, None if unknown else f"{lemma.lower()}.{tag[:1]}")


def part_of_speech(sentence: Sentence) -> Iterator[Example]:
    for position, tag in enumerate(sentence.gold.tags):
        yield Example(position, None if tag == _BLANK else tag)


def dependency_relation(sentence: Sentence) -> Iterator[Example]:
    for position, (head, deprel) in enumerate(zip(sentence.gold.heads, sentence.gold.deprels, strict=True)):
        if head != ROOT:
            yield Example(head, None if deprel == _BLANK else deprel, position)


def role(formalism: str, sentence: Sentence) -> Iterator[Example]:
    for predicate in sentence.predicates:
        provisional = predicate.is_provisional
        for argument in predicate.numbered:
            yield Example(predicate.position, getattr(argument, formalism), argument.position, provisional)
