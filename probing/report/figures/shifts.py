"""The shift that a comparison's verdict is about: beside its controls, and by epoch."""

from collections.abc import Iterator, Mapping
from functools import partial

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from probing.controls import MAIN, variants
from probing.report.figures.forest import forest_figure, legend_above, mark_no_shift
from probing.report.figures.lines import lines
from probing.report.figures.style import FAINT, GREY, Look, column_figure, shorten, task_looks
from probing.report.parts import Plot
from probing.stats.results import Case, Results
from probing.stats.shifts import NEGLIGIBLE, in_question


def _label(case: Case) -> str:
    return f"centre less {case.comparison.name_of(case.comparison.reference)}'s, in layers"


def plots(results: Results) -> Iterator[Plot]:
    for case in results.cases:
        if len(data := in_question(case)):
            drawn = [variants()[variant][0] for variant in data.variant[data.interval == "draws"].unique()]
            caption = (
                "Left of zero, the probe reads lower layers. Lines are 95% intervals over seeds"
                + "".join(f", and over draws for {title}" for title in drawn)
                + ". Shifts in the grey band are negligible."
            )
            title = f"Shift of the {case.sides[case.side]}'s mix: {case.place}"
            drawing = partial(draw, looks=task_looks(case.comparison), label=_label(case))
            yield Plot(case.stem("shifts"), title, caption, data, drawing)


def draw(data: pd.DataFrame, looks: Mapping[str, Look], label: str) -> Figure:
    by_kind = sorted(variants().items(), key=lambda item: (item[0] != MAIN, item[1][1].kind != "resampling"))
    figure = forest_figure(data, "variant", {name: title for name, (title, _) in by_kind}, "difference", looks, label)
    mark_no_shift(figure.axes[0], NEGLIGIBLE * data.layers.max())
    return figure


def curve_plots(results: Results) -> Iterator[Plot]:
    caption = (
        "The shift after each epoch, with 95% intervals over seeds. Shifts in the grey band are negligible. A curve "
        "that has not levelled off would give another size after longer training."
    )
    for case in results.cases:
        if len(data := case.table("shift_curves", side=case.side, baseline=case.comparison.reference)):
            data = data.assign(layers=in_question(case).layers.max())
            title = f"Shift of the {case.sides[case.side]}'s mix by epoch: {case.place}"
            drawing = partial(draw_curves, looks=task_looks(case.comparison), label=_label(case))
            yield Plot(case.stem("shift-by-epoch"), title, caption, data, drawing)


def draw_curves(data: pd.DataFrame, looks: Mapping[str, Look], label: str) -> Figure:
    figure, grid = column_figure(2.0)
    axes, margin = grid[0, 0], NEGLIGIBLE * data.layers.max()
    axes.axhspan(-margin, margin, color=FAINT, alpha=0.7, linewidth=0, zorder=0)
    axes.axhline(0, color=GREY, linewidth=0.6)
    lines(axes, data, "epoch", "difference", looks)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    axes.set(xlabel="epoch", ylabel=shorten(label, 36))
    legend_above(figure, axes)
    return figure
