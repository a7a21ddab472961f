"""Held-out examples whose sentence training has too, which a probe can answer from memory."""

from collections.abc import Collection, Iterator

import pandas as pd

from probing.report.parts import Skipped, Table, table_of
from probing.report.wording import gathered, listed
from probing.stats.names import in_order
from probing.stats.results import Results
from semlink.records import SPLITS
from tasks.registry import select

_WORTH_A_WARNING = 0.1  # any corpus repeats a few short sentences


def _repeated(results: Results, corpus: str, task: str) -> dict[str, pd.Series]:
    """By held-out split: whether each example's words are those of a training example."""
    rows = results.dataset(corpus, task, "split", "text", "text_b")
    text = rows.groupby(["text", "text_b"], observed=True, dropna=False).ngroup()
    seen = text.isin(text[rows.split == "train"])
    return {split: seen[rows.split == split] for split in SPLITS if split != "train" and (rows.split == split).any()}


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
    if records:
        yield table_of("repeats", "Sentences shared with training", caption, records)


def warnings(results: Results, corpus: str) -> list[str]:
    """For the report's opening: the tasks in which many held-out examples are repeats, by split."""
    shares: dict[str, dict[str, float]] = {}
    for task in in_order(results.tasks(corpus)):
        for split, seen in _repeated(results, corpus, task).items():
            if seen.mean() >= _WORTH_A_WARNING:
                shares.setdefault(split, {})[task] = seen.mean()
    parts = gathered(
        (listed(_abridged(list(by_task), results.tasks(corpus))), f"{_span(by_task.values())} of the {split} examples")
        for split, by_task in shares.items()
    )
    repeated = "are in a sentence that training has too, which flatters their scores"
    return [f"{examples} of {tasks} {repeated}." for tasks, examples in parts.items()]


def _span(shares: Collection[float]) -> str:
    return " to ".join(dict.fromkeys([f"{min(shares):.0%}", f"{max(shares):.0%}"]))


def _abridged(tasks: list[str], every: list[str]) -> list[str]:
    """With a pattern such as `spr.*` for each whole family."""

    def name(task: str) -> str:
        pattern = f"{task.partition('.')[0]}.*"
        family = select(every, [pattern])
        return pattern if task in family and len(family) > 1 and set(family) <= set(tasks) else task

    return list(dict.fromkeys(map(name, tasks)))
