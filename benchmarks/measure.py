"""Timing calls and commands."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path


def seconds(call: Callable[[], object], repeats: int = 1) -> float:
    """The shortest of `repeats` runs."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return min(times)


def run_stage(stage: str, *flags: object, checkout: Path | None = None) -> tuple[float, float]:
    """Seconds, and the peak gigabytes of memory besides mapped files, of a `luigi` command. Memory needs Linux.

    With a `checkout`, its code runs in place of the installed one.
    """
    command = [Path(sys.executable).with_name("luigi"), "--module", "pipeline", stage, *map(str, flags)]
    started, peak = time.perf_counter(), 0
    environment = os.environ | ({"PYTHONPATH": str(checkout)} if checkout else {})
    with subprocess.Popen(command, cwd=checkout, env=environment) as process:
        while process.poll() is None:
            with suppress(OSError, IndexError):
                peak = max(peak, int(Path(f"/proc/{process.pid}/status").read_text().split("RssAnon:")[1].split()[0]))
            time.sleep(0.02)
    if process.returncode:
        raise SystemExit(process.returncode)
    return time.perf_counter() - started, peak * 1024 / 1e9


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print()
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    print("{:.0f} s, {:.2f} GB".format(*run_stage(*sys.argv[1:])))
