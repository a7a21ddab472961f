"""How the gold labels of a comparison's tasks line up. No encoder has a part in it."""

from collections.abc import Iterator

import pandas as pd

from probing.stats.results import Results, typed
from tasks.comparisons import Comparison

ENTRY = "entry"  # the column that names a row's entry in the lexicon


def _labelled(results: Results) -> Iterator[tuple[str, str, Comparison, dict[str, pd.Series]]]:
    """Each corpus's comparisons, with the labels of their tasks that have classes."""
    for corpus, comparisons in results.comparisons.items():
        for name, comparison in comparisons.items():
            labels = {task: results.dataset(corpus, task, "label").label for task in comparison.tasks}
            yield corpus, name, comparison, {task: column for task, column in labels.items() if column.dtype == "str"}


def correspondence_table(results: Results) -> pd.DataFrame:
    """The gold labels of the same items in two labellings, over all splits."""
    rows = []
    for corpus, name, comparison, labels in _labelled(results):
        for task, baseline in comparison.pairs:
            if task in labels and baseline in labels:
                counts = labels[task].groupby([labels[baseline], labels[task]]).size()
                rows += [(corpus, name, baseline, task, *pair, count) for pair, count in counts.items()]
    return typed(rows, ["corpus", "comparison", "baseline", "task", "baseline_label", "label"], arguments=int)


def predictability_table(results: Results) -> pd.DataFrame:
    """The share of a task's labels that are the commonest for the row's reference label and, if it has one, its entry.

    `share` counts all rows. `held_out` looks the rows outside training up in those inside, and an unseen key is wrong.
    """
    rows = []
    for corpus, name, comparison, labels in _labelled(results):
        reference = comparison.reference
        if reference not in labels:
            continue
        by = [ENTRY, "label"] if results.has_column(corpus, reference, ENTRY) else ["label"]
        items = results.dataset(corpus, reference, "split", *by)
        key, in_training = items.groupby(by, dropna=False).ngroup(), items.split == "train"
        for task in (task for task in labels if task != reference):
            everywhere = key.map(_commonest(key, labels[task])) == labels[task]
            from_training = key.map(_commonest(key[in_training], labels[task][in_training])) == labels[task]
            shares = (everywhere.mean(), from_training[~in_training].mean())
            rows.append((corpus, name, task, reference, ENTRY in by, *shares, len(items)))
    texts = ["corpus", "comparison", "task", "baseline"]
    return typed(rows, texts, with_entry=bool, share=float, held_out=float, rows=int)


def _commonest(key: pd.Series, labels: pd.Series) -> pd.Series:
    counts = pd.DataFrame({"key": key, "label": labels}).value_counts().reset_index()
    return counts.drop_duplicates("key").set_index("key").label
