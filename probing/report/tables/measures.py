"""The further metrics that controls sum their probes up in, such as a code length."""

from collections.abc import Iterator

import pandas as pd

from probing.controls import variants
from probing.report.parts import Skipped, Table, table_of
from probing.report.wording import estimate, spread
from probing.stats.names import in_order, slug
from probing.stats.results import Results, on_split, where
from probing.stats.shifts import seed_interval


def tables(results: Results) -> Iterator[Table | Skipped]:
    for encoder, corpus in results.pairs():
        scores, records = results.table("scores", encoder=encoder, corpus=corpus.name), []
        for variant, (title, control) in variants().items():
            for metric, name in control.metrics.items():
                if len(rows := where(scores, variant=variant, metric=metric)):
                    rows = on_split(rows, "test", "dev", *rows.split)
                    start = {"measure": name, "control": title, "split": rows.split.iloc[0]}
                    by_seed = rows.pivot(index="seed", columns="task", values="value")
                    records += [start | _cells(results, corpus.name, task, by_seed) for task in in_order(by_seed)]
        if records:
            caption = (
                "Mean ± standard deviation over seeds. Differences are paired by seed, with 95% intervals over seeds. "
                "Tasks differ in their number of labels, so bits compare across tasks only as a ratio."
            )
            name = slug("measures", results.encoder_names[encoder], corpus.name)
            yield table_of(
                name, f"What the controls measure: {results.describe(encoder, corpus.name)}", caption, records
            )


def _cells(results: Results, corpus: str, task: str, by_seed: pd.DataFrame) -> dict[str, str]:
    values, comparison = by_seed[task], results.comparison_of(corpus, task)
    size = by_seed.abs().max(axis=None)
    digits = 0 if size >= 100 else 2 if size >= 1 else 3
    cells = {"task": task, "value": spread(values.mean(skipna=False), values.std(skipna=False), digits)}
    if comparison and comparison.reference != task and comparison.reference in by_seed:
        paired = (values - by_seed[comparison.reference]).to_numpy()
        cells["less the reference's"] = estimate(*seed_interval(paired), digits, signed=True)
    return cells
