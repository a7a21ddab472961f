"""What a reader must know beside the scores: what was left out, what no tagger can get right, what was given."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from probing.tagger.decoding import broken_constraint
from probing.tagger.features import Features
from probing.tagger.mapping import RoleMapper, annotated_sense, rename
from probing.tagger.propositions import Proposition, Tagging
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
    split: str, sentences: Sequence[Sentence], used: Sequence[Proposition], features: Features
) -> Iterator[Note]:
    """For one split: `used` are the comparison's propositions among its `sentences`."""
    yield Note("syntax", None, split, text="predicted" if any(one.predicted for one in sentences) else "gold")
    verbs = [predicate for sentence in sentences for predicate in sentence.predicates if predicate.is_verb]
    with_core = sum(bool(predicate.numbered) for predicate in verbs)
    yield Note("propositions", "used", split, len(used), len(verbs))
    yield Note("propositions", "no core argument", split, len(verbs) - with_core, len(verbs))
    yield Note("propositions", "a core argument unmapped or set aside", split, with_core - len(used), len(verbs))
    arguments = [argument for one in used for argument in one.predicate.arguments]
    yield _share("no-propbank-label", split, (argument.pb is None for argument in arguments))
    found = (word in features.positions(one) for one in used for word, _ in one.gold["pb"])
    yield _share("candidate-recall", split, found)
    core = [argument for argument in arguments if argument.is_numbered]
    yield _share("provisional", split, (argument.provisional for argument in core))
    yield _share("map-labelled", split, map(_is_from_maps, (argument.source for argument in core)))


def _is_from_maps(source: str | None) -> bool:
    return source is not None and source.startswith("map")


def has_map_labels(propositions: Iterable[Proposition]) -> bool:
    """Then the gold VerbNet roles and the mapping have one source, and the mapping is right by construction."""
    return any(_is_from_maps(argument.source) for one in propositions for argument in one.predicate.numbered)


def violations(
    split: str, used: Sequence[Proposition], formalisms: Sequence[str], groups: Mapping[str, str]
) -> Iterator[Note]:
    """Gold arguments that break a constraint. They stay in the score, where no tagger can get them all."""
    golds = {formalism: [one.gold[formalism] for one in used] for formalism in formalisms}
    golds["grouped"] = [rename(tagging, groups) for tagging in golds["vn"]]
    for subject, taggings in golds.items():
        broken = Counter(constraint for tagging in taggings for constraint in _constraints(tagging))
        for constraint in sorted(filter(None, broken)):
            yield Note("violation", subject, split, broken[constraint], broken.total(), constraint)
    roles = (argument.vn in groups for one in used for argument in one.predicate.numbered)
    yield _share("grouped", split, roles)


def _constraints(tagging: Tagging) -> Iterator[str | None]:
    labels = [label for _, label in tagging]
    return (broken_constraint(label, frozenset(labels[:index])) for index, label in enumerate(labels))


def mapping_accuracy(split: str, used: Sequence[Proposition], mapper: RoleMapper) -> Iterator[Note]:
    """How often the commonest class is the annotated one, and what the mapping makes of gold PropBank roles."""
    classed = [one for one in used if one.predicate.vn_class]
    guesses = (mapper.frequent_sense(one).vn_class == one.predicate.vn_class for one in classed)
    yield _share("class-accuracy", split, guesses)
    for setting, sense_of in (("mapped-gold", annotated_sense), ("mapped-frequent", mapper.frequent_sense)):
        pairs = (zip(mapper.translate(one.gold["pb"], sense_of(one)), one.gold["vn"], strict=True) for one in used)
        agreed = (ours == gold for pair in pairs for ours, gold in pair if gold[1].core and not gold[1].link)
        yield _share("mapping-accuracy", split, agreed, setting)
