"""A control: when it applies, what it trains, what it is compared with, and what its outcome means in words."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from probing.controls.experiment import Experiment, Outcome, Subject

Scores = Mapping[str, Mapping[str, float]]  # by split and metric


class NotApplicableError(Exception):
    """A control that means nothing for a task, with the reason."""


def first_scores(outcomes: Sequence["Outcome"], main: "Outcome") -> Scores:
    return outcomes[0].scores


@dataclass(frozen=True)
class Control:
    """What a control's `kind` means for the report:

    - `rival`: another cause for a shift. If it reproduces the shift, `explanation` follows.
    - `check`: the shift should survive it.
    - `baseline`: predictions that need no encoder. It has scores and no mix.
    - `measure`: several probes, which `summarise` turns into further metrics. It has no mix.
    - `resampling`: the probe on draws of the training data. It has mixes alone, and gives a shift's interval.
    """

    experiments: Callable[["Subject", int], Iterable["Experiment"]]  # for one task and seed
    title: str  # as a row of a table, such as "random weights"
    question: str = "Does the shift arise with it too?"
    explanation: str | None = None  # ends the sentence "The control reproduces the shift, so ..."
    kind: Literal["rival", "check", "baseline", "measure", "resampling"] = "rival"
    method: str = ""  # a phrase for a paper's methods: "We also trained ..."
    cites: tuple[str, ...] = ()  # keys of the report's bibliography, or whole BibTeX entries
    by_default: Callable[["Subject"], bool] = lambda subject: True  # where a study has no list of controls
    relabels_reference: bool = False  # its shift is from the reference's main probe, not from the reference's control
    beside_main: bool = True  # it answers the main probe's rows, so the two scores are contrasted
    further_variants: Mapping[str, str] = field(default_factory=dict)  # titles of variants that come with it
    purpose: Literal["floor", "word order"] | None = None  # a further question that the report's answer asks of it
    metrics: Mapping[str, str] = field(default_factory=dict)  # titles of the metrics that `summarise` adds
    summarise: Callable[[Sequence["Outcome"], "Outcome"], Scores] = first_scores  # given the main probe's outcome too

    @property
    def has_verdict(self) -> bool:
        return self.kind in ("rival", "check")
