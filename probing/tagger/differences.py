"""Differences between F1 scores, taken resample by resample."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from probing.stats.bootstrap import interval
from probing.tagger.scoring import Scope, Score

# Each setting that takes something from the tagger, and the setting that still has it.
DROPS = {
    "no-sense": "sense",
    "no-filter": "no-sense",
    "no-verb": "no-sense",
    "unseen-verbs": "seen-verbs",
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


class Run(NamedTuple):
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


def find_differences(scores: Mapping[Run, Mapping[Scope, Score]]) -> Iterator[Difference]:
    for run, scopes in scores.items():
        for kind, reference, added, taken in _contrasts(run, scores):
            for scope in scopes:
                if scope.kind != "role" and all(scope in scores.get(term, ()) for term in added + taken):
                    plus, minus = ([scores[term][scope] for term in terms] for terms in (added, taken))
                    resampled = np.sum([one.f1 for one in plus], 0) - np.sum([one.f1 for one in minus], 0)
                    resampled = resampled.round(12) + 0  # rounding error must not give a zero a sign
                    estimate = interval(resampled, min(term.units for term in plus + minus))
                    yield Difference(kind, run.setting, reference, run.formalism, run.split, scope.name, *estimate)


def _contrasts(run: Run, runs: Mapping[Run, object]) -> Iterator[tuple[str, str, list[Run], list[Run]]]:
    """Each kind of difference with its reference setting, the runs that it adds and those that it subtracts."""
    propbank = run._replace(formalism="pb")
    if run != propbank:
        yield "gap", run.setting, [run], [propbank]
    if reference := GAINS.get(run.setting):
        yield "gain", reference, [run], [run._replace(setting=reference)]
    if reference := DROPS.get(run.setting):
        before = run._replace(setting=reference)
        if run.split == "ood":  # its reference is on the test split, or on dev where there is none
            before = next((other for other in runs if other[:2] == before[:2]), before)
        yield "drop", reference, [before], [run]
        if run != propbank:
            yield "extra-drop", reference, [before, propbank], [run, before._replace(formalism="pb")]
