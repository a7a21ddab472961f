"""Does each control reproduce the shift of the predicate's mix?"""

from dataclasses import dataclass

import pandas as pd

from probing.stats.results import typed, where

EFFECTS = ("lower", "higher")
FULL_SHARE, PART_SHARE = 0.5, 0.25  # of the main probe's shift


@dataclass(frozen=True)
class Control:
    name: str
    question: str
    explanation: str | None = None  # what follows if it reproduces the shift; None where that only confirms the shift


CONTROLS = {
    "verb-groups": Control(
        "random verb groups", "Is the verb's identity enough?", "needing to know the verb is enough to move the mix"
    ),
    "lemma-groups": Control(
        "random lemma groups", "Is the number of labels enough?", "having more labels is enough to move the mix"
    ),
    "control-task": Control("control task", "Does it arise with random labels?", "the labels need no meaning"),
    "random-encoder": Control("random weights", "Does it arise untrained?", "the shift needs no pre-training"),
    "standardised": Control("standardised layers", "Does it survive equal layer norms?"),
    "no-provisional": Control("no provisional labels", "Does it survive without guessed labels?"),
}
VARIANT_NAMES = {
    "main": "the probe",
    **{variant: control.name for variant, control in CONTROLS.items()},
    "word-identity": "word identity",
    "predicate-lemma": "predicate's lemma",
    "majority": "majority label",
}


def predicate_shifts(shifts: pd.DataFrame) -> pd.DataFrame:
    """The paper's claim: the predicate's mix against PropBank's, after equally long training."""
    return where(shifts, side="src", checkpoint="last", baseline="role.pb")


def verdict_table(shifts: pd.DataFrame) -> pd.DataFrame:
    """`share` is the control's shift as a fraction of the main probe's, where that is an effect."""
    rows = []
    for place, variants in predicate_shifts(shifts).groupby(["encoder", "corpus", "task"]):
        by_variant = {row.variant: row for row in variants.itertuples()}
        main = by_variant.get("main")
        for variant in CONTROLS:
            if main and (control := by_variant.get(variant)):
                if main.finding in EFFECTS:
                    share, *ends = (
                        value / main.difference for value in (control.difference, control.low, control.high)
                    )
                    rows.append((*place, variant, verdict(share, *sorted(ends)), control.difference, share))
                else:
                    said = "untested" if main.finding == "untested" else "no effect to explain"
                    rows.append((*place, variant, said, control.difference, None))
    return typed(rows, ["encoder", "corpus", "task", "variant", "verdict"], difference=float, share=float)


def verdict(share: float, low: float, high: float) -> str:
    """From a control's shift and the ends of its interval, each as a fraction of the main probe's shift."""
    if low > 0 and share >= PART_SHARE:
        return "reproduced" if share >= FULL_SHARE else "partly reproduced"
    if high < 0 and share <= -PART_SHARE:
        return "reversed"
    return "absent" if high < FULL_SHARE and share < PART_SHARE else "unclear"
