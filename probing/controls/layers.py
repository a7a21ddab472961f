"""What each layer holds and adds."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from probing.controls.control import Control, NotApplicableError, Scores
from semlink.records import SPLITS

if TYPE_CHECKING:
    from probing.controls.experiment import Experiment, Outcome, Subject

_EMBEDDINGS = range(1)


def _single_layer(subject: "Subject", seed: int) -> Iterator["Experiment"]:
    return (subject.probe(layers=range(layer, layer + 1), layer=layer) for layer in range(subject.model.layers))


def _cumulative(subject: "Subject", seed: int) -> Iterator["Experiment"]:
    return (subject.probe(layers=range(layer + 1), layer=layer) for layer in range(subject.model.layers))


def _by_layer(outcomes: Sequence["Outcome"], split: str) -> list[float]:
    return [outcome.scores[split][outcome.rising_metric] for outcome in outcomes]


def _best_layer(outcomes: Sequence["Outcome"], main: "Outcome") -> Scores:
    """There is none where dev has no score, as R² has none on equal values."""
    scores = _by_layer(outcomes, "dev") if "dev" in main.scores else [np.nan]
    return {} if np.isnan(scores).any() else {"dev": {"best_layer": float(np.argmax(scores))}}


def _expected_layer(outcomes: Sequence["Outcome"], main: "Outcome") -> Scores:
    from probing.stats.metrics import expected_layer

    return {split: {"expected_layer": expected_layer(_by_layer(outcomes, split))} for split in main.scores}


SINGLE_LAYER = Control(
    _single_layer,
    "one layer alone",
    kind="measure",
    method="a probe on each layer alone",
    beside_main=False,
    metrics={"best_layer": "best single layer"},
    summarise=_best_layer,
)
CUMULATIVE = Control(
    _cumulative,
    "all layers up to it",
    kind="measure",
    method="probes on all layers up to each one",
    cites=("tenney-2019",),
    beside_main=False,
    metrics={"expected_layer": "expected layer"},
    summarise=_expected_layer,
)


def _conditional(subject: "Subject", seed: int) -> Iterator["Experiment"]:
    if subject.dataset.is_regression:
        raise NotApplicableError("bits need classes")
    yield subject.probe(layers=_EMBEDDINGS, layer=0, select_by_loss=True, scored=False)
    yield subject.probe(beside=_EMBEDDINGS, select_by_loss=True, scored=False)


def _added_bits(outcomes: Sequence["Outcome"], main: "Outcome") -> Scores:
    alone, with_mix = outcomes
    saved = {split: alone.bits(SPLITS.index(split)) - with_mix.bits(SPLITS.index(split)) for split in main.scores}
    return {split: {"conditional_bits": bits.mean()} for split, bits in saved.items() if len(bits)}


CONDITIONAL = Control(
    _conditional,
    "beyond the embeddings",
    kind="measure",
    method="conditional probes, for the bits that the mix adds to the embeddings",
    cites=("hewitt-2021",),
    beside_main=False,
    metrics={"conditional_bits": "bits beyond the embeddings"},
    summarise=_added_bits,
)
