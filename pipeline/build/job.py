"""A stage's share of the work, which knows whether it is up to date. Nothing here depends on Luigi."""

import errno
import json
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from filelock import FileLock

from pipeline.build.cost import Cost
from pipeline.build.outputs import commit, folder_lock
from pipeline.build.owner import record_owner
from pipeline.build.receipt import RECEIPT, Receipt, clear_folder
from pipeline.build.run import STATE, StudyRun
from pipeline.build.run_log import keep_log, log
from pipeline.study.downloads import download, pin_for
from probing.fingerprint import fingerprint, software
from semlink.io.atomic import PARTIAL_SUFFIX
from semlink.io.errors import InputError

FITS = "fits"  # in a job's folder: the probes that it has trained, which outlive it


def job_lock(job_folder: Path) -> FileLock:
    return FileLock(job_folder.with_name(f"{job_folder.name}.lock"))


class Job:
    """Up to date when its version, settings, sources and upstream outputs are those on its receipt."""

    stage: ClassVar[str]
    version: ClassVar[int] = 1  # raise it when the same inputs would give other outputs

    def __init__(self, run: StudyRun, needs: Sequence["Job | None"] = (), *scope: str) -> None:
        self.run, self.needs = run, [job for job in needs if job]
        self.name = " ".join([type(self).__name__, *scope])
        self.private = run.folder / STATE / f"{type(self).__name__}-{fingerprint(scope)[:12]}"
        self.after: list[Job] = []  # jobs to wait for, whose outputs it does not read
        self.plugged_in: list[str] = []  # the readers, tasks or controls of plugins that it may call

    @property
    def not_before(self) -> float:
        """Under --force, the time of the command."""
        return self.run.began if self.stage in self.run.forced else 0.0

    def settings(self) -> dict[str, Any]:
        """Never a path, so that folders can move."""
        return {}

    def sources(self) -> dict[str, Path]:
        """The files from outside the workspace, by what they are for."""
        return {}

    def build(self, out: Path) -> str:
        """Write under `out` what belongs in the study's folder, and return a line for the log."""
        raise NotImplementedError

    def estimate(self, timed: bool) -> Cost | None:
        """For long work, once its datasets exist. It fetches no weights, and leaves time out unless `timed`."""
        return None

    def fetch(self) -> None:
        for path in self.sources().values():
            if not path.exists() and (pin := pin_for(path, self.run.data)):
                download(pin, path)

    def damage(self) -> str | None:
        """What has happened to the job's results since it wrote them."""
        for name, digests in Receipt.read(self.private).outputs.items():
            digest = self.run.digests.of(self.run.folder / name)
            if digest not in digests:
                what = "a working file" if name.startswith(STATE) else name
                return f"{what} {'was altered' if digest else 'is missing'}"
        return None

    def ingredients(self) -> dict[str, Any]:
        found: dict[str, Any] = {"the stage's version": self.version}
        found |= {f"setting {key}": value for key, value in self.settings().items()}
        found |= {f"file {key}": self.run.digests.of(path) for key, path in self.sources().items()}
        found |= {f"output of {job.name}": fingerprint(Receipt.read(job.private).outputs) for job in self.needs}
        if self.plugged_in:
            found["plugins"] = [self.plugged_in, [self.run.digests.of(path) for path in self.run.study.plugins]]
        return json.loads(json.dumps(found))

    def reason_to_run(self) -> str | None:
        """Why the job must run even if everything upstream stays as it is."""
        receipt = Receipt.read(self.private)
        if receipt.ingredients is None:
            return "its last run did not finish" if (self.private / RECEIPT).exists() else "it has not been run"
        if receipt.finished < self.not_before:
            return "--force"
        with self.run.plugins.active():
            now, then = self.ingredients(), receipt.ingredients
            if changed := [key for key in now | then if now.get(key) != then.get(key)]:
                return f"changed: {', '.join(changed)}"
            is_unchecked = self.plugged_in and not self.has_run_since(self.run.began)
            return self.damage() or ("a plugin may read anything, so it runs every time" if is_unchecked else None)

    def has_run_since(self, moment: float) -> bool:
        receipt = Receipt.read(self.private)
        return receipt.ingredients is not None and receipt.finished >= moment

    def is_current(self, checked: set["Job"] | None = None) -> bool:
        """Luigi stops at the first complete task, so this looks all the way up."""
        checked = set() if checked is None else checked
        if self in checked:
            return True
        checked.add(self)
        return self.reason_to_run() is None and all(job.is_current(checked) for job in self.needs)

    def upstream(self) -> list["Job"]:
        """Every job that this one depends on, each after those that it needs."""
        return with_upstream(self.needs)

    def execute(self) -> None:
        with self._explaining_os_errors():
            self.private.parent.mkdir(parents=True, exist_ok=True)
            with folder_lock(self.run):
                record_owner(self.run)
            # Loaded afresh, so that what a plugin remembers cannot pass from one job to the next.
            with job_lock(self.private), self.run.plugins.active(reload=bool(self.plugged_in)):
                # Another run may have done it meanwhile, or upstream came out the same as before.
                if reason := self.reason_to_run():
                    with keep_log(self.run), self._explaining_os_errors():
                        log.debug("%s starts: %s", self.name, reason)
                        self.fetch()
                        self._build_and_commit()

    @contextmanager
    def _explaining_os_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            remedy = "Free some disk space, for instance with Prune" if is_full else "Mend that"
            place = error.filename or self.run.workspace
            raise InputError(
                f"{self.name} failed: {error.strerror or error}", f"{remedy}, then run again.", place
            ) from error

    def _build_and_commit(self) -> None:
        from semlink.parquet import provenance

        started, ingredients, versions = time.time(), self.ingredients(), software()
        replace(Receipt.read(self.private), ingredients=None).write(self.private)
        out = self.private / "out"
        clear_folder(out)
        for leftover in self.private.rglob(f"*{PARTIAL_SUFFIX}"):
            leftover.unlink()
        out.mkdir()
        try:
            with provenance({"job": self.name, "ingredients": ingredients, "software": versions}):
                summary = self.build(out)
            outputs = commit(self.run, self.private, out)
        finally:
            clear_folder(out)
        Receipt(ingredients, outputs, versions, max(time.time(), self.run.began)).write(self.private)
        if summary:
            log.info("%s: %s (%.1f s)", self.name, summary, time.time() - started)

    def working_file(self, name: str, under: Path | None = None) -> Path:
        """An output that only other jobs read. While building, it goes `under` the job's `out`."""
        return (under or self.run.folder) / self.private.relative_to(self.run.folder) / name


def with_upstream(jobs: Iterable[Job]) -> list[Job]:
    return list(dict.fromkeys(earlier for job in jobs for earlier in (*job.upstream(), job)))


class CorpusJob(Job):
    def __init__(self, run: StudyRun, corpus: str, *needs: Job | None, encoder: str | None = None) -> None:
        super().__init__(run, needs, corpus, *([encoder] if encoder else []))
        self.corpus, self.options = corpus, run.study.corpora[corpus]
