"""Fits kept on disk under the key of what decides them, so that only new probes are trained."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from probing.fingerprint import fingerprint
from probing.models.store import Store
from probing.probes.probe import Fit, Probe
from probing.settings import Training
from semlink.io.atomic import atomic_path


def fit_all(
    probes: Sequence[tuple[Probe, Store]],
    training: Training,
    folder: Path,
    version: int,
    device: str,
    label: str,
    again: bool = False,
) -> tuple[dict[Probe, Fit], int]:
    """A fit for each probe, and how many were trained: equal probes count once. `again` ignores `folder`'s fits."""
    paths = {
        probe: folder / f"{fingerprint(version, store.folder.name, probe.key, training.model_dump())}.npz"
        for probe, store in probes
    }
    fits = {} if again else {path: fit for path in set(paths.values()) if (fit := _load(path))}
    new = {paths[probe]: (probe, store) for probe, store in probes if paths[probe] not in fits}
    if new:
        from probing.hardware.device import reserve_device
        from probing.probes.train import train

        with reserve_device(device) as reserved, closing(train(list(new.values()), training, reserved, label)) as done:
            for probe, fit in done:
                fits[paths[probe]] = fit
                with atomic_path(paths[probe]) as partial, partial.open("wb") as file:
                    np.savez(file, **vars(fit))
    return {probe: fits[path] for probe, path in paths.items()}, len(new)


def _load(path: Path) -> Fit | None:
    try:
        with np.load(path) as arrays:
            return Fit(**arrays)
    except (FileNotFoundError, BadZipFile, EOFError, ValueError):
        return None
