"""Scores by the values of a dataset's columns."""

from collections.abc import Iterator, Mapping
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from probing.report.figures.forest import forest, legend_above
from probing.report.figures.style import Look, column_figure, group_looks, shorten
from probing.report.parts import Plot
from probing.report.scoring import one_metric, score_name
from probing.report.tables.slices import shown_slices
from probing.stats.names import slug
from probing.stats.results import Results

_MOST_GROUPS = 12
_CAPTION = (
    f"The probe's score on parts of a split, with 95% intervals over sentences. A column shows its {_MOST_GROUPS} "
    "largest groups at most."
)


def plots(results: Results) -> Iterator[Plot]:
    for encoder, corpus in results.pairs():
        rows = shown_slices(results, encoder, corpus, _MOST_GROUPS)
        for group, tasks in results.task_groups(corpus.name, rows.task).items():
            title = f"Scores by slice, {group}: {results.describe(encoder, corpus.name)}"
            drawing = partial(draw, looks=group_looks(results, corpus.name, group, tasks))
            data = one_metric(rows[rows.task.isin(tasks)])
            yield Plot(
                slug("slices", results.encoder_names[encoder], corpus.name, group), title, _CAPTION, data, drawing
            )


def draw(data: pd.DataFrame, looks: Mapping[str, Look]) -> Figure:
    panels = dict(iter(data.groupby(["by", "split"], sort=False)))
    sizes = [rows.group.nunique() for rows in panels.values()]
    height = 0.45 + 0.25 * len(panels) + max(0.2, 0.08 * data.task.nunique()) * sum(sizes)
    figure, grid = column_figure(height, len(panels), sharex=True, height_ratios=sizes)
    for axes, ((by, split), rows) in zip(grid[:, 0], panels.items(), strict=True):
        forest(axes, rows, "group", {group: group for group in rows.group}, "value", looks)
        axes.set_title(shorten(by, 24) + f" ({split})" * (data.split.nunique() > 1), loc="left")
        axes.grid(axis="x")
    grid[-1, 0].set_xlabel(score_name(data).split(" ", data.split.nunique() > 1)[-1])
    legend_above(figure, grid[0, 0])
    return figure
