"""One look for every figure."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from probing.report.fonts import FAMILY, legible
from probing.stats.results import Results
from tasks.comparisons import Comparison

COLUMN_WIDTH = 3.03  # inches: one column of an ACL paper
INK, GREY, FAINT = "#1c2128", "#6b7480", "#e2e5e9"

# Dark, middle and light, each with its own marker and dashes, so that they differ in greyscale too.
PALETTE = ("#173f73", "#d1600a", "#58bd9c", "#8a3f8f", "#e6c229", "#6b7480", "#b3264a")
_MARKERS = "os^DvP<X"
_DASHES = ("-", "--", ":", "-.")
SHADES = LinearSegmentedColormap.from_list("shades", ["#f8f7fb", "#aca1cb", "#3d2f63"])  # no series' colour

RC: dict[Any, Any] = {
    "font.family": FAMILY,
    "font.size": 6.5,
    "text.parse_math": False,  # a corpus word such as $x^$ is text
    "text.color": INK,
    "axes.titlesize": 7,
    "axes.titlepad": 3,
    "axes.labelpad": 2,
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.0,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.0,
    "legend.borderaxespad": 0.1,
    "figure.titlesize": 7,
    "savefig.dpi": 300,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    **{f"{axis}tick.major.{key}": size for axis in "xy" for key, size in (("size", 2), ("width", 0.5), ("pad", 1.5))},
}


@dataclass(frozen=True)
class Look:
    """How one series is named and drawn."""

    name: str
    colour: str
    marker: str
    dashes: Any

    @classmethod
    def nth(cls, index: int, name: str, colour: str | None = None) -> "Look":
        colours, markers, dashes = (kinds[index % len(kinds)] for kinds in (PALETTE, _MARKERS, _DASHES))
        return cls(name, colour or colours, markers, dashes)

    @property
    def points(self) -> dict[str, Any]:
        """Keywords for `plot`."""
        edge = {"markeredgecolor": INK, "markeredgewidth": 0.3}
        return {"color": self.colour, "marker": self.marker, "label": shorten(self.name, 22), **edge}


def looks_of(names: Mapping[str, str], colours: Mapping[str, str] = {}) -> dict[str, Look]:
    """A look for each key of `names`, in their order."""
    return {key: Look.nth(index, name, colours.get(key)) for index, (key, name) in enumerate(names.items())}


def task_looks(comparison: Comparison) -> dict[str, Look]:
    return looks_of({task: comparison.name_of(task) for task in comparison.tasks}, comparison.colours)


def group_looks(results: Results, corpus: str, group: str, tasks: Iterable[str]) -> dict[str, Look]:
    """For one of `Results.task_groups`."""
    comparison = results.comparisons[corpus].get(group)
    return task_looks(comparison) if comparison else looks_of({task: task for task in tasks})


def styled() -> AbstractContextManager[None]:
    return matplotlib.style.context(["default", RC])


def column_figure(height: float, rows: int = 1, columns: int = 1, **options: Any) -> tuple[Figure, np.ndarray]:
    """A figure one column wide and `height` inches high, with a two-dimensional array of axes."""
    figure = Figure(figsize=(COLUMN_WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


def label_rows(axes: Axes, labels: list[str]) -> None:
    """Name the rows 0, 1, ... from the top."""
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)


def layer_axis(axes: Axes, first: int, last: int, ticks: int = 6) -> None:
    """Whole-numbered ticks that do not crowd at any depth."""
    axes.set_xlim(first - 0.5, last + 0.5)
    axes.xaxis.set_major_locator(MaxNLocator(ticks, integer=True, min_n_ticks=1, steps=[1, 2, 4, 8, 10]))


def shorten(text: str, width: int) -> str:
    """Cut from the middle, since names often differ only at their ends. Every text from outside passes here."""
    text = legible(text)
    half = (width - 1) // 2
    return text if len(text) <= width else f"{text[: width - 1 - half]}…{text[-half:]}"
