"""Scores of probes that see one layer, or all layers up to one."""

from collections.abc import Iterator, Mapping
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from probing.controls import variants
from probing.report.figures.forest import legend_above
from probing.report.figures.lines import lines
from probing.report.figures.style import Look, column_figure, group_looks, layer_axis, shorten
from probing.report.parts import Plot
from probing.report.scoring import one_metric, score_name
from probing.stats.metrics import MAIN_METRICS
from probing.stats.names import slug
from probing.stats.results import Results, on_split

_CAPTION = "Scores of probes by layer. Layer 0 is the embeddings. Lines are means over seeds, and bands span the seeds."


def plots(results: Results) -> Iterator[Plot]:
    for encoder, corpus in results.pairs():
        scores = on_split(results.table("layers", encoder=encoder, corpus=corpus.name), "dev", "test", "ood")
        keys = ["encoder", "corpus", "task", "variant", "split", "metric", "layer"]
        data = scores[scores.metric.isin(MAIN_METRICS)].groupby(keys, as_index=False).value
        data = data.agg(value="mean", low="min", high="max")
        for group, tasks in results.task_groups(corpus.name, data.task).items():
            name = slug("layers", results.encoder_names[encoder], corpus.name, group)
            title = f"Scores by layer, {group}: {results.describe(encoder, corpus.name)}"
            looks = group_looks(results, corpus.name, group, tasks)
            yield Plot(name, title, _CAPTION, one_metric(data[data.task.isin(tasks)]), partial(draw, looks=looks))


def draw(data: pd.DataFrame, looks: Mapping[str, Look]) -> Figure:
    panels = {variant: title for variant, (title, _) in variants().items() if variant in set(data.variant)}
    figure, grid = column_figure(1.9, 1, len(panels), sharey=True)
    last = data.layer.max()
    for axes, (variant, title) in zip(grid[0], panels.items(), strict=True):
        lines(axes, data[data.variant == variant], "layer", "value", looks)
        layer_axis(axes, 0, last)
        axes.set(title=shorten(title, 48 // len(panels)), xlabel="layer", xlim=(-0.04 * last, 1.04 * last))
    grid[0, 0].set_ylabel(score_name(data))
    legend_above(figure, grid[0, 0])
    return figure
