"""The tests on verbs that the probe never saw."""

from collections.abc import Iterator, Mapping
from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from probing.controls import MAIN
from probing.knowledge.variants import SCORES, UNSEEN_VERBS, VERB_CLASS
from probing.report.figures.forest import forest, legend_above
from probing.report.figures.lines import lines
from probing.report.figures.style import COLUMN_WIDTH, Look, layer_axis, task_looks
from probing.report.parts import Plot
from probing.report.tables.knowledge import tested_cases
from probing.stats.results import Results, where

_CAPTION = (
    "Accuracy on verbs that training lacked, as a mean over verbs, with 95% intervals over verbs. A flat line is the "
    "best of the nulls: " + ", ".join(name for variant, name in SCORES[VERB_CLASS].items() if variant != MAIN) + "."
)


def plots(results: Results) -> Iterator[Plot]:
    for case in tested_cases(results):
        if len(data := case.table("knowledge")):
            drawing = partial(draw, looks=task_looks(case.comparison))
            yield Plot(case.stem("knowledge"), f"Unseen verbs: {case.place}", _CAPTION, data, drawing)


def draw(data: pd.DataFrame, looks: Mapping[str, Look]) -> Figure:
    heights = {
        test: height for test, height in {VERB_CLASS: 1.45, UNSEEN_VERBS: 1.75}.items() if test in set(data.test)
    }
    figure = Figure(figsize=(COLUMN_WIDTH, 0.2 + sum(heights.values())), layout="constrained")
    # Apart, so that the long names of the second panel's rows take no width from the first.
    panels = figure.subfigures(len(heights), squeeze=False, height_ratios=list(heights.values()))
    for panel, test in zip(panels[:, 0], heights, strict=True):
        (_classes if test == VERB_CLASS else _roles)(panel.subplots(), where(data, test=test), looks)
    legend_above(figure, figure.axes[0])
    return figure


def _classes(axes: Axes, rows: pd.DataFrame, looks: Mapping[str, Look]) -> None:
    by_layer = where(rows, variant=MAIN).dropna(subset="layer")
    lines(axes, by_layer, "layer", "value", looks)
    nulls = rows[rows.layer.isna() & rows.variant.isin(SCORES[VERB_CLASS]) & (rows.variant != MAIN)]
    for task, best in nulls.groupby("task").value.max().items():
        axes.axhline(best, color=looks[task].colour, linestyle=looks[task].dashes, linewidth=0.8)
    layer_axis(axes, 0, int(by_layer.layer.max()))
    axes.set(xlabel="layer", ylabel="the verb's class", ylim=(0, None))


def _roles(axes: Axes, rows: pd.DataFrame, looks: Mapping[str, Look]) -> None:
    names = {variant: name for variant, name in SCORES[UNSEEN_VERBS].items() if variant in set(rows.variant)}
    forest(axes, rows, "variant", names, "value", looks)
    axes.set(xlabel="its arguments' roles", xlim=(0, None))
