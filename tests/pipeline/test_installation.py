import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.pipeline.project import LUIGI

ROOT = Path(__file__).parents[2]


def test_an_installed_copy_builds_the_sample_outside_the_checkout(fresh, tmp_path):
    for name in ("pipeline", "probing", "semlink", "tasks"):
        shutil.copytree(ROOT / name, tmp_path / "source" / name)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path / "source")
    install = ["install", "--no-deps", "--no-index", "--no-build-isolation", "--target", tmp_path / "site"]
    subprocess.run([sys.executable, "-m", "pip", *install, tmp_path / "source"], check=True, capture_output=True)
    assert (tmp_path / "site/pipeline/study/pins.toml").is_file()

    small = 'tasks = ["role.*"]\nseeds = [1]\ncontrols = []\nrolesets.settings = []'
    fresh.study.write_text(f'base = "sample"\nencoders = ["./tiny"]\n{small}')
    installed = {"cwd": fresh.root, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}, "check": True}
    where = subprocess.run(
        [sys.executable, "-c", "import pipeline; print(pipeline.__file__)"], capture_output=True, **installed
    )
    assert where.stdout.decode().startswith(str(tmp_path / "site"))
    subprocess.run([*LUIGI, "BuildAll", "--study", "mine.toml"], **installed)
    assert (fresh.out / "report.html").is_file()
