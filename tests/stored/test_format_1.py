"""What a user kept from a release with format 1. The files are never written again."""

import shutil
import tarfile
from pathlib import Path

import luigi
import pandas as pd
import pyarrow.parquet as pq
import pytest

import pipeline
from semlink.corpus.tables import load_corpus
from semlink.io.errors import InputError
from semlink.parquet import FORMAT_VERSION, read_provenance, read_table
from tasks.external.read import read_datasets
from tests.probing.tiny_models import save_tiny_model

STORED = Path(__file__).with_name("format-1")
OUTPUTS = STORED / "outputs"


def test_the_study_and_its_overrides_still_give_the_same_tables(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "kept")
    save_tiny_model(folder / "tiny")
    assert luigi.build([pipeline.TrainProbes(study=str(folder / "study.toml"), workspace=str(tmp_path))])
    for path in OUTPUTS.rglob("*.parquet"):
        kept, now = pd.read_parquet(path), pd.read_parquet(tmp_path / "study" / path.relative_to(OUTPUTS))
        assert set(kept.columns) <= set(now.columns)
        if path.parent.name != "results":
            pd.testing.assert_frame_equal(now[kept.columns], kept)


def test_a_workspace_of_the_first_release_is_carried_on_with_its_decisions(tmp_path):
    """The archive is that workspace less its figures and report. Its overrides are its own review file."""
    folder = shutil.copytree(STORED, tmp_path / "kept")
    with tarfile.open(STORED.with_name("workspace-0.1.0.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    save_tiny_model(folder / "tiny")
    carried, clean = folder / "work/study", tmp_path / "clean/study"
    decisions = (carried / "review/en.tsv").read_bytes()
    for out in (carried, clean):
        assert luigi.build([pipeline.BuildAll(study=str(folder / "study.toml"), workspace=str(out.parent))])
    assert (carried / "review/en.tsv").read_bytes() == decisions
    assert "Experiencer" in set(pd.read_parquet(carried / "datasets/en/role.fn.parquet").label)

    def outputs(out):
        paths = (path.relative_to(out) for path in out.rglob("*") if path.is_file())
        return {path for path in paths if path.parts[0] not in (".roleprobe", "logs", "review")}

    assert outputs(carried) == outputs(clean)
    for name in (path for path in outputs(clean) if path.suffix == ".parquet"):
        pd.testing.assert_frame_equal(pd.read_parquet(carried / name), pd.read_parquet(clean / name), obj=str(name))


def test_the_tables_open_whole():
    for path in OUTPUTS.rglob("*.parquet"):
        assert len(read_table(path)) == pq.read_metadata(path).num_rows > 0
        assert read_provenance(path)["software"]["roleprobe"] == "0.1.0"
    _, adored, stacked = (sentence.predicates[0] for sentence in load_corpus(OUTPUTS / "corpora/en"))
    assert [(role.vn, role.fn) for role in adored.arguments] == [
        ("Experiencer", "Experiencer"),
        ("Stimulus", "Content"),
    ]
    assert stacked.vn_class == "9.10"
    rows = read_datasets({"kept": OUTPUTS / "datasets/en/role.vn.parquet"})["kept"].rows
    assert rows["label"].to_pylist() == ["Agent", "Theme", "Experiencer", "Stimulus", "Agent", "Theme"]


def test_a_table_of_a_newer_format_is_refused(tmp_path):
    table = read_table(OUTPUTS / "datasets/en/role.vn.parquet")
    pq.write_table(
        table.replace_schema_metadata({"roleprobe.format": str(FORMAT_VERSION + 1)}), tmp_path / "new.parquet"
    )
    with pytest.raises(InputError, match="Upgrade roleprobe"):
        read_datasets({"new": tmp_path / "new.parquet"})
