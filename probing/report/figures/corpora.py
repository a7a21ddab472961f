"""Corpora side by side."""

from collections.abc import Iterator
from itertools import cycle

import pandas as pd
from matplotlib.figure import Figure

from probing.controls import MAIN
from probing.report.figures.forest import legend_above
from probing.report.figures.style import GREY, INK, column_figure, label_rows, shorten
from probing.report.parts import Plot
from probing.stats.names import mix_names, slug
from probing.stats.results import Results, where

_CAPTION = (
    "Centres of gravity at the last epoch, for the tasks that corpora share. Lines span the seeds, and the dotted line "
    "is the uniform mix. A smaller corpus gives fewer updates, which alone keeps its mixes nearer that line."
)


def plots(results: Results) -> Iterator[Plot]:
    for encoder, short in results.encoder_names.items():
        title = f"Corpora side by side: {short}"
        centres = results.table("centres", encoder=encoder, variant=MAIN, checkpoint="last")
        shared = centres.groupby("task").corpus.transform("nunique") > 1
        data = centres[shared & ~centres.task.str.startswith("spr.")]
        data = pd.concat(where(data, corpus=corpus.name) for corpus in results.overview.corpora)  # the study's order
        if len(data):
            yield Plot(slug("corpora", short), title, _CAPTION, data, draw)


def draw(data: pd.DataFrame) -> Figure:
    names, corpora = mix_names(data.task, data.side), data.corpus.nunique()
    rows = {mix: row for row, mix in enumerate(names)}
    figure, grid = column_figure(0.67 + max(0.19, 0.07 * corpora) * len(names))
    axes = grid[0, 0]
    looks = zip(cycle("ovDP<X>"), cycle((INK, "white")), data.groupby("corpus", sort=False), strict=False)
    for index, (marker, fill, (corpus, points)) in enumerate(looks):
        offset = 0.7 * ((index + 0.5) / corpora - 0.5)
        heights = [rows[mix] + offset for mix in zip(points.task, points.side, strict=True)]
        axes.hlines(heights, points.lowest, points.highest, color=INK, linewidth=0.7)
        axes.plot(points.centre, heights, marker, color=fill, mec=INK, mew=0.6, label=shorten(corpus, 14))
    axes.axvline((data.layers.max() + 1) / 2, color=GREY, linewidth=0.7, linestyle=":", zorder=1)
    label_rows(axes, [shorten(name, 22) for name in names.values()])
    axes.grid(axis="y")
    axes.locator_params(axis="x", nbins=5)
    axes.spines["left"].set_visible(False)
    axes.set_xlabel("centre of gravity, in layers")
    legend_above(figure, axes)
    return figure
