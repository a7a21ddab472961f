"""Controls that train on other rows."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from probing.controls.control import Control, NotApplicableError

if TYPE_CHECKING:
    from probing.controls.experiment import Experiment, Subject

_LEAST_DRAWS = 12  # over all seeds
_LEAST_VERBS = 5


def _is_provisional(subject: "Subject") -> np.ndarray:
    return np.any(subject.shared("provisional"), axis=0)


def _no_provisional(subject: "Subject", seed: int) -> Iterator["Experiment"]:
    if not _is_provisional(subject).any():
        raise NotApplicableError("no label is provisional")
    yield subject.probe(rows=~_is_provisional(subject))


NO_PROVISIONAL = Control(
    _no_provisional,
    "no provisional labels",
    "Does it survive without guessed labels?",
    kind="check",
    method="probes without the provisional labels",
    by_default=lambda subject: bool(_is_provisional(subject).any()),
    beside_main=False,
)


def _resampled_verbs(subject: "Subject", seed: int) -> Iterator["Experiment"]:
    """The draws depend on the seed and the verbs alone, so all tasks of a comparison get the same ones."""
    if not (columns := subject.shared("verb")):
        raise NotApplicableError("it needs the column `verb`")
    training = np.flatnonzero(subject.in_training)
    verbs, verb_of_row = np.unique(columns[0].iloc[training].to_numpy(str), return_inverse=True)
    if len(verbs) < _LEAST_VERBS:
        raise NotApplicableError(f"training has fewer than {_LEAST_VERBS} verbs")
    train_size, *held_out = subject.everything.pool_sizes
    for draw in range(-(-_LEAST_DRAWS // len(subject.seeds))):
        drawn = np.random.default_rng([seed, draw, len(verbs)]).integers(len(verbs), size=len(verbs))
        rows = np.repeat(training, np.bincount(drawn, minlength=len(verbs))[verb_of_row])
        selection = replace(subject.everything.pick(rows), pool_sizes=(train_size, *[0] * len(held_out)))
        labels = replace(subject.labels, targets=subject.labels.targets[rows])
        yield replace(subject.probe(), selection=selection, labels=labels, draw=draw, scored=False)


RESAMPLED_VERBS = Control(
    _resampled_verbs,
    "resampled verbs",
    "Would other verbs give it too?",
    kind="resampling",
    method="probes on draws of the training verbs with replacement, for the interval of a shift",
    by_default=lambda subject: subject.comparison is not None and bool(subject.shared("verb")),
    beside_main=False,
)
