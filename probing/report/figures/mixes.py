"""Figures 2 and 4: the weight that each probe gives to each layer."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from probing.controls import MAIN
from probing.report import paper
from probing.report.figures.style import GREY, INK, column_figure, label_rows, layer_axis, shorten, task_looks
from probing.report.parts import Plot
from probing.stats.names import PROTO_ROLES, SIDES, mix_names, property_name, slug
from probing.stats.results import Results

_READING = (
    "Mean over seeds at the last epoch. Each row's line is the uniform mix that training starts from: layers above it "
    "gained weight, and layers below it lost some. The diamond is the centre of gravity."
)
_FLOOR = 1 / 8  # of the uniform weight; on a log scale, an abandoned layer would flatten every other bar
_PLAIN = "#aab2bd"
_PROTO_ROLE_STYLES = {"A": ("Proto-Agent (A)", "#6d5a96"), "P": ("Proto-Patient (P)", "#cfb3de")}


def task_plots(results: Results) -> Iterator[Plot]:
    for encoder, corpus in results.pairs():
        title = paper.numbered(results, "Figure 2", f"Layer mixes: {results.describe(encoder, corpus.name)}")
        data = _mean_mixes(results, encoder, corpus.name, proto_roles=False)
        name = slug("figure2-mixes", results.encoder_names[encoder], corpus.name)
        caption = f"The weight that each probe gives to each layer. {_READING}"
        compared = reversed(results.comparisons[corpus.name].values())
        colours = {task: look.colour for each in compared for task, look in task_looks(each).items()}
        if len(data):
            yield Plot(name, title, caption, data, partial(draw_tasks, colours=colours))


def proto_role_plots(results: Results) -> Iterator[Plot]:
    for encoder, corpus in results.pairs():
        title = f"Figure 4. Proto-role mixes: {results.describe(encoder, corpus.name)}"
        data = _mean_mixes(results, encoder, corpus.name, proto_roles=True)
        if len(data):
            name = slug("figure4-proto-roles", results.encoder_names[encoder], corpus.name)
            caption = f"The weight that each proto-role probe gives to each layer. {_READING}"
            yield Plot(name, title, caption, data.assign(proto_role=data.task.map(PROTO_ROLES)), draw_proto_roles)


def _mean_mixes(results: Results, encoder: str, corpus: str, proto_roles: bool) -> pd.DataFrame:
    chosen = {"encoder": encoder, "corpus": corpus, "variant": MAIN, "checkpoint": "last"}
    mixes = results.table("mixes", **chosen)
    mixes = mixes[mixes.task.str.startswith("spr.") == proto_roles]
    means = mixes.groupby([*chosen, "task", "side", "layer"], as_index=False).weight.mean()
    return means.merge(results.table("centres", **chosen)[["task", "side", "centre"]])


def draw_tasks(data: pd.DataFrame, colours: Mapping[str, str]) -> Figure:
    names = mix_names(data.task, data.side)
    figure, grid = column_figure(0.6 + 0.27 * len(names))
    axes, mixes = grid[0, 0], dict(iter(_with_heights(data, figure).groupby(["task", "side"])))
    for row, (task, side) in enumerate(names):
        _strip(axes, row, mixes[task, side], colours.get(task, _PLAIN))
    label_rows(axes, [shorten(name, 22) for name in names.values()])
    _frame(axes, data.layer.max(), ticks=12)
    centres = axes.secondary_yaxis("right")
    centres.set_ticks(range(len(names)), [f"{mixes[mix].centre.iloc[0]:.2f}" for mix in names])
    centres.tick_params(length=0, pad=3)
    centres.spines[:].set_visible(False)
    axes.annotate("centre", (1, 1), (1, 1), xycoords="axes fraction", textcoords="offset points")
    return figure


def draw_proto_roles(data: pd.DataFrame) -> Figure:
    tasks = list(dict.fromkeys(task for task, _ in mix_names(data.task, data.side)))
    figure, grid = column_figure(0.9 + 0.27 * len(tasks), 1, 2, sharey=True)
    data = _with_heights(data, figure)
    for axes, side, title in zip(grid[0], SIDES, ("predicate (src)", "argument (tgt)"), strict=True):
        for task, mix in data[data.side == side].groupby("task"):
            _, colour = _PROTO_ROLE_STYLES.get(PROTO_ROLES.get(task, ""), ("", _PLAIN))
            _strip(axes, tasks.index(task), mix, colour)
        label_rows(axes, [shorten(property_name(task), 24) for task in tasks])
        _frame(axes, data.layer.max(), ticks=4)
        axes.set_title(title)
    patches = [Patch(color=colour, label=label) for label, colour in _PROTO_ROLE_STYLES.values()]
    figure.legend(handles=patches, loc="outside upper right", ncols=2, handlelength=1)
    return figure


def _with_heights(data: pd.DataFrame, figure: Figure) -> pd.DataFrame:
    """Each bar's height in rows, on one log scale for the whole figure, which its foot states."""
    ratio = (data.weight * data.layer.max()).clip(lower=_FLOOR)
    lowest = f"{ratio.min():.2f}" if ratio.min() > _FLOOR else "⅛ or less"
    figure.supxlabel(f"bars: {lowest} to {ratio.max():.2f} times the uniform weight, log scale", size=6, color=GREY)
    return data.assign(height=0.47 * np.log(ratio) / max(np.log(ratio).abs().max(), 1e-3))


def _strip(axes: Axes, row: int, mix: pd.DataFrame, colour: str) -> None:
    """The y axis points down."""
    heights = mix.sort_values("layer").height.to_numpy()
    edges = np.arange(len(heights) + 1) + 0.5
    axes.stairs(row - heights, edges, baseline=row, fill=True, color=colour, linewidth=0)
    axes.plot(edges[[0, -1]], [row, row], color=GREY, linewidth=0.4)
    axes.plot(mix.centre.iloc[0], row, "D", color="white", markeredgecolor=INK, markeredgewidth=0.6, markersize=2.8)


def _frame(axes: Axes, layers: int, ticks: int) -> None:
    layer_axis(axes, 1, layers, ticks)
    axes.spines["left"].set_visible(False)
    axes.set_xlabel("layer")
