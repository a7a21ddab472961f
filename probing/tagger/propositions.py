"""The verb propositions that a comparison uses, with their gold labels in each role set."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from semlink.records import FORMALISMS, SPLITS, Predicate, Sentence, Syntax

COMPARISONS = {"pb-vn": ("pb", "vn"), "pb-vn-fn": ("pb", "vn", "fn")}

_LINKED = re.compile(r"([RC])-(.+)")


class Label(NamedTuple):
    role: str
    core: bool
    link: str = ""  # R refers to an earlier argument with this role, and C continues one

    @property
    def referent(self) -> "Label":
        return Label(self.role, self.core)

    def __str__(self) -> str:
        return f"{self.link}-{self.role}" if self.link else self.role


Tagging = list[tuple[int, Label]]  # a proposition's arguments by word position, in order


@dataclass(slots=True, eq=False)
class Proposition:
    sentence: Sentence
    predicate: Predicate
    syntax: Syntax  # what the tagger sees
    gold: dict[str, Tagging]  # in each role set that maps all its core arguments

    @property
    def verb(self) -> str:
        return lemma_at(self.sentence.words, self.syntax, self.predicate.position)

    def sense(self, formalism: str) -> str | None:
        return {"pb": self.predicate.roleset, "vn": self.predicate.vn_class, "fn": self.predicate.fn_frame}[formalism]


def lemma_at(words: list[str], syntax: Syntax, position: int) -> str:
    lemma = syntax.lemmas[position]
    return (words[position] if lemma == "_" else lemma).lower()


def find_propositions(sentences: Iterable[Sentence]) -> list[Proposition]:
    """Every verb with a core argument, the training split first."""
    found = []
    for sentence in sorted(sentences, key=lambda sentence: SPLITS.index(sentence.split)):
        for predicate in sentence.predicates:
            if predicate.is_verb and (numbered := predicate.numbered):
                mapped = [name for name in FORMALISMS if all(getattr(argument, name) for argument in numbered)]
                gold = {formalism: _gold(predicate, formalism) for formalism in mapped}
                found.append(Proposition(sentence, predicate, sentence.predicted or sentence.gold, gold))
    return found


def _gold(predicate: Predicate, formalism: str) -> Tagging:
    """Adjuncts are PropBank's in every role set. R-A0 takes the role of A0, and stays R-A0 if that has none."""
    role_of: dict[str | None, str] = {argument.pb: getattr(argument, formalism) for argument in predicate.numbered}
    tagging = []
    for argument in sorted(predicate.arguments, key=lambda argument: argument.position):
        if argument.pb is None:
            continue
        if argument.is_numbered:
            label = Label(getattr(argument, formalism), True)
        elif linked := _LINKED.fullmatch(argument.pb):
            link, referent = linked.groups()
            label = Label(role_of.get(referent, referent), re.fullmatch(r"A\d", referent) is not None, link)
        else:
            label = Label(argument.pb, False)
        tagging.append((argument.position, label))
    return tagging
