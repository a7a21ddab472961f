import shutil

import pytest

from tests.pipeline.project import Project


@pytest.fixture(scope="session")
def pristine(tmp_path_factory):
    """A project that has been through BuildAll once. Tests must not change it."""
    project = Project.create(tmp_path_factory.mktemp("pristine") / "mes études")
    project.first_log = project.command("BuildAll").stderr
    return project


@pytest.fixture
def built(pristine, tmp_path):
    """A copy of it in another place."""
    return Project(shutil.copytree(pristine.root, tmp_path / "moved"))


@pytest.fixture
def fresh(pristine, tmp_path):
    """Its inputs alone."""
    return Project(shutil.copytree(pristine.root, tmp_path / "fresh", ignore=shutil.ignore_patterns("work")))
