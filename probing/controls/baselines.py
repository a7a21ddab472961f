"""Predictions that need no encoder."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from probing.probes.labels import Labels


def look_up(rows: pd.DataFrame, labels: Labels, in_training: np.ndarray, keys: Sequence[Sequence[str]]) -> np.ndarray:
    """For each row outside training, the commonest label (or the mean value) of the training rows that agree with it.

    Each of `keys` names columns to agree on, and is tried in turn; the last resort is the whole training split.
    """
    predictions = np.full((~in_training).sum(), np.nan)
    for columns in [*keys, []]:
        group = np.zeros(len(rows), int)
        if columns:
            group = rows.groupby(list(columns), observed=True, dropna=False).ngroup().to_numpy()
        known = pd.DataFrame({"group": group, "target": labels.targets})[in_training]
        if labels.classes:
            # Ties go to the label that is commoner overall.
            counts = known.groupby(["group", "target"]).size().reset_index(name="here")
            counts["overall"] = np.bincount(known["target"])[counts["target"]]
            ranked = counts.sort_values(["here", "overall"], ascending=False, kind="stable")
            answers = ranked.drop_duplicates("group").set_index("group")["target"]
        else:
            answers = known.groupby("group")["target"].mean()
        predictions = np.where(np.isnan(predictions), answers.reindex(group[~in_training]), predictions)
    return predictions
