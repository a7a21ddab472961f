import os
import shutil

import pytest
from filelock import FileLock

from tests.pipeline.project import Project, small_project


@pytest.fixture(scope="session")
def pristine(tmp_path_factory):
    """A project that has been through BuildAll once, for all of pytest's workers. Tests must not change it."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    root, first_log = shared / "mes études", shared / "first.log"
    with FileLock(shared / "pristine.lock"):
        if not first_log.exists():
            first_log.write_text(Project.create(root).command("BuildAll").stderr, encoding="utf-8")
    project = Project(root)
    project.first_log = first_log.read_text(encoding="utf-8")
    return project


@pytest.fixture
def built(pristine, tmp_path):
    """A copy of it in another place."""
    return Project(shutil.copytree(pristine.root, tmp_path / "moved"))


@pytest.fixture
def fresh(tmp_path):
    """Its inputs alone."""
    return Project.create(tmp_path / "fresh")


@pytest.fixture
def small(tmp_path):
    return small_project(tmp_path / "small")
