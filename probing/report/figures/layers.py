"""Scores of probes that see one layer, or all layers up to one."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from probing.report.figures.forest import legend_above
from probing.report.figures.style import DASHES, GREY, column_figure, formalism_style, layer_axis
from probing.report.parts import Plot, Skipped
from probing.stats.names import ROLE_NAMES, ROLE_TASKS, in_order, slug
from probing.stats.results import Results

_PANELS = {"single-layer": "one layer alone", "cumulative": "all layers up to it"}
_METRICS = {"accuracy": "dev accuracy", "mse": "dev mean squared error"}
_CAPTION = (
    "Scores of probes that read one layer alone, and of probes that mix all layers up to one. Layer 0 is the "
    "embeddings. Lines are means over seeds, and bands span the seeds."
)


def plots(results: Results) -> Iterator[Plot | Skipped]:
    for encoder, corpus in results.pairs():
        place = results.describe(encoder, corpus.name)
        scores = results.table("layers", encoder=encoder, corpus=corpus.name, split="dev")
        keys = ["encoder", "corpus", "task", "variant", "metric", "layer"]
        data = scores[scores.metric.isin(_METRICS)].groupby(keys, as_index=False).value
        data = data.agg(value="mean", lowest="min", highest="max")
        if data.empty:
            yield Skipped(f"Scores by layer: {place}", "neither the single-layer nor the cumulative control was run")
        # The role tasks share a figure. Other tasks have scales of their own.
        groups = {task: "roles" if task in ROLE_TASKS else task for task in in_order(data.task)}
        for group in dict.fromkeys(groups.values()):
            name = slug("layers", results.encoder_names[encoder], corpus.name, group)
            yield Plot(name, f"Scores by layer, {group}: {place}", _CAPTION, data[data.task.map(groups) == group], draw)


def draw(data: pd.DataFrame) -> Figure:
    variants = [variant for variant in _PANELS if variant in set(data.variant)]
    figure, grid = column_figure(1.9, 1, len(variants), sharey=True)
    last = data.layer.max()
    for axes, variant in zip(grid[0], variants, strict=True):
        scores = data[data.variant == variant]
        for task in in_order(scores.task):
            line, formalism = scores[scores.task == task], ROLE_TASKS.get(task)
            style = {**formalism_style(formalism), "linestyle": DASHES[formalism]} if formalism else {"color": GREY}
            axes.fill_between(line.layer, line.lowest, line.highest, color=style["color"], alpha=0.2, linewidth=0)
            label = ROLE_NAMES.get(task, task)
            axes.plot(line.layer, line.value, label=label, markersize=2.5, markevery=max(1, last // 12), **style)
        layer_axis(axes, 0, last)
        axes.set_xlim(-0.04 * last, 1.04 * last)
        axes.set(title=_PANELS[variant], xlabel="layer")
        axes.grid(axis="y")
    grid[0, 0].set_ylabel(_METRICS[data.metric.iloc[0]])
    legend_above(figure, grid[0, 0])
    return figure
