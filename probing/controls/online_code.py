"""Online code length (Voita and Titov 2020): each block of training labels is coded by a probe of those before."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from probing.probes.probe import DEV, TEST, TRAIN, Fit, Probe

_PORTIONS = (0.001, 0.002, 0.004, 0.008, 0.016, 0.032, 0.0625, 0.125, 0.25, 0.5, 1.0)


def block_probes(whole: Probe) -> Iterator[tuple[float, Probe]]:
    """For each portion of the training sentences, a probe that learns from it and has the next block as its test."""
    examples, size = whole.examples, whole.examples.pool_sizes[TRAIN]
    in_training = examples.split == TRAIN
    rank = examples.sentence.copy()
    rank[in_training] = np.random.default_rng([whole.seed, size, len(_PORTIONS)]).permutation(size)[rank[in_training]]
    for known, end in pairwise(sorted({int(np.ceil(portion * size)) for portion in _PORTIONS})):
        rows = np.flatnonzero((in_training & (rank < end)) | (examples.split == DEV))
        coded = in_training[rows] & (rank[rows] >= known)
        if coded.any():
            block = replace(
                examples.select(rows),
                split=np.where(coded, TEST, examples.split[rows]).astype(np.int8),
                sentence=rank[rows] - known * coded,
                pool_sizes=(known, examples.pool_sizes[DEV], end - known, 0),
            )
            yield known / size, replace(whole, examples=block, targets=whole.targets[rows], select_by_loss=True)


def code_length(blocks: Sequence[tuple[Probe, Fit]], labels: int, classes: int) -> dict[str, float]:
    """The bits for `labels` training labels. Those that no probe coded, the first block, get the uniform code."""
    nats = [fit.losses[probe.examples.split[probe.examples.split != TRAIN] == TEST] for probe, fit in blocks]
    coded = np.concatenate(nats).astype(np.float64)
    uniform = labels * np.log2(classes)
    bits = (labels - len(coded)) * np.log2(classes) + coded.sum() / np.log(2)
    return {"codelength_bits": bits, "uniform_bits": uniform, "compression": uniform / bits}
