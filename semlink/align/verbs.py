"""A corpus's verbs, each with all that bears on its labels, and the status that labelling leaves it with."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from semlink.align.documents import MISALIGNED, document_of
from semlink.align.label_predicate import Labeller, combine
from semlink.align.monotone import AMBIGUOUS
from semlink.align.place_instances import REJECTED, Placed
from semlink.lexicon.links import OVERRIDE
from semlink.lexicon.spellings import NO_FRAME
from semlink.records import Argument, Predicate, Sentence
from semlink.review.decisions import Decision
from semlink.review.overrides import Overrides

# A predicate's status, beside ALIGNED, AMBIGUOUS, MISALIGNED, OVERRIDE and REJECTED.
MAPPED = "mapped"
NOT_A_VERB = "not-a-verb"
NO_INSTANCE = "no-instance"
NO_MAP = "no-map"


@dataclass(slots=True)
class Verb:
    sentence: Sentence
    predicate: Predicate
    use_maps: bool
    instance: Placed | None = None
    why_no_instance: str = NO_INSTANCE
    no_frame: bool = False  # an instance that may be this verb's says that no frame fits
    roleset_decision: Decision | None = None
    instance_decision: Decision | None = None

    def label(self, labeller: Labeller) -> None:
        predicate, annotation = self.predicate, self.instance.annotation if self.instance else None
        if annotation:
            predicate.is_verb = True  # SemLink annotates verbs only, so any other tag is wrong
            predicate.semlink_terminal = annotation.instance.terminal
        elif not predicate.is_verb:
            predicate.status = NOT_A_VERB
            return
        decision = combine(self.roleset_decision, self.instance_decision)
        if decision.reject:
            predicate.status = REJECTED
            return
        labeller.label(predicate, annotation, self.use_maps, decision, self.no_frame)
        if decision.gives_labels:
            predicate.status = OVERRIDE
        elif self.instance:
            predicate.status = self.instance.placement.status
        elif self.use_maps:
            predicate.status = MAPPED if predicate.vn_class or predicate.fn_frame else NO_MAP
        else:
            predicate.status = self.why_no_instance


def find_verbs(corpus: Sequence[Sentence], placed: Sequence[Placed], roles: str, decided: Overrides) -> Iterator[Verb]:
    """One for every predicate, since an instance can show that one with another tag is a verb."""
    owners = {(item.sentence.split, item.sentence.id, item.placement.position): item for item in placed}
    misaligned = {document_of(item.sentence) for item in placed if item.placement.status == MISALIGNED}
    suitors = defaultdict(list)
    for item in placed:
        for position in item.placement.candidates if item.placement.status == AMBIGUOUS else ():
            suitors[item.sentence.split, item.sentence.id, position].append(item.annotation.instance)
    for sentence in corpus:
        use_maps = roles != "instances" or sentence.split == "ood"
        why = MISALIGNED if document_of(sentence) in misaligned else NO_INSTANCE
        for predicate in sentence.predicates:
            key = (sentence.split, sentence.id, predicate.position)
            verb = Verb(sentence, predicate, use_maps, owners.get(key), why)
            verb.roleset_decision = decided.get(predicate.roleset)
            if verb.instance:
                verb.instance_decision = decided.get(verb.instance.annotation.instance.case)
            if key in suitors:
                verb.why_no_instance = AMBIGUOUS
                verb.no_frame = any(instance.frame == NO_FRAME for instance in suitors[key])
            yield verb


def without_labels(predicate: Predicate) -> Predicate:
    """A copy with only what the corpus's PropBank layer says."""
    arguments = [Argument(a.position, a.pb, span=a.span, thematic_role=a.thematic_role) for a in predicate.arguments]
    return Predicate(predicate.position, predicate.roleset, predicate.is_verb, arguments, spans=predicate.spans)
