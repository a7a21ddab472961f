"""Fits kept on disk under the key of what decides them, so that only new probes are trained."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from probing.controls.experiments import Experiment
from probing.fingerprint import fingerprint
from probing.models.store import Store
from probing.probes.probe import Fit, Probe
from probing.settings import Training
from semlink.io.atomic import atomic_path


def fit_all(
    experiments: Sequence[Experiment],
    training: Training,
    folder: Path,
    version: int,
    device: str,
    label: str,
    again: bool = False,
) -> tuple[dict[Experiment, Fit], int]:
    """A fit for each experiment that has a probe, and how many were trained. `again` ignores `folder`'s fits."""
    paths = {
        experiment: folder / f"{fingerprint(version, store.folder.name, probe.key, training.model_dump())}.npz"
        for experiment in experiments
        if (probe := experiment.probe) and (store := experiment.store)
    }
    fits = {} if again else {path: fit for path in set(paths.values()) if (fit := _load(path))}
    new = {path: experiment for experiment, path in paths.items() if path not in fits}
    if new:
        from probing.hardware.device import reserve_device
        from probing.probes.train import train

        by_store: dict[Store, dict[Probe, Path]] = defaultdict(dict)
        for path, experiment in new.items():
            assert experiment.store and experiment.probe
            by_store[experiment.store][experiment.probe] = path
        with reserve_device(device) as reserved:
            for store, probes in by_store.items():
                for probe, fit in train(list(probes), store, training, reserved, label):
                    fits[probes[probe]] = fit
                    with atomic_path(probes[probe]) as partial, partial.open("wb") as file:
                        np.savez(file, **asdict(fit))
    return {experiment: fits[path] for experiment, path in paths.items()}, len(new)


def _load(path: Path) -> Fit | None:
    try:
        with np.load(path) as arrays:
            return Fit(**arrays)
    except (FileNotFoundError, BadZipFile, EOFError, ValueError):
        return None
