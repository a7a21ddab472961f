"""Corpora side by side, and encoders side by side."""

from collections.abc import Iterator
from itertools import cycle

import pandas as pd
from matplotlib.figure import Figure

from probing.report.figures.forest import forest, legend_above, mark_no_shift
from probing.report.figures.style import GREY, INK, column_figure, label_rows, shorten, task_looks
from probing.report.parts import Plot, Skipped
from probing.stats.mixes import NEGLIGIBLE
from probing.stats.names import ROLE_TASKS, mix_names, slug
from probing.stats.results import Results, where
from probing.stats.verdicts import predicate_shifts
from tasks.comparisons import BUILT_IN_COMPARISONS

_CORPUS_CAPTION = (
    "Centres of gravity at the last epoch, for the tasks that corpora share. Lines span the seeds, and the dotted line "
    "is the uniform mix. A smaller corpus gives fewer updates, which alone keeps its mixes nearer that line."
)
_ENCODER_CAPTION = (
    "Above: dev accuracy, with 95% intervals over sentences. Below: the centre of the predicate's mix less PropBank's, "
    "as a share of each encoder's depth, with 95% intervals over seeds. Shifts in the grey band count as negligible."
)


def corpus_plots(results: Results) -> Iterator[Plot | Skipped]:
    if len(results.overview.corpora) < 2:
        yield Skipped("Corpora side by side", "the study has one corpus")
        return
    for encoder, short in results.encoder_names.items():
        title = f"Corpora side by side: {short}"
        centres = results.table("centres", encoder=encoder, variant="main", checkpoint="last")
        shared = centres.groupby("task").corpus.transform("nunique") > 1
        data = centres[shared & ~centres.task.str.startswith("spr.")]
        data = pd.concat(where(data, corpus=corpus.name) for corpus in results.overview.corpora)  # the study's order
        if data.empty:
            yield Skipped(title, "no task was trained on two corpora (proto-roles aside)")
        else:
            yield Plot(slug("corpora", short), title, _CORPUS_CAPTION, data, draw_corpora)


def draw_corpora(data: pd.DataFrame) -> Figure:
    names, corpora = mix_names(data.task, data.side), data.corpus.nunique()
    rows = {mix: row for row, mix in enumerate(names)}
    figure, grid = column_figure(0.55 + 0.12 * ((corpora + 2) // 3) + max(0.19, 0.07 * corpora) * len(names))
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


def encoder_plots(results: Results) -> Iterator[Plot | Skipped]:
    if len(results.overview.encoders) < 2:
        yield Skipped("Encoders side by side", "the study has one encoder")
        return
    for corpus in (info.name for info in results.overview.corpora):
        title = f"Encoders side by side: {corpus}"
        scores = results.table("intervals", corpus=corpus, variant="main", split="dev", metric="accuracy")
        shifts = where(predicate_shifts(results.table("shifts")), corpus=corpus, variant="main")
        shares = shifts[["difference", "low", "high"]].div(shifts.layers, axis=0)
        shifts = shifts.assign(metric="shift", value=shares.difference, low=shares.low, high=shares.high)
        columns = ["encoder", "corpus", "task", "metric", "value", "low", "high"]
        data = pd.concat([scores[scores.task.isin(ROLE_TASKS)][columns], shifts[columns]])
        if data.empty:
            yield Skipped(title, "no role task was trained on this corpus")
        else:
            data = data.assign(name=data.encoder.map(results.encoder_names))
            yield Plot(slug("encoders", corpus), title, _ENCODER_CAPTION, data, draw_encoders)


def draw_encoders(data: pd.DataFrame) -> Figure:
    labels = {"accuracy": "dev accuracy", "shift": "shift, as a share of the depth"}
    metrics = [metric for metric in labels if metric in set(data.metric)]
    names = {name: name for name in sorted(set(data.name))}
    figure, grid = column_figure(0.2 + (0.45 + 0.27 * len(names)) * len(metrics), len(metrics))
    for axes, metric in zip(grid[:, 0], metrics, strict=True):
        forest(axes, data[data.metric == metric], "name", names, "value", task_looks(BUILT_IN_COMPARISONS["roles"]))
        axes.set_xlabel(labels[metric])
        if metric == "shift":
            mark_no_shift(axes, NEGLIGIBLE)
    legend_above(figure, grid[0, 0])
    return figure
