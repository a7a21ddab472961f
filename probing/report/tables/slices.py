"""Scores by the values of a dataset's columns."""

from collections.abc import Iterator

import pandas as pd

from probing.controls import MAIN
from probing.overview import CorpusInfo
from probing.report.parts import Skipped, Table, table_of
from probing.report.wording import METRIC_NAMES, estimate
from probing.stats.names import slug
from probing.stats.results import Results, on_split

_MOST_GROUPS = 40
_CORPUS_WORDS = r"text(_b)?|words|(src|tgt)_(word|lemma)|verb|entry|label|key"  # columns that would quote it


def shown_slices(results: Results, encoder: str, corpus: CorpusInfo, most_groups: int) -> pd.DataFrame:
    """The main probes' largest groups. Each column has test, or dev where test lacks it, and any other domain."""
    rows = results.table("slices", encoder=encoder, corpus=corpus.name, variant=MAIN)
    if not corpus.quote:
        rows = rows[~rows.by.str.fullmatch(_CORPUS_WORDS)]
    parts = [rows[:0]]
    for _, column in rows.groupby(["task", "by"], sort=False):
        for part in (on_split(column, "test", "dev"), on_split(column, "ood")):
            parts.append(part.nlargest(most_groups, "rows").sort_index())
    return pd.concat(parts)


def tables(results: Results) -> Iterator[Table | Skipped]:
    for encoder, corpus in results.pairs():
        rows = shown_slices(results, encoder, corpus, _MOST_GROUPS)
        for group, tasks in results.task_groups(corpus.name, rows.task).items():
            comparison = results.comparisons[corpus.name].get(group)
            records: dict[tuple[str, ...], dict[str, object]] = {}
            for task in tasks:
                for row in rows[rows.task == task].itertuples():
                    start = {"by": row.by, "group": row.group, "split": row.split, "rows": row.rows}
                    heading = f"{comparison.name_of(task) if comparison else task}, {METRIC_NAMES[row.metric]}"
                    record = records.setdefault((row.by, row.group, row.split), start)
                    record[heading] = estimate(row.value, row.low, row.high)
            caption = (
                "Means over seeds, with 95% intervals over sentences. Rows without a value are left out. A column "
                f"shows its {_MOST_GROUPS} largest groups at most: results/slices.parquet has all, for every control."
            )
            name = slug("slices", results.encoder_names[encoder], corpus.name, group)
            title = f"Scores by slice, {group}: {results.describe(encoder, corpus.name)}"
            yield table_of(name, title, caption, records.values())
