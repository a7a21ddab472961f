"""One bound for every pool of threads. Imports none of the libraries that it bounds."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from threadpoolctl import ThreadpoolController

# What libraries read as they load: OpenMP, torch and Arrow the first, and the tokenizers the last.
_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count() -> int:
    """How many threads may compute here and now. Size every pool of threads or processes by it."""
    counts = [core_count()]
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        counts.append(int(asked))
    if torch := sys.modules.get("torch"):
        counts.append(torch.get_num_threads())
    return max(1, min(counts))


@contextmanager
def share_cores(workers: int) -> Iterator[None]:
    """Keep this process to its share of the cores, as one of `workers`."""
    with limit_threads(max(1, core_count() // workers)):
        yield


@contextmanager
def limit_threads(limit: int) -> Iterator[None]:
    """Lower every pool to `limit`, whether its library is loaded before or inside, and put each back afterwards."""
    usual = thread_count()
    limit = min(limit, usual)
    before = {name: count for name, (count, _) in _pools().items()}
    with ExitStack() as undo:
        for variable in _VARIABLES:
            undo.callback(_set_variable, variable, asked := os.environ.get(variable))
            _set_variable(variable, str(min(limit, int(asked)) if asked and asked.isdecimal() else limit))
        for count, resize in _pools().values():
            resize(min(limit, count))
        try:
            yield
        finally:
            for name, (count, resize) in _pools().items():
                resize(before.get(name, usual if limit < usual else count))


def _pools() -> dict[str, tuple[int, Callable[[int], object]]]:
    """The size of each loaded library's pool, and how to change it."""
    pools = {}
    # torch comes first: it resizes OpenMP's pool too, and OpenMP's own size is to have the last word.
    if torch := sys.modules.get("torch"):
        pools["torch"] = torch.get_num_threads(), torch.set_num_threads
    if arrow := sys.modules.get("pyarrow"):
        pools["arrow"] = arrow.cpu_count(), arrow.set_cpu_count
    for library in ThreadpoolController().lib_controllers:
        pools[library.filepath] = library.num_threads, library.set_num_threads
    return pools


def _set_variable(name: str, value: str | None) -> None:
    if value is None:
        os.environ.pop(name, None)
    else:
        os.environ[name] = value
