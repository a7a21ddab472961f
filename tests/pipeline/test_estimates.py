"""What Status foresees, and runs that cannot fit."""

import re
import shutil
from types import SimpleNamespace

import luigi
import pytest

from pipeline.build.cost import Cost
from pipeline.jobs.encode import Encode
from tests.pipeline.project import GERMAN


def stored_bytes(project):
    return sum(path.stat().st_size for path in (project.root / "work/_vectors").rglob("*") if path.is_file())


def test_status_foresees_the_disk_in_an_empty_workspace_and_writes_nothing(fresh, pristine, capsys):
    fresh.build("Status")
    shown = capsys.readouterr()
    (megabytes,) = re.findall(r"Encode en ./tiny: disk ([\d.]+) MB, memory .*, time", shown.out)
    assert float(megabytes) * 1e6 == pytest.approx(stored_bytes(pristine), rel=0.1)
    assert re.search(r"TrainProbes en ./tiny: .*time", shown.out) and "Estimate in all" in shown.out
    assert not shown.err and not (fresh.root / "work").exists()


def test_status_says_why_it_has_no_estimate(small, capsys):
    small.write("dev.txt", "")
    small.build("Status")
    assert re.search("no estimate.*dev.txt: the file has no sentences", capsys.readouterr().out)


@pytest.mark.parametrize(
    ("each", "message"),
    [
        (Cost(disk=6 * 10**9), "needs 12.00 GB of disk, and 10.00 GB is free.*max_sentences"),
        (Cost(download=11 * 10**9), "files need 11.00 GB.*HF_HOME"),
        (Cost(memory=10**15), "of memory.*bfloat16"),
    ],
)
def test_a_run_that_cannot_fit_is_refused_before_the_first_corpus_is_encoded(fresh, monkeypatch, capsys, each, message):
    fresh.append(GERMAN)
    monkeypatch.setattr(Encode, "estimate", lambda job, timed: each)
    monkeypatch.setattr(Encode, "fetch", lambda job: pytest.fail("it fetched the weights"))
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10 * 10**9))
    assert not luigi.build([fresh.stage("Encode")], detailed_summary=True).worker.run_succeeded
    (log,) = fresh.out.glob("logs/*.log")
    assert re.search(message, log.read_text().splitlines()[-1])
    assert not (fresh.root / "work/_vectors").exists()


def test_memory_is_a_peak_and_the_rest_are_sums():
    assert Cost.of_all([Cost(1, 2, 3, 4), Cost(10, 20, 30, 40)]) == Cost(11, 22, 30, 44)
    assert str(Cost(0, 2_500_000_000, 300_000, 7500)) == "disk 2.50 GB, memory 0.3 MB, time 2.1 h"
