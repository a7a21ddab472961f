"""The tutorial, with a tiny encoder in place of the real one."""

import re
import runpy
from pathlib import Path

import pandas as pd

from tests.pipeline.project import Project
from tests.probing.tiny_models import save_tiny_model

PAGE = Path(__file__).parents[2] / "docs/tutorial.md"


def test_the_shell_and_python_get_from_the_csv_to_a_figure_and_agree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_tiny_model(tmp_path / "tiny")
    for name, code in re.findall(r"```\w+\n# (\S+)\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.S):
        Path(name).write_text(code.replace("google-bert/bert-base-cased", "./tiny"))
    runpy.run_path("stimuli.py")
    Project(tmp_path).build("BuildAll", study="roles.toml")
    assert list(Path("work/roles/figures").glob("layers-*.pdf"))
    results = runpy.run_path("explore.py")["results"]
    assert Path("layers.pdf").read_bytes().startswith(b"%PDF")
    staged = pd.read_parquet("work/roles/results/scores.parquet")
    pd.testing.assert_frame_equal(results.scores.drop(columns="corpus"), staged.drop(columns="corpus"))
