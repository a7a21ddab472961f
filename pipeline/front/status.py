"""What a study would run, why, and at what cost."""

import copy
import logging
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from pipeline.build.cost import Cost, size_text
from pipeline.build.job import Job, with_upstream
from pipeline.build.receipt import Receipt
from pipeline.build.run import StudyRun
from pipeline.build.run_log import log
from pipeline.front.prune import vector_sizes
from pipeline.jobs.datasets import BuildDatasets
from pipeline.jobs.graph import study_jobs
from pipeline.jobs.room import estimate_jobs, lack_of_room
from pipeline.study.checks import check_inputs
from semlink.io.errors import InputError

_LONG_STAGES = ("Encode", "TrainProbes", "ProbeVerbs")


def describe(run: StudyRun, jobs: Sequence[Job]) -> Iterator[str]:
    """A line for each job: whether it would run and why, and the disk that it holds. Then the estimate."""
    stale: list[Job] = []
    for job in jobs:
        reason = job.reason_to_run()
        if waiting := [needed.name for needed in job.needs if needed in stale]:
            reason = reason or f"if the output of {waiting[0]} changes"
        if reason:
            stale.append(job)
        if job.stage != "Tidy" or (reason and job.damage()):
            files = {*job.private.rglob("*"), *(run.folder / name for name in Receipt.read(job.private).outputs)}
            state, size = "would run" if reason else "current", size_text(held) if (held := _bytes(files)) else "-"
            yield f"{state:<9} {size:>9}  {job.name}{f' ({reason})' if reason else ''}"
    if held := _bytes(run.folder.rglob("*")):
        yield f"{run.folder} holds {size_text(held)}."
    held, unused = vector_sizes(run.workspace)
    if held:
        yield f"The workspace's vectors hold {size_text(held)}, of which Prune would free {size_text(unused)}."
    if any(job.stage in _LONG_STAGES for job in stale):
        try:
            yield from _estimate(run, stale)
        except InputError as error:
            yield f"There is no estimate, since a run would stop: {error}"


def _estimate(run: StudyRun, stale: Sequence[Job]) -> Iterator[str]:
    costs: dict[str, Cost] = {}
    with ExitStack() as stack:
        if any(isinstance(job, BuildDatasets) for job in stale):
            scratch, started = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="roleprobe-"))), time.time()
            first_time = not (run.folder / "datasets").exists()
            stale = _rehearse(run, stale, scratch)
            costs["up to the datasets"] = Cost(
                disk=_bytes(scratch.rglob("*")) * first_time, seconds=time.time() - started
            )
        check_inputs(run, [job for job in stale if job.stage in _LONG_STAGES])
        costs |= {job.name: cost for job, cost in estimate_jobs(stale, timed=True).items() if cost != Cost()}
    yield from (f"estimate  {name}: {cost}" for name, cost in costs.items())
    total = Cost.of_all(costs.values())
    yield f"Estimate in all, without the tagger and the report: {'' if total.download else 'no download, '}{total}."
    if error := lack_of_room(run, total):
        yield f"It does not fit: {error}"


def _rehearse(run: StudyRun, stale: Sequence[Job], scratch: Path) -> list[Job]:
    """Build the datasets under `scratch`, and return the counterparts of `stale` that read them there."""
    rehearsal = copy.copy(run)
    rehearsal.folder = scratch / run.name
    jobs = study_jobs(rehearsal)
    quick = with_upstream(job for job in jobs if isinstance(job, BuildDatasets))
    check_inputs(rehearsal, quick)
    log.addFilter(_is_download)
    try:
        for job in quick:
            job.execute()
    finally:
        log.removeFilter(_is_download)
    names = {job.name for job in stale}
    return [job for job in jobs if job.name in names]


def _is_download(record: logging.LogRecord) -> bool:
    return record.module == "downloads"


def _bytes(paths: Iterable[Path]) -> int:
    return sum(path.stat().st_size for path in paths if path.is_file())
