"""Luigi settings without which a failure would exit 0 or the bare command would look for a server."""

import logging
import signal
import sys
from pathlib import Path

from luigi.configuration import get_config

from semlink.io.errors import InputError

_SCHEDULER_OPTIONS = ("scheduler-host", "scheduler-port", "scheduler-url")


def apply_defaults() -> None:
    """Whatever the user's own luigi.cfg sets is left alone."""
    config = get_config()
    remote = _names_a_scheduler()
    defaults: dict[str, dict[str, object]] = {
        # Jobs lock their own outputs. Luigi's lock would turn away a second worker with the same command.
        "core": {"local_scheduler": not remote, "log_level": "WARNING", "no_lock": True},
        "worker": {"keep_alive": remote, "wait_interval": 0.5, "wait_jitter": 0.5},
        # Under luigid, what another worker did counts as "not run". This worker's own stage still checks the result.
        "retcode": {"task_failed": 1, "missing_data": 1, "scheduling_error": 1, "not_run": int(not remote)},
    }
    for section, options in defaults.items():
        for option, value in options.items():
            if not config.has_option(section, option):
                config.set(section, option, str(value))

    logging.getLogger("luigi-interface").addFilter(_without_traceback)
    log = logging.getLogger("roleprobe")
    log.setLevel(logging.INFO)
    log.addHandler(logging.StreamHandler())
    log.propagate = False
    if Path(sys.argv[0]).stem == "luigi" and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        # Python's handler would wait for a solver's fit to end. Every job is safe to kill.
        signal.signal(signal.SIGINT, signal.SIG_DFL)


def _names_a_scheduler() -> bool:
    spellings = [
        prefix + option.replace("-", dash)
        for option in _SCHEDULER_OPTIONS
        for prefix in ("", "default-")
        for dash in "-_"
    ]
    flags = {argument.partition("=")[0] for argument in sys.argv}
    named = any(f"--{name}" in flags or get_config().has_option("core", name) for name in spellings)
    return named and "--local-scheduler" not in flags


def _without_traceback(record: logging.LogRecord) -> bool:
    error = record.exc_info[1] if record.exc_info else None
    if isinstance(error, InputError):
        record.msg, record.args, record.exc_info = "%s", (error,), None
    return True
