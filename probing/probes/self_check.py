"""A few steps on an accelerator beside the same steps on the CPU: its kernels can be wrong without a message."""

from collections.abc import Sequence

import numpy as np
import torch

from probing.probes.batches import training_order
from probing.probes.fused import FusedProbes
from probing.probes.probe import TRAIN, Probe
from probing.probes.vectors import Vectors
from probing.settings import Training
from semlink.io.errors import InputError

_TOLERANCE = 0.01  # of a quantity's norm; rounding stays a hundred times below it
_NOTHING = 1e-6  # a difference that is rounding whatever it is measured against
_LEARNING_RATE = Training().learning_rate  # a much larger one would blow up rounding too


def check_against_cpu(probes: Sequence[Probe], vectors: Vectors, on_cpu: Vectors, training: Training) -> None:
    """The probes are one group, so that every kernel runs in the shapes that training will give it."""
    training = training.model_copy(update={"learning_rate": _LEARNING_RATE})
    found, expected = _trial(probes, vectors, training), _trial(probes, on_cpu, training)
    for name, right in expected.items():
        error, size = np.linalg.norm(found[name] - right), np.linalg.norm(right)
        if np.isfinite(size) and not error <= _TOLERANCE * size + _NOTHING:
            raise InputError(
                f"the {vectors.device.type} device computes other {name[1]} than the CPU for {name[0].name}, "
                "so its results cannot be trusted",
                "Pass --device cpu, or install another release of torch or of the device's driver.",
            )


@torch.inference_mode()
def _trial(probes: Sequence[Probe], vectors: Vectors, training: Training) -> dict[tuple[Probe, str], np.ndarray]:
    model = FusedProbes(probes, vectors, training)
    plan = model.plan(TRAIN, training_order(probes[0].seed, 0, probes[0].examples.pool_sizes[TRAIN]))
    by_size = sorted(plan.steps, key=plan.size)
    steps = [by_size[-1], by_size[len(by_size) // 2], by_size[0]]
    losses, held_out = model.run(plan, steps, learn=True), model.run(plan, steps[:1], learn=False)
    found = {}
    for stack, heads in model.heads.items():
        mixes = [(model.mixes[tap.block], tap.mixes.start) for tap in stack.taps if tap.mixes]
        for index, probe in enumerate(stack.probes):
            found[probe, "losses"] = losses[stack][index]
            found[probe, "scores"] = held_out[stack][index, 1]
            rows = [(heads, index), *((part, start + index) for part, start in mixes)]
            for number, (part, row) in enumerate(rows):
                name = f"gradients in mix {number}" if number else "gradients"
                found[probe, name] = torch.cat([mean[row].flatten() for mean in part.mean_gradients]).cpu().numpy()
            found[probe, "weights"] = model.linear_layer(probe)[0]
    return found
