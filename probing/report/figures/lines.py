"""Curves with bands, one for each task."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes

from probing.report.figures.style import Look


def lines(axes: Axes, data: pd.DataFrame, x: str, y: str, looks: Mapping[str, Look]) -> None:
    """`data` also has `task`, and `low` and `high` for the band."""
    for task, look in looks.items():
        line = data[data.task == task].sort_values(x)
        if len(line):
            axes.fill_between(line[x], line.low, line.high, color=look.colour, alpha=0.2, linewidth=0)
            every = max(1, (len(line) - 1) // 12)
            axes.plot(line[x], line[y], linestyle=look.dashes, markersize=2.5, markevery=every, **look.points)
    axes.grid(axis="y")
