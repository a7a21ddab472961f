"""Read access to a study's output folder."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import pandas as pd
import pyarrow.compute as pc
import pyarrow.parquet as pq

from probing.overview import CorpusInfo, Overview
from probing.stats.names import short_names
from semlink.parquet import read_table


class Results:
    """Each table is read once and shared, so callers must not change one in place."""

    def __init__(self, folder: Path, overview: Overview) -> None:
        self.folder, self.overview = folder, overview
        self.encoder_names = short_names(overview.encoders)
        self._tables: dict[Path, pd.DataFrame] = {}

    def _read(self, path: Path) -> pd.DataFrame:
        if path not in self._tables:
            self._tables[path] = read_table(path).to_pandas()
        return self._tables[path]

    def table(self, name: str, **equal: object) -> pd.DataFrame:
        """The rows of `results/NAME.parquet` whose columns have the given values."""
        return where(self._read(self.folder / "results" / f"{name}.parquet"), **equal)

    def has(self, name: str) -> bool:
        """Whether the study has that table, with a row in it."""
        return (self.folder / "results" / f"{name}.parquet").exists() and not self.table(name).empty

    def corpus_table(self, corpus: str, name: str) -> pd.DataFrame:
        return self._read(self.folder / "corpora" / corpus / f"{name}.parquet")

    def tasks(self, corpus: str) -> list[str]:
        """The tasks that have a dataset."""
        tasks = self.corpus_table(corpus, "tasks")
        return list(tasks.task[tasks.skipped.isna()])

    def dataset_path(self, corpus: str, task: str) -> Path:
        return self.folder / "datasets" / corpus / f"{task}.parquet"

    def dataset(self, corpus: str, task: str, *columns: str) -> pd.DataFrame:
        return read_table(self.dataset_path(corpus, task), columns, dictionary=["text"]).to_pandas()

    @cached_property
    def rolesets(self) -> dict[str, pd.DataFrame]:
        """The tables of the role-set comparison, by name."""
        return {path.stem: self._read(path) for path in sorted((self.folder / "results").glob("rolesets*.parquet"))}

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """All predictions but the per-layer probes', which are most of the file and are dropped while it is read."""
        path = self.folder / "results" / "predictions.parquet"
        read_table(path, columns=[])  # refuses a damaged file or a newer format
        strings = ["encoder", "corpus", "task", "variant", "split", "sentence_id", "label", "prediction"]
        frame = pq.read_table(path, filters=pc.field("layer").is_null(), read_dictionary=strings).to_pandas()
        # Sorted categories make a resample independent of what else the file holds, and shared ones comparable.
        names = {column: set(frame[column].cat.categories) for column in strings}
        names["label"] = names["prediction"] = names["label"] | names["prediction"]
        return frame.assign(**{column: frame[column].cat.set_categories(sorted(names[column])) for column in strings})

    def pairs(self) -> list[tuple[str, CorpusInfo]]:
        """Every encoder with every corpus, in the study's order."""
        return [(encoder, corpus) for encoder in self.overview.encoders for corpus in self.overview.corpora]

    def describe(self, encoder: str, corpus: str) -> str:
        """The encoder is named only where there are several."""
        return f"{corpus}, {self.encoder_names[encoder]}" if len(self.encoder_names) > 1 else corpus


def where(frame: pd.DataFrame, **equal: object) -> pd.DataFrame:
    for column, value in equal.items():
        frame = frame[frame[column] == value]
    return frame


def typed(rows: Iterable[Sequence[object]], texts: Sequence[str], /, **numbers: type) -> pd.DataFrame:
    """Text columns, then numeric ones, which keep their types when there are no rows."""
    types = dict.fromkeys(texts, "str") | numbers
    return pd.DataFrame(list(rows), columns=list(types)).astype(types)
