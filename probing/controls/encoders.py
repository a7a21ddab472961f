"""Controls that keep the labels and change the vectors."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from probing.controls.control import Control, NotApplicableError
from probing.models.view import ModelFacts, View

if TYPE_CHECKING:
    from probing.controls.experiment import Experiment, Subject

_MOST_PARAMETERS_TO_REDRAW = 200_000_000  # each draw encodes the corpus again


def random_view(model: ModelFacts, seed: int) -> View:
    """A small model's random weights are drawn anew for each seed, and a large one's once."""
    return View(random_seed=seed if model.parameters <= _MOST_PARAMETERS_TO_REDRAW else 0)


def _random_encoder(subject: "Subject", seed: int) -> Iterator["Experiment"]:
    yield subject.probe(view=random_view(subject.model, seed))


def _read_twice(subject: "Subject", seed: int) -> Iterator["Experiment"]:
    if not subject.model.causal:
        raise NotApplicableError("the model sees the whole sentence anyway")
    yield subject.probe(view=View(twice=True))


RANDOM_ENCODER = Control(
    _random_encoder,
    "random weights",
    "Does it arise untrained?",
    "the shift needs no pre-training",
    method="probes on the same architecture with random weights",
    cites=("zhang-bowman-2018",),
)
READ_TWICE = Control(
    _read_twice,
    "read twice",
    "Does it survive when every word has seen the whole sentence?",
    kind="check",
    method="probes on the second of two copies of each sentence, where a causal model has seen every word",
    cites=("springer-2024",),
    purpose="word order",
    by_default=lambda subject: subject.model.causal and bool(subject.dataset.sides),
)
STANDARDISED = Control(
    lambda subject, seed: [subject.probe(standardise=True)],
    "standardised layers",
    "Does it survive equal layer norms?",
    kind="check",
    method="probes on vectors whose dimensions are standardised on the training split",
)
