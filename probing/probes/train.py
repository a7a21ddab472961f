"""Training any number of probes, together where they can share work."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch

from probing.models.store import Store
from probing.probes.batches import training_order
from probing.probes.fused import FusedProbes
from probing.probes.probe import DEV, TRAIN, Fit, Probe
from probing.probes.vectors import Vectors
from probing.settings import Training
from semlink.io.errors import InputError
from semlink.io.progress import progress

# Floats that one fused model may take for its mixed vectors and weights.
_CPU_GROUP_FLOATS = 1 << 23  # past 32 MB a tensor leaves the cache, and glibc maps it afresh in every step
_GPU_GROUP_FLOATS = 1 << 28


def train(
    probes: Sequence[Probe], store: Store, training: Training, device: torch.device, label: str = "Training"
) -> Iterator[tuple[Probe, Fit]]:
    """Yields each fit as soon as its group is done."""
    examples = {probe.examples.key: probe.examples for probe in probes}
    vectors = Vectors(store, np.concatenate([own.words.ravel() for own in examples.values()]), device)
    with progress(label, len(probes) * training.epochs, " probe epochs") as bar:
        for group in _groups(probes, vectors, training):
            yield from train_together(group, vectors, training, bar.update).items()


def _groups(probes: Sequence[Probe], vectors: Vectors, training: Training) -> Iterator[list[Probe]]:
    limit = _CPU_GROUP_FLOATS if vectors.device.type == "cpu" else _GPU_GROUP_FLOATS
    in_step = defaultdict(list)
    for probe in sorted(probes, key=lambda probe: (-len(probe.examples), probe.examples.key, probe.classes)):
        in_step[probe.seed, probe.examples.pool_sizes].append(probe)
    for (_, pool_sizes), candidates in in_step.items():
        group: list[Probe] = []
        floats = 0.0
        for probe in candidates:
            per_batch = len(probe.examples) * min(1, training.batch_size / sum(pool_sizes))
            own = len(probe.examples.words) * vectors.layout.hidden_size * (per_batch + probe.outputs)
            if group and floats + own > limit:
                yield group
                group, floats = [], 0.0
            group.append(probe)
            floats += own
        yield group


@torch.inference_mode()
def train_together(
    probes: Sequence[Probe], vectors: Vectors, training: Training, advance: Callable[[int], object] = int
) -> dict[Probe, Fit]:
    """The probes must share their seed and their pool sizes."""
    seed, pool_sizes = probes[0].seed, probes[0].examples.pool_sizes
    model = FusedProbes(probes, vectors, training)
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
        for probe in probes:
            centres[probe].append(model.mix(probe)[:, :-1] @ np.arange(vectors.layout.layers))
            if _best_epoch(probe, dev_value[probe][: epoch + 1]) == epoch:
                model.remember(probe)
        advance(len(probes))

    last = {probe: model.mix(probe) for probe in probes}
    model.restore_best()
    outcomes = {probe: np.zeros((2, len(probe.examples)), np.float32) for probe in probes}
    for split in np.flatnonzero(pool_sizes):
        for probe, outcome in (model.predict(int(split)) if split != TRAIN else {}).items():
            outcomes[probe][:, probe.examples.split == split] = outcome
    fits = {}
    for probe in probes:
        mixes = np.stack([model.mix(probe), last[probe]])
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
        values = losses[targets < probe.classes]
    else:
        values = predictions == targets if probe.classes else (predictions - targets) ** 2
    return float(values.mean(dtype=np.float64)) if len(values) else np.nan


def _best_epoch(probe: Probe, dev_values: np.ndarray) -> int:
    """The first of equally good epochs."""
    if np.isnan(dev_values).all():
        return len(dev_values) - 1
    return int(np.nanargmax(dev_values) if probe.dev_metric == "accuracy" else np.nanargmin(dev_values))
