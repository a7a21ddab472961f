"""Differences between F1 scores, taken resample by resample."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from probing.stats.bootstrap import interval
from probing.tagger.role_sets import REFERENCE, shuffled
from probing.tagger.scoring import Scope, Score

# Each setting that takes something from the tagger, and the setting that still has it.
DROPS = {
    "no-sense": "sense",
    "no-filter": "no-sense",
    "no-verb": "no-sense",
    "unseen-verbs": "seen-verbs",
    "papers-unseen-verbs": "papers-seen-verbs",
    "ood": "in-domain",
}
# Each other way to VerbNet's roles, and the direct way with the same knowledge.
GAINS = {
    "mapped-gold": "sense",
    "mapped-frequent": "no-sense",
    "mapped-ood": "ood",
    "grouped": "no-sense",
    "mapped-grouped": "grouped",
}


class Condition(NamedTuple):
    setting: str
    formalism: str
    split: str


class Difference(NamedTuple):
    kind: str
    setting: str
    reference: str
    formalism: str
    split: str
    scope: str
    difference: float
    low: float
    high: float


def find_differences(scores: Mapping[Condition, Mapping[Scope, Score]]) -> Iterator[Difference]:
    for condition, scopes in scores.items():
        for kind, reference, added, taken in _contrasts(condition, scores):
            for scope in scopes:
                if scope.kind != "role" and all(scope in scores.get(term, ()) for term in added + taken):
                    plus, minus = ([scores[term][scope] for term in terms] for terms in (added, taken))
                    resampled = np.sum([one.f1 for one in plus], 0) - np.sum([one.f1 for one in minus], 0)
                    resampled = resampled.round(12) + 0  # rounding error must not give a zero a sign
                    estimate = interval(resampled, min(term.units for term in plus + minus))
                    yield Difference(
                        kind, condition.setting, reference, condition.formalism, condition.split, scope.name, *estimate
                    )


def _contrasts(
    condition: Condition, conditions: Mapping[Condition, object]
) -> Iterator[tuple[str, str, list[Condition], list[Condition]]]:
    """Each kind of difference with its reference setting, the conditions that it adds and those that it subtracts."""
    baseline = condition._replace(formalism=REFERENCE)
    if condition != baseline:
        yield "gap", condition.setting, [condition], [baseline]
    control = condition._replace(formalism=shuffled(condition.formalism))
    yield "lexicon-gap", condition.setting, [condition], [control]
    if reference := GAINS.get(condition.setting):
        yield "gain", reference, [condition], [condition._replace(setting=reference)]
    if reference := DROPS.get(condition.setting):
        before = condition._replace(setting=reference)
        if condition.split == "ood":  # its reference is on the test split, or on dev where there is none
            before = next((other for other in conditions if other[:2] == before[:2]), before)
        yield "drop", reference, [before], [condition]
        if condition != baseline:
            yield "extra-drop", reference, [before, baseline], [condition, before._replace(formalism=REFERENCE)]
        yield "lexicon-drop", reference, [before, control], [condition, before._replace(formalism=control.formalism)]
