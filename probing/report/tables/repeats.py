"""Held-out examples whose sentence training has too, which a probe can answer from memory."""

from collections.abc import Iterator

import pandas as pd

from probing.report.parts import Skipped, Table, table_of
from probing.stats.names import in_order
from probing.stats.results import Results
from semlink.records import SPLITS

_WORTH_A_WARNING = 0.1  # any corpus repeats a few short sentences


def _repeated(results: Results, corpus: str, task: str) -> dict[str, pd.Series]:
    """By held-out split: whether each example's words are those of a training example."""
    rows = results.dataset(corpus, task, "split", "text", "text_b")
    text = rows.groupby(["text", "text_b"], observed=True, dropna=False).ngroup()
    seen = text.isin(text[rows.split == "train"])
    return {split: own for split in SPLITS if split != "train" and len(own := seen[rows.split == split])}


def table(results: Results) -> Iterator[Table | Skipped]:
    records = []
    for corpus in (info.name for info in results.overview.corpora):
        alike: dict[tuple[tuple[str, str], ...], list[str]] = {}
        for task in in_order(results.tasks(corpus)):
            splits = _repeated(results, corpus, task)
            if any(seen.any() for seen in splits.values()):
                cells = tuple((split, f"{seen.sum():,} ({seen.mean():.1%})") for split, seen in splits.items())
                alike.setdefault(cells, []).append(task)
        records += [{"corpus": corpus, "tasks": ", ".join(tasks), **dict(cells)} for cells, tasks in alike.items()]
    caption = (
        "Held-out examples whose sentence is also, word for word, in the task's training split. They stay in the "
        "scores, which they flatter. Tasks that have none are not listed."
    )
    yield table_of("repeats", "Sentences shared with training", caption, records, "no task has any")


def warnings(results: Results, corpus: str) -> list[str]:
    """For the report's opening, where many of the role tasks' held-out examples are repeats."""
    splits = _repeated(results, corpus, "role.pb") if "role.pb" in results.tasks(corpus) else {}
    return [
        f"{seen.mean():.0%} of the role tasks' {split} examples are in a sentence that training has too."
        for split, seen in splits.items()
        if seen.mean() >= _WORTH_A_WARNING
    ]
