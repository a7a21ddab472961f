"""Rows of estimates with their intervals, one marker for each series."""

import textwrap
from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from probing.report.figures.style import FAINT, GREY, Look, column_figure, label_rows, shorten


def forest(
    axes: Axes,
    data: pd.DataFrame,
    by: str,
    names: Mapping[str, str],
    value: str,
    looks: Mapping[str, Look],
    series: str = "task",
) -> None:
    """A row for each key of `names`, found in the column `by`, and a marker for each key of `looks`, found in `series`.

    `data` also has `low`, `high` and the column `value`. Its rows with other keys are not drawn.
    """
    data = data[data[by].isin(names)]
    shown = [key for key in looks if key in set(data[series])]
    rows = {key: row for row, key in enumerate(names)}
    for index, key in enumerate(shown):
        points = data[data[series] == key]
        heights = points[by].map(rows) + min(0.24, 0.8 / len(shown)) * (index - (len(shown) - 1) / 2)
        axes.hlines(heights, points.low, points.high, color=looks[key].colour)
        axes.plot(points[value], heights, linestyle="", **looks[key].points)
    for row in range(1, len(names)):
        axes.axhline(row - 0.5, color=FAINT, linewidth=0.5)
    label_rows(axes, [textwrap.fill(shorten(name, 44), 24) for name in names.values()])
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.spines["left"].set_visible(False)


def mark_no_shift(axes: Axes, margin: float) -> None:
    axes.axvspan(-margin, margin, color=FAINT, alpha=0.7, linewidth=0, zorder=0)
    axes.axvline(0, color=GREY, linewidth=0.6, zorder=1)


def legend_above(figure: Figure, axes: Axes) -> None:
    """It makes the figure taller by the rows that it needs."""
    handles, labels = axes.get_legend_handles_labels()
    columns = max(1, min(3, 54 // (max(map(len, labels), default=0) + 7)))
    figure.set_figheight(figure.get_figheight() + 0.13 * ((len(labels) - 1) // columns))
    figure.legend(handles, labels, loc="outside upper right", ncols=columns)


def forest_figure(
    data: pd.DataFrame, by: str, names: Mapping[str, str], value: str, looks: Mapping[str, Look], label: str
) -> Figure:
    """A `forest` of tasks that fills a figure, without the rows that have no data."""
    names = {key: name for key, name in names.items() if key in set(data[by])}
    figure, grid = column_figure(0.6 + max(0.25, 0.07 * data.task.nunique()) * len(names))
    forest(grid[0, 0], data, by, names, value, looks)
    label_axis(figure, label)
    legend_above(figure, grid[0, 0])
    return figure


def label_axis(figure: Figure, label: str) -> None:
    """Below the only axes, which long names of rows may have left narrow."""
    figure.axes[0].set_xlabel(textwrap.fill(shorten(label, 80), 36))
