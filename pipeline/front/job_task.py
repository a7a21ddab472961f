"""A job as a Luigi task."""

import abc
import os
import signal
from typing import Any

import luigi
from luigi.task_register import Register

from pipeline.build.job import Job
from pipeline.build.run_log import log
from pipeline.front.defaults import set_up_logging
from pipeline.front.luigi_state import calling_worker
from probing.fingerprint import fingerprint
from probing.hardware.threads import share_cores


class _Uncached(Register):
    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        # Luigi would hand a second build in one process the first one's tasks, with the study as it was then.
        return abc.ABCMeta.__call__(cls, *args, **kwargs)


class FreshTask(luigi.Task, metaclass=_Uncached):
    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        set_up_logging()  # a spawned worker has none yet


class RoleprobeJob(FreshTask):
    """Not for the command line: run a stage."""

    job_name = luigi.Parameter()
    folder = luigi.Parameter()
    request = luigi.Parameter()  # workers of one luigid share a job only when they mean the same study

    job: Job
    workers: int
    worker_process: int | None

    @classmethod
    def of(cls, job: Job) -> "RoleprobeJob":
        request = fingerprint(job.run.study.model_dump_json(), job.not_before)
        task = cls(job_name=job.name, folder=str(job.run.folder), request=request)  # type: ignore[call-arg]
        task.job, task.workers = job, worker.worker_processes if (worker := calling_worker()) else 1
        can_stop = hasattr(signal, "SIGUSR1") and callable(signal.getsignal(signal.SIGUSR1))
        task.worker_process = os.getpid() if can_stop else None
        return task

    @property
    def priority(self) -> int:  # type: ignore[override]
        """Quick work that can reject the input goes first."""
        return int(self.job.stage in ("Tidy", "ParseMaps", "ParseCorpus", "Align", "BuildDatasets", "CheckRoom"))

    def requires(self) -> list["RoleprobeJob"]:
        return [RoleprobeJob.of(job) for job in (*self.job.needs, *self.job.after)]

    def complete(self) -> bool:
        with self.job.run.plugins.active():
            return self.job.is_current()

    def run(self) -> None:
        with share_cores(self.workers):
            self.job.execute()


@RoleprobeJob.event_handler(luigi.Event.FAILURE)
def _stop_at_failure(task: RoleprobeJob, error: BaseException | None) -> None:
    """Luigi's signal for "take no more work". Otherwise a worker under luigid would retry bad input for ever."""
    if task.worker_process and not str(error).startswith("Unfulfilled"):  # Luigi mends that one by itself
        os.kill(task.worker_process, signal.SIGUSR1)


@RoleprobeJob.event_handler(luigi.Event.PROCESS_FAILURE)
def _report_death(task: RoleprobeJob, message: str) -> None:
    log.error("ERROR: the process of %s was killed, perhaps for lack of memory. Run again to go on.", task.job.name)
    _stop_at_failure(task, None)
