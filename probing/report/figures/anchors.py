"""Figure 3: which anchor task's mix each target's mix resembles."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.colors import ListedColormap, PowerNorm
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from probing.report import paper
from probing.report.figures.style import INK, SHADES, column_figure, label_rows, shorten
from probing.report.parts import Plot
from probing.stats.names import mix_names, slug
from probing.stats.results import Results

_SHADES = ListedColormap(SHADES(np.linspace(0.62, 0, 128)))  # light enough for ink at both ends
_MOST_ANCHORS_WITH_VALUES = 7
_CAPTION = (
    "KL(target mix ‖ anchor mix) at the last epoch, as a mean over seeds. Darker cells are mixes that are more alike, "
    "and a box marks each target's nearest anchor."
)


def plots(results: Results) -> Iterator[Plot]:
    for encoder, corpus in results.pairs():
        title = paper.numbered(results, "Figure 3", f"Anchor map: {results.describe(encoder, corpus.name)}")
        anchors = results.table("anchors", encoder=encoder, corpus=corpus.name, checkpoint="last")
        if len(anchors):
            data = anchors.groupby(list(anchors.columns.drop(["seed", "kl"])), as_index=False).kl.mean()
            yield Plot(
                slug("figure3-anchors", results.encoder_names[encoder], corpus.name), title, _CAPTION, data, draw
            )


def draw(data: pd.DataFrame) -> Figure:
    targets, anchors = mix_names(data.target, data.target_side), mix_names(data.anchor, data.anchor_side)
    targets = dict(sorted(targets.items(), key=lambda item: item[0][1]))  # predicates together, then arguments
    divergence = data.set_index(["target", "target_side", "anchor", "anchor_side"]).kl.to_dict()
    values = np.array([[divergence[*target, *anchor] for anchor in anchors] for target in targets])
    # Three digits tell cells apart only in a unit that suits them.
    top = values[np.isfinite(values)].max(initial=1e-9)  # an anchor weight that underflowed gives infinity
    unit, scale = ("nats", 1) if top >= 0.1 else ("nats × 1000", 1000)
    values, top = values * scale, top * scale

    figure, grid = column_figure(1.15 + 0.21 * len(targets))
    axes = grid[0, 0]
    edges = (np.arange(size + 1) - 0.5 for size in (len(anchors), len(targets)))
    mesh = axes.pcolormesh(*edges, values, cmap=_SHADES, norm=PowerNorm(0.5, 0, top), ec="white", lw=0.5)
    for row, target in enumerate(targets):
        others = [column for column, anchor in enumerate(anchors) if anchor != target]
        if others:
            nearest = others[values[row, others].argmin()]
            axes.add_patch(Rectangle((nearest - 0.5, row - 0.5), 1, 1, fill=False, ec=INK, lw=1.2, clip_on=False))
    if len(anchors) <= _MOST_ANCHORS_WITH_VALUES:
        for (row, column), value in np.ndenumerate(values):
            axes.text(column, row, f"{value:.{2 if top < 10 else 1}f}", ha="center", va="center", size=6)
    label_rows(axes, [shorten(name, 26) for name in targets.values()])
    upright = len(anchors) > _MOST_ANCHORS_WITH_VALUES
    axes.set_xticks(
        range(len(anchors)),
        [shorten(name, 16) for name in anchors.values()],
        rotation=90 if upright else 35,
        rotation_mode="xtick",
        size=min(6.5, 130 / len(anchors)),
    )
    axes.tick_params(length=0, pad=3)
    axes.spines[:].set_visible(False)
    bar = figure.colorbar(mesh, location="top", aspect=35, ticks=MaxNLocator(3), pad=0.03)
    bar.set_label(f"KL(target ‖ anchor), {unit}")
    return figure
