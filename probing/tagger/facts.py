"""What the tagger knows about a predicate and each of its candidates. `features` combines these facts."""

from collections.abc import Hashable, Iterator

from probing.tagger.candidates import Candidate, dependents_near, select_candidates
from probing.tagger.propositions import Proposition, lemma_at
from semlink.records import ROOT

# Voice rests on the predicate's tag, and function on voice.
VERB_FACTS = frozenset({"verb", "verb_word", "verb_tag", "voice", "function"})
SENSE_FACTS = frozenset({"roleset", "vn_class", "fn_frame"})

# Relations and tags of Universal Dependencies, of CoNLL-2009 English and of TIGER. A tree with other names still works.
_MARKERS = {"case", "mark", "CP", "PM"}
_MARKER_TAGS = {"IN", "TO", "APPR", "APPRART"}
_AUXILIARIES = {"aux", "aux:pass", "cop"}
_PARTICLES = {"compound:prt", "PRT", "SVP"}
_SUBJECTS = {"nsubj", "nsubj:pass", "csubj", "csubj:pass", "expl", "SBJ", "SB"}
_OBJECTS = {"obj", "iobj", "ccomp", "xcomp", "OBJ", "OPRD", "PRD", "OA", "DA"}
_DIRECT = {"obj", "OBJ", "OA"}
_RELATIVES = {"that", "which", "who"}
_PARTICIPLES = {"VBN", "VVPP"}
_PERFECT = {"have", "haben"}
_HIDDEN = "\tverb"  # no word holds a tab

Facts = dict[str, Hashable]


def describe(proposition: Proposition) -> tuple[Facts, Iterator[tuple[int, Facts]]]:
    """The facts of the proposition, then each candidate's position and facts."""
    view = _View(proposition)
    position, syntax = proposition.predicate.position, proposition.syntax
    tag, auxiliaries = syntax.tags[position], view.auxiliaries()
    passive = tag in _PARTICIPLES and not _PERFECT.intersection(auxiliaries[-1:])
    revealing: Facts = {
        "verb": proposition.verb,
        "verb_word": proposition.sentence.words[position].lower(),
        "verb_tag": tag,
        "voice": "passive" if passive else "active",
        "roleset": proposition.predicate.roleset,
        "vn_class": proposition.predicate.vn_class,
        "fn_frame": proposition.predicate.fn_frame,
    }
    candidates = select_candidates(syntax, view.dependents, position)
    described = ((candidate.position, view.candidate(candidate, passive)) for candidate in candidates)
    return revealing | view.clause(), described


class _View:
    """The sentence with the predicate's form, lemma, tag and morphology blanked, so that no fact can tell them."""

    def __init__(self, proposition: Proposition) -> None:
        words, syntax = proposition.sentence.words, proposition.syntax
        self.predicate = proposition.predicate.position
        self.heads, self.deprels = syntax.heads, syntax.deprels
        self.dependents = dependents_near(syntax, self.predicate)
        self.forms, self.words = list(words), [word.lower() for word in words]
        self.lemmas = [lemma_at(words, syntax, position) for position in range(len(words))]
        self.tags, self.morphology = list(syntax.tags), list(syntax.features)
        for column in (self.forms, self.words, self.lemmas, self.tags, self.morphology):
            column[self.predicate] = _HIDDEN
            column.append("")  # what the index ROOT finds, and the word beyond either end

    def lemmas_below(self, word: int, relations: set[str]) -> tuple[str, ...]:
        return tuple(self.lemmas[below] for below in self.dependents[word] if self.deprels[below] in relations)

    def frame(self, word: int) -> tuple[str, ...]:
        relations = (self.deprels[below] for below in self.dependents[word])
        return tuple(relation for relation in relations if relation in _SUBJECTS or relation in _OBJECTS)

    def auxiliaries(self) -> tuple[str, ...]:
        if self.deprels[self.predicate] in ("VC", "OC"):
            return (self.lemmas[self.heads[self.predicate]],)
        return self.lemmas_below(self.predicate, _AUXILIARIES)

    def clause(self) -> Facts:
        verb = self.predicate
        relations = [self.deprels[below] for below in self.dependents[verb]]
        return {
            "auxiliary": (self.auxiliaries()[-1:], "aux:pass" in relations),  # voice, as far as the tree shows it
            "verb_deprel": self.deprels[verb],
            "verb_marker": self.lemmas_below(verb, _MARKERS),
            "particle": self.lemmas_below(verb, _PARTICLES),
            "frame": self.frame(verb),
            "objects": tuple(sorted(_OBJECTS.intersection(relations))),
            "subcategorisation": tuple(relations),
            "object_lemmas": self.lemmas_below(verb, _OBJECTS),
            "object_tags": tuple(
                self.tags[below] for below in self.dependents[verb] if self.deprels[below] in _OBJECTS
            ),
            "markers": tuple(self.lemmas_below(below, _MARKERS) for below in self.dependents[verb] if below > verb),
            "next_word": self.words[verb + 1],
            "governor": self.lemmas[self.heads[verb]],
        }

    def function(self, candidate: Candidate, marker: tuple[str, ...], passive: bool) -> Hashable:
        """What the candidate would be in a plain active clause, so that a verb's constructions share what is learnt."""
        word, climb = candidate
        deprel, own = self.deprels[word], len(climb) == 1
        if own and deprel not in _SUBJECTS:
            return "subject" if passive and marker == ("by",) else marker or ("object" if deprel in _DIRECT else deprel)
        if not own and word != climb[-1] and deprel not in _SUBJECTS | _DIRECT:
            return "outside"
        subject_taken = not own and not _RELATIVES.issuperset(self.lemmas_below(self.predicate, _SUBJECTS))
        return "object" if passive or subject_taken else "subject"

    def candidate(self, candidate: Candidate, passive: bool) -> Facts:
        word, climb = candidate
        top, below, lemmas, tags, deprels = climb[-1], self.dependents[word], self.lemmas, self.tags, self.deprels
        rise, fall = tuple(deprels[step] for step in climb[:-1]), None if word == top else deprels[word]
        marker, content = self.lemmas_below(word, _MARKERS), word
        if below and below[-1] > word and tags[word] in _MARKER_TAGS:  # a preposition that heads its phrase
            marker, content = (lemmas[word],), next(dependent for dependent in below if dependent > word)
        modifiers = self.dependents[content]
        first, last = (modifiers[0], modifiers[-1]) if modifiers else (ROOT, ROOT)
        siblings = self.dependents[top]
        before = [sibling for sibling in siblings if sibling < word]
        after = [sibling for sibling in siblings if sibling > word]
        return {
            "word": self.words[word],
            "lemma": lemmas[content],
            "suffix": self.words[content][-2:],
            "tag": tags[word],
            "content_tag": tags[content],
            "morphology": self.morphology[content],
            "deprel": deprels[word],
            "marker": marker,
            "function": self.function(candidate, marker, passive),
            "shape": (self.forms[content][:1].isupper(), any(map(str.isdigit, self.forms[content]))),
            "own_subject": self.lemmas_below(word, _SUBJECTS)[:1],
            "own_auxiliary": self.lemmas_below(word, _AUXILIARIES)[:1],
            "top_arguments": (bool(self.lemmas_below(top, _SUBJECTS)), bool(self.lemmas_below(top, _DIRECT))),
            "path": (rise, fall),
            "path_ends": (rise[:1], rise[-1:], fall),
            "tag_path": (tuple(tags[step] for step in climb), word == top),
            "height": (len(rise), word == top),
            "side": (word < self.predicate, word < top),
            "distance": abs(word - self.predicate).bit_length(),
            "top": lemmas[top],
            "top_frame": self.frame(top),
            "nearer_subject": any(self.lemmas_below(step, _SUBJECTS) for step in climb[:-1]),
            "dependents": tuple(sorted({deprels[dependent] for dependent in below})),
            "first": lemmas[first],
            "first_tag": tags[first],
            "last": lemmas[last],
            "word_before": self.words[word - 1],
            "word_after": self.words[word + 1],
            "sibling_before": deprels[before[-1]] if before else None,
            "sibling_after": deprels[after[0]] if after else None,
            "namesakes": tuple(any(deprels[other] == deprels[word] for other in side) for side in (before, after)),
        }
