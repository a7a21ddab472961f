"""Every table that is derived from the trained probes."""

from pathlib import Path

import pandas as pd

from probing.overview import Overview
from probing.settings import Anchors
from probing.stats import confusions, mixes
from probing.stats.results import Results
from probing.stats.scores import intervals_and_contrasts
from probing.stats.verdicts import verdict_table


def analyse(folder: Path, overview: Overview, anchors: Anchors) -> dict[str, pd.DataFrame]:
    """The figures and the report expect each table at `results/KEY.parquet`. The keys never vary."""
    results = Results(folder, overview)
    intervals, contrasts = intervals_and_contrasts(results.predictions)
    centres = mixes.seed_centres(results.table("mixes"))
    shifts = mixes.shift_table(centres)
    answers = confusions.role_answers(results.predictions)
    return {
        "anchors": mixes.anchor_table(results.table("mixes"), anchors),
        "intervals": intervals,
        "contrasts": contrasts,
        "centres": mixes.centre_table(centres),
        "shifts": shifts,
        "verdicts": verdict_table(shifts),
        "confusions": confusions.confusion_table(answers),
        "overlaps": confusions.overlap_table(answers),
        "correspondences": confusions.correspondence_table(results),
        "errors": confusions.error_table(answers),
    }
