"""The cases that a person should decide, with the candidates and their evidence."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from semlink.align.monotone import AMBIGUOUS, DISPLACED, NO_CANDIDATE, WEAK
from semlink.align.place_instances import Placed
from semlink.align.verbs import Verb
from semlink.lexicon.evidence import Statement
from semlink.lexicon.links import FRAME_FILES, OVERRIDE, SEMLINK_1, SEMLINK_2, USAGE
from semlink.lexicon.lookup import Lexicon
from semlink.records import Predicate, Sentence
from semlink.review.forecast import Effect, Forecast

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
    unlocks: int  # the most rows that a choice among the candidates adds to the role tasks
    reason: str
    sentence: str
    candidates: list[Candidate]
    confirms: int = 0  # rows that they have already, with labels that a decision would confirm or change
    gloss: str = ""
    arguments: str = ""


def list_cases(verbs: Sequence[Verb], placed: Sequence[Placed], lexicon: Lexicon, forecast: Forecast) -> list[Case]:
    """Those that bear on the most rows come first, and equal ones are in corpus order."""
    open_instances = [item for item in placed if item.placement.status in _REASONS]
    by_sentence: dict[int, dict[int, Verb]] = {id(item.sentence): {} for item in open_instances}
    by_roleset = defaultdict(list)
    for verb in verbs:
        if id(verb.sentence) in by_sentence:
            by_sentence[id(verb.sentence)][verb.predicate.position] = verb
        if verb.predicate.is_verb and verb.predicate.roleset:
            by_roleset[verb.predicate.roleset].append(verb)
    cases = [_instance_case(item, by_sentence[id(item.sentence)], lexicon, forecast) for item in open_instances]
    for roleset, uses in by_roleset.items():
        if provisional := [verb for verb in uses if verb.predicate.is_provisional]:
            cases.append(_roleset_case(roleset, uses, provisional, lexicon, forecast))
    return sorted(cases, key=lambda case: -case.unlocks - case.confirms)


def _instance_case(item: Placed, at: Mapping[int, Verb], lexicon: Lexicon, forecast: Forecast) -> Case:
    (instance, roles, elements, _), sentence = item.annotation, item.sentence
    namesakes = [at[position] for position in item.placement.candidates]
    offered = namesakes or [
        verb
        for position, verb in at.items()
        if verb.predicate.is_verb and not verb.instance and abs(position - instance.terminal) <= _NEARBY
    ]
    free = [verb for verb in namesakes if not verb.instance]
    effects = {verb.predicate.position: forecast.of_placing(item, verb) for verb in offered if not verb.instance}
    unlocks = max((effects[verb.predicate.position].adds for verb in free), default=0)
    confirms = max((forecast.rows(verb.predicate) for verb in free), default=0)
    labels = " ".join(f"{pb}={';'.join(filter(None, (vn, elements.get(pb))))}".rstrip("=") for pb, vn in roles.items())
    reason = (
        f"{item.placement.status}: {_REASONS[item.placement.status]}. SemLink has {instance.roleset} near word "
        f"{instance.terminal + 1}: class={instance.vn_class} frame={instance.frame} {labels}"
    )
    predicates = [verb.predicate for verb in offered]
    candidates = [
        Candidate(f"word={p.position + 1}", _describe(sentence, p) + _tell(effects.get(p.position, Effect())))
        for p in predicates
    ]
    marks = {i: "not a predicate" for i, lemma in enumerate(sentence.gold.lemmas) if lemma == instance.lemma}
    marks |= {predicate.position: f"word={predicate.position + 1}" for predicate in predicates}
    meaning = _meaning(lexicon, instance.roleset)
    return Case(instance.case, "instance", unlocks, reason, _marked(sentence, marks), candidates, confirms, *meaning)


def _meaning(lexicon: Lexicon, roleset: str) -> tuple[str, str]:
    gloss, arguments = lexicon.describe(roleset)
    return gloss, "\n".join(f"{pb}: {description}" for pb, description in arguments.items())


def _tell(effect: Effect) -> str:
    return "".join(f"; {word} {rows} row{'s' * (rows > 1)}" for word, rows in effect._asdict().items() if rows)


def _describe(sentence: Sentence, predicate: Predicate) -> str:
    arguments = ", ".join(f"{a.pb} {sentence.words[a.position]}" for a in predicate.numbered) or "no numbered argument"
    taken = "" if predicate.semlink_terminal is None else f"; has the instance at terminal {predicate.semlink_terminal}"
    word, tag = sentence.words[predicate.position], sentence.gold.tags[predicate.position]
    return f"{predicate.roleset} ({word}, {tag}) with {arguments}{taken}"


def _roleset_case(
    roleset: str, verbs: Sequence[Verb], provisional: Sequence[Verb], lexicon: Lexicon, forecast: Forecast
) -> Case:
    uses = [(verb.sentence, verb.predicate) for verb in provisional]
    seen = {argument.pb for _, predicate in uses for argument in predicate.numbered}
    sentence, example = max(uses, key=lambda use: (len({a.pb for a in use[1].numbered}), -len(use[0].words)))
    roles = lexicon.choose_roles(roleset, example.vn_class if example.semlink_terminal is not None else None)
    frames = lexicon.frame_statements(roleset, roles.name, roles.labels)
    reasons, offers = [], []
    if roles.doubtful and any(a.source != OVERRIDE for _, p in uses for a in p.numbered if a.pb in roles.labels):
        reasons.append(f"disputed: the sources disagree on {' '.join(sorted(roles.doubtful))}")
        # The class in use comes first, since the frames on offer go with its roles.
        statements = sorted(lexicon.class_statements(roleset), key=lambda statement: statement.name != roles.name)
        offers += [
            (_offer("class", statement, statement.labels, seen), statement)
            for statement in statements
            if statement.labels
        ]
    if frames and not any(statement.source == USAGE for statement in frames):
        reasons.append("no-frame-chosen: SemLink's annotators never chose a frame")
        for statement in sorted(frames, key=lambda statement: statement.name != example.fn_frame):
            elements = lexicon.choose_elements(roleset, roles.name, roles.labels, statement.name).labels
            both = {pb: f"{roles.labels[pb]};{fn}" for pb, fn in elements.items() if pb in roles.labels}
            if both or (elements and not roles.labels):
                offers.append((_offer("frame", statement, both, seen), statement))
    reason = ". ".join(reasons or ["disputed: the sources disagree under the classes of some instances"])
    reason += f". Labelled for now as class={example.vn_class or 'none'} frame={example.fn_frame or 'none'}"
    marks = {argument.position: argument.pb or "" for argument in example.numbered} | {example.position: roleset}
    backers = _merge_equal(offers)
    # Where both are open, the frames on offer go with the first class.
    classes, frame_offers = ([text for text in backers if text.startswith(key)] for key in ("class=", "frame="))
    both_open = [f"{vn_class} {frame}" for vn_class in classes[:1] for frame in frame_offers]
    effects = forecast.of_deciding([*backers, *both_open], verbs)
    candidates = [Candidate(text, evidence + _tell(effects.get(text, Effect()))) for text, evidence in backers.items()]
    unlocks = max((effect.adds for effect in effects.values()), default=0)
    confirms = sum(forecast.rows(predicate) for _, predicate in uses)
    meaning = _meaning(lexicon, roleset)
    return Case(roleset, "roleset", unlocks, reason, _marked(sentence, marks), candidates, confirms, *meaning)


def _offer(key: str, statement: Statement, labels: Mapping[str, str], seen: Collection[str | None]) -> str:
    return " ".join(
        [f"{key}={statement.name}", *(f"{pb}={label}" for pb, label in sorted(labels.items()) if pb in seen)]
    )


def _merge_equal(offers: Iterable[tuple[str, Statement]]) -> dict[str, str]:
    backers: dict[str, dict[str, None]] = defaultdict(dict)
    for decision, statement in offers:
        backers[decision][_SOURCE_NAMES.get(statement.source, f"SemLink instances ({statement.instances})")] = None
    return {decision: ", ".join(names) for decision, names in backers.items()}


def _marked(sentence: Sentence, marks: Mapping[int, str]) -> str:
    start, stop = max(0, min(marks, default=0) - _CONTEXT), max(marks, default=0) + _CONTEXT
    words = [f"[{word} {marks[i]}]" if i in marks else word for i, word in enumerate(sentence.words[start:stop], start)]
    return " ".join(["…"] * (start > 0) + words + ["…"] * (stop < len(sentence.words)))
