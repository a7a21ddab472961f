"""What Luigi is doing as it calls us. It has no hook that tells, so this reads the call stack. Imports no Luigi."""

import multiprocessing
import sys
import time
import traceback
from collections.abc import Iterator
from itertools import pairwise
from typing import Any


def command_words() -> list[str]:
    """Luigi's command line, if Luigi is now importing its `--module`."""
    return next((list(found["cmdline_args"]) for found in _locals_in("cmdline_parser") if "cmdline_args" in found), [])


def names_this_package(words: list[str]) -> bool:
    return ("--module", "pipeline") in pairwise(words) or "--module=pipeline" in words


def calling_worker() -> Any:
    """The `luigi.worker.Worker` that is calling us, if any."""
    callers = (found.get("self") for found in _locals_in("worker"))
    return next((caller for caller in callers if isinstance(caller, sys.modules["luigi.worker"].Worker)), None)


def build_began() -> float | None:
    """When the build that is calling us first did so: one time for all its tasks. None outside a build."""
    if worker := calling_worker():
        return vars(worker).setdefault("roleprobe_began", time.time())
    # A spawned process only runs what its parent has found out of date.
    return 0.0 if multiprocessing.parent_process() and any(_locals_in("worker")) else None


def _locals_in(luigi_module: str) -> Iterator[dict[str, Any]]:
    for frame, _ in traceback.walk_stack(None):
        if frame.f_globals.get("__name__") == f"luigi.{luigi_module}":
            yield frame.f_locals
