"""Luigi's command line in a process of its own. It is forked from one that has imported the slow libraries."""

import multiprocessing
import os
import signal
import sys
import tempfile
from pathlib import Path

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.pipeline.preloaded"])


class Luigi:
    """`prepare` is called in the new process first, and `workers_start_by` is how Luigi then starts its own."""

    def __init__(self, words, folder, prepare=None, workers_start_by="fork"):
        self._streams = tempfile.TemporaryDirectory()
        arguments = (words, folder, self._streams.name, dict(os.environ), prepare, workers_start_by)
        self._process = _FORKS.Process(target=_main, args=arguments)
        self._process.start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()
        self.wait()

    def wait(self):
        self._process.join(600)
        self.returncode = self._process.exitcode
        self.stdout, self.stderr = (Path(self._streams.name, name).read_text(encoding="utf-8") for name in "12")
        return self

    def kill(self):
        self._process.kill()

    def interrupt(self):
        os.kill(self._process.pid, signal.SIGINT)


def die_at_rename(left):
    """Just before a rename, which is how every file of every stage is committed."""

    def count(event, arguments):
        nonlocal left
        if event == "os.rename" and "__pycache__" not in str(arguments[0]):
            left -= 1
            if left < 0:
                os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(count)


def _main(words, folder, streams, environment, prepare, workers_start_by):
    os.chdir(folder)
    os.environ.update(environment)
    for number in (1, 2):
        os.dup2(os.open(Path(streams, str(number)), os.O_WRONLY | os.O_CREAT | os.O_APPEND), number)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    multiprocessing.set_start_method(workers_start_by, force=True)
    if prepare:
        prepare()
    from luigi.cmdline import luigi_run

    luigi_run(words)
