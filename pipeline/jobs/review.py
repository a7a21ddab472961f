"""Putting the review queue where a person finds it, and never over what a person wrote."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from pipeline.build.job import CorpusJob, log
from pipeline.build.run import Run
from pipeline.jobs.align import Align
from probing.fingerprint import fingerprint

_HISTORY = "written"  # a fingerprint of each queue that the job ever put there


class WriteReview(CorpusJob):
    """The review file is on no receipt, since receipts treat an altered file as damaged."""

    stage = "Align"

    def __init__(self, run: Run, corpus: str, align: Align) -> None:
        super().__init__(run, corpus, align)
        self._queue = align.working_file("queue.tsv")
        self._history = self.private / _HISTORY

    def damage(self) -> str | None:
        target = next(self._writable())
        if target.is_file() and self._queue.is_file() and target.read_bytes() == self._queue.read_bytes():
            return None
        return f"review/{target.name} does not hold the current queue"

    def build(self, out: Path) -> str:
        queue, writable = self._queue.read_bytes(), self._writable()
        target = next(writable)
        with self._history.open("a") as history:
            history.write(f"\n{_entry(target, queue)}\n")
        (out / "queue").write_bytes(queue)
        target.parent.mkdir(exist_ok=True)
        (out / "queue").replace(target)
        next(writable).unlink(missing_ok=True)  # the stand-in of a time when `target` was a person's
        first = target.with_name(f"{self.corpus}.tsv")
        if target != first:
            used = "" if self._is_overrides(first) else " Decisions in it count once it is named as `overrides`."
            log.warning("%s is yours and stays as it is; the current queue is %s.%s", first, target.name, used)
        return ""

    def _writable(self) -> Iterator[Path]:
        for attempt in count():
            ending = "" if attempt == 0 else ".new" if attempt == 1 else f".new{attempt}"
            path = self.run.folder / "review" / f"{self.corpus}{ending}.tsv"
            if not self._is_overrides(path) and (not path.exists() or self._is_ours(path)):
                yield path

    def _is_overrides(self, path: Path) -> bool:
        return any(
            own.overrides and own.overrides.resolve() == path.resolve() for own in self.run.study.corpora.values()
        )

    def _is_ours(self, path: Path) -> bool:
        content = path.read_bytes()
        queue = self._queue.read_bytes() if self._queue.is_file() else b""
        # Cut off inside a row is damage. A person who deletes the last rows leaves whole ones.
        is_cut = queue.startswith(content) and not content.endswith(b"\n") and queue[len(content) :][:1] not in b"\r\n"
        return content == queue or is_cut or _is_as_written(path, self.private)


def untouched_reviews(study_folder: Path, job_folder: Path) -> list[Path]:
    """The review files that are still as the job in `job_folder` wrote them."""
    return [path for path in study_folder.glob("review/*.tsv") if _is_as_written(path, job_folder)]


def _is_as_written(path: Path, job_folder: Path) -> bool:
    history = job_folder / _HISTORY
    return history.is_file() and _entry(path, path.read_bytes()) in history.read_text().split()


def _entry(path: Path, content: bytes) -> str:
    return fingerprint(path.name, content)
