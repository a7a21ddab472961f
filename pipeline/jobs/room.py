"""Refusing a run that cannot fit, before any weights are fetched or anything is encoded."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pipeline.build.cost import Cost, size_text
from pipeline.build.job import Job
from pipeline.build.run import VECTORS, StudyRun
from pipeline.jobs.datasets import BuildDatasets
from pipeline.jobs.encode import Encode
from semlink.io.errors import InputError

_SMALLER = "set `max_sentences` for a pilot, or take out tasks, controls or encoders"


class CheckRoom(Job):
    stage = "CheckRoom"

    def __init__(self, run: StudyRun, jobs: Sequence[Job]) -> None:
        super().__init__(run, [job for job in jobs if isinstance(job, BuildDatasets)])
        self._encodes = [job for job in jobs if isinstance(job, Encode)]

    def reason_to_run(self) -> str | None:
        is_needed = not self.has_run_since(self.run.began) and any(job.reason_to_run() for job in self._encodes)
        return "something is to be encoded" if is_needed else None

    def build(self, out: Path) -> str:
        costs = estimate_jobs([job for job in self._encodes if job.reason_to_run()], timed=False)
        if error := lack_of_room(self.run, Cost.of_all(costs.values())):
            raise error
        return ""


def estimate_jobs(jobs: Sequence[Job], timed: bool) -> dict[Job, Cost]:
    """Of the jobs that are long. An encoder is downloaded once, whatever the number of corpora."""
    costs, downloaded = {}, set()
    for job in jobs:
        if cost := job.estimate(timed):
            encoder = job.encoder if isinstance(job, Encode) else job.name
            costs[job] = replace(cost, download=0) if encoder in downloaded else cost
            downloaded.add(encoder)
    return costs


def lack_of_room(run: StudyRun, cost: Cost) -> InputError | None:
    from huggingface_hub.constants import HF_HUB_CACHE

    vectors, cache = _nearest_folder(run.workspace / VECTORS), _nearest_folder(Path(HF_HUB_CACHE))
    disk = cost.disk + (cost.download if vectors.stat().st_dev == cache.stat().st_dev else 0)
    if cost.download > (free := shutil.disk_usage(cache).free):
        problem = f"the encoders' files need {size_text(cost.download)}, and their disk has {size_text(free)} free"
        return InputError(problem, "Free some space, or set HF_HOME to a folder on a larger disk.", cache)
    if disk > (free := shutil.disk_usage(vectors).free):
        problem = f"this run needs {size_text(disk)} of disk, and {size_text(free)} is free"
        return InputError(problem, f"Run Prune, pass a --workspace on a larger disk, {_SMALLER}.", run.workspace)
    if cost.memory > (held := _memory_limit()):
        problem = f"this run needs {size_text(cost.memory)} of memory, and this machine gives it {size_text(held)}"
        remedy = (
            'Set `precision = "bfloat16"`, or `max_memory` to keep part of the model on disk, or use a smaller one.'
        )
        return InputError(problem, remedy, run.file.path)
    return None


def _nearest_folder(path: Path) -> Path:
    return next(folder for folder in (path, *path.absolute().parents) if folder.is_dir())


def _memory_limit() -> int:
    """A container or a cluster's scheduler may allow less than the machine has."""
    import psutil

    limits = [psutil.virtual_memory().total]
    membership = Path("/proc/self/cgroup")
    for line in membership.read_text().splitlines() if membership.is_file() else ():
        group = Path(line.split(":", 2)[2].lstrip("/"))
        for pattern in ("/sys/fs/cgroup/{}/memory.max", "/sys/fs/cgroup/memory/{}/memory.limit_in_bytes"):
            files = [Path(pattern.format(folder)) for folder in (group, *group.parents)]
            limits += [int(text) for path in files if path.is_file() and (text := path.read_text().strip()).isdecimal()]
    return min(limits)
