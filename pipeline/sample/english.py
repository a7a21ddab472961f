"""A grammar of short English sentences, with the dependencies and roles of CoNLL-2009."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random

from pipeline.sample import lexicon
from pipeline.sample.lexicon import Sense, Slot
from pipeline.sample.trees import Word, attach


@dataclass
class Event:
    word: Word
    roleset: str
    sense: Sense | None  # None for a noun
    roles: list[tuple[Word, str]] = field(default_factory=list)
    slots: list[tuple[Word, Slot]] = field(default_factory=list)
    in_corpus: bool = True
    in_semlink: bool = True
    terminal_error: int = 0

    def fill(self, word: Word, slot: Slot) -> None:
        self.roles.append((word, f"A{slot.number}"))
        self.slots.append((word, slot))


@dataclass
class Phrase:
    words: list[Word]
    head: Word


class Grammar:
    """Each call of `sentence` or `echo` starts `events` afresh."""

    def __init__(self, random: Random, nouns: Mapping[str, str]) -> None:
        self.random, self.nouns = random, nouns
        self.senses = lexicon.senses()
        # The disputed senses and every fifth are common, so that verbs differ in how often they are seen.
        disputed = {roleset for roleset, _ in lexicon.DISPUTED}
        self.weights = [4 if n % 5 == 0 or s.roleset in disputed else 1 for n, s in enumerate(self.senses)]
        self.events: list[Event] = []
        self.used: set[str] = set()

    def sentence(self) -> list[Word]:
        self.events, self.used = [], set()
        clause = self.clause(self.sense(), relative=self.chance(0.14))
        words = clause.words
        if len(words) < 9 and self.chance(0.25):
            form, tag, above, below = self.random.choice(
                [("and", "CC", "COORD", "CONJ"), ("but", "CC", "COORD", "CONJ"), ("after", "IN", "TMP", "SUB")]
            )
            link, main = Word(form, tag, above, clause.head), self.events[0]
            second = self.clause(self.sense(), plain=True)
            attach(second.head, link, below)
            if below == "SUB":
                main.roles.append((link, "AM-TMP"))
            words = [*words, link, *second.words]
        return [*words, Word(".", ".", "P", clause.head)]

    def echo(self) -> list[Word]:
        """One verb twice, with a single instance whose terminal lies halfway: nothing can tell which is meant."""
        self.events, self.used = [], set()
        sense = self.random.choice([sense for sense in self.senses if len(sense.slots) == 1])
        clause = self.clause(sense, plain=True)
        first = self.events[0]
        link = Word("and", "CC", "COORD", clause.head)
        again = Word(sense.past, "VBD", "CONJ", link, sense.base)
        first.terminal_error = 1
        self.events.append(Event(again, sense.roleset, sense, list(first.roles), in_semlink=False))
        return [*clause.words, link, again, Word(".", ".", "P", clause.head)]

    def clause(self, sense: Sense, *, relative: bool = False, plain: bool = False, gap: Phrase | None = None) -> Phrase:
        """`relative` gives the subject a relative clause, and `gap` makes this one, with its pronoun as subject."""
        verb = Word(sense.past, "VBD", lemma=sense.base)
        event = Event(verb, sense.roleset, sense)
        self.events.append(event)
        first, *others = sense.slots
        passive = not plain and bool(others) and not others[0].preposition and self.chance(0.2)
        subject_slot = others.pop(0) if passive else first
        auxiliaries = self._inflect(event, sense, passive, modal=not plain and self.chance(0.12))
        top = (auxiliaries or [verb])[0]
        subject = gap or self.noun_phrase(subject_slot.kind, relative)
        event.fill(subject.head, subject_slot)
        if gap:
            attach(gap.words[0], top, "SBJ")
            event.roles.append((gap.words[0], f"R-A{subject_slot.number}"))
        else:
            attach(subject.head, top, "SBJ")
        words = [*subject.words, *auxiliaries, verb, *self._complements(event, others, passive)]
        if passive and self.chance(0.65):
            words += self._argument(event, first, "by", "LGS")
        return Phrase(words if plain or relative else self._add_adjunct(event, words, top), top)

    def noun_phrase(self, kind: str, relative: bool = False) -> Phrase:
        form = self.random.choice([noun for noun in self.nouns[kind].split() if noun not in self.used])
        self.used.add(form)
        noun = Word(form, "NN")
        words = [*self._adjective(kind, noun), noun]
        event = Event(noun, lexicon.NOUN_ROLESETS[form], None) if form in lexicon.NOUN_ROLESETS else None
        if event and self.chance(0.6):
            owner = self.noun_phrase("person")
            event.roles.append((attach(owner.head, noun, "NMOD"), "A0"))
            words = [*owner.words, Word("'s", "POS", "SUFFIX", owner.head), *words]
        elif kind in ("person", "thing") and self.chance(0.25):
            words.insert(0, Word("an" if words[0].form[0] in "aeiou" else "a", "DT", "NMOD", noun, "a"))
        else:
            words.insert(0, Word("the", "DT", "NMOD", noun))
        self.events += [event] if event else []
        if relative and kind == "person":
            who = Word("who", "WP", terminals=2)
            clause = self.clause(self.sense(subject=kind), plain=True, gap=Phrase([who], noun))
            attach(clause.head, noun, "NMOD")
            words += clause.words
        return Phrase(words, noun)

    def sense(self, subject: str | None = None) -> Sense:
        while True:
            [sense] = self.random.choices(self.senses, self.weights)
            if subject in (None, sense.slots[0].kind) and sense.base not in self.used:
                self.used.add(sense.base)
                return sense

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def _inflect(self, event: Event, sense: Sense, passive: bool, modal: bool) -> list[Word]:
        verb, chain = event.word, []
        if modal:
            chain.append(Word(self.random.choice(lexicon.MODALS), "MD"))
            event.roles.append((chain[0], "AM-MOD"))
            verb.form, verb.tag = sense.base, "VB"
        if passive:
            chain.append(Word("be", "VB") if modal else Word("was", "VBD", lemma="be"))
            verb.form, verb.tag, verb.terminals = sense.participle, "VBN", 2
        for above, below in zip(chain, [*chain, verb][1:], strict=True):
            attach(below, above, "VC")
        return chain

    def _complements(self, event: Event, slots: list[Slot], passive: bool) -> list[Word]:
        can_shift = not passive and event.sense is not None and event.sense.vn_class.startswith("13.1")
        if can_shift and self.chance(0.45):
            return self._argument(event, slots[1], None, "OBJ") + self._argument(event, slots[0], None, "OBJ")
        words = []
        for slot in slots:
            if slot.preposition is None:
                words += self._argument(event, slot, None, "OBJ")
            elif slot.kind == "place" or self.chance(0.6):
                deprel = {"Recipient": "DTV", "Destination": "DIR", "Beneficiary": "BNF"}.get(slot.vn, "ADV")
                words += self._argument(event, slot, slot.preposition, deprel)
        return words

    def _argument(self, event: Event, slot: Slot, preposition: str | None, deprel: str) -> list[Word]:
        phrase = self.noun_phrase(slot.kind)
        if preposition:
            phrase = _after_preposition(preposition, phrase)
        event.fill(attach(phrase.head, event.word, deprel), slot)
        return phrase.words

    def _adjective(self, kind: str, noun: Word) -> list[Word]:
        if kind not in lexicon.ADJECTIVES or not self.chance(0.2):
            return []
        first, hyphen, last = self.random.choice(lexicon.ADJECTIVES[kind].split()).rpartition("-")
        adjective = Word(last, "JJ", "NMOD", noun)
        if not hyphen:
            return [adjective]
        modifier = Word(first, "JJ", "HMOD", adjective)
        adjective.terminals = 0
        return [modifier, Word(hyphen, "HYPH", "HYPH", modifier, terminals=0), adjective]

    def _add_adjunct(self, event: Event, words: list[Word], top: Word) -> list[Word]:
        draw = self.random.random()
        if draw < 0.22:
            times = lexicon.TIMES if top.tag != "MD" else ("tomorrow", "soon")
            time = Word(self.random.choice(times), "RB", "TMP", event.word)
            event.roles.append((time, "AM-TMP"))
            return [attach(time, top, "TMP"), Word(",", ",", "P", top), *words] if draw < 0.08 else [*words, time]
        if draw < 0.34 and event.slots[0][1].vn in ("Agent", "Theme", "Patient"):
            manner = Word(self.random.choice(lexicon.MANNERS), "RB", "MNR", event.word)
            event.roles.append((manner, "AM-MNR"))
            place = words.index(event.word)
            return [*words[:place], manner, *words[place:]]
        if 0.34 <= draw < 0.46 and not any(slot.kind in ("place", "amount") for _, slot in event.slots):
            location = _after_preposition("near", self.noun_phrase("place"))
            event.roles.append((attach(location.head, event.word, "LOC"), "AM-LOC"))
            return [*words, *location.words]
        return words


def _after_preposition(form: str, phrase: Phrase) -> Phrase:
    preposition = Word(form, "TO" if form == "to" else "IN")
    attach(phrase.head, preposition, "PMOD")
    return Phrase([preposition, *phrase.words], preposition)
