"""Does each control reproduce the shift?"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from probing.controls import MAIN, variants
from probing.stats.results import Case, typed, where
from probing.stats.shifts import EFFECTS, best_founded, in_question

FULL_SHARE, PART_SHARE = 0.5, 0.25  # of the main probe's shift


def verdict_table(cases: Iterable[Case], shifts: pd.DataFrame) -> pd.DataFrame:
    """`share` is the control's shift as a fraction of the main probe's, where that is an effect."""
    judged = [variant for variant, (_, control) in variants().items() if control.has_verdict and variant != MAIN]
    rows = []
    for case in cases:
        found = in_question(case, shifts)
        for main in case.by_task(best_founded(found)):
            by_variant = {row.variant: row for row in where(found, task=main.task).itertuples()}
            for control in (by_variant[variant] for variant in judged if variant in by_variant):
                said, share = "no effect to explain", None
                if np.isnan(control.low):
                    said = "untested"
                elif main.finding in EFFECTS:
                    share, *ends = np.array([control.difference, control.low, control.high]) / main.difference
                    said = verdict(share, *sorted(ends))
                rows.append((*case.key.values(), main.task, control.variant, said, control.difference, share))
    texts = ["encoder", "corpus", "comparison", "task", "variant", "verdict"]
    return typed(rows, texts, difference=float, share=float)


def verdict(share: float, low: float, high: float) -> str:
    """From a control's shift and the ends of its interval, each as a fraction of the main probe's shift."""
    if low > 0 and share >= PART_SHARE:
        return "reproduced" if share >= FULL_SHARE else "partly reproduced"
    if high < 0 and share <= -PART_SHARE:
        return "reversed"
    return "absent" if high < FULL_SHARE and share < PART_SHARE else "unclear"
