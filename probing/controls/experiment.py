"""What a control asks for, as plain data that needs no vectors yet, and what comes of it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from probing.controls.baselines import look_up
from probing.controls.control import NotApplicableError, Scores
from probing.controls.selection import Selection
from probing.models.view import TRAINED, ModelFacts, View
from probing.probes.dataset import Dataset
from probing.probes.labels import Labels
from probing.probes.probe import TRAIN, Fit
from probing.probes.scale import Scale
from semlink.records import SPLITS
from tasks.comparisons import Comparison


@dataclass(frozen=True, eq=False)
class Experiment:
    """One probe to train, or a baseline's predictions."""

    dataset: Dataset
    selection: Selection
    labels: Labels  # of the selected rows
    layers: range  # those that the mix covers; 0 is the embeddings
    view: View = TRAINED
    beside: range | None = None  # layers for a second input beside the mix
    standardise: bool = False
    rescale: bool = False  # a regression learns its values in standard deviations from the training mean
    select_by_loss: bool = False
    predictions: np.ndarray | None = None  # a baseline's, for the rows outside training
    scored: bool = True  # whether its predictions are scored and written
    # These tell one control's experiments apart in the tables.
    layer: int | None = None
    portion: float | None = None
    draw: int | None = None
    variant: str = ""  # the control's name, unless it is one of its `further_variants`
    seed: int = 0

    @cached_property
    def scale(self) -> Scale | None:
        is_rescaled = self.rescale and not self.labels.classes
        return Scale.of(self.labels.targets[self.selection.split == TRAIN]) if is_rescaled else None


@dataclass(frozen=True, eq=False)
class Outcome:
    experiment: Experiment
    fit: Fit | None  # None for a baseline
    scores: Scores

    def bits(self, split: int) -> np.ndarray:
        """The cost of each label of a held-out split. One that training lacks has none, and is left out."""
        assert self.fit
        splits, labels = self.experiment.selection.split, self.experiment.labels
        chosen = (splits == split) & (labels.targets < labels.classes)
        return self.fit.losses[chosen[splits != TRAIN]].astype(np.float64) / np.log(2)

    @property
    def rising_metric(self) -> str:
        return "accuracy" if self.experiment.labels.classes else "r2"


@dataclass(frozen=True, eq=False)
class Subject:
    """The task that a control is asked about."""

    dataset: Dataset
    model: ModelFacts
    seeds: tuple[int, ...]
    comparison: Comparison | None = None
    reference: Dataset | None = None  # row n is the same item as in `dataset`; None for a reference itself
    compared: tuple[Dataset, ...] = ()  # those of all the comparison's tasks, in its order
    rescale: bool = False  # for its experiments

    @property
    def rows(self) -> pd.DataFrame:
        """The dataset's table."""
        return self.dataset.rows

    @cached_property
    def everything(self) -> Selection:
        return Selection(np.arange(len(self.rows)), self.dataset.split, self.dataset.sentence, self.dataset.pool_sizes)

    @cached_property
    def in_training(self) -> np.ndarray:
        return self.dataset.split == TRAIN

    @cached_property
    def labels(self) -> Labels:
        return Labels.of(self.rows["label"], self.in_training)

    def has(self, *columns: str) -> bool:
        return all(map(self.dataset.has, columns))

    def shared(self, column: str) -> list[pd.Series]:
        """The column of each compared task that has it. Rows that are chosen by these stay paired."""
        return [dataset.rows[column] for dataset in self.compared or [self.dataset] if dataset.has(column)]

    def require_words(self) -> None:
        if not self.dataset.sides:
            raise NotApplicableError("the task labels whole texts, not words")

    def probe(
        self,
        labels: ArrayLike | None = None,
        rows: ArrayLike | None = None,
        splits: ArrayLike | None = None,
        **changes: Any,
    ) -> Experiment:
        """The paper's probe, with `changes` to the fields of `Experiment`.

        `labels` and `splits` replace those columns, with a value for each row of the dataset, in order. `rows` then
        picks rows, as a mask or by number.
        """
        whole = Experiment(
            self.dataset, self.everything, self.labels, range(1, self.model.layers), rescale=self.rescale
        )
        if labels is None and rows is None and splits is None:
            return replace(whole, **changes)
        column = self.rows["label"] if labels is None else self._column(labels, "labels")
        selection = self.everything
        if splits is not None:
            codes = pd.Index(SPLITS).get_indexer(self._column(splits, "splits"))
            if (codes < 0).any():
                raise ValueError(f"a split must be one of {', '.join(SPLITS)}")
            selection = selection.moved(codes)
        if rows is not None:
            selection = selection.pick(np.asarray(rows))
        coded = Labels.of(column.iloc[selection.rows], selection.split == TRAIN)
        if not (selection.split == TRAIN).any() or coded.classes == 1:
            raise NotApplicableError("it leaves fewer than two training labels")
        return replace(whole, selection=selection, labels=coded, **changes)

    def baseline(self, *keys: list[str], variant: str = "") -> Experiment:
        """A look-up of the training labels by each list of columns in turn, and at last the majority."""
        return self.probe(predictions=look_up(self.rows, self.labels, self.in_training, keys), variant=variant)

    def _column(self, values: ArrayLike, name: str) -> pd.Series:
        column = pd.Series(values).reset_index(drop=True)
        if len(column) != len(self.rows) or column.isna().any():
            raise ValueError(f"`{name}` needs a value for each of the {len(self.rows):,} rows")
        return column if pd.api.types.is_float_dtype(column) else column.astype(str)
