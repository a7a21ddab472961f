"""Fits and baselines as the rows of the result tables."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from probing.controls import MAIN, variants
from probing.controls.control import Scores
from probing.controls.experiment import Experiment, Outcome
from probing.controls.plan import Plan
from probing.probes.probe import TRAIN, Fit, dev_metric
from probing.stats.metrics import score
from semlink.records import SPLITS
from tasks.rows import SIDES

_TEXT, _WHOLE, _REAL = pa.dictionary(pa.int32(), pa.string()), pa.int64(), pa.float64()
_KEY = {"encoder": _TEXT, "corpus": _TEXT, "task": _TEXT, "variant": _TEXT, "seed": _WHOLE}
_SCORE = {"split": _TEXT, "metric": _TEXT, "value": _REAL}
_COLUMNS = {
    "scores": _SCORE,
    "layers": {"layer": _WHOLE} | _SCORE,
    "mixes": {"side": _TEXT, "checkpoint": _TEXT, "layer": _WHOLE, "weight": _REAL, "gamma": _REAL} | {"draw": _WHOLE},
    "curves": {"layer": _WHOLE, "portion": _REAL, "epoch": _WHOLE, "train_loss": _REAL}
    | {"dev_metric": _TEXT, "dev_value": _REAL, "best": pa.bool_()}
    | {"draw": _WHOLE, "src_centre": _REAL, "tgt_centre": _REAL},
    "predictions": {"layer": _WHOLE, "split": _TEXT, "row": _WHOLE, "sentence_id": _TEXT}
    | {"label": _TEXT, "prediction": _TEXT, "value": _REAL, "predicted_value": _REAL},
}


def result_tables(encoder: str, corpus: str, plan: Plan, fits: Mapping[Experiment, Fit]) -> dict[str, pa.Table]:
    rows, controls = _Rows(encoder, corpus), variants()
    outcomes = defaultdict(list)
    for experiment in plan.experiments:
        fit, scores = fits.get(experiment), {}
        if fit:
            _add_curves(rows, experiment, fit)
            if controls[experiment.variant][1].kind != "measure":
                _add_mixes(rows, experiment, fit)
        if experiment.scored:
            predictions = fit.predictions if fit else experiment.predictions
            assert predictions is not None
            scores = _add_predictions(rows, experiment, predictions)
        if experiment.layer is not None:
            rows.add_scores("layers", experiment, scores)
        outcomes[experiment.dataset.task, experiment.variant, experiment.seed].append(Outcome(experiment, fit, scores))
    for (task, variant, seed), parts in outcomes.items():
        summary = controls[variant][1].summarise(parts, outcomes[task, MAIN, seed][0])
        rows.add_scores("scores", parts[0].experiment, summary)
    return rows.tables() | {"controls_skipped": plan.skipped(corpus)}


def _add_curves(rows: "_Rows", experiment: Experiment, fit: Fit) -> None:
    epochs, has_dev = np.arange(len(fit.train_loss)), not np.isnan(fit.dev_value).all()
    metric = dev_metric(experiment.labels.classes, experiment.select_by_loss)
    curve = {"train_loss": fit.train_loss, "dev_metric": metric, "dev_value": fit.dev_value}
    curve |= {f"{side}_centre": centres for side, centres in zip(SIDES, fit.centres.T, strict=False)}
    rows.add("curves", experiment, len(epochs), epoch=epochs + 1, best=has_dev & (epochs == fit.best_epoch), **curve)


def _add_mixes(rows: "_Rows", experiment: Experiment, fit: Fit) -> None:
    layers, has_dev = np.array(experiment.layers), not np.isnan(fit.dev_value).all()
    for checkpoint, by_side, gammas in zip(("best", "last"), fit.weights, fit.gammas, strict=True):
        for side, weights, gamma in zip(SIDES, by_side, gammas, strict=False):
            if has_dev or checkpoint == "last":
                mix = {"layer": layers, "weight": weights[layers], "gamma": float(gamma)}
                rows.add("mixes", experiment, len(layers), side=side, checkpoint=checkpoint, **mix)


def _add_predictions(rows: "_Rows", experiment: Experiment, predicted: np.ndarray) -> dict[str, dict[str, float]]:
    """Returns the scores by split. A row's split is the one that it had for this probe."""
    dataset, names, selection = experiment.dataset, experiment.labels.names, experiment.selection
    held_out = selection.split != TRAIN
    row, split, gold = selection.rows[held_out], selection.split[held_out], experiment.labels.targets[held_out]
    ids = dataset.rows["sentence_id"].iloc[row].cat.remove_unused_categories().cat
    columns = {"split": _coded(split, SPLITS), "row": row, "sentence_id": _coded(ids.codes.to_numpy(), ids.categories)}
    if names:
        columns |= {"label": _coded(gold, names), "prediction": _coded(predicted, names)}
    else:
        columns |= {"value": gold, "predicted_value": predicted}
    rows.add("predictions", experiment, len(row), **columns)
    return {SPLITS[code]: score(gold[split == code], predicted[split == code], not names) for code in np.unique(split)}


def _coded(codes: np.ndarray, names: Sequence[str]) -> pa.Array:
    return pa.DictionaryArray.from_arrays(codes.astype(np.int32), pa.array(names, pa.string()))


class _Rows:
    def __init__(self, encoder: str, corpus: str) -> None:
        self._source = {"encoder": encoder, "corpus": corpus}
        self._schemas = {name: pa.schema(_KEY | columns) for name, columns in _COLUMNS.items()}
        self._batches: dict[str, list[pa.RecordBatch]] = {name: [] for name in _COLUMNS}

    def add(self, table: str, experiment: Experiment, count: int, **columns: Any) -> None:
        """A column is an array, one value for all `count` rows, or left out for null."""
        keys = {name: getattr(experiment, name) for name in ("variant", "seed", "layer", "portion", "draw")}
        columns = self._source | {"task": experiment.dataset.task} | keys | columns
        arrays = [_array(columns.get(field.name), field.type, count) for field in self._schemas[table]]
        self._batches[table].append(pa.record_batch(arrays, schema=self._schemas[table]))

    def add_scores(self, table: str, experiment: Experiment, scores: Scores) -> None:
        for split, metrics in scores.items():
            self.add(table, experiment, len(metrics), split=split, metric=list(metrics), value=list(metrics.values()))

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
