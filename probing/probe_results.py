"""What `probing.probe` returns."""

import shutil
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import pandas as pd

from probing.models.origin import EncoderLike
from probing.overview import Overview
from probing.report.parts import Plot
from probing.stats.results import Results
from semlink.io.errors import InputError
from semlink.parquet import read_table
from tasks.registry import suggest

if TYPE_CHECKING:
    from probing.probes.trained import TrainedProbe


class ProbeResults:
    """Each table of a study's `results` is an attribute. The files go when this object does, unless it is saved."""

    def __init__(self, folder: TemporaryDirectory, overview: Overview, encoder: EncoderLike) -> None:
        self._kept, self._folder, self._encoder = folder, Path(folder.name), encoder
        self._results = Results(self._folder, overview)
        self.tables = sorted(path.stem for path in self._folder.glob("results/*.parquet"))

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in vars(self).get("tables", ()):
            raise AttributeError(f"there is no table {name!r}; `tables` lists them")
        return self._results.table(name).copy()

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        rows = self.intervals[["task", "variant", "split", "metric", "value", "low", "high"]]
        shown = rows[rows.metric.isin(["accuracy", "mse"])].sort_values("variant", key=lambda names: names != "main")
        return shown.sort_values(["task", "split"], kind="stable").to_string(index=False, float_format="{:.3f}".format)

    def _repr_html_(self) -> str:
        from probing.report.build import opening_html

        return opening_html(self._results)

    @property
    def datasets(self) -> dict[str, pd.DataFrame]:
        """Each task as it was probed, with the splits that were made. `predictions.row` counts these rows."""
        return {path.stem: read_table(path).to_pandas() for path in sorted(self._folder.glob("datasets/*/*.parquet"))}

    @property
    def dropped(self) -> pd.DataFrame:
        """How many rows of each task were left out, and why."""
        return self._results.corpus_table(self._results.overview.corpora[0].name, "dropped").copy()

    @cached_property
    def figures(self) -> dict[str, Plot]:
        """The first of each kind goes by its kind, such as `mixes` or `layers`, and others by their files' names."""
        from probing.report.figures.plot import collect

        return {
            plot.name if number else kind: plot
            for kind, items in collect(self._results).items()
            for number, plot in enumerate(item for item in items if isinstance(item, Plot))
        }

    def plot(self, name: str = "mixes", path: str | Path | None = None) -> Plot:
        """One of `figures`, which a notebook shows. With `path` it is saved too, in the format of its ending."""
        from probing.report.figures.style import styled

        if name not in self.figures:
            raise InputError(f"there is no figure {name!r}", suggest(name, [*self.figures], "figures"))
        if path:
            with styled():
                self.figures[name].figure().savefig(path)
        return self.figures[name]

    def probe(self, task: str | None = None, seed: int | None = None) -> "TrainedProbe":
        from probing.probes.saved import load_probe

        return load_probe(self._folder, task, encoder=self._encoder, seed=seed)

    def save(self, folder: str | Path) -> Path:
        """Write what a study's folder holds, into a new or empty folder, and return the report's path."""
        from probing.report.build import write_report
        from probing.report.figures.plot import plot_all

        folder = Path(folder).expanduser()
        if folder.exists() and (folder.is_file() or any(folder.iterdir())):
            raise InputError("this is not empty, and nothing in it is replaced", "Name a new folder.", folder)
        folder.mkdir(parents=True, exist_ok=True)
        for part in self._folder.iterdir():
            shutil.copytree(part, folder / part.name)
        plot_all(folder, self._results.overview, folder)
        write_report(folder, self._results.overview, folder)
        return folder / "report.html"
