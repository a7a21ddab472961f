"""Figure 1: how alike the words of one sentence are, layer by layer."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from probing.report import paper
from probing.report.figures.style import SHADES, column_figure, shorten
from probing.report.fonts import legible
from probing.report.parts import Plot
from probing.stats.names import slug
from probing.stats.results import Results

_MOST_NAMED_WORDS = 20
_CAPTION = (
    "Cosine similarity between the words of one sentence, from the embeddings (layer 0) to the top. Darker is more "
    "alike, and the diagonal is left blank. Words are numbered where the corpus may not be quoted or the sentence is "
    "long. The data file has every layer."
)


def plots(results: Results) -> Iterator[Plot]:
    for encoder, corpus in results.pairs() if results.has("similarities") else ():
        title = paper.numbered(results, "Figure 1", f"Word similarity: {results.describe(encoder, corpus.name)}")
        data = results.table("similarities", encoder=encoder, corpus=corpus.name)
        if data.empty or data.i.nunique() < 2:
            continue
        if not corpus.quote:
            data = data.drop(columns=["word_i", "word_j"])
        yield Plot(slug("figure1-similarity", results.encoder_names[encoder], corpus.name), title, _CAPTION, data, draw)


def draw(data: pd.DataFrame) -> Figure:
    layers = np.unique(data.layer)
    layers = layers[np.unique(np.linspace(0, len(layers) - 1, 4).round().astype(int))]
    shown = data[data.layer.isin(layers) & (data.i != data.j)]
    words, size = _words(data), data.i.nunique()
    figure, grid = column_figure(3.45 if words else 3.3, 2, 2)
    for index, axes in enumerate(grid.flat):
        if index >= len(layers):
            axes.remove()
            continue
        matrix = shown[shown.layer == layers[index]].pivot(index="i", columns="j", values="similarity")
        edges = np.arange(size + 1) + 0.5
        mesh = axes.pcolormesh(
            edges, edges, matrix, cmap=SHADES, vmin=shown.similarity.min(), vmax=shown.similarity.max()
        )
        axes.invert_yaxis()
        axes.set_title(f"layer {layers[index]}")
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0, labelsize=min(6, 76 / size) if words else 6)
        for axis, outer in ((axes.xaxis, index + 2 >= len(layers)), (axes.yaxis, index % 2 == 0)):
            if not outer:
                axis.set_ticks([])
            elif words:
                axis.set_ticks(range(1, size + 1), words, rotation=90 if axis is axes.xaxis else 0)
            else:
                axis.set_major_locator(MaxNLocator(5, integer=True))
                axis.set_label_text("word")
    bar = figure.colorbar(mesh, ax=figure.axes, location="bottom", aspect=40, shrink=0.8, pad=0.02)
    bar.set_label("cosine similarity")
    return figure


def _words(data: pd.DataFrame) -> list[str]:
    """Tick labels. A word that no font can draw gets its number."""
    if "word_i" not in data or data.i.nunique() > _MOST_NAMED_WORDS:
        return []
    return [
        shorten(word, 12) if legible(word) == word else f"word {number}"
        for number, word in enumerate(data.groupby("i").word_i.first(), 1)
    ]
