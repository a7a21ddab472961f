"""What every kind of candidate tells the tagger, and how the verb is kept from a tagger that must not know it."""

from collections.abc import Hashable
from typing import NamedTuple

from probing.tagger.propositions import Proposition, lemma_at
from semlink.corpus.role_sets import SENSE_FIELDS

REACH = 200  # words from the predicate; keeps the work on a page-long "sentence" from growing with its cube

Facts = dict[str, Hashable]

SENSE_FACTS = frozenset(SENSE_FIELDS.values())
_VERB_FACTS = frozenset({"verb", "verb_word", "verb_tag", "voice", "function"})  # the last two rest on the verb's tag
# What a tagger may know of the verb, as the facts that it must do without.
HIDDEN = {"sense": frozenset[str](), "no-sense": SENSE_FACTS, "no-verb": SENSE_FACTS | _VERB_FACTS}
_BLANK = "\tverb"  # no word holds a tab


class Candidate(NamedTuple):
    start: int
    end: int  # excluded
    facts: Facts
    follows: int | None = None  # the end of the candidate whose argument it may extend


def verb_facts(proposition: Proposition, passive: bool) -> Facts:
    predicate = proposition.predicate
    return {
        "verb": proposition.verb,
        "verb_word": proposition.sentence.words[predicate.position].lower(),
        "verb_tag": proposition.syntax.tags[predicate.position],
        "voice": "passive" if passive else "active",
        **{field: getattr(predicate, field) for field in SENSE_FIELDS.values()},
    }


class Words:
    """The sentence with the predicate's form, lemma, tag and morphology blanked, so that no other fact tells them."""

    def __init__(self, proposition: Proposition) -> None:
        words, syntax = proposition.sentence.words, proposition.syntax
        self.predicate = proposition.predicate.position
        self.forms, self.words = list(words), [word.lower() for word in words]
        self.lemmas = [lemma_at(words, syntax, position) for position in range(len(words))]
        self.tags, self.morphology = list(syntax.tags), list(syntax.features)
        for column in (self.forms, self.words, self.lemmas, self.tags, self.morphology):
            column[self.predicate] = _BLANK
            column.append("")  # what the index ROOT finds, and the word beyond either end

    def shape(self, word: int) -> tuple[bool, bool]:
        return self.forms[word][:1].isupper(), any(map(str.isdigit, self.forms[word]))
