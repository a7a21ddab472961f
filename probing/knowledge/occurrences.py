"""A dataset's rows by the verb that they belong to."""

import numpy as np
import pandas as pd

from probing.probes.dataset import Dataset
from probing.probes.labels import draws_by_key

_COLUMNS = ("verb", "entry", "verb_class")


def has_verb_classes(dataset: Dataset) -> bool:
    """Spans are left out: they have the same verbs as the task on their heads."""
    filled = {name for name in dataset.rows if dataset.rows[name].notna().any()}
    return filled >= {*_COLUMNS, "src"} and not filled & {"src_start", "tgt_start"} and not dataset.is_regression


def verb_rows(dataset: Dataset) -> pd.DataFrame:
    """The rows that name a verb and its entry, indexed by their number. Those of one `occurrence` share their verb."""
    rows = dataset.rows[list(_COLUMNS)].astype("str").mask(lambda table: table == "")
    rows["verb"] = rows["verb"].str.strip().str.lower()  # or "Give" would train the probe that "give" tests
    places = pd.DataFrame({"text": dataset.text_of_row, "word": dataset.rows["src"]})
    return rows.assign(occurrence=places.groupby(["text", "word"]).ngroup()).dropna(subset=["verb", "entry"])


def at_most(rows: pd.DataFrame, occurrences: int, seed: int) -> pd.DataFrame:
    """The rows of so many occurrences of each verb, drawn at random."""
    draws = pd.Series(draws_by_key(rows["occurrence"], f"occurrence {seed}"), rows.index)
    return rows[draws.groupby(rows["verb"]).rank(method="dense") <= occurrences]


def mean_by_verb(values: np.ndarray, verb: np.ndarray) -> np.ndarray:
    return np.bincount(verb, values) / np.bincount(verb)
