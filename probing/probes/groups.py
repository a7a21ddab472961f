"""Which probes train together. The choice does not depend on the number of threads, and so neither do results."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from probing.probes.probe import Probe
from probing.settings import Training

# Floats that a group may take for its mixed vectors and its weights.
_CPU_FLOATS = 1 << 22  # a step's tensors should stay in the processor's cache
_GPU_FLOATS = 1 << 28
_LEAST_SHARE = 0.25  # examples that are fewer than this, beside a group's first, have no use for its words


def groups(probes: Sequence[Probe], hidden_size: int, training: Training, on_cpu: bool) -> Iterator[list[Probe]]:
    """On the CPU, only probes that share work are put together. On a GPU, all that can be."""
    in_step = defaultdict(list)
    for probe in sorted(probes, key=_likeness):
        kind = (probe.standardise, len(probe.layers) == 1) if on_cpu else None
        in_step[probe.seed, probe.examples.pool_sizes, kind].append(probe)
    for (_, pool_sizes, _), candidates in in_step.items():
        group: list[Probe] = []
        floats = 0.0
        for probe in candidates:
            per_batch = len(probe.examples) * min(1, training.batch_size / sum(pool_sizes))
            needed = len(probe.inputs) * hidden_size * (per_batch + probe.outputs)
            is_full = floats + needed > (_CPU_FLOATS if on_cpu else _GPU_FLOATS)
            if group and (is_full or (on_cpu and len(probe.examples) < _LEAST_SHARE * len(group[0].examples))):
                yield group
                group, floats = [], 0.0
            group.append(probe)
            floats += needed
        yield group


def halves(group: list[Probe], cost: Callable[[list[Probe]], float]) -> list[list[Probe]]:
    """Cut where the dearer part is cheapest."""
    cuts = [[group[:place], group[place:]] for place in range(1, len(group))]
    return min(cuts, key=lambda parts: max(map(cost, parts)), default=[group])


def _likeness(probe: Probe) -> tuple[int | str, ...]:
    return -len(probe.examples), probe.examples.key, probe.classes, probe.layers.stop, probe.key
