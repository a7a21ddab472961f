"""Every table that is derived from the trained probes."""

from pathlib import Path

import pandas as pd

from probing.overview import Overview
from probing.stats import confusions, labels, mixes, shifts
from probing.stats.results import Results
from probing.stats.scores import score_tables
from probing.stats.slices import slice_table
from probing.stats.verdicts import verdict_table


def analyse(folder: Path, overview: Overview) -> dict[str, pd.DataFrame]:
    """The figures and the report expect each table at `results/KEY.parquet`. The keys never vary."""
    results = Results(folder, overview)
    centres = mixes.fit_centres(results.table("mixes"))
    curves = shifts.curve_table(results.cases, results.table("curves"))
    moves = shifts.shift_table(results.cases, centres, curves)
    answers = confusions.compared_answers(results.predictions, results.comparisons)
    tables = score_tables(results.predictions, results.comparisons, overview.encoders) | {
        "anchors": mixes.anchor_table(results.table("mixes"), overview.settings.anchors),
        "centres": mixes.centre_table(centres),
        "shifts": moves,
        "shift_curves": curves,
        "verdicts": verdict_table(results.cases, moves),
        "slices": slice_table(results),
        "confusions": confusions.confusion_table(answers),
        "overlaps": confusions.overlap_table(results.cases, answers),
        "errors": confusions.error_table(answers),
        "correspondences": labels.correspondence_table(results),
        "predictability": labels.predictability_table(results),
    }
    rank = {encoder: rank for rank, encoder in enumerate(overview.encoders)}
    return {
        name: table.sort_values("encoder", key=lambda names: names.map(rank), kind="stable", ignore_index=True)
        if "encoder" in table
        else table
        for name, table in tables.items()
    }
