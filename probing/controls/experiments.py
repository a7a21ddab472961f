"""Each variant of a task, as changes to the paper's probe."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from probing.controls.baselines import look_up
from probing.controls.online_code import block_probes
from probing.models.store import Store
from probing.probes.dataset import Dataset
from probing.probes.labels import Labels, label_by_type, split_roles
from probing.probes.probe import TRAIN, Examples, Probe


class NotApplicableError(Exception):
    """A control that means nothing for a task, with the reason."""


@dataclass(frozen=True, eq=False)
class Experiment:
    """One probe to train, or a baseline's predictions."""

    dataset: Dataset
    variant: str
    seed: int
    labels: Labels
    rows: np.ndarray  # of the dataset
    probe: Probe | None = None
    store: Store | None = None
    predictions: np.ndarray | None = None
    layer: int | None = None
    portion: float | None = None


@dataclass(frozen=True, eq=False)
class Task:
    """A dataset with what its variants need."""

    dataset: Dataset
    store: Store
    random_store: Store
    others: Mapping[str, Dataset]

    @cached_property
    def in_training(self) -> np.ndarray:
        return self.dataset.split == TRAIN

    @cached_property
    def labels(self) -> Labels:
        return Labels.of(self.dataset.rows["label"], self.in_training)

    @cached_property
    def examples(self) -> Examples:
        return self.dataset.examples(self.store.starts(self.dataset.texts))

    def experiment(self, variant: str, seed: int, column: pd.Series | None = None, **changes: object) -> Experiment:
        """The paper's probe, with `column` for its labels and `changes` to its fields."""
        labels = self.labels if column is None else Labels.of(column, self.in_training)
        blocks = range(1, self.store.layout.layers)
        probe = Probe(f"{self.dataset.task} ({variant})", self.examples, labels.targets, labels.classes, seed, blocks)
        probe = replace(probe, **changes)  # type: ignore[arg-type]
        return Experiment(self.dataset, variant, seed, labels, self._all_rows, probe, self.store)

    def baseline(self, variant: str, seed: int, *keys: list[str]) -> Experiment:
        predictions = look_up(self.dataset.rows, self.labels, self.in_training, keys)
        return Experiment(self.dataset, variant, seed, self.labels, self._all_rows, predictions=predictions)

    def require_words(self) -> None:
        if not self.dataset.sides:
            raise NotApplicableError("the task labels sentence pairs, not words")

    @cached_property
    def _all_rows(self) -> np.ndarray:
        return np.arange(len(self.dataset.rows))


def _main(task: Task, seed: int) -> Iterator[Experiment]:
    yield task.experiment("main", seed)


def _control_task(task: Task, seed: int) -> Iterator[Experiment]:
    task.require_words()
    rows = task.dataset.rows
    words = rows[f"{task.dataset.sides[-1]}_word"]
    yield task.experiment("control-task", seed, label_by_type(rows["label"], words, task.in_training, seed))


def _random_encoder(task: Task, seed: int) -> Iterator[Experiment]:
    examples = task.dataset.examples(task.random_store.starts(task.dataset.texts))
    yield replace(task.experiment("random-encoder", seed, examples=examples), store=task.random_store)


def _majority(task: Task, seed: int) -> Iterator[Experiment]:
    yield task.baseline("majority", seed)


def _word_identity(task: Task, seed: int) -> Iterator[Experiment]:
    task.require_words()
    if task.dataset.sides == ["src"]:
        yield task.baseline("word-identity", seed, ["src_word"], ["src_lemma"])
    else:
        yield task.baseline("word-identity", seed, ["src_lemma", "tgt_lemma"], ["src_lemma"], ["tgt_lemma"])
        yield task.baseline("predicate-lemma", seed, ["src_lemma"])


def _split_by(variant: str, column: str) -> Callable[[Task, int], Iterator[Experiment]]:
    def control(task: Task, seed: int) -> Iterator[Experiment]:
        if task.dataset.task not in ("role.vn", "role.fn"):
            raise NotApplicableError("it stands in for role.vn and role.fn alone")
        if "role.pb" not in task.others:
            raise NotApplicableError("it splits the labels of role.pb, which is not among the study's tasks")
        rows = task.others["role.pb"].rows
        labels = split_roles(rows["label"], rows[column], task.in_training, task.labels.classes, seed)
        if labels is None:
            raise NotApplicableError(f"PropBank's roles cannot be split into {task.labels.classes} labels this way")
        yield task.experiment(variant, seed, labels)

    return control


def _no_provisional(task: Task, seed: int) -> Iterator[Experiment]:
    rows = np.flatnonzero(~task.dataset.rows["provisional"].fillna(False).to_numpy(bool))
    if len(rows) == len(task.dataset.rows):
        raise NotApplicableError("no label is provisional")
    labels = Labels.of(task.dataset.rows["label"].iloc[rows], task.in_training[rows])
    if labels.classes < 2:
        raise NotApplicableError("fewer than two training labels are not provisional")
    changes = {"examples": task.examples.select(rows), "targets": labels.targets, "classes": labels.classes}
    yield replace(task.experiment("no-provisional", seed, None, **changes), labels=labels, rows=rows)


def _standardised(task: Task, seed: int) -> Iterator[Experiment]:
    yield task.experiment("standardised", seed, standardise=True)


def _single_layer(task: Task, seed: int) -> Iterator[Experiment]:
    for layer in range(task.store.layout.layers):
        yield replace(task.experiment("single-layer", seed, layers=range(layer, layer + 1)), layer=layer)


def _cumulative(task: Task, seed: int) -> Iterator[Experiment]:
    for layer in range(task.store.layout.layers):
        yield replace(task.experiment("cumulative", seed, layers=range(layer + 1)), layer=layer)


def _online_code(task: Task, seed: int) -> Iterator[Experiment]:
    if task.dataset.is_regression:
        raise NotApplicableError("a code length needs classes")
    whole = task.experiment("online-code", seed)
    assert whole.probe
    blocks = list(block_probes(whole.probe))
    if not blocks:
        raise NotApplicableError("there are too few training sentences")
    for portion, probe in blocks:
        yield replace(whole, probe=probe, portion=portion)


VARIANTS: dict[str, Callable[[Task, int], Iterator[Experiment]]] = {
    "main": _main,
    "control-task": _control_task,
    "random-encoder": _random_encoder,
    "majority": _majority,
    "word-identity": _word_identity,
    "verb-groups": _split_by("verb-groups", "src_lemma"),
    "lemma-groups": _split_by("lemma-groups", "tgt_lemma"),
    "no-provisional": _no_provisional,
    "standardised": _standardised,
    "single-layer": _single_layer,
    "cumulative": _cumulative,
    "online-code": _online_code,
}
