"""The cases that a person should decide, with the candidates and their evidence."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from semlink.align.monotone import AMBIGUOUS, DISPLACED, NO_CANDIDATE, WEAK
from semlink.align.place_instances import Placed
from semlink.lexicon.evidence import Claim
from semlink.lexicon.links import FRAME_FILES, OVERRIDE, SEMLINK_1, SEMLINK_2, USAGE
from semlink.lexicon.lookup import Lexicon
from semlink.records import Predicate, Sentence

_NEARBY = 5  # words from the terminal, for offering verbs with another lemma
_CONTEXT = 100  # words shown around the marked ones
_REASONS = {
    AMBIGUOUS: "another pairing is about as good",
    DISPLACED: "its candidates fit other instances better, or lie out of order",
    WEAK: "a predicate has its lemma, but is not tagged as a verb or fits badly",
    NO_CANDIDATE: "no predicate has its lemma",
}
_SOURCE_NAMES = {SEMLINK_1: "SemLink 1.2.2c map", SEMLINK_2: "SemLink 2", FRAME_FILES: "PropBank frame files"}


@dataclass(frozen=True)
class Candidate:
    decision: str  # accepts the candidate when copied into the decision column
    evidence: str


@dataclass(frozen=True)
class Case:
    case: str
    kind: str  # "instance" or "roleset"
    unlocks: int  # the arguments that a decision could label or confirm
    reason: str
    sentence: str
    candidates: list[Candidate]


def list_cases(corpus: Sequence[Sentence], placed: Sequence[Placed], lexicon: Lexicon) -> list[Case]:
    """Those that unlock the most arguments come first, and equal ones are in corpus order."""
    uses = defaultdict(list)
    for sentence in corpus:
        for predicate in sentence.predicates:
            if predicate.roleset and predicate.is_provisional:
                uses[predicate.roleset].append((sentence, predicate))
    cases = [_instance_case(item) for item in placed if item.placement.status in _REASONS]
    cases += [_roleset_case(roleset, found, lexicon) for roleset, found in uses.items()]
    return sorted(cases, key=lambda case: -case.unlocks)


def _instance_case(item: Placed) -> Case:
    (instance, roles, elements, _), sentence = item.annotation, item.sentence
    at = {predicate.position: predicate for predicate in sentence.predicates}
    namesakes = [at[position] for position in item.placement.candidates]
    offered = namesakes or [
        p
        for p in at.values()
        if p.is_verb and p.semlink_terminal is None and abs(p.position - instance.terminal) <= _NEARBY
    ]
    gains = [sum(bool(roles.get(a.pb or "")) for a in p.numbered) for p in namesakes if p.semlink_terminal is None]
    labels = " ".join(f"{pb}={';'.join(filter(None, (vn, elements.get(pb))))}".rstrip("=") for pb, vn in roles.items())
    reason = (
        f"{item.placement.status}: {_REASONS[item.placement.status]}. SemLink has {instance.roleset} near word "
        f"{instance.terminal + 1}: class={instance.vn_class} frame={instance.frame} {labels}"
    )
    candidates = [Candidate(f"word={p.position + 1}", _describe(sentence, p)) for p in offered]
    marks = {i: "not a predicate" for i, lemma in enumerate(sentence.gold.lemmas) if lemma == instance.lemma}
    marks |= {predicate.position: f"word={predicate.position + 1}" for predicate in offered}
    return Case(instance.case, "instance", max(gains, default=0), reason, _marked(sentence, marks), candidates)


def _describe(sentence: Sentence, predicate: Predicate) -> str:
    arguments = ", ".join(f"{a.pb} {sentence.words[a.position]}" for a in predicate.numbered) or "no numbered argument"
    taken = "" if predicate.semlink_terminal is None else f"; has the instance at terminal {predicate.semlink_terminal}"
    word, tag = sentence.words[predicate.position], sentence.gold.tags[predicate.position]
    return f"{predicate.roleset} ({word}, {tag}) with {arguments}{taken}"


def _roleset_case(roleset: str, uses: Sequence[tuple[Sentence, Predicate]], lexicon: Lexicon) -> Case:
    seen = {argument.pb for _, predicate in uses for argument in predicate.numbered}
    sentence, example = max(uses, key=lambda use: (len({a.pb for a in use[1].numbered}), -len(use[0].words)))
    roles = lexicon.choose_roles(roleset, example.vn_class if example.semlink_terminal is not None else None)
    frames = lexicon.frame_claims(roleset, roles.name, roles.labels)
    reasons, offers = [], []
    if roles.doubtful and any(a.source != OVERRIDE for _, p in uses for a in p.numbered if a.pb in roles.labels):
        reasons.append(f"disputed: the sources disagree on {' '.join(sorted(roles.doubtful))}")
        # The class in use comes first, since the frames on offer go with its roles.
        claims = sorted(lexicon.class_claims(roleset), key=lambda claim: claim.name != roles.name)
        offers += [(_offer("class", claim, claim.labels, seen), claim) for claim in claims if claim.labels]
    if frames and not any(claim.source == USAGE for claim in frames):
        reasons.append("no-frame-chosen: SemLink's annotators never chose a frame")
        for claim in sorted(frames, key=lambda claim: claim.name != example.fn_frame):
            elements = lexicon.choose_elements(roleset, roles.name, roles.labels, claim.name).labels
            both = {pb: f"{roles.labels[pb]};{fn}" for pb, fn in elements.items() if pb in roles.labels}
            if both or (elements and not roles.labels):
                offers.append((_offer("frame", claim, both, seen), claim))
    reason = ". ".join(reasons or ["disputed: the sources disagree under the classes of some instances"])
    reason += f". Labelled for now as class={example.vn_class or 'none'} frame={example.fn_frame or 'none'}"
    marks = {argument.position: argument.pb or "" for argument in example.numbered} | {example.position: roleset}
    unlocks = sum(argument.provisional for _, predicate in uses for argument in predicate.arguments)
    return Case(roleset, "roleset", unlocks, reason, _marked(sentence, marks), _merge_equal(offers))


def _offer(key: str, claim: Claim, labels: Mapping[str, str], seen: Collection[str | None]) -> str:
    return " ".join([f"{key}={claim.name}", *(f"{pb}={label}" for pb, label in sorted(labels.items()) if pb in seen)])


def _merge_equal(offers: Iterable[tuple[str, Claim]]) -> list[Candidate]:
    backers: dict[str, dict[str, None]] = defaultdict(dict)
    for decision, claim in offers:
        backers[decision][_SOURCE_NAMES.get(claim.source, f"SemLink instances ({claim.instances})")] = None
    return [Candidate(decision, ", ".join(names)) for decision, names in backers.items()]


def _marked(sentence: Sentence, marks: Mapping[int, str]) -> str:
    start, stop = max(0, min(marks, default=0) - _CONTEXT), max(marks, default=0) + _CONTEXT
    words = [f"[{word} {marks[i]}]" if i in marks else word for i, word in enumerate(sentence.words[start:stop], start)]
    return " ".join(["…"] * (start > 0) + words + ["…"] * (stop < len(sentence.words)))
