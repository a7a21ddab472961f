"""The list of figures, and writing them."""

from collections.abc import Callable, Iterable
from pathlib import Path

from probing.overview import Overview
from probing.report import rolesets
from probing.report.figures import (
    anchors,
    controls,
    corpora,
    encoders,
    knowledge,
    layers,
    mixes,
    shifts,
    similarity,
    slices,
)
from probing.report.figures.style import styled
from probing.report.parts import Plot, Skipped, named_apart
from probing.stats.results import Results
from semlink.io.atomic import atomic_path
from semlink.parquet import write_table

# The report's template places each figure by its key.
FIGURES: dict[str, Callable[[Results], Iterable[Plot | Skipped]]] = {
    "similarity": similarity.plots,
    "mixes": mixes.task_plots,
    "anchors": anchors.plots,
    "proto_roles": mixes.proto_role_plots,
    "shifts": shifts.plots,
    "shift_curves": shifts.curve_plots,
    "knowledge": knowledge.plots,
    "slices": slices.plots,
    "controls": controls.plots,
    "layers": layers.plots,
    "corpora": corpora.plots,
    "encoders": encoders.plots,
    "checkpoints": encoders.checkpoint_plots,
    "rolesets": rolesets.plots,
}


def collect(results: Results) -> dict[str, list[Plot | Skipped]]:
    """Every figure's data, or the reason that there is none. Nothing is drawn."""
    names: set[str] = set()
    return {key: [named_apart(item, names) for item in figure(results)] for key, figure in FIGURES.items()}


def plot_all(folder: Path, overview: Overview, out: Path) -> None:
    """Write each figure of the study in `folder` to `out/figures`, as PNG, PDF and Parquet."""
    for items in collect(Results(folder, overview)).values():
        for plot in items:
            if isinstance(plot, Plot):
                _write(plot, out)


def figure_path(folder: Path, plot: Plot, extension: str) -> Path:
    return folder / "figures" / f"{plot.name}.{extension}"


def _write(plot: Plot, folder: Path) -> None:
    png, pdf, data = (figure_path(folder, plot, extension) for extension in ("png", "pdf", "parquet"))
    write_table(plot.data, data)
    with styled():
        figure = plot.figure()
        with atomic_path(png) as partial:
            figure.savefig(partial, format="png")
        figure.set_layout_engine("none")  # it is laid out now, and that is half the time of saving
        with atomic_path(pdf) as partial:
            figure.savefig(partial, format="pdf", metadata={"CreationDate": None})
