import csv
import re
import shutil

import pytest

from pipeline.jobs.datasets import BuildDatasets
from tests.pipeline.project import GERMAN, edit_unnoticeably
from tests.probing.tiny_models import save_tiny_model


def test_an_edit_that_keeps_size_and_date_redoes_what_depends_on_it(built):
    edit_unnoticeably(built.root / "my data/en/nli-train.tsv", b"the ", b"one ")
    ran = built.build("BuildAll")
    probed = {"Encode", "TrainProbes", "ProbeVerbs", "Analyse"}
    assert ran.keys() == {"ParsePairs", "BuildDatasets", *probed, "Plot", "Report"}
    assert "encoded 1 of" in ran["Encode"]
    assert "trained 1 of" in ran["TrainProbes"]


@pytest.mark.parametrize(
    ("old", "new", "jobs", "trained"),
    [
        ("seeds = [1]", "seeds = [1, 2]", {"Encode", "TrainProbes", "Analyse"}, "10 of 20"),
        ('"pos",', '"pos", "ttype",', {"BuildDatasets", "Encode", "TrainProbes", "Analyse"}, "1 of 11"),
        ("epochs = 2", "epochs = 1", {"TrainProbes", "Analyse"}, "10 of 10"),
        ('"majority",', '"standardised",', {"Encode", "TrainProbes", "Analyse"}, "3 of 13"),
        ("[probe]", '[anchors]\nanchors = ["pos"]\n[probe]', {"Analyse"}, None),
        ("[probe]", "# a remark\n[probe]", set(), None),
    ],
)
def test_a_changed_setting_trains_only_what_is_new(built, old, new, jobs, trained):
    built.edit(old, new)
    ran = built.build("TrainProbes")
    assert ran.keys() == jobs
    assert trained is None or f"trained {trained}" in ran["TrainProbes"]
    assert "encoded 0 of" in ran.get("Encode", "encoded 0 of")


def test_a_new_version_of_a_stage_redoes_it(built, monkeypatch):
    monkeypatch.setattr(BuildDatasets, "version", BuildDatasets.version + 1)
    assert built.build("BuildDatasets").keys() == {"BuildDatasets"}


def test_a_changed_encoder_folder_is_noticed_and_prune_frees_the_old_vectors(built):
    before = built.table("results/mixes").weight
    (built.root / "work/_vectors/notes.txt").write_text("mine")
    old = set((built.root / "work/_vectors").glob("*/*.f16"))
    save_tiny_model(built.root / "tiny", seed=1)
    assert "trained 10 of 10" in built.build("TrainProbes")["TrainProbes"]
    assert not built.table("results/mixes").weight.equals(before)
    built.build("ProbeVerbs")  # until it has run again, it claims the old random vectors
    assert all(path.exists() for path in old)
    built.build("Prune")
    assert not any(path.exists() for path in old)
    assert (built.root / "work/_vectors/notes.txt").read_text() == "mine"
    assert not built.build("TrainProbes")


def test_studies_share_vectors_and_prune_spares_those_that_either_uses(built):
    def size():
        return sum(path.stat().st_size for path in (built.root / "work/_vectors").rglob("*.f16"))

    other, scores, full = shutil.copy(built.study, built.root / "other.toml"), built.table("results/scores"), size()
    assert "encoded 0 of" in built.build("Encode", study=str(other))["Encode"]
    built.edit(', "nli"]', "]")
    built.build("Encode")
    built.build("Prune")
    assert size() == full
    shutil.rmtree(built.root / "work/other")
    built.build("Prune")
    assert size() < full
    assert "Encode" not in built.build("TrainProbes", force=True)
    assert list(built.table("results/scores").value) == list(scores.query("task != 'nli'").value)


@pytest.mark.parametrize("harm", ["delete", "truncate"])
def test_damaged_outputs_are_rebuilt_below_a_finished_build(built, pristine, harm):
    names = ["datasets/en/pos.parquet", "corpora/en/fn/dev.conll", "results/mixes.parquet", "review/en.tsv"]
    vectors = next((built.root / "work/_vectors").glob("*/*.f16"))
    for path in [*(built.out / name for name in names), vectors]:
        if harm == "delete":
            path.unlink()
        else:
            path.write_bytes(path.read_bytes()[:301])
    assert built.build("BuildAll").keys() == {"Align", "BuildDatasets", "Encode"}
    assert built.files() == pristine.files()


def test_outputs_of_what_left_the_study_go_and_a_persons_files_stay(built):
    original = built.study.read_text()
    built.append(GERMAN)
    built.build("TrainProbes")
    (built.out / "datasets/de/notes.txt").write_text("mine")
    built.study.write_text(original.replace('"deprel", ', ""))
    built.build("BuildAll")
    assert [name for name in built.files() if re.search(r"[/_-]de\b", name)] == ["datasets/de/notes.txt"]
    assert set(built.table("results/scores").corpus) == {"en"}
    assert "deprel" not in set(built.table("results/scores").task)


def test_status_says_what_would_run_and_why_and_changes_nothing(built, fresh):
    assert "would run" not in built.command("Status").stdout
    built.edit("epochs = 2", "epochs = 3")
    (built.out / "maps/pb_vn.parquet").unlink()
    before = built.files()
    lines = built.command("Status").stdout.splitlines()

    def line(job):
        return next(line for line in lines if f"B  {job}" in line)

    assert line("ParseCorpus").startswith("current")
    assert "maps/pb_vn.parquet is missing" in line("ParseMaps")
    assert "if the output of ParseMaps changes" in line("Align en")
    assert "changed: setting probe" in line("TrainProbes")
    assert built.files() == before
    assert "it has not been run" in fresh.command("Status").stdout
    assert not (fresh.root / "work").exists()


def test_the_review_loop_changes_the_dataset_and_encodes_nothing_again(built):
    review = built.out / "review/en.tsv"
    with review.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    probed = built.table("datasets/en/role.vn").query("label == 'Agent'").iloc[0]
    predicates = built.table("corpora/en/predicates")
    terminal = predicates.query(
        "sentence_id == @probed.sentence_id and position == @probed.src"
    ).semlink_terminal.item()
    rows[0]["decision"] = "reject"
    rows.append({"case": f"{probed.sentence_id}@{terminal:.0f}", "decision": "A0=Cause"})
    with review.open("w", encoding="utf-8-sig", newline="") as file:  # as a German Excel saves it
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    saved = review.read_bytes()

    assert "is yours and stays" in built.command("Align", "--force").stderr
    built.append('overrides = "work/mine/review/en.tsv"\n')
    ran = built.build("TrainProbes")
    assert built.table("datasets/en/role.vn").label[probed.name] == "Cause"
    assert "encoded 0 of" in ran["Encode"]
    assert "trained 2 of" in ran["TrainProbes"]
    assert rows[0]["case"] not in (built.out / "review/en.new.tsv").read_text(encoding="utf-8")

    stand_in = built.out / "review/en.new.tsv"
    stand_in.write_bytes(stand_in.read_bytes() + b"a note")
    built.build("Align", force=True)
    assert review.read_bytes() == saved
    assert stand_in.read_bytes().endswith(b"a note")
    assert not built.build("TrainProbes")
