"""Rows of estimates with their intervals, one marker for each formalism."""

import textwrap
from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from probing.report.figures.style import FAINT, GREY, formalism_style, label_rows, shorten
from probing.stats.names import ROLE_NAMES, ROLE_TASKS


def forest(axes: Axes, data: pd.DataFrame, by: str, names: Mapping[str, str], value: str) -> None:
    """`data` has `task`, `low`, `high`, the column `value`, and the column `by`, whose values `names` orders."""
    tasks = [task for task in ROLE_TASKS if task in set(data.task)]
    rows = {key: row for row, key in enumerate(names)}
    for index, task in enumerate(tasks):
        points = data[data.task == task]
        heights = points[by].map(rows) + 0.24 * (index - (len(tasks) - 1) / 2)
        style = formalism_style(ROLE_TASKS[task])
        axes.hlines(heights, points.low, points.high, color=style["color"])
        axes.plot(points[value], heights, linestyle="", label=ROLE_NAMES[task], **style)
    for row in range(1, len(names)):
        axes.axhline(row - 0.5, color=FAINT, linewidth=0.5)
    label_rows(axes, [textwrap.fill(shorten(name, 36), 22) for name in names.values()])
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.spines["left"].set_visible(False)


def mark_no_shift(axes: Axes, margin: float) -> None:
    axes.axvspan(-margin, margin, color=FAINT, alpha=0.7, linewidth=0, zorder=0)
    axes.axvline(0, color=GREY, linewidth=0.6, zorder=1)


def legend_above(figure: Figure, axes: Axes) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper right", ncols=3)
