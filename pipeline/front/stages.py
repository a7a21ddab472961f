"""The stages that users run. Each covers the whole study."""

import sys
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import luigi
from luigi.configuration import get_config

import pipeline
from pipeline.build.cost import size_text
from pipeline.build.job import Job, with_upstream
from pipeline.build.owner import update_owner
from pipeline.build.places import check_places
from pipeline.build.run import VECTORS, StudyRun
from pipeline.build.run_log import log
from pipeline.front.defaults import set_up_command, set_up_logging, set_up_luigi
from pipeline.front.job_task import FreshTask, RoleprobeJob
from pipeline.front.luigi_state import build_began, command_words, names_this_package
from pipeline.front.prune import prune
from pipeline.front.spelling import check_spelling
from pipeline.front.status import describe
from pipeline.jobs.graph import study_jobs
from pipeline.study.checks import check_inputs, check_study
from pipeline.study.file import BUILT_IN
from semlink.io.errors import InputError

FLAGS = {
    "study": f"a TOML file or one of: {', '.join(BUILT_IN)} (default: sample)",
    "data": "the folder of source data (default: data)",
    "workspace": "the folder for all output (default: work)",
    "device": "auto, cpu, cuda or mps (default: auto)",
    "force": "redo this stage even if it is up to date",
}
_MACHINE_DEFAULTS = {"data": "data", "workspace": "work", "device": "auto"}


class _Stage(FreshTask):
    study = luigi.Parameter("sample", description=FLAGS["study"])
    data = luigi.OptionalStrParameter(None, description=FLAGS["data"])
    workspace = luigi.OptionalStrParameter(None, description=FLAGS["workspace"])
    device = luigi.OptionalStrParameter(None, description=FLAGS["device"])
    force = luigi.BoolParameter(description=FLAGS["force"])

    result: ClassVar[str]  # where in the study's folder to look afterwards

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Each worker of a luigid ends with a stage of its own, and so checks the result and says where it is.
        self.task_id += uuid.uuid4().hex[:8]
        self._build = build_began()
        if self._build is None:  # inside a build, Luigi's settings are that program's affair
            set_up_luigi()
        set_up_logging()
        self._read_study()

    def _read_study(self) -> None:
        data, workspace, device = (
            str(getattr(self, key) or get_config().get("roleprobe", key, default))
            for key, default in _MACHINE_DEFAULTS.items()
        )
        run = self.context = StudyRun(str(self.study), Path(data), Path(workspace), device)
        # A user's task makes its stages anew each time that Luigi asks, and all must count as one run.
        run.began = run.began if self._build is None else self._build
        with run.plugins.active():
            check_study(run)
            self.all_jobs = study_jobs(run)
            self.jobs = [job for job in self.all_jobs if self.covers(job)]
            check_places(run, self.all_jobs)
            check_inputs(run, with_upstream(self.jobs))
        run.forced = {job.stage for job in self.jobs if self.force}

    def covers(self, job: Job) -> bool:
        return job.stage in (type(self).__name__, "Tidy")

    def requires(self) -> list[RoleprobeJob]:
        return [RoleprobeJob.of(job) for job in self.jobs]

    def complete(self) -> bool:
        build, earlier = build_began(), self._build
        if build and build != earlier:
            self._build = build
            if earlier is not None:  # the same object is built again, and anything may have changed since
                self._read_study()
        checked: set[Job] = set()
        with self.context.plugins.active():
            return all(job.is_current(checked) for job in self.jobs)

    def run(self) -> None:
        """The jobs have done the work."""

    def announce(self) -> None:
        update_owner(self.context)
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
    """Label the corpora, and list the cases to review."""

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


class ProbeVerbs(_Stage):
    """Test what the encoders know about unseen verbs."""

    result = "results/knowledge.parquet"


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
    """Say what would run, why, and at what cost."""

    def covers(self, job: Job) -> bool:
        return False

    def run(self) -> None:
        with self.context.plugins.active():
            for line in describe(self.context, self.all_jobs):
                print(line, flush=True)


class Prune(_Command):
    """Free the stored vectors that no study uses."""

    def run(self) -> None:
        log.info("Prune freed %s.", size_text(prune(self.context.workspace)))


def prepare_command(words: Sequence[str]) -> None:
    try:
        check_spelling(words)
    except InputError as error:
        sys.exit(f"ERROR: {error}")
    set_up_command(words)


# Being imported is the only hook that Luigi offers before it reads its settings.
_words = command_words()
if names_this_package(_words):
    prepare_command(_words)
elif not set(_words).isdisjoint(pipeline.__all__):
    set_up_command(_words)
