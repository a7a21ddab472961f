"""Removing the outputs of jobs that have left the study."""

from collections.abc import Sequence
from pathlib import Path

from pipeline.build.job import FITS, Job, job_lock
from pipeline.build.outputs import folder_lock, read_receipts, remove_outputs
from pipeline.build.receipt import RECEIPT, clear_folder
from pipeline.build.run import StudyRun
from pipeline.jobs.review import untouched_reviews


class Tidy(Job):
    stage = "Tidy"

    def __init__(self, run: StudyRun, jobs: Sequence[Job]) -> None:
        super().__init__(run)
        self._current = {self.private, *(job.private for job in jobs)}

    def damage(self) -> str | None:
        return "it holds outputs of what has left the study" if self._departed() else None

    def build(self, out: Path) -> str:
        departed = self._departed()
        overrides = {corpus.overrides.resolve() for corpus in self.run.study.corpora.values() if corpus.overrides}
        for folder in departed:
            with job_lock(folder), folder_lock(self.run):
                remove_outputs(self.run, folder, read_receipts(self.run))
                for review in untouched_reviews(self.run.folder, folder):
                    if review.resolve() not in overrides:
                        review.unlink()
                _clear_job(folder)
        return "removed the outputs of what has left the study" if departed else ""

    def _departed(self) -> list[Path]:
        return [path.parent for path in self.private.parent.glob(f"*/{RECEIPT}") if path.parent not in self._current]


def _clear_job(folder: Path) -> None:
    """A misspelt encoder also takes a job out of the study, and that must not cost its training."""
    for path in sorted(folder.iterdir(), key=lambda path: path.name == RECEIPT):  # last, so a killed run comes back
        if path.is_file():
            path.unlink()
        elif path.name != FITS:
            clear_folder(path)
    if not any(folder.iterdir()):
        folder.rmdir()
