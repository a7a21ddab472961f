"""Each task's main score by the values of a column of its dataset."""

import numpy as np
import pandas as pd

from probing.stats.bootstrap import gold_and_predicted, interval, sentence_counts, sentence_numbers
from probing.stats.metrics import group_sums, row_scores
from probing.stats.results import Results, typed
from tasks.verbs import FREQUENCY_BANDS

_MOST_NUMBERS = 40  # a column with more distinct numbers is a measurement, and is cut into quartiles


def groups_of(column: pd.Series) -> pd.Categorical:
    """Numbers and bands of frequency in their order, and other values in the alphabet's. A null is in no group."""
    texts = column.astype("str")
    if pd.api.types.is_float_dtype(column):  # as whole numbers are, too, if one is missing
        texts = texts.str.removesuffix(".0")
    found = set(texts.dropna())
    numbers = pd.to_numeric(texts, errors="coerce")  # a sheet's numbers come as text
    if numbers.count() < texts.count():
        return pd.Categorical(texts, list(FREQUENCY_BANDS) if found <= set(FREQUENCY_BANDS) else sorted(found))
    if len(found) <= _MOST_NUMBERS:
        return pd.Categorical(texts, sorted(sorted(found), key=float))
    bands = numbers.where(numbers.isna(), np.searchsorted(numbers.quantile([0.25, 0.5, 0.75]), numbers))
    ends = numbers.groupby(bands).agg(["min", "max"]).map("{:g}".format)
    names = ends["min"] + " to " + ends["max"]
    return pd.Categorical(bands.map(names), names.unique())


def _groups(results: Results, corpus: str, task: str) -> dict[str, pd.Categorical]:
    """By column. The tasks of a comparison have the same items, so a column of one serves those that lack it."""
    slices, comparison = (
        results.corpus_table(corpus, "tasks").set_index("task").slices,
        results.comparison_of(corpus, task),
    )
    found: dict[str, pd.Categorical] = {}
    for source in (task, *(comparison.tasks if comparison else ())):
        if columns := [column for column in slices[source] if column not in found]:
            found |= {by: groups_of(column) for by, column in results.dataset(corpus, source, *columns).items()}
    return found


def slice_table(results: Results) -> pd.DataFrame:
    """The resamples are those of the whole split, so a group's size varies between them as it would between corpora."""
    rows = []
    for (corpus, task), predictions in results.predictions.groupby(["corpus", "task"], observed=True):
        if not (groups := _groups(results, corpus, task)):
            continue
        for (encoder, variant, split), probe in predictions.groupby(["encoder", "variant", "split"], observed=True):
            metric, values = row_scores(*gold_and_predicted(probe))
            sentence, seeds = sentence_numbers(probe), probe.seed.nunique()
            counts = sentence_counts(int(sentence.max()) + 1)
            for by, of_row in groups.items():
                present, group = np.unique(of_row.codes[probe.row], return_inverse=True)
                sizes = group_sums(group, np.ones(len(group)), sentence, counts)
                scores = group_sums(group, values, sentence, counts) / np.where(sizes > 0, sizes, np.nan)
                sentences = np.bincount(np.unique(group * len(counts) + sentence) // len(counts))
                for index in np.flatnonzero(present >= 0):
                    estimate = interval(scores[index], sentences[index])
                    key = (encoder, corpus, task, variant, split, by, of_row.categories[present[index]], metric)
                    rows.append((*key, *estimate, sizes[index, 0] // seeds))
    texts = ["encoder", "corpus", "task", "variant", "split", "by", "group", "metric"]
    return typed(rows, texts, value=float, low=float, high=float, rows=int)
