"""The epochs of one group of probes, and the choice of each probe's best."""

from collections.abc import Callable, Sequence

import numpy as np
import torch

from probing.probes.batches import training_order
from probing.probes.fused import FusedProbes
from probing.probes.probe import DEV, TRAIN, Fit, Probe
from probing.probes.vectors import Vectors
from probing.settings import Training
from semlink.io.errors import InputError


@torch.inference_mode()
def train_together(
    probes: Sequence[Probe],
    vectors: Vectors,
    training: Training,
    after_epoch: Callable[[], object] = int,
    before_step: Callable[[], object] = int,
) -> dict[Probe, Fit]:
    """The probes must share their seed and their pool sizes."""
    seed, pool_sizes = probes[0].seed, probes[0].examples.pool_sizes
    model = FusedProbes(probes, vectors, training, before_step)
    train_loss, dev_value = ({probe: np.full(training.epochs, np.nan) for probe in probes} for _ in range(2))
    centres: dict[Probe, list[np.ndarray]] = {probe: [] for probe in probes}
    for epoch in range(training.epochs):
        for probe, loss in model.learn(training_order(seed, epoch, pool_sizes[TRAIN])).items():
            if not np.isfinite(loss):
                raise InputError(
                    f"the loss of {probe.name} is not finite in epoch {epoch + 1}",
                    "Lower `learning_rate` under [probe] in the study file, and check the task's labels.",
                )
            train_loss[probe][epoch] = loss
        for probe, outcome in (model.predict(DEV) if pool_sizes[DEV] else {}).items():
            dev_value[probe][epoch] = _dev_value(probe, *outcome)
        for probe, mix in model.current_mixes().items():
            centres[probe].append(mix[:, :-1] @ np.arange(vectors.layout.layers))
            if _best_epoch(probe, dev_value[probe][: epoch + 1]) == epoch:
                model.remember(probe)
        after_epoch()

    last = model.current_mixes()
    model.restore_best()
    at_best = model.current_mixes()
    outcomes = {probe: np.zeros((2, len(probe.examples)), np.float32) for probe in probes}
    for split in np.flatnonzero(pool_sizes):
        for probe, outcome in (model.predict(int(split)) if split != TRAIN else {}).items():
            outcomes[probe][:, probe.examples.split == split] = outcome
    fits = {}
    for probe in probes:
        mixes = np.stack([at_best[probe], last[probe]])
        best = np.array(_best_epoch(probe, dev_value[probe]))
        predictions, losses = outcomes[probe][:, probe.examples.split != TRAIN]
        linear = model.linear_layer(probe) if probe.keep else (np.empty(0), np.empty(0))
        fits[probe] = Fit(
            train_loss[probe],
            dev_value[probe],
            best,
            mixes[..., :-1],
            mixes[..., -1],
            predictions,
            losses,
            np.stack(centres[probe]),
            *linear,
        )
    return fits


def _dev_value(probe: Probe, predictions: np.ndarray, losses: np.ndarray) -> float:
    targets = probe.targets[probe.examples.split == DEV]
    if probe.dev_metric == "loss":
        values = losses[targets < probe.classes] if probe.classes else losses
    else:
        values = predictions == targets if probe.classes else (predictions - targets) ** 2
    return float(values.mean(dtype=np.float64)) if len(values) else np.nan


def _best_epoch(probe: Probe, dev_values: np.ndarray) -> int:
    """The first of equally good epochs."""
    if np.isnan(dev_values).all():
        return len(dev_values) - 1
    return int(np.nanargmax(dev_values) if probe.dev_metric == "accuracy" else np.nanargmin(dev_values))
