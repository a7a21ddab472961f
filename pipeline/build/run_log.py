"""The log that a run keeps in its study's folder."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pipeline.build.run import StudyRun
from semlink.io.errors import InputError

log = logging.getLogger("roleprobe")


class _LogFile(logging.FileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is the job's to report."""


@contextmanager
def keep_log(run: StudyRun) -> Iterator[None]:
    """Every worker of a run appends to the same file."""
    path = run.folder / "logs" / time.strftime("%Y-%m-%d_%H-%M-%S.log", time.localtime(run.began))
    path.parent.mkdir(exist_ok=True)
    handler = _LogFile(path, encoding="utf-8", errors="backslashreplace")
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    log.addHandler(handler)
    try:
        yield
    except Exception as error:  # Luigi shows it on the screen
        trace = None if isinstance(error, InputError) else (type(error), error, error.__traceback__)
        handler.handle(log.makeRecord(log.name, logging.ERROR, "", 0, "ERROR: %s", (error,), trace))
        raise
    finally:
        log.removeHandler(handler)
        with suppress(OSError):
            handler.close()
