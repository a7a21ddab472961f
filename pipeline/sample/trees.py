"""Words that point at their heads, so that a grammar can order them freely and count them afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass

from semlink.records import ROOT, Predicate, Sentence, Syntax


@dataclass(eq=False)
class Word:
    form: str
    tag: str
    deprel: str = "ROOT"
    head: "Word | None" = None
    lemma: str | None = None  # None where it is the form
    terminals: int = 1  # in the Treebank: 2 with a trace after it, 0 for the rest of a hyphenated word


def attach(word: Word, head: Word, deprel: str) -> Word:
    word.head, word.deprel = head, deprel
    return word


def spell(words: Sequence[Word]) -> list[str]:
    first, *rest = (word.form for word in words)
    return [first[0].upper() + first[1:], *rest]


def to_sentence(split: str, name: str, words: list[Word], predicates: list[Predicate]) -> Sentence:
    syntax = Syntax(
        [word.lemma or word.form for word in words],
        [word.tag for word in words],
        ["_"] * len(words),
        [ROOT if word.head is None else words.index(word.head) for word in words],
        [word.deprel for word in words],
    )
    return Sentence(split, name, spell(words), syntax, predicates=predicates)
