"""Training any number of probes: on the CPU a group to each thread, and on an accelerator one after another."""

import math
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from functools import partial
from threading import Event, Lock

import numpy as np
import torch

from probing.hardware.device import is_out_of_memory
from probing.hardware.threads import limit_threads, thread_count
from probing.models.store import Store
from probing.probes.cost import Shape, core_seconds
from probing.probes.fitting import train_together
from probing.probes.groups import groups, halves
from probing.probes.probe import Fit, Probe
from probing.probes.self_check import check_against_cpu
from probing.probes.vectors import Vectors
from probing.settings import Training
from semlink.io.errors import InputError
from semlink.io.progress import progress

_CPU = torch.device("cpu")


def train(
    probes: Sequence[tuple[Probe, Store]], training: Training, device: torch.device, label: str = "Training"
) -> Generator[tuple[Probe, Fit], None, None]:
    """Yields each fit as soon as its group is done."""
    by_store = defaultdict(list)
    for probe, store in probes:
        by_store[store].append(probe)
    try:
        if device.type == "cpu":
            yield from _train_on_threads(by_store, training, label)
        else:
            with progress(label, len(probes) * training.epochs) as bar:
                for store, readers in by_store.items():
                    yield from train_checked(readers, store, training, device, bar.update)
    except (MemoryError, RuntimeError) as error:
        if not is_out_of_memory(error):
            raise
        elsewhere = "pass fewer --workers" if device.type == "cpu" else "pass --device cpu"
        raise InputError(
            f"the {device.type} ran out of memory while training probes",
            f"Close other programs that use it, {elsewhere}, or lower `batch_size` under [probe] in the study "
            "file. A new run goes on from the probes that are finished.",
        ) from error


def train_checked(
    probes: Sequence[Probe], store: Store, training: Training, device: torch.device, advance: Callable[[int], object]
) -> Iterator[tuple[Probe, Fit]]:
    """Before anything is trained, groups of each shape are tried beside the CPU."""
    vectors, on_cpu = (_vectors(probes, store, place) for place in (device, _CPU))
    all_groups = list(groups(probes, store.layout.hidden_size, training, on_cpu=False))
    for group in {tuple(Shape.of(probe)._replace(seed=0) for probe in group): group for group in all_groups}.values():
        check_against_cpu(group, vectors, on_cpu, training)
    for group in all_groups:
        yield from train_together(group, vectors, training, partial(advance, len(group))).items()


def _train_on_threads(
    by_store: Mapping[Store, Sequence[Probe]], training: Training, label: str
) -> Iterator[tuple[Probe, Fit]]:
    """Threads that split each small product wait for each other at every one, and far longer on a busy machine."""
    work = _work(by_store, training)
    threads, stopped, advancing = thread_count(), Event(), Lock()
    threads_each = max(1, threads // max(1, len(work)))

    # Groups differ in cost by a hundred times, so the bar counts the microseconds that each epoch should take.
    epoch_costs = [math.ceil(1e6 * _cost(*item, training) / training.epochs) for item in work]

    def advance(cost: int) -> None:
        with advancing:
            bar.update(cost)

    def stop_if_asked() -> None:
        if stopped.is_set():
            raise CancelledError

    with progress(label, sum(epoch_costs) * training.epochs) as bar, limit_threads(threads_each):
        pool = ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(threads_each,))
        try:
            for done in as_completed(
                pool.submit(train_together, group, vectors, training, partial(advance, cost), stop_if_asked)
                for (group, vectors), cost in zip(work, epoch_costs, strict=True)
            ):
                yield from done.result().items()
        finally:
            stopped.set()
            pool.shutdown(cancel_futures=True)


def _work(by_store: Mapping[Store, Sequence[Probe]], training: Training) -> list[tuple[list[Probe], Vectors]]:
    """Groups, the longest first, so that the threads finish together. One that outweighs all others is halved."""
    cost, work = partial(_cost, training=training), []
    for store, probes in by_store.items():
        vectors = _vectors(probes, store, _CPU)
        work += [(group, vectors) for group in groups(probes, store.layout.hidden_size, training, on_cpu=True)]
    work.sort(key=lambda item: -cost(*item))
    if work and cost(*work[0]) > sum(cost(*item) for item in work[1:]):
        group, vectors = work[0]
        work[:1] = [(half, vectors) for half in halves(group, partial(cost, vectors=vectors))]
    return work


def _cost(group: list[Probe], vectors: Vectors, training: Training) -> float:
    return core_seconds([*map(Shape.of, group)], vectors.layout.hidden_size, training)


def _vectors(probes: Sequence[Probe], store: Store, device: torch.device) -> Vectors:
    examples = {probe.examples.key: probe.examples for probe in probes}
    return Vectors(store, np.concatenate([each.words.ravel() for each in examples.values()]), device)
