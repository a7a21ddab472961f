"""Read access to a study's output folder."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc
import pyarrow.parquet as pq

from probing.overview import CorpusInfo, Overview
from probing.stats.names import in_order, short_names, slug
from semlink.parquet import read_table
from tasks.comparisons import Comparison, read_comparisons


class Results:
    """Each table is read once and shared, so callers must not change one in place."""

    def __init__(self, folder: Path, overview: Overview) -> None:
        self.folder, self.overview = folder, overview
        self.encoder_names = short_names(overview.encoders)
        self._tables: dict[Path, pd.DataFrame] = {}
        self.comparisons = {
            corpus.name: read_comparisons(folder / "corpora" / corpus.name, overview.settings.all_comparisons)
            for corpus in overview.corpora
        }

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

    def has_corpus_table(self, corpus: str, name: str) -> bool:
        return (self.folder / "corpora" / corpus / f"{name}.parquet").exists() and len(
            self.corpus_table(corpus, name)
        ) > 0

    def tasks(self, corpus: str) -> list[str]:
        """The tasks that have a dataset."""
        tasks = self.corpus_table(corpus, "tasks")
        return list(tasks.task[tasks.skipped.isna()])

    def dataset_path(self, corpus: str, task: str) -> Path:
        return self.folder / "datasets" / corpus / f"{task}.parquet"

    def has_column(self, corpus: str, task: str, column: str) -> bool:
        return column in pq.read_schema(self.dataset_path(corpus, task)).names

    def dataset(self, corpus: str, task: str, *columns: str) -> pd.DataFrame:
        return read_table(self.dataset_path(corpus, task), columns, dictionary=["text"]).to_pandas()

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

    @cached_property
    def cases(self) -> list["Case"]:
        """Every comparison of every pair."""
        return [
            Case(self, encoder, corpus, name, comparison)
            for encoder, corpus in self.pairs()
            for name, comparison in self.comparisons[corpus.name].items()
        ]

    def comparison_of(self, corpus: str, task: str) -> Comparison | None:
        """The first that has the task."""
        return next((each for each in self.comparisons[corpus].values() if task in each.tasks), None)

    def task_groups(self, corpus: str, tasks: Iterable[str]) -> dict[str, list[str]]:
        """Tasks that share a figure: those of each comparison, by its name, and then every other one alone."""
        tasks = in_order(tasks)
        groups = {name: [t for t in each.tasks if t in tasks] for name, each in self.comparisons[corpus].items()}
        alone = [task for task in tasks if not self.comparison_of(corpus, task)]
        return {name: group for name, group in groups.items() if group} | {
            f"task {task}" if task in groups else task: [task] for task in alone
        }

    def describe(self, encoder: str, corpus: str) -> str:
        """The encoder is named only where there are several."""
        return f"{corpus}, {self.encoder_names[encoder]}" if len(self.encoder_names) > 1 else corpus


@dataclass(frozen=True, eq=False)
class Case:
    """One comparison, on one corpus, with one encoder."""

    results: Results
    encoder: str
    corpus: CorpusInfo
    name: str
    comparison: Comparison

    @property
    def key(self) -> dict[str, str]:
        return {"encoder": self.encoder, "corpus": self.corpus.name, "comparison": self.name}

    def select(self, frame: pd.DataFrame, **equal: object) -> pd.DataFrame:
        """Its rows of any table, by those of its keys that the table has."""
        rows = where(frame, **{column: value for column, value in self.key.items() if column in frame}, **equal)
        return rows[rows.task.isin(self.comparison.tasks)]

    def table(self, name: str, **equal: object) -> pd.DataFrame:
        return self.select(self.results.table(name), **equal)

    def by_task(self, rows: pd.DataFrame) -> list[Any]:
        """In the comparison's order."""
        return sorted(rows.itertuples(), key=lambda row: self.comparison.tasks.index(row.task))

    @property
    def place(self) -> str:
        """For a title. The comparison is named only where its corpus has several."""
        place = self.results.describe(self.encoder, self.corpus.name)
        return f"{place}, {self.name}" if len(self.results.comparisons[self.corpus.name]) > 1 else place

    def stem(self, prefix: str) -> str:
        """For a file. A corpus's first comparison goes unnamed, so that adding another renames nothing."""
        is_first = self.name == next(iter(self.results.comparisons[self.corpus.name]))
        return slug(prefix, self.results.encoder_names[self.encoder], self.corpus.name, *[self.name] * (not is_first))

    @cached_property
    def sides(self) -> dict[str, str]:
        """Each mix of the reference, with what people call the thing that it reads."""
        comparison = self.comparison
        marked = self.results.dataset(self.corpus.name, comparison.reference, "src", "tgt").notna().any()
        if marked["tgt"]:
            return {side: comparison.side_name(side) for side in ("src", "tgt")}
        return {"src": comparison.src or ("word" if marked["src"] else "text")}

    @property
    def side(self) -> str:
        """The mix that the verdict is about."""
        return self.comparison.side if self.comparison.side in self.sides else "src"


def where(frame: pd.DataFrame, **equal: object) -> pd.DataFrame:
    if not equal:
        return frame
    return frame[np.logical_and.reduce([(frame[column] == value).to_numpy() for column, value in equal.items()])]


def on_split(rows: pd.DataFrame, *splits: str) -> pd.DataFrame:
    """The rows of the first of `splits` that has any."""
    found = set(rows.split)
    return where(rows, split=next((split for split in splits if split in found), splits[0]))


def first(rows: pd.DataFrame) -> Any:
    """The first row, or None."""
    return next(rows.itertuples(), None)


def typed(rows: Iterable[Sequence[object]], texts: Sequence[str], /, **numbers: type) -> pd.DataFrame:
    """Text columns, then numeric ones, which keep their types when there are no rows."""
    types = dict.fromkeys(texts, "str") | numbers
    return pd.DataFrame(list(rows), columns=list(types)).astype(types)
