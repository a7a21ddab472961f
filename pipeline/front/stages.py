"""The stages that users run. Each covers the whole study."""

import time
import uuid
from pathlib import Path
from typing import Any, ClassVar

import luigi
from luigi.configuration import get_config

from pipeline.build.job import Job, log
from pipeline.build.run import VECTORS, Run
from pipeline.build.workspace import describe, prune, size_text
from pipeline.front.job_task import FreshTask, RoleprobeJob
from pipeline.jobs.graph import study_jobs
from pipeline.study.checks import check_inputs, check_study

_MACHINE_DEFAULTS = {"data": "data", "workspace": "work", "device": "auto"}


class _Stage(FreshTask):
    study = luigi.Parameter("sample", description="sample (the default), open, paper, or a TOML file")
    data = luigi.OptionalStrParameter(None, description="the folder of source data (default: data)")
    workspace = luigi.OptionalStrParameter(None, description="the folder for all output (default: work)")
    device = luigi.OptionalStrParameter(None, description="auto (the default), cpu, cuda or mps")
    force = luigi.BoolParameter(description="redo this stage even if it is up to date")

    result: ClassVar[str]  # where in the study's folder to look afterwards

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Each worker of a luigid ends with a stage of its own, and so checks the result and says where it is.
        self.task_id += uuid.uuid4().hex[:8]
        data, workspace, device = (
            str(getattr(self, key) or get_config().get("roleprobe", key, default))
            for key, default in _MACHINE_DEFAULTS.items()
        )
        self.context = Run(str(self.study), Path(data), Path(workspace), device)
        check_study(self.context)
        self.all_jobs = study_jobs(self.context)
        self.jobs = [job for job in self.all_jobs if self.covers(job)]
        check_inputs(self.context, [own for job in self.jobs for own in (*job.upstream(), job)])
        for job in self.jobs if self.force else ():
            job.not_before = time.time()

    def covers(self, job: Job) -> bool:
        return job.stage in (type(self).__name__, "Tidy")

    def requires(self) -> list[RoleprobeJob]:
        return [RoleprobeJob.of(job) for job in self.jobs]

    def complete(self) -> bool:
        checked: set[Job] = set()
        return all(job.is_current(checked) for job in self.jobs)

    def run(self) -> None:
        """The jobs have done the work."""

    def announce(self) -> None:
        path = (self.context.folder / self.result).resolve()
        log.info(
            "%s", f"{self.task_family} is up to date: {path}" if path.exists() else "This study has no use for it."
        )


@_Stage.event_handler(luigi.Event.SUCCESS)
@_Stage.event_handler(luigi.Event.DEPENDENCY_PRESENT)
def _announce(stage: _Stage) -> None:
    stage.announce()


class ParseMaps(_Stage):
    """Read SemLink's maps and instances."""

    result = "maps"


class ParseCorpus(_Stage):
    """Read the corpora, proto-role ratings and sentence pairs."""

    result = "parsed"


class Align(_Stage):
    """Label the corpora in all formalisms, and list what a person should decide."""

    result = "corpora"


class BuildDatasets(_Stage):
    """Write the probing datasets and the ledger."""

    result = "datasets"


class Encode(_Stage):
    """Store each encoder's vectors."""

    result = f"../{VECTORS}"


class TrainProbes(_Stage):
    """Train the probes and controls, and analyse them."""

    result = "results"


class CompareRoleSets(_Stage):
    """Compare the role sets with a tagger."""

    result = "results/rolesets.parquet"


class Plot(_Stage):
    """Draw the figures."""

    result = "figures"


class Report(_Stage):
    """Write the report and the LaTeX tables."""

    result = "report.html"


class BuildAll(Report):
    """Bring every stage up to date."""

    def covers(self, job: Job) -> bool:
        return True


class _Command(_Stage):
    """Acts each time that it is asked."""

    done = False

    def complete(self) -> bool:
        return self.done

    def announce(self) -> None:
        self.done = True


class Status(_Command):
    """Say what is current, what would run and why, and how much disk it holds. Runs nothing."""

    def covers(self, job: Job) -> bool:
        return False

    def run(self) -> None:
        print(*describe(self.context, self.all_jobs), sep="\n")


class Prune(_Command):
    """Free the stored vectors that no study in the workspace uses."""

    def run(self) -> None:
        log.info("Prune freed %s.", size_text(prune(self.context.workspace)))
