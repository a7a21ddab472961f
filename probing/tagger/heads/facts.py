"""What the tagger knows from a dependency tree about a predicate and each word that may head an argument."""

from collections.abc import Hashable, Sequence

from probing.tagger.facts import Candidate, Facts, Words, verb_facts
from probing.tagger.heads.candidates import Head, dependents_near, select_candidates
from probing.tagger.propositions import Proposition
from semlink.records import ROOT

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


def describe(proposition: Proposition) -> tuple[Facts, Sequence[Candidate]]:
    view = _View(proposition)
    tag = proposition.syntax.tags[view.predicate]
    passive = tag in _PARTICIPLES and not _PERFECT.intersection(view.auxiliaries()[-1:])
    heads = select_candidates(proposition.syntax, view.dependents, view.predicate)
    candidates = [Candidate(head.position, head.position + 1, view.candidate(head, passive)) for head in heads]
    return verb_facts(proposition, passive) | view.clause(), candidates


class _View(Words):
    def __init__(self, proposition: Proposition) -> None:
        super().__init__(proposition)
        self.heads, self.deprels = proposition.syntax.heads, proposition.syntax.deprels
        self.dependents = dependents_near(proposition.syntax, self.predicate)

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

    def function(self, candidate: Head, marker: tuple[str, ...], passive: bool) -> Hashable:
        """What the candidate would be in a plain active clause, so that a verb's constructions share what is learnt."""
        word, climb = candidate
        deprel, is_dependent = self.deprels[word], len(climb) == 1
        if is_dependent and deprel not in _SUBJECTS:
            return "subject" if passive and marker == ("by",) else marker or ("object" if deprel in _DIRECT else deprel)
        if not is_dependent and word != climb[-1] and deprel not in _SUBJECTS | _DIRECT:
            return "outside"
        subject_taken = not is_dependent and not _RELATIVES.issuperset(self.lemmas_below(self.predicate, _SUBJECTS))
        return "object" if passive or subject_taken else "subject"

    def candidate(self, candidate: Head, passive: bool) -> Facts:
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
            "shape": self.shape(content),
            "inner_subject": self.lemmas_below(word, _SUBJECTS)[:1],
            "inner_auxiliary": self.lemmas_below(word, _AUXILIARIES)[:1],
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
