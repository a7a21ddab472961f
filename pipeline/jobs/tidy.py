"""Removing the outputs of jobs that have left the study."""

from collections.abc import Sequence
from pathlib import Path

from pipeline.build.job import Job, job_lock
from pipeline.build.receipt import RECEIPT, Receipt, clear_folder
from pipeline.build.run import Run
from pipeline.jobs.review import untouched_reviews


class Tidy(Job):
    stage = "Tidy"

    def __init__(self, run: Run, jobs: Sequence[Job]) -> None:
        super().__init__(run)
        self._current = {self.private, *(job.private for job in jobs)}

    def damage(self) -> str | None:
        return "it holds outputs of what has left the study" if self._departed() else None

    def build(self, out: Path) -> str:
        departed = self._departed()
        for folder in departed:
            with job_lock(folder):
                Receipt.read(folder).remove_outputs(self.run.folder, self.run.digests)
                for review in untouched_reviews(self.run.folder, folder):
                    review.unlink()
                clear_folder(folder)
        return "removed the outputs of what has left the study" if departed else ""

    def _departed(self) -> list[Path]:
        return [path.parent for path in self.private.parent.glob(f"*/{RECEIPT}") if path.parent not in self._current]
