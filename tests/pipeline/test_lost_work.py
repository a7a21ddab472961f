"""roleprobe replaces or deletes only what it wrote itself, for this study."""

import shutil

import pandas as pd
import pytest

from pipeline.build.job import Job
from pipeline.build.receipt import Receipt
from pipeline.jobs.tidy import Tidy
from semlink.io.errors import InputError
from tests.pipeline.project import Project, small_project
from tests.probing.tiny_models import save_tiny_model


def everything(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def assert_refused(project, message, stage="BuildDatasets", **flags):
    before = everything(project.root.parent)
    with pytest.raises(InputError, match=message):
        project.stage(stage, **flags)
    assert everything(project.root.parent) == before


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ('roles = "none"', 'datasets = { animacy = "PATH" }', "mine/datasets/en/animacy.parquet"),
        ("train.txt", "PATH", "mine/corpora/en/pb/train.conll"),
        ('roles = "none"', 'overrides = "PATH"', "mine/tables/decisions.tsv"),
        ('roles = "none"', 'nli = { format = "snli", train = "PATH" }', "mine/parsed/en/pairs.parquet"),
        ("[corpora.en]", 'plugins = ["PATH"]\n[corpora.en]', "mine/figures/plugin.py"),
        ("[corpora.en]", 'semlink.pb_vn = "PATH"\n[corpora.en]', "mine/maps/pb_vn.parquet"),
    ],
)
@pytest.mark.parametrize("is_linked", [False, True])
def test_a_source_among_the_outputs_is_refused(small, old, new, name, is_linked):
    path = small.write(name, "")
    if is_linked:
        (small.root / "link").symlink_to(path)
    small.edit(old, new.replace("PATH", "link" if is_linked else name))
    small.study.write_text(small.study.read_text().replace('roles = "none"', ""))
    assert_refused(small, "reads this file", "ParseCorpus", workspace=str(small.root))


def test_a_source_that_only_shares_the_studys_folder_is_read(small):
    small.write("mine/train.txt", (small.root / "train.txt").read_text())
    small.edit("train.txt", "mine/train.txt")
    assert "BuildDatasets" in small.build("BuildDatasets", workspace=str(small.root))


@pytest.mark.parametrize("name", ["report.html", "results/scores.parquet", "datasets/en/pos.parquet", "results"])
def test_a_persons_file_in_an_outputs_place_is_refused_before_anything_is_written(small, name):
    small.write(f"work/mine/{name}", "mine")
    assert_refused(small, f"{name}: roleprobe did not write this", "BuildAll")


def test_one_that_cannot_be_foreseen_stops_its_job_before_any_output_is_moved(small):
    path = small.write("work/mine/parsed/en/tokens.parquet", "mine")
    (line,) = small.command("ParseCorpus", succeeds=False).stderr.splitlines()
    assert f"{path}: roleprobe did not write this" in line
    assert small.files() == {"parsed/en/tokens.parquet": b"mine"}


def test_an_edited_output_is_kept_aside_each_time_and_written_again(small):
    small.build("Align")
    name, clean = "corpora/en/pb/dev.conll", small.files()
    for text in ("first edit", "second edit"):
        (small.out / name).write_text(text)
        assert small.build("Align").keys() == {"Align"}
    assert small.files() == clean | {f"edited/1/{name}": b"first edit", f"edited/2/{name}": b"second edit"}


def test_a_damaged_receipt_loses_nothing_and_stops_nothing(small):
    small.build("BuildDatasets")
    clean = small.files()
    for receipt in small.out.glob(".roleprobe/*/receipt.json"):
        receipt.write_bytes(receipt.read_bytes()[:20])
    small.build("BuildDatasets")
    assert small.files() == clean


def test_a_folder_belongs_to_one_study_file_wherever_they_move(tmp_path):
    def places(study, workspace):
        return {"study": str(tmp_path / study / "mine.toml"), "workspace": str(tmp_path / workspace)}

    project = small_project(tmp_path / "all/a")
    small_project(tmp_path / "all/b", 'tasks = ["pos"]')
    project.build("BuildDatasets", **places("all/a", "all/work"))
    moves = [
        ("all", "moved", "moved/a", "moved/b", "moved/work"),
        ("moved/a", "moved/c", "moved/c", "moved/b", "moved/work"),
        ("moved/work", "disk", "moved/c", "moved/b", "disk"),
    ]
    assert_refused(project, "holds the outputs of .*all/a/mine.toml", **places("all/b", "all/work"))
    for old, new, first, second, workspace in moves:
        (tmp_path / old).rename(tmp_path / new)
        assert not project.build("BuildDatasets", **places(first, workspace))
        assert_refused(Project(tmp_path / first), f"outputs of .*{first}/mine.toml", **places(second, workspace))
    (tmp_path / "moved/c/mine.toml").unlink()
    assert "BuildDatasets" in project.build("BuildDatasets", **places("moved/b", "disk"))


def test_a_file_with_a_built_in_studys_name_does_not_take_its_folder(small):
    small.build("ParseMaps", study="sample")
    assert_refused(small, "built-in study sample", study=str(shutil.copy(small.study, small.root / "sample.toml")))


class Writer(Job):
    stage = "Align"

    def __init__(self, run, name, **files):
        super().__init__(run, (), name)
        self.files = files

    def settings(self):
        return self.files

    def build(self, out):
        for name, text in self.files.items():
            (out / name).write_text(text)
        return ""


@pytest.mark.parametrize("text", ["old", "new"])
@pytest.mark.parametrize("giver_goes_first", [False, True])
@pytest.mark.parametrize("giver_leaves", [False, True])
def test_an_output_can_pass_from_one_job_to_another(small, text, giver_goes_first, giver_leaves):
    run = small.stage("Status").context
    Writer(run, "giver", passed="old").execute()
    taker = Writer(run, "taker", passed=text)
    giver = Tidy(run, [taker]) if giver_leaves else Writer(run, "giver")
    for job in (giver, taker) if giver_goes_first else (taker, giver):
        job.execute()
    assert small.files() == {"passed": text.encode()}
    assert giver.is_current() and taker.is_current() and not Receipt.read(giver.private).outputs


def test_a_dataset_that_a_person_edited_stays_when_its_task_leaves(small):
    small.build("BuildDatasets")
    pd.DataFrame({"mine": [1]}).to_parquet(small.out / "datasets/en/ttype.parquet")
    small.edit("[corpora.en]", 'tasks = ["pos"]\n[corpora.en]')
    small.build("BuildDatasets")
    assert {path.stem for path in small.out.glob("datasets/en/*")} == {"pos", "ttype"}
    assert list(small.table("datasets/en/ttype").mine) == [1]


def test_an_encoder_that_leaves_and_comes_back_is_not_trained_again(small):
    save_tiny_model(small.root / "tiny")
    small.edit("[corpora.en]", 'encoders = ["./tiny"]\ntasks = ["pos"]\nseeds = [1]\nprobe.epochs = 1\n[corpora.en]')
    assert "trained 1 of 1" in small.build("TrainProbes")["TrainProbes"]
    small.edit("./tiny", "./tniy")
    assert "Tidy" in small.build("BuildDatasets") and not any(name.startswith("probes/") for name in small.files())
    small.edit("./tniy", "./tiny")
    assert "trained 0 of 1" in small.build("TrainProbes")["TrainProbes"]
