"""Encoders side by side, and the checkpoints of one model as a curve."""

import re
from collections.abc import Iterator, Mapping
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from probing.controls import MAIN
from probing.report.figures.forest import forest, legend_above, mark_no_shift
from probing.report.figures.lines import lines
from probing.report.figures.style import FAINT, Look, column_figure, group_looks, shorten
from probing.report.parts import Plot
from probing.report.scoring import one_metric, quoted, score_name
from probing.stats.names import slug
from probing.stats.results import Results, where
from probing.stats.shifts import NEGLIGIBLE, best_founded, in_question

_CAPTION = (
    "Scores have 95% intervals over sentences. A shift is a share of its encoder's depth, and is negligible in the "
    "grey band."
)
_SHIFT = "shift"
_MOST_TICKS = 12


def compared_groups(results: Results, corpus: str) -> dict[str, list[str]]:
    """What encoders are compared on: a corpus's comparisons, or its tasks where the study has none."""
    scored = results.table("intervals", corpus=corpus).task
    groups = results.task_groups(corpus, scored) if len(results.overview.encoders) > 1 else {}
    return {name: tasks for name, tasks in groups.items() if name in results.comparisons[corpus] or not results.cases}


def _panels(results: Results) -> Iterator[tuple[str, str, pd.DataFrame, dict[str, Look]]]:
    """Each corpus's and group's scores and shifts, in the study's order of encoders."""
    for corpus in (info.name for info in results.overview.corpora):
        scores = results.table("intervals", corpus=corpus, variant=MAIN)
        for group, tasks in compared_groups(results, corpus).items():
            parts = [one_metric(quoted(scores[scores.task.isin(tasks)]))]
            for case in (case for case in results.cases if (case.corpus.name, case.name) == (corpus, group)):
                shifts = best_founded(in_question(case))
                shares = shifts[["difference", "low", "high"]].div(shifts.layers, axis=0)
                parts.append(shifts.assign(metric=_SHIFT, value=shares.difference, low=shares.low, high=shares.high))
            data = pd.concat(parts)[["encoder", "corpus", "task", "split", "metric", "value", "low", "high"]]
            # The short name, since a figure's data is shared and a path tells of its author.
            data = data.assign(encoder=data.encoder.map(results.encoder_names))
            yield corpus, group, data, group_looks(results, corpus, group, tasks)


def plots(results: Results) -> Iterator[Plot]:
    for corpus, group, data, looks in _panels(results):
        title = f"Encoders side by side, {group}: {corpus}"
        yield Plot(slug("encoders", corpus, group), title, _CAPTION, data, partial(draw, looks=looks))


def _label(rows: pd.DataFrame) -> str:
    return "shift, as a share of the depth" if rows.metric.iloc[0] == _SHIFT else score_name(rows)


def draw(data: pd.DataFrame, looks: Mapping[str, Look]) -> Figure:
    names, metrics = {name: name for name in data.encoder}, data.metric.unique()
    figure, grid = column_figure(0.2 + (0.45 + 0.27 * len(names)) * len(metrics), len(metrics))
    for axes, metric in zip(grid[:, 0], metrics, strict=True):
        forest(axes, where(data, metric=metric), "encoder", names, "value", looks)
        axes.set_xlabel(_label(where(data, metric=metric)))
        if metric == _SHIFT:
            mark_no_shift(axes, NEGLIGIBLE)
    legend_above(figure, grid[0, 0])
    return figure


def checkpoint_series(results: Results) -> list[list[str]]:
    """Encoders of one shape whose names differ only in their numbers, or in the revision after an @."""
    shapes = {row.encoder: (row.layers, row.hidden_size) for row in results.table("encoders").itertuples()}
    series: dict[object, list[str]] = {}
    for encoder, short in results.encoder_names.items():
        series.setdefault((re.sub(r"@.*|\d+", "", encoder.rstrip("/\\")), shapes.get(encoder)), []).append(short)
    return [names for names in series.values() if len(names) > 1]


def checkpoint_plots(results: Results) -> Iterator[Plot]:
    every = checkpoint_series(results) if len(results.overview.encoders) > 1 else []
    for corpus, group, data, looks in _panels(results) if every else ():
        for names in every:
            title = f"Checkpoints from {names[0]}, {group}: {corpus}"
            caption = f"In the study's order, evenly spaced. {_CAPTION}"
            drawing = partial(draw_checkpoints, looks=looks)
            yield Plot(
                slug("checkpoints", names[0], corpus, group), title, caption, data[data.encoder.isin(names)], drawing
            )


def draw_checkpoints(data: pd.DataFrame, looks: Mapping[str, Look]) -> Figure:
    position, names = pd.factorize(data.encoder)
    data, metrics = data.assign(position=position), data.metric.unique()
    figure, grid = column_figure(0.8 + 1.3 * len(metrics), len(metrics), sharex=True)
    for axes, metric in zip(grid[:, 0], metrics, strict=True):
        lines(axes, where(data, metric=metric), "position", "value", looks)
        axes.set_title(_label(where(data, metric=metric)), loc="left")
        if metric == _SHIFT:
            axes.axhspan(-NEGLIGIBLE, NEGLIGIBLE, color=FAINT, alpha=0.7, linewidth=0, zorder=0)
    ticks = range(0, len(names), -(-len(names) // _MOST_TICKS))
    labels = [shorten(names[tick].rpartition("@")[2], 16) for tick in ticks]
    grid[-1, 0].set_xticks(ticks, labels, rotation=40, rotation_mode="xtick")
    legend_above(figure, grid[0, 0])
    return figure
