"""The two commands, what an import leaves alone, logs and progress."""

import re
import subprocess
import sys
from importlib.metadata import version

import luigi
import pytest
from typer.testing import CliRunner

import pipeline
from pipeline.front.command import app
from pipeline.front.job_task import RoleprobeJob
from pipeline.study.file import BUILT_IN
from probing.hardware import threads
from semlink.io import progress
from tests.pipeline.processes import Luigi

ROLEPROBE = [sys.executable, "-c", "from pipeline.front.command import main; main()"]
IMPORTS_ALONE = """
import logging, signal, sys
import pipeline.sample
assert "luigi" not in sys.modules and not logging.root.manager.loggerDict

import luigi
def state():
    config = luigi.configuration.get_config()
    loggers = [logging.getLogger(name) for name in ("", "roleprobe", "luigi-interface")]
    return (
        {section: dict(config[section]) for section in config.sections()},
        [(logger.level, logger.propagate, logger.handlers[:], logger.filters[:]) for logger in loggers],
        signal.getsignal(signal.SIGINT),
    )
before = state()
from pipeline import BuildAll
assert state() == before
"""
OWN_TASKS = """
import luigi
import pipeline.sample

class Report(luigi.Task):
    def run(self):
        print("mine ran with", luigi.configuration.get_config().sections())
"""


def test_an_import_changes_no_setting(tmp_path):
    subprocess.run([sys.executable, "-c", IMPORTS_ALONE], cwd=tmp_path, check=True)


def test_a_users_own_luigi_tasks_keep_their_names_and_settings(small, monkeypatch):
    small.write("own_tasks.py", OWN_TASKS)
    monkeypatch.syspath_prepend(small.root)
    run = Luigi(["--module", "own_tasks", "Report", "--local-scheduler"], small.root).wait()
    assert run.stdout == "mine ran with []\n"


def test_help_lists_stages_and_studies():
    shown = CliRunner().invoke(app, ["--help"]).output
    assert all(name in shown for name in (*pipeline.__all__, *BUILT_IN, "init"))
    assert CliRunner().invoke(app, ["--version"]).output == f"roleprobe {version('roleprobe')}\n"
    assert "Did you mean 'BuildAll'" in CliRunner().invoke(app, ["BuidAll"]).output


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["BuidAll"], "no stage 'BuidAll'. Did you mean BuildAll?"),
        (["--workers", "2", "buildall"], "no stage 'buildall'. Did you mean BuildAll?"),
        (["Align", "--stduy=open"], "no flag --stduy. Did you mean --study?"),
        (["Align", "--study", "opne"], "no such study. Did you mean open?"),
        (["Align", "--study", "mine.toml", "--device", "cdua"], "Did you mean cuda?"),
    ],
)
def test_a_misspelling_gets_one_line_with_a_guess(small, words, message):
    run = Luigi(["--module", "pipeline", *words], small.root).wait()
    (line,) = run.stderr.splitlines()
    assert run.returncode and message in line


def test_the_roleprobe_command_runs_a_stage_and_fails_with_a_status(small):
    def run(*words):
        command = [*ROLEPROBE, "ParseCorpus", "--study", "mine.toml", *words]
        return subprocess.run(command, cwd=small.root, capture_output=True, text=True)

    assert run("--workspace", "other", "--local-scheduler").returncode == 0
    assert (small.root / "other/mine/parsed/en/tokens.parquet").is_file()
    small.write("dev.txt", "")
    failed = run()
    assert failed.returncode == 1 and "has no sentences" in failed.stderr and "Traceback" not in failed.stderr


def test_a_run_keeps_one_log_of_all_its_workers_and_of_its_error(small):
    small.edit("[corpora.en]", 'tasks = ["role.vn"]\n[corpora.en]')
    shown = small.command("BuildDatasets", "--workers", "2", succeeds=False).stderr.splitlines()
    (log,) = small.out.glob("logs/*.log")
    kept = [re.sub(r"^\d\d:\d\d:\d\d ", "", line) for line in log.read_text().splitlines()]
    assert [line for line in kept if " starts: " not in line] == shown
    assert "Align en starts: it has not been run" in kept
    assert shown[-1].startswith("ERROR") and len(shown) == 3


def test_progress_in_a_file_is_whole_lines_with_the_time_left(capsys):
    with progress.progress("Work", 100, " probes") as bar:
        for done, seconds in [(1, 3), (24, 57), (1, 1), (24, 59)]:
            bar.start_t -= seconds
            bar.last_print_t -= seconds
            bar.miniters = 1
            bar.update(done)
    assert capsys.readouterr().err.splitlines(keepends=True) == [
        "Work: 25% (25 of 100 probes), 03:00 left\n",
        "Work: 50% (50 of 100 probes), 02:00 left\n",
    ]


def test_the_workers_of_a_build_share_the_cores(small, monkeypatch):
    monkeypatch.setattr(threads, "core_count", lambda: 8)
    monkeypatch.setattr(threads, "_pools", dict)
    monkeypatch.delitem(sys.modules, "torch", raising=False)
    for variable in threads._VARIABLES:
        monkeypatch.delenv(variable, raising=False)
    tasks = []
    monkeypatch.setattr(RoleprobeJob, "complete", lambda task: tasks.append(task) or True)
    monkeypatch.setattr(luigi.worker.Worker, "run", lambda worker: True)
    luigi.build([small.stage("ParseCorpus")], workers=4)
    seen = []
    tasks[0].job.execute = lambda: seen.append(threads.thread_count())
    tasks[0].run()
    assert seen == [2] and threads.thread_count() == 8
