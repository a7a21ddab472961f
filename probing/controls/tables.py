"""Fits and baselines as the rows of the result tables."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from probing.controls.experiments import Experiment
from probing.controls.online_code import code_length
from probing.probes.probe import TRAIN, Fit
from probing.stats.metrics import expected_layer, score
from semlink.records import SPLITS

_TEXT, _WHOLE, _REAL = pa.dictionary(pa.int32(), pa.string()), pa.int64(), pa.float64()
_KEY = {"encoder": _TEXT, "corpus": _TEXT, "task": _TEXT, "variant": _TEXT, "seed": _WHOLE}
_SCORE = {"split": _TEXT, "metric": _TEXT, "value": _REAL}
_COLUMNS = {
    "scores": _SCORE,
    "layers": {"layer": _WHOLE} | _SCORE,
    "mixes": {"side": _TEXT, "checkpoint": _TEXT, "layer": _WHOLE, "weight": _REAL, "gamma": _REAL},
    "curves": {"layer": _WHOLE, "portion": _REAL, "epoch": _WHOLE, "train_loss": _REAL}
    | {"dev_metric": _TEXT, "dev_value": _REAL, "best": pa.bool_()},
    "predictions": {"layer": _WHOLE, "split": _TEXT, "row": _WHOLE, "sentence_id": _TEXT}
    | {"label": _TEXT, "prediction": _TEXT, "value": _REAL, "predicted_value": _REAL},
}
TABLES = tuple(_COLUMNS)


def result_tables(
    encoder: str, corpus: str, experiments: Sequence[Experiment], fits: Mapping[Experiment, Fit]
) -> dict[str, pa.Table]:
    rows = _Rows(encoder, corpus)
    variants = defaultdict(list)
    scores = {}
    for experiment in experiments:
        variants[experiment.dataset.task, experiment.variant, experiment.seed].append(experiment)
        fit = fits.get(experiment)
        if fit:
            _add_training(rows, experiment, fit)
        if experiment.portion is None:
            predictions = fit.predictions if fit else experiment.predictions
            assert predictions is not None
            scores[experiment] = _add_predictions(rows, experiment, predictions)

    for (task, variant, seed), parts in variants.items():
        first = parts[0]
        rising = "r2" if first.dataset.is_regression else "accuracy"
        if variant == "online-code":
            blocks = [(part.probe, fits[part]) for part in parts if part.probe]
            summary = {"online": code_length(blocks, int((first.dataset.split == TRAIN).sum()), first.labels.classes)}
        elif first.layer is not None:
            for part in parts:
                rows.add_scores("layers", part, scores[part])
            by_layer = {split: [scores[part][split][rising] for part in parts] for split in scores[first]}
            if variant == "cumulative":
                summary = {split: {"expected_layer": expected_layer(own)} for split, own in by_layer.items()}
            else:
                summary = {"dev": {"best_layer": float(np.argmax(by_layer["dev"]))}} if "dev" in by_layer else {}
        else:
            summary = scores[first]
            if variant == "control-task":
                for split, real in scores[variants[task, "main", seed][0]].items():
                    summary[split]["selectivity"] = real[rising] - summary[split][rising]
        rows.add_scores("scores", first, summary)
    return rows.tables()


def _add_training(rows: "_Rows", experiment: Experiment, fit: Fit) -> None:
    probe = experiment.probe
    assert probe
    epochs = np.arange(len(fit.train_loss))
    has_dev = not np.isnan(fit.dev_value).all()
    curve = {"train_loss": fit.train_loss, "dev_metric": probe.dev_metric, "dev_value": fit.dev_value}
    rows.add("curves", experiment, len(epochs), epoch=epochs + 1, best=has_dev & (epochs == fit.best_epoch), **curve)
    if experiment.layer is None and experiment.portion is None:
        layers = np.array(probe.layers)
        for checkpoint, weights, gammas in zip(("best", "last"), fit.weights, fit.gammas, strict=True):
            for side, own, gamma in zip(("src", "tgt"), weights, gammas, strict=False):
                if has_dev or checkpoint == "last":
                    mix = {"layer": layers, "weight": own[layers], "gamma": float(gamma)}
                    rows.add("mixes", experiment, len(layers), side=side, checkpoint=checkpoint, **mix)


def _add_predictions(rows: "_Rows", experiment: Experiment, predicted: np.ndarray) -> dict[str, dict[str, float]]:
    """Returns the scores by split."""
    dataset, names = experiment.dataset, experiment.labels.names
    held_out = dataset.split[experiment.rows] != TRAIN
    row, gold = experiment.rows[held_out], experiment.labels.targets[held_out]
    split, ids = dataset.split[row], dataset.rows["sentence_id"].iloc[row].cat.remove_unused_categories().cat
    columns = {"split": _coded(split, SPLITS), "row": row, "sentence_id": _coded(ids.codes.to_numpy(), ids.categories)}
    if dataset.is_regression:
        columns |= {"value": gold, "predicted_value": predicted}
    else:
        columns |= {"label": _coded(gold, names), "prediction": _coded(predicted, names)}
    rows.add("predictions", experiment, len(row), **columns)
    return {SPLITS[own]: score(gold[split == own], predicted[split == own], not names) for own in np.unique(split)}


def _coded(codes: np.ndarray, names: Sequence[str]) -> pa.Array:
    return pa.DictionaryArray.from_arrays(codes.astype(np.int32), pa.array(names, pa.string()))


class _Rows:
    def __init__(self, encoder: str, corpus: str) -> None:
        self._source = {"encoder": encoder, "corpus": corpus}
        self._schemas = {name: pa.schema(_KEY | columns) for name, columns in _COLUMNS.items()}
        self._batches: dict[str, list[pa.RecordBatch]] = {name: [] for name in _COLUMNS}

    def add(self, table: str, experiment: Experiment, count: int, **columns: Any) -> None:
        """A column is an array, one value for all `count` rows, or left out for null."""
        own = {name: getattr(experiment, name) for name in ("variant", "seed", "layer", "portion")}
        columns = self._source | {"task": experiment.dataset.task} | own | columns
        arrays = [_array(columns.get(field.name), field.type, count) for field in self._schemas[table]]
        self._batches[table].append(pa.record_batch(arrays, schema=self._schemas[table]))

    def add_scores(self, table: str, experiment: Experiment, scores: Mapping[str, Mapping[str, float]]) -> None:
        for split, own in scores.items():
            self.add(table, experiment, len(own), split=split, metric=list(own), value=list(own.values()))

    def tables(self) -> dict[str, pa.Table]:
        return {name: pa.Table.from_batches(batches, self._schemas[name]) for name, batches in self._batches.items()}


def _array(values: Any, kind: pa.DataType, count: int) -> pa.Array:
    if isinstance(values, pa.Array):
        return values
    if isinstance(values, list | np.ndarray):
        return pa.array(values, kind, from_pandas=True)
    if isinstance(values, str):
        return _coded(np.zeros(count), [values])
    return pa.nulls(count, kind) if values is None else pa.repeat(pa.scalar(values, kind), count)
