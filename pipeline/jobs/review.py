"""Putting the review queue where a person finds it, and never over what a person wrote."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from pipeline.build.job import CorpusJob
from pipeline.build.run import StudyRun
from pipeline.build.run_log import log
from pipeline.jobs.align import QUEUES, Align
from probing.fingerprint import fingerprint

_HISTORY = "written"  # a fingerprint of each queue that the job ever put there


class WriteReview(CorpusJob):
    """The review files are on no receipt, since receipts treat an altered file as damaged."""

    stage = "Align"
    version = 2

    def __init__(self, run: StudyRun, corpus: str, align: Align) -> None:
        super().__init__(run, corpus, align)
        self._queues = [align.working_file(name) for name in QUEUES]

    def damage(self) -> str | None:
        for queue in self._queues:
            target = next(self._writable(queue))
            if not (target.is_file() and queue.is_file() and target.read_bytes() == queue.read_bytes()):
                return f"review/{target.name} does not hold the current queue"
        return None

    def build(self, out: Path) -> str:
        for queue in self._queues:
            self._publish(queue, out / queue.name)
        return ""

    def _publish(self, queue: Path, partial: Path) -> None:
        content, writable = queue.read_bytes(), self._writable(queue)
        target = next(writable)
        with (self.private / _HISTORY).open("a") as history:
            history.write(f"\n{_entry(target, content)}\n")
        partial.write_bytes(content)
        target.parent.mkdir(exist_ok=True)
        partial.replace(target)
        next(writable).unlink(missing_ok=True)  # the stand-in of a time when `target` was a person's
        first = target.with_name(self.corpus + queue.suffix)
        if target != first:
            used = "" if self._is_overrides(first) else " Decisions in it count once it is named as `overrides`."
            log.warning("%s is yours and stays as it is; the current queue is %s.%s", first, target.name, used)

    def _writable(self, queue: Path) -> Iterator[Path]:
        others = {name.lower() for name in self.run.study.corpora} - {self.corpus.lower()}
        for attempt in count():
            stem = self.corpus + ("" if attempt == 0 else ".new" if attempt == 1 else f".new{attempt}")
            path = self.run.folder / "review" / (stem + queue.suffix)
            is_free = stem.lower() not in others and not self._is_overrides(path)
            if is_free and (not path.exists() or self._is_ours(path, queue)):
                yield path

    def _is_overrides(self, path: Path) -> bool:
        named = (corpus.overrides for corpus in self.run.study.corpora.values())
        return any(overrides and overrides.resolve() == path.resolve() for overrides in named)

    def _is_ours(self, path: Path, queue: Path) -> bool:
        if not path.is_file():
            return False
        content, current = path.read_bytes(), queue.read_bytes() if queue.is_file() else b""
        # Cut off inside a row is damage. A person who deletes the last rows leaves whole ones.
        ends_row = queue.suffix == ".tsv" and (content.endswith(b"\n") or current[len(content) :][:1] in b"\r\n")
        if content == current or (current.startswith(content) and not ends_row):
            return True
        # Another corpus may have left its stand-in under this one's name.
        return any(_is_as_written(path, job) for job in self.private.parent.glob(f"{type(self).__name__}-*/"))


def untouched_reviews(study_folder: Path, job_folder: Path) -> list[Path]:
    """The review files that are still as the job in `job_folder` wrote them."""
    return [path for path in study_folder.glob("review/*") if path.is_file() and _is_as_written(path, job_folder)]


def _is_as_written(path: Path, job_folder: Path) -> bool:
    history = job_folder / _HISTORY
    return history.is_file() and _entry(path, path.read_bytes()) in history.read_text().split()


def _entry(path: Path, content: bytes) -> str:
    return fingerprint(path.name, content)
