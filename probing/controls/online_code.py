"""Online code length (Voita and Titov 2020): each block of training labels is coded by a probe of those before."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from probing.controls.control import Control, NotApplicableError, Scores
from probing.controls.selection import Selection
from probing.probes.probe import DEV, TEST, TRAIN

if TYPE_CHECKING:
    from probing.controls.experiment import Experiment, Outcome, Subject

_PORTIONS = (0.001, 0.002, 0.004, 0.008, 0.016, 0.032, 0.0625, 0.125, 0.25, 0.5, 1.0)


def blocks(whole: Selection, seed: int) -> Iterator[tuple[float, Selection]]:
    """For each portion of the training sentences, the rows that train on it and have the next block as their test."""
    size, in_training = whole.pool_sizes[TRAIN], whole.split == TRAIN
    rank = whole.sentence.copy()
    rank[in_training] = np.random.default_rng([seed, size, len(_PORTIONS)]).permutation(size)[rank[in_training]]
    for known, end in pairwise(sorted({int(np.ceil(portion * size)) for portion in _PORTIONS})):
        rows = np.flatnonzero((in_training & (rank < end)) | (whole.split == DEV))
        coded = in_training[rows] & (rank[rows] >= known)
        if coded.any():
            split = np.where(coded, TEST, whole.split[rows]).astype(np.int8)
            pool_sizes = (known, whole.pool_sizes[DEV], end - known, 0)
            yield known / size, Selection(whole.rows[rows], split, rank[rows] - known * coded, pool_sizes)


def code_length(coded_bits: np.ndarray, labels: int, classes: int) -> dict[str, float]:
    """The bits for `labels` training labels. Those that no probe coded, the first block, get the uniform code."""
    uniform = labels * np.log2(classes)
    bits = (labels - len(coded_bits)) * np.log2(classes) + coded_bits.sum()
    return {"codelength_bits": bits, "uniform_bits": uniform, "compression": uniform / bits}


def _online_code(subject: "Subject", seed: int) -> Iterator["Experiment"]:
    if subject.dataset.is_regression:
        raise NotApplicableError("a code length needs classes")
    portions = list(blocks(subject.everything, seed))
    if not portions:
        raise NotApplicableError("there are too few training sentences")
    whole = subject.probe(select_by_loss=True, scored=False)
    for portion, selection in portions:
        labels = replace(whole.labels, targets=whole.labels.targets[selection.rows])
        yield replace(whole, selection=selection, labels=labels, portion=portion)


def _summarise(outcomes: Sequence["Outcome"], main: "Outcome") -> Scores:
    coded, whole = np.concatenate([outcome.bits(TEST) for outcome in outcomes]), main.experiment
    return {"online": code_length(coded, int((whole.selection.split == TRAIN).sum()), whole.labels.classes)}


ONLINE_CODE = Control(
    _online_code,
    "online code",
    kind="measure",
    method="probes on growing portions of the training data, for an online code length",
    cites=("voita-titov-2020",),
    beside_main=False,
    metrics={
        "codelength_bits": "online code, bits",
        "uniform_bits": "uniform code, bits",
        "compression": "compression",
    },
    summarise=_summarise,
)
