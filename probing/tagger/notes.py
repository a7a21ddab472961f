"""What a reader must know beside the scores: what was left out, what no tagger can get right, what was given."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from probing.tagger.decoding import broken_constraint
from probing.tagger.features import Features
from probing.tagger.kinds import HEADS, Kind
from probing.tagger.mapping import RoleMapper, annotated_sense
from probing.tagger.propositions import Proposition, Tagging, is_tagged_as_verb
from probing.tagger.role_sets import REFERENCE, THEMATIC
from semlink.records import Sentence


class Note(NamedTuple):
    """`cases` of `total`, or `text`."""

    topic: str
    subject: str | None = None
    split: str | None = None
    cases: int | None = None
    total: int | None = None
    text: str | None = None


def _share(topic: str, split: str, cases: Iterable[bool], subject: str | None = None) -> Note:
    counts = Counter(cases)
    return Note(topic, subject, split, counts[True], counts.total())


def coverage(
    split: str, sentences: Sequence[Sentence], used: Sequence[Proposition], alone: bool, features: Features, kind: Kind
) -> Iterator[Note]:
    """For one split: `used` are the comparison's propositions among its `sentences`. `alone` is of one role set."""
    origins = {"predicted" if one.predicted and kind is HEADS else one.syntax_origin for one in sentences}
    yield Note("syntax", None, split, text=next(name for name in ("predicted", "unstated", "gold") if name in origins))
    verbs = [
        (sentence, predicate)
        for sentence in sentences
        for predicate in sentence.predicates
        if (is_tagged_as_verb(sentence, predicate) if alone else predicate.is_verb)
    ]
    parsed = [predicate for sentence, predicate in verbs if kind.has_tree(sentence)]
    eligible = [predicate for predicate in parsed if alone or predicate.numbered]
    yield Note("propositions", "used", split, len(used), len(verbs))
    yield Note("propositions", "no tree", split, len(verbs) - len(parsed), len(verbs))
    yield Note("propositions", "no core argument", split, len(parsed) - len(eligible), len(verbs))
    yield Note("propositions", "a core argument unmapped or set aside", split, len(eligible) - len(used), len(verbs))
    arguments = [argument for one in used for argument in one.predicate.arguments]
    yield _share("no-propbank-label", split, (argument.pb is None for argument in arguments))
    annotated = sum(len(one.gold[REFERENCE]) for one in used)
    yield Note("candidate-recall", None, split, features.count_reachable(used), annotated)
    if not alone:
        core = [argument for argument in arguments if argument.is_numbered]
        yield _share("provisional", split, (argument.provisional for argument in core))
        yield _share("map-labelled", split, map(_is_from_maps, (argument.source for argument in core)))


def _is_from_maps(source: str | None) -> bool:
    return source is not None and source.startswith("map")


def has_map_labels(propositions: Iterable[Proposition]) -> bool:
    """Then the gold VerbNet roles and the mapping have one source, and the mapping is right by construction."""
    return any(_is_from_maps(argument.source) for one in propositions for argument in one.predicate.numbered)


def violations(split: str, used: Sequence[Proposition], labellings: Iterable[str]) -> Iterator[Note]:
    """Gold arguments that break a constraint. They stay in the score, where no tagger can get them all."""
    for labelling in labellings:
        broken = Counter(constraint for one in used for constraint in _constraints(one.gold[labelling]))
        for constraint in sorted(filter(None, broken)):
            yield Note("violation", labelling, split, broken[constraint], broken.total(), constraint)


def grouping(split: str, used: Sequence[Proposition], groups: Mapping[str, str]) -> Note:
    roles = (getattr(argument, THEMATIC) for one in used for argument in one.predicate.numbered)
    return _share("grouped", split, (role in groups for role in roles))


def _constraints(tagging: Tagging) -> Iterator[str | None]:
    labels = [label for _, label in tagging]
    return (broken_constraint(label, labels[:index]) for index, label in enumerate(labels))


def mapping_accuracy(split: str, used: Sequence[Proposition], mapper: RoleMapper) -> Iterator[Note]:
    """How often the commonest class is the annotated one, and what the mapping makes of gold PropBank roles."""
    classed = [one for one in used if one.predicate.vn_class]
    guesses = (mapper.frequent_sense(one).vn_class == one.predicate.vn_class for one in classed)
    yield _share("class-accuracy", split, guesses)
    for setting, sense_of in (("mapped-gold", annotated_sense), ("mapped-frequent", mapper.frequent_sense)):
        pairs = (
            zip(mapper.translate(one.gold[REFERENCE], sense_of(one)), one.gold[THEMATIC], strict=True) for one in used
        )
        agreed = (ours == gold for pair in pairs for ours, gold in pair if gold[1].core and not gold[1].link)
        yield _share("mapping-accuracy", split, agreed, setting)
