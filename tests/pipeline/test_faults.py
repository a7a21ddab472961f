import os
import random
import resource
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest
from luigi.rpc import RemoteScheduler

from probing.hardware.device import hold_one_of
from tests.pipeline.processes import die_at_rename
from tests.pipeline.project import GERMAN, STAGES

KILLS = int(os.environ.get("ROLEPROBE_TEST_KILLS", "1"))  # in each stage


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_under_way(project, job):
    return any(project.out.glob(f".roleprobe/{job}-*/out"))


def test_a_run_that_is_killed_in_every_stage_ends_like_a_clean_one(fresh, pristine):
    chance = random.Random(KILLS)
    for stage in STAGES:
        for _ in range(KILLS):
            renames = chance.randrange(1, 9 if stage == "Encode" else 15)  # fewer than the stage makes
            run = fresh.start(stage, "--force", prepare=partial(die_at_rename, renames)).wait()
            assert run.returncode == -signal.SIGKILL
        fresh.build(stage)
    fresh.build("BuildAll")
    fresh.assert_same_results(pristine)
    assert not list(fresh.out.rglob("*partial"))


@pytest.mark.parametrize("room", [20_000, 1_000_000], ids=["parsing", "encoding"])
def test_a_full_disk_is_reported_and_the_next_run_recovers(fresh, pristine, room):
    limit_files = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room))
    assert "Free some disk space" in fresh.command("TrainProbes", succeeds=False, prepare=limit_files).stderr
    fresh.build("TrainProbes")
    fresh.assert_same_probes(pristine)


def test_two_runs_on_one_workspace_do_each_job_once(fresh, pristine):
    runs = [fresh.start("BuildAll") for _ in range(2)]
    log = "".join(run.wait().stderr for run in runs)
    assert [run.returncode for run in runs] == [0, 0], log
    assert log.count("probes (") == log.count("figures (") == 1
    fresh.assert_same_results(pristine)


def test_ctrl_c_stops_training_and_prune_keeps_out_of_a_running_workspace(built):
    built.edit("epochs = 2", "epochs = 1000000")
    with built.start("TrainProbes") as run:
        wait_for(lambda: is_under_way(built, "TrainProbes"))
        assert "a run is using" in built.command("Prune", succeeds=False).stderr
        run.interrupt()
        log = run.wait().stderr
    assert run.returncode == -signal.SIGINT
    assert "Traceback" not in log


def test_a_gpu_takes_one_job_at_a_time(tmp_path):
    gpus = [tmp_path / "0.lock", tmp_path / "1.lock"]
    with hold_one_of(gpus) as first, hold_one_of(gpus) as second:
        assert (first, second) == (0, 1)
    with hold_one_of(gpus) as again:
        assert again == 0


@contextmanager
def luigid(folder):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = "retry_delay = 1\nworker_disconnect_delay = 8\nstable_done_cooldown_secs = 0"
    (folder / "luigi.cfg").write_text(f"[scheduler]\n{settings}\nstate_path = {folder / 'state'}\n")

    def answers():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    def hurry():
        """luigid looks for lost workers and failed jobs only once a minute, unless it is asked."""
        while not stopping.wait(1):
            RemoteScheduler(f"http://127.0.0.1:{port}").prune()

    stopping, hurrying = threading.Event(), threading.Thread(target=hurry)
    command = [Path(sys.executable).with_name("luigid"), "--address", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as server:
        try:
            wait_for(answers)
            hurrying.start()
            yield ["--scheduler-host", "127.0.0.1", "--scheduler-port", str(port)]
        finally:
            stopping.set()
            if hurrying.is_alive():
                hurrying.join()
            server.kill()


def test_two_workers_of_a_luigid_divide_the_work(fresh, built, tmp_path):
    for project in (fresh, built):
        project.append(GERMAN)
    with luigid(tmp_path) as flags:
        workers = [fresh.start("BuildAll", *flags) for _ in range(2)]
        logs = [worker.wait().stderr for worker in workers]
        assert [worker.returncode for worker in workers] == [0, 0], logs
        built.command("TrainProbes", *flags)  # another workspace under the same server is built too
    assert all(" s)" in log and log.splitlines()[-1].endswith("report.html") for log in logs)
    assert "".join(logs).count("probes (") == 2
    fresh.assert_same_probes(built)


def test_a_lost_workers_job_goes_to_another_and_bad_input_ends_both(fresh, pristine, tmp_path):
    with luigid(tmp_path) as flags:
        with fresh.start("TrainProbes", *flags) as lost:
            wait_for(lambda: is_under_way(fresh, "Encode"))
            lost.kill()
        fresh.command("TrainProbes", *flags)
        fresh.assert_same_probes(pristine)
        (fresh.root / "my data/en/dev.txt").write_text("")
        workers = [fresh.start("TrainProbes", *flags) for _ in range(2)]
        assert all("has no sentences" in worker.wait().stderr for worker in workers)
        assert all(worker.returncode for worker in workers)
