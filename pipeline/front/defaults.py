"""Luigi's settings and the log's, for a process that runs a stage. What the user's luigi.cfg sets is left alone."""

import logging
import signal
import sys
import threading
from collections.abc import Sequence

from luigi.configuration import get_config

from pipeline.build.run_log import log
from semlink.io.errors import InputError

_SCHEDULER_OPTIONS = ("scheduler-host", "scheduler-port", "scheduler-url")


def set_up_command(words: Sequence[str]) -> None:
    """For a process that does nothing else. Without these, a failure would exit 0."""
    remote = set_up_luigi(words)
    # Under luigid, what another worker did counts as "not run". This worker's own stage still checks the result.
    _set_defaults("retcode", task_failed=1, missing_data=1, scheduling_error=1, not_run=int(not remote))
    is_main = threading.current_thread() is threading.main_thread()
    if is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        # Python's handler would wait for a solver's fit to end. Every job is safe to kill.
        signal.signal(signal.SIGINT, signal.SIG_DFL)


def set_up_luigi(words: Sequence[str] = ()) -> bool:
    """Without these, Luigi would look for a server. Returns whether one is named."""
    remote = _names_a_scheduler(words)
    # Jobs lock their own outputs. Luigi's lock would turn away a second worker with the same command.
    _set_defaults("core", local_scheduler=not remote, log_level="WARNING", no_lock=True)
    _set_defaults("worker", keep_alive=remote, wait_interval=0.5, wait_jitter=0.5)
    return remote


def set_up_logging() -> None:
    if not any(isinstance(handler, _Screen) for handler in log.handlers):
        logging.getLogger("luigi-interface").addFilter(_without_traceback)
        log.addHandler(_Screen(logging.INFO))
        log.setLevel(log.level or logging.DEBUG)  # a run's log file takes the progress too
        log.propagate = False


class _Screen(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr, flush=True)


def _set_defaults(section: str, **options: object) -> None:
    for option, value in options.items():
        if not get_config().has_option(section, option):
            get_config().set(section, option, str(value))


def _names_a_scheduler(words: Sequence[str]) -> bool:
    spellings = [
        prefix + option.replace("-", dash)
        for option in _SCHEDULER_OPTIONS
        for prefix in ("", "default-")
        for dash in "-_"
    ]
    flags = {word.partition("=")[0] for word in words}
    named = any(f"--{name}" in flags or get_config().has_option("core", name) for name in spellings)
    return named and "--local-scheduler" not in flags


def _without_traceback(record: logging.LogRecord) -> bool:
    error = record.exc_info[1] if record.exc_info else None
    if isinstance(error, InputError):
        record.msg, record.args, record.exc_info = "%s", (error,), None
    return True
