"""Put proto-role ratings on the words of a corpus. Every rating keeps its row, with a status."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa

from semlink.align.documents import MISALIGNED, document_of, find_misaligned
from semlink.align.monotone import Mention, place
from semlink.corpus.tables import to_list
from semlink.io.errors import InputError
from semlink.lexicon.spellings import roleset_lemma
from semlink.records import Sentence

PLACED = "placed"
NO_SENTENCE = "sentence-not-in-corpus"
NO_ARGUMENT = "argument-not-in-corpus"
SEVERAL_ARGUMENTS = "argument-on-several-words"
OTHER_WORDS = "words-numbered-differently"

# UDS counts one word more than EWT in this sentence (ewt-train-9481), which has a soft hyphen.
_UDS_MISNUMBERED = ("train", 9480)
_ENOUGH_TO_JUDGE = 20


class _Locator(NamedTuple):
    """The columns of `read_ratings` that say which argument is rated."""

    split: str
    sentence_id: str | None
    sentence_number: int | None
    terminal: int | None
    roleset: str
    pb: str
    predicate: int
    position: int


class _Place(NamedTuple):
    status: str
    sentence: Sentence | None = None
    predicate: int | None = None
    position: int | None = None


def place_ratings(ratings: pa.Table, sentences: Sequence[Sentence]) -> pa.Table:
    """`split` stays the ratings' own. `words` is set where they bring their sentence and need no corpus."""
    rows = list(zip(*(to_list(ratings[name]) for name in _Locator._fields), strict=True))
    numbers = {row: number for number, row in enumerate(dict.fromkeys(rows))}
    locators = [_Locator(*row) for row in numbers]
    if ratings["terminal"].null_count < len(ratings):
        places = _place_by_roleset(locators, sentences)
    elif ratings["sentence_number"].null_count < len(ratings):
        places = _place_by_number(locators, sentences)
    else:
        places = [_Place(PLACED, None, locator.predicate, locator.position) for locator in locators]
    ids = [p.sentence.id if p.sentence else at.sentence_id for p, at in zip(places, locators, strict=True)]
    found = pa.table(
        {
            "sentence_id": pa.array(ids, pa.string()),
            "predicate": pa.array([p.predicate for p in places], pa.int32()),
            "position": pa.array([p.position for p in places], pa.int32()),
            "status": pa.array([p.status for p in places], pa.string()),
            "corpus_split": pa.array([p.sentence.split if p.sentence else None for p in places], pa.string()),
        }
    ).take(pa.array([numbers[row] for row in rows], pa.int32()))
    names = ("split", "sentence_id", "predicate", "position", "property", "value", "status", "corpus_split", "words")
    return pa.table({name: (found if name in found.schema.names else ratings)[name] for name in names})


def _place_by_roleset(locators: Sequence[_Locator], sentences: Sequence[Sentence]) -> list[_Place]:
    """SPR1 names a Treebank terminal and a PropBank argument, so its verbs are aligned as SemLink's are."""
    labels: dict[str | None, dict[tuple[int, str], set[str]]] = defaultdict(lambda: defaultdict(set))
    for locator in locators:
        labels[locator.sentence_id][locator.terminal or 0, locator.roleset].add(locator.pb)
    verbs = {}
    for sentence in sentences:
        if rated := labels.get(sentence.id):
            mentions = [Mention(at, name, roleset_lemma(name), frozenset(pbs)) for (at, name), pbs in rated.items()]
            for key, placement in zip(rated, place(mentions, sentence), strict=True):
                verbs[sentence.id, *key] = sentence, placement
    misaligned = find_misaligned((at, roleset_lemma(key[2]), placement) for key, (at, placement) in verbs.items())
    places = []
    for locator in locators:
        if not (verb := verbs.get((locator.sentence_id, locator.terminal, locator.roleset))):  # type: ignore[arg-type]
            places.append(_Place(NO_SENTENCE))
        elif document_of(verb[0]) in misaligned:
            places.append(_Place(MISALIGNED, verb[0]))
        elif verb[1].position is None:
            places.append(_Place(verb[1].status, verb[0]))
        else:
            places.append(_place_argument(verb[0], verb[1].position, locator.pb))
    _check_fit([placement.position is not None for _, placement in verbs.values()], "has the right source ids")
    return places


def _place_argument(sentence: Sentence, verb: int, pb: str) -> _Place:
    predicate = next(predicate for predicate in sentence.predicates if predicate.position == verb)
    match [argument.position for argument in predicate.arguments if argument.pb == pb]:
        case [position]:
            return _Place(PLACED, sentence, verb, position)
        case positions:
            return _Place(SEVERAL_ARGUMENTS if positions else NO_ARGUMENT, sentence, verb)


def _place_by_number(locators: Sequence[_Locator], sentences: Sequence[Sentence]) -> list[_Place]:
    """UDS counts the sentences of EWT's splits, and their words."""
    splits = defaultdict(list)
    for sentence in sentences:
        splits[sentence.split].append(sentence)
    numbered = {(split, n): sentence for split, members in splits.items() for n, sentence in enumerate(members)}
    places = []
    on_a_predicate = defaultdict(list)
    for locator in locators:
        key = locator.split, locator.sentence_number or 0
        if key not in numbered:
            places.append(_Place(NO_SENTENCE))
            continue
        sentence, words = numbered[key], (locator.predicate, locator.position)
        fits = key != _UDS_MISNUMBERED and all(0 <= word < len(sentence.words) for word in words)
        places.append(_Place(PLACED, sentence, *words) if fits else _Place(OTHER_WORDS, sentence))
        if sentence.predicates:
            on_a_predicate[sentence.split].append(any(p.position == locator.predicate for p in sentence.predicates))
    for split, hits in on_a_predicate.items():
        _check_fit(hits, f"has all of EWT's {split} split in its order")
    return places


def _check_fit(hits: Sequence[bool], condition: str) -> None:
    """Ratings of other sentences would still give plausible numbers."""
    if len(hits) >= _ENOUGH_TO_JUDGE and 2 * sum(hits) < len(hits):
        problem = f"only {sum(hits):,} of {len(hits):,} proto-role predicates fall on a predicate of the corpus"
        raise InputError(problem, f"Check that the corpus is the one that was rated, and that it {condition}.")
