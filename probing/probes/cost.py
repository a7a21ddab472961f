"""How long probes take to train and how much memory they need, from their shapes alone."""

import math
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from probing.hardware.threads import limit_threads, thread_count
from probing.probes.probe import DEV, TRAIN, Probe
from probing.settings import Training

# Work is counted in the multiplications of a large product that take as long. These were fitted to profiles.
_USUAL_RATE = 1e11  # a second, on one core
_FETCH = 50  # for each value that a step reads from the store
_MIX = 180  # for each value of a mixed vector
_ADAM = 60  # for each weight in each step
_PROBES_PER_FETCH = 8
_STEP_SECONDS = 1e-4  # for each probe: the calls themselves
_GROUP_BYTES = 150_000_000
_LIBRARY_BYTES = 500_000_000


class Shape(NamedTuple):
    examples: int  # of all splits
    pool_sizes: tuple[int, ...]
    sides: int
    layers: int  # that its mix covers
    outputs: int
    seed: int

    @classmethod
    def of(cls, probe: Probe) -> "Shape":
        examples = probe.examples
        return cls(
            len(examples), examples.pool_sizes, len(examples.words), len(probe.layers), probe.outputs, probe.seed
        )

    def words(self, sentences: float) -> float:
        return self.sides * self.examples * min(1, sentences / sum(self.pool_sizes))


def training_seconds(
    shapes: Sequence[Shape], hidden_size: int, training: Training, device: str = "cpu", timed: bool = True
) -> float:
    """`timed` spends a moment on finding how fast `device` multiplies."""
    threads, rate = thread_count(), _USUAL_RATE
    if timed:
        from probing.hardware.device import choose_device

        kind = choose_device(device)
        threads, rate = threads if kind == "cpu" else 1, _measured_rate(kind)
    at_once = min(threads, max(1, len({(shape.seed, shape.pool_sizes, shape.examples) for shape in shapes})))
    return core_seconds(shapes, hidden_size, training, rate) / max(at_once, math.sqrt(threads))


def training_bytes(shapes: Sequence[Shape], hidden_size: int, training: Training) -> int:
    """The peak on the CPU, besides the mapped vectors."""
    floats = [2 * shape.words(training.batch_size) * shape.layers + 5 * shape.sides * shape.outputs for shape in shapes]
    per_thread = _GROUP_BYTES + 4 * hidden_size * max(floats, default=0)
    labels_and_fits = 16 * sum(shape.examples for shape in shapes)
    return int(_LIBRARY_BYTES + min(thread_count(), len(shapes)) * per_thread + labels_and_fits)


def core_seconds(shapes: Sequence[Shape], hidden_size: int, training: Training, rate: float = _USUAL_RATE) -> float:
    """On one thread."""
    seconds, sharing = 0.0, defaultdict(list)
    for shape in shapes:
        learned, scored = shape.words(shape.pool_sizes[TRAIN]), shape.words(shape.pool_sizes[DEV])
        steps, dev_steps = (math.ceil(shape.pool_sizes[split] / training.batch_size) for split in (TRAIN, DEV))
        is_mixed = shape.layers > 1
        work = ((2 + is_mixed) * learned + scored) * shape.outputs + is_mixed * (learned + scored / 2) * _MIX
        work += steps * shape.sides * shape.outputs * _ADAM
        seconds += work * hidden_size / rate + (steps + dev_steps / 2) * _STEP_SECONDS
        sharing[shape.seed, shape.pool_sizes, shape.examples, is_mixed].append((learned + scored) * shape.layers)
    for values in sharing.values():
        seconds += max(values) * math.ceil(len(values) / _PROBES_PER_FETCH) * _FETCH * hidden_size / rate
    return seconds * training.epochs


def _measured_rate(kind: str) -> float:
    import torch

    from probing.hardware.matmul import product

    size = 512 if kind == "cpu" else 2048
    matrix, times = torch.ones(1, size, size, device=kind), []
    with limit_threads(1):
        for _ in range(10):
            started = time.perf_counter()
            product(matrix, matrix)[0, 0, 0].item()
            times.append(time.perf_counter() - started)
    return size**3 / min(times)
