"""The verb propositions that a comparison uses, with their gold labels in each role set."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from probing.tagger.role_sets import COMPARISONS, REFERENCE
from semlink.corpus.spans import PARTS_OF_THE_PREDICATE
from semlink.records import SPLITS, Predicate, Sentence, Span, Syntax

_LINK, _CORE = re.compile(r"([RC])-."), re.compile(r"([RC]-)?A\d")
_FORMALISMS = max(COMPARISONS.values(), key=len)


class Label(NamedTuple):
    role: str
    core: bool
    link: str = ""  # R refers to an earlier argument with this role, and C continues one

    @property
    def referent(self) -> "Label":
        return Label(self.role, self.core)

    def __str__(self) -> str:
        return f"{self.link}-{self.role}" if self.link else self.role


INSIDE = Label("I", False)  # the I-X of a BIO tagging: a candidate that extends the argument just before it

Tagging = list[tuple[tuple[int, ...], Label]]  # a proposition's arguments in order, each with its start and end


@dataclass(slots=True, eq=False)
class Proposition:
    sentence: Sentence
    predicate: Predicate
    syntax: Syntax  # what the tagger sees
    verb: str
    gold: dict[str, Tagging]  # in each role set that has all its core arguments, and in those derived from them


def lemma_at(words: list[str], syntax: Syntax, position: int) -> str:
    lemma = syntax.lemmas[position]
    return (words[position] if lemma == "_" else lemma).lower()


def is_tagged_as_verb(sentence: Sentence, predicate: Predicate) -> bool:
    """Auxiliaries and copulas too, which CoNLL-2005 scores and Universal Dependencies does not call verbs."""
    return predicate.is_verb or sentence.gold.tags[predicate.position].startswith("VB")


def find_propositions(
    sentences: Iterable[Sentence], arguments_in: Callable[[Predicate, str], list[Span] | None], provisional: bool = True
) -> list[Proposition]:
    """Every verb, the training split first. Only one with a core argument has other role sets than the reference."""
    found = []
    for sentence in sorted(sentences, key=lambda sentence: SPLITS.index(sentence.split)):
        syntax = sentence.predicted or sentence.gold
        for predicate in sentence.predicates:
            reference = arguments_in(predicate, REFERENCE)
            in_other_formalisms_only = predicate.arguments and not reference
            if reference is None or in_other_formalisms_only or not is_tagged_as_verb(sentence, predicate):
                continue
            compared = predicate.is_verb and predicate.numbered and (provisional or not predicate.is_provisional)
            gold = {REFERENCE: tagging_of(reference, reference)}
            for formalism in _FORMALISMS[1:] if compared else ():
                if (spans := arguments_in(predicate, formalism)) is not None:
                    gold[formalism] = tagging_of(spans, reference)
            verb = lemma_at(sentence.words, syntax, predicate.position)
            found.append(Proposition(sentence, predicate, syntax, verb, gold))
    return found


def tagging_of(spans: Iterable[Span], reference: Iterable[Span]) -> Tagging:
    """`reference` has the same spans with PropBank's labels, which tell what is core and what is linked."""
    return [
        ((span.start, span.end), parse_label(span.label, numbered.label))
        for span, numbered in zip(spans, reference, strict=True)
        if numbered.label not in PARTS_OF_THE_PREDICATE
    ]


@lru_cache(maxsize=8192)
def parse_label(name: str, reference: str) -> Label:
    link = linked[1] if (linked := _LINK.match(reference)) else ""
    return Label(name[2:] if link else name, _CORE.fullmatch(reference) is not None, link)
