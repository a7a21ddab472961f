import os
import re
import subprocess

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn import metrics

from probing.controls import CONTROLS
from semlink.parquet import read_provenance
from tests.pipeline.project import GERMAN, LUIGI, STAGES
from tests.probing.tiny_models import save_tiny_model

PROMISED = {
    "corpora/en/tokens": "split sentence_id position form lemma pos head deprel",
    "corpora/en/predicates": "split sentence_id position roleset vn_class fn_frame semlink_terminal status",
    "corpora/en/arguments": "split sentence_id predicate position pb vn fn source",
    "datasets/en/role.vn": "split sentence_id text src tgt src_word tgt_word label",
    "results/scores": "encoder corpus task variant seed split metric value",
    "results/mixes": "encoder corpus task variant seed side checkpoint layer weight",
    "results/anchors": "encoder corpus seed checkpoint target target_side anchor anchor_side kl",
    "results/rolesets": "corpus comparison setting formalism split scope correct excess missed precision recall f1 "
    "f1_low f1_high",
}


def test_build_all_writes_the_promised_files_and_ends_with_the_report(pristine):
    for name, columns in PROMISED.items():
        assert set(columns.split()) <= set(pristine.table(name).columns)
        assert len(pristine.table(name))
    assert {"corpora/en/vn/dev.conll", "review/en.tsv", "report.html"} <= pristine.files().keys()
    assert pristine.first_log.splitlines()[-1].endswith(str(pristine.out / "report.html"))
    assert len(pristine.first_log.splitlines()) < 25
    assert all(read_provenance(path)["job"] for path in pristine.out.rglob("*.parquet"))
    assert str(pristine.root) not in (pristine.out / "report.html").read_text(encoding="utf-8")


def test_a_second_run_in_a_moved_folder_does_nothing_and_imports_no_torch(built):
    before = {path: path.stat().st_mtime_ns for path in built.out.rglob("*")}
    log = subprocess.run(
        [*LUIGI, "BuildAll", "--study", "mine.toml"],
        cwd=built.root,
        env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"},
        capture_output=True,
        text=True,
        check=True,
    ).stderr.splitlines()
    assert [line for line in log if not line.startswith("import time")] == [
        f"BuildAll is up to date: {built.out / 'report.html'}"
    ]
    assert not [line for line in log if re.search(r"\| +(torch|transformers|pandas)$", line)]
    assert before == {path: path.stat().st_mtime_ns for path in built.out.rglob("*")}


def test_each_stage_runs_alone_and_again_with_force(fresh, pristine):
    for stage in STAGES:
        first = fresh.build(stage)
        assert stage in first
        assert not fresh.build(stage)
        again = fresh.build(stage, force=True)
        assert {job: line.rpartition("(")[0] for job, line in again.items()} == {
            job: line.rpartition("(")[0] for job, line in first.items()
        }
    fresh.assert_same_results(pristine)


def test_every_control_runs_and_scores_agree_with_scikit_learn(fresh):
    fresh.edit('controls = ["majority", "random-encoder"]', f'control_tasks = ["*"]\ncontrols = {list(CONTROLS)}')
    fresh.edit('format = "conll2009"', 'format = "conll2009"\nroles = "maps"')
    fresh.edit("[semlink]", "[semlink]\nnewer_maps = false")
    fresh.build("TrainProbes")
    scores, predictions = fresh.table("results/scores"), fresh.table("results/predictions")
    assert set(scores.variant) == {"main", "predicate-lemma", *CONTROLS} - {"resampled-verbs", "read-twice"}
    assert "read-twice" in set(fresh.table("results/controls_skipped").variant)  # the encoder is not causal
    assert "train" not in set(scores.split)
    value = scores.set_index(["task", "variant", "split", "metric"]).value
    assert value.index.is_unique
    for key, rows in predictions[predictions.layer.isna()].groupby(["task", "variant", "split"]):
        if key[0].startswith("spr"):
            pair = rows.value, rows.predicted_value
            expected = {"mse": metrics.mean_squared_error(*pair), "r2": metrics.r2_score(*pair)}
        else:
            pair = rows.label, rows.prediction
            expected = {"accuracy": metrics.accuracy_score(*pair), "macro_f1": metrics.f1_score(*pair, average="macro")}
        assert {name: value[*key, name] for name in expected} == pytest.approx(expected)
        dataset = fresh.table(f"datasets/en/{key[0]}").iloc[rows.row]
        assert list(dataset.sentence_id) == list(rows.sentence_id)
        if key[1] in ("main", "no-provisional", "majority"):
            assert list(dataset.label) == list(pair[0])
    real, control = (value["role.vn", variant, "dev", "accuracy"] for variant in ("main", "control-task"))
    assert value["role.vn", "control-task", "dev", "selectivity"] == pytest.approx(real - control)
    mixes = fresh.table("results/mixes")
    assert "resampled-verbs" in set(mixes.variant)
    assert set(mixes.layer) == {1, 2, 3}
    assert np.allclose(mixes.groupby(["task", "variant", "side", "checkpoint", "draw"], dropna=False).weight.sum(), 1)


def test_pairs_without_a_dev_split_give_a_mix_and_no_score(built):
    built.edit(', dev = "my data/en/nli-dev.tsv"', "")
    built.build("TrainProbes")
    assert "nli" not in set(built.table("results/scores").task)
    assert set(built.table("results/mixes").query("task == 'nli'").checkpoint) == {"last"}


def test_several_encoders_and_corpora_share_one_report(built):
    save_tiny_model(built.root / "gpt", "gpt2", layers=5)
    before = built.table("results/scores")
    built.edit('["./tiny"]', '["./tiny", "gpt"]')
    built.append(GERMAN)
    built.command("BuildAll", "--workers", "2")
    scores = built.table("results/scores")
    assert scores.groupby(["encoder", "corpus"]).ngroups == 4
    pd.testing.assert_frame_equal(scores.query("encoder == './tiny' and corpus == 'en'"), before)
    assert built.table("results/encoders")[["layers", "pooling"]].values.tolist() == [[3, "first"], [5, "last"]]


def test_a_corpus_with_nothing_to_probe_still_gets_a_report(fresh):
    for split, word in [("train", "Yes"), ("dev", "No")]:
        (fresh.root / f"{split}.txt").write_text(f"1\t{word}\tx\tx\tUH\tUH\t_\t_\t0\t0\tROOT\tROOT\t_\t_\n")
    corpus = '[corpora.x]\nformat = "conll2009"\ntrain = "train.txt"\ndev = "dev.txt"\nroles = "none"\n'
    fresh.study.write_text(f'encoders = ["./tiny"]\n{corpus}')
    fresh.build("BuildAll")
    assert fresh.table("corpora/x/tasks").skipped.notna().all()
    assert fresh.table("results/scores").empty
    assert "only one label" in (fresh.out / "report.html").read_text(encoding="utf-8")


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has the device")
def test_an_absent_device_is_an_error_even_with_nothing_to_do(built):
    assert "no cuda device" in built.command("BuildAll", "--device", "cuda", succeeds=False).stderr


def test_luigi_cfg_sets_the_workspace_and_a_flag_beats_it(fresh):
    (fresh.root / "luigi.cfg").write_text("[roleprobe]\nworkspace = one\n")
    fresh.command("ParseMaps")
    fresh.command("ParseMaps", "--workspace", "two")
    assert {path.parts[-3] for path in fresh.root.glob("*/mine/maps")} == {"one", "two"}
