"""Put SemLink's instances on a corpus's predicates, and give every instance a status."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from semlink.align.documents import MISALIGNED, document_of, find_misaligned
from semlink.align.monotone import NO_CANDIDATE, Mention, Placement, place
from semlink.io.errors import InputError
from semlink.lexicon.instances import Annotation, Instance
from semlink.lexicon.links import OVERRIDE, rows_to_table
from semlink.records import Sentence
from semlink.review.overrides import Overrides

REJECTED = "rejected"
REPEATED = "repeated"
NOT_IN_CORPUS = "sentence-not-in-corpus"

# Source ids look shifted when, among this many instances in a row, more than this share find no word with their lemma.
_FEWEST, _WINDOW, _LOST_SHARE = 8, 100, 0.7


@dataclass(frozen=True, slots=True)
class Placed:
    annotation: Annotation
    sentence: Sentence
    placement: Placement

    @property
    def is_decided(self) -> bool:
        return self.placement.status in (OVERRIDE, REJECTED)


class _Outcome(NamedTuple):
    split: str | None
    position: int | None
    status: str


def place_instances(
    sentences: Sequence[Sentence], annotations: Sequence[Annotation], overrides: Overrides
) -> list[Placed]:
    """The instances of the corpus's sentences, in corpus order."""
    by_sentence = defaultdict(list)
    for annotation in annotations:
        by_sentence[annotation.instance.sentence_id].append(annotation)
    placed = []
    for sentence in sentences:
        if sentence.id not in by_sentence:
            continue
        instances = sorted(by_sentence[sentence.id], key=lambda annotation: annotation.instance.terminal)
        decided = _decided_placements(sentence, instances, overrides)
        taken = {placement.position for placement in decided.values()}
        free = replace(sentence, predicates=[p for p in sentence.predicates if p.position not in taken])
        found = iter(place([_mention(a) for a in instances if a.instance not in decided], free))
        placed += [Placed(a, sentence, decided.get(a.instance) or next(found)) for a in instances]
    return placed


def set_aside_misaligned(placed: Sequence[Placed]) -> list[Placed]:
    """No instance of a document that does not line up is used, unless a person placed it."""
    undecided = [item for item in placed if not item.is_decided]
    documents = find_misaligned((item.sentence, item.annotation.instance.lemma, item.placement) for item in undecided)
    aside = Placement(None, MISALIGNED)
    return [
        replace(item, placement=aside) if document_of(item.sentence) in documents and not item.is_decided else item
        for item in placed
    ]


def check_source_ids(placed: Sequence[Placed], id_files: Mapping[str, Path]) -> None:
    """Shifted ids would give a small corpus of chance matches, and plausible numbers from it.

    Without an id file there is nothing to mend, so only a split that is shifted as a whole is refused.
    """
    by_split = defaultdict(list)
    for item in placed:
        by_split[item.sentence.split].append(item)
    for split, items in by_split.items():
        if len(items) < _FEWEST or not any(item.sentence.predicates for item in items):
            continue
        lost = [0, *accumulate(item.placement.status == NO_CANDIDATE for item in items)]
        size = min(_WINDOW, len(items)) if split in id_files else len(items)
        for start in range(len(items) - size + 1):
            if (count := lost[start + size] - lost[start]) > _LOST_SHARE * size:
                raise InputError(
                    f"the source ids of the {split} split look shifted: of {size} SemLink instances from "
                    f"{items[start].sentence.id} on, {count} name a verb that is no predicate of their sentence",
                    'Check that line n of `source_ids` names sentence n of this split, or set roles = "maps".',
                    id_files.get(split),
                )


def outcome_table(annotations: Sequence[Annotation], placed: Sequence[Placed]) -> pa.Table:
    """Every line of the instance file, with what became of it."""
    outcomes = {
        item.annotation.instance.line: _Outcome(item.sentence.split, item.placement.position, item.placement.status)
        for item in placed
    }
    rows = []
    for instance, _, _, repeats in annotations:
        outcome = outcomes.get(instance.line, _Outcome(None, None, NOT_IN_CORPUS))
        rows.append((instance, outcome))
        rows += [(repeat, _Outcome(outcome.split, None, REPEATED) if outcome.split else outcome) for repeat in repeats]
    left, right = rows_to_table(Instance, [row[0] for row in rows]), rows_to_table(_Outcome, [row[1] for row in rows])
    return pa.table(left.columns + right.columns, names=left.column_names + right.column_names)


def _mention(annotation: Annotation) -> Mention:
    instance = annotation.instance
    return Mention(
        instance.terminal, instance.roleset, instance.lemma, frozenset(annotation.vn) - {"AA"}, all_labels=True
    )


def _decided_placements(
    sentence: Sentence, annotations: Sequence[Annotation], overrides: Overrides
) -> dict[Instance, Placement]:
    decided = {}
    rows: dict[int, int] = {}
    for instance, *_ in annotations:
        decision = overrides.get(instance.case)
        if decision and decision.reject:
            decided[instance] = Placement(None, REJECTED)
        elif decision and decision.word is not None:
            words = [predicate.position + 1 for predicate in sentence.predicates]
            if decision.word not in words:
                problem = f"word {decision.word} of {sentence.id} is not a predicate"
                remedy = f"Its predicates are the words {', '.join(map(str, words)) or '(none)'}. Correct the row."
                raise overrides.fault(decision.row, problem, remedy)
            if rows.setdefault(decision.word, decision.row) != decision.row:
                problem = f"row {rows[decision.word]} puts another instance on word {decision.word} of {sentence.id}"
                raise overrides.fault(decision.row, problem, "Keep one of the two rows.")
            decided[instance] = Placement(decision.word - 1, OVERRIDE)
    return decided
