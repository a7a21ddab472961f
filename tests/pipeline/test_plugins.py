"""Whatever a plugin imports or reads, the outputs are a clean build's, and nothing passes to another study."""

import sys

import luigi
import pandas as pd
import pytest

from probing.controls import CONTROLS
from semlink.io.errors import InputError
from semlink.readers import READERS
from tasks.registry import TASKS
from tests.pipeline.project import edit_unnoticeably, small_project

# The training words are Dogs, chase and automobiles.
TASK = """
from functools import partial
from pathlib import Path
from tasks.registry import Example, register_task
{top}
def longer_than(limit, sentence):
    {inside}
    return [Example(i, str(len(word) > int(limit))) for i, word in enumerate(sentence.words)]
register_task("{name}", partial(longer_than, {limit}))
"""
PAST_4, PAST_8 = ["False", "True", "True"], ["False", "False", "True"]


def task(name="long", limit="0", top="", inside="pass"):
    return TASK.format(name=name, limit=limit, top=top, inside=inside)


def labels(project, name="long"):
    return list(project.table(f"datasets/en/{name}").query("split == 'train'").label)


@pytest.fixture
def plugged(tmp_path):
    return small_project(tmp_path / "plugged", 'plugins = ["plugin.py"]')


@pytest.mark.parametrize(
    ("plugin", "edited"),
    [
        (task(limit="4"), "plugin.py"),
        (task(top="import helper", limit="helper.LIMIT"), "helper.py"),
        (task(inside="from helper import LIMIT as limit"), "helper.py"),
        (task(top="from package.inner import LIMIT", limit="LIMIT"), "package/inner.py"),
        (task(top="import far_away", limit="far_away.LIMIT"), "library/far_away.py"),
        (task(limit="Path(__file__).with_name('limit.txt').read_text()"), "limit.txt"),
        (task(inside="limit = Path(__file__).with_name('limit.txt').read_text()"), "limit.txt"),
    ],
    ids=["itself", "beside", "late", "package", "library", "read on loading", "read on calling"],
)
def test_an_edit_to_what_a_plugin_uses_counts_in_a_second_build(plugged, monkeypatch, plugin, edited):
    for name in ("helper.py", "package/inner.py", "library/far_away.py"):
        plugged.write(name, "LIMIT = 4")
    plugged.write("limit.txt", "4")
    plugged.write("plugin.py", plugin)
    monkeypatch.syspath_prepend(plugged.root / "library")
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    plugged.build("BuildDatasets")
    assert labels(plugged) == PAST_4
    edit_unnoticeably(plugged.root / edited, b"4", b"8")
    plugged.build("BuildDatasets")
    assert labels(plugged) == PAST_8


def test_a_stage_that_is_built_twice_and_a_module_that_the_program_imported_first(plugged, monkeypatch):
    plugged.write("plugin.py", task(top="import early", limit="early.LIMIT"))
    path = plugged.write("early.py", "LIMIT = 4")
    monkeypatch.syspath_prepend(plugged.root)
    early = __import__("early")
    stage = plugged.stage("BuildDatasets")
    assert luigi.build([stage])
    edit_unnoticeably(path, b"4", b"8")
    assert luigi.build([stage])
    assert labels(plugged) == PAST_8
    assert sys.modules.pop("early") is early


def test_a_plugin_reader_runs_each_time_and_equal_outputs_stop_there(plugged):
    plugged.write(
        "plugin.py",
        "from pathlib import Path\nfrom semlink.readers import READERS, Reader, register_reader\n"
        "def read(files):\n"
        "    for sentence in READERS['conll2009'].read(files):\n"
        "        sentence.words[0] += Path(__file__).with_name('ending.txt').read_text()\n"
        "        yield sentence\n"
        "register_reader('mine', Reader(read))\n",
    )
    plugged.edit("conll2009", "mine")
    plugged.write("ending.txt", "!")
    plugged.build("BuildDatasets")
    assert plugged.build("BuildDatasets").keys() == {"ParseCorpus"}
    plugged.write("ending.txt", "?")
    plugged.build("BuildDatasets")
    assert plugged.table("datasets/en/pos").src_word[0] == "Dogs?"
    assert "mine" not in READERS


def test_a_plugin_control_follows_what_it_reads(built):
    built.write(
        "plugin.py",
        "from pathlib import Path\nfrom probing.controls import Control, register_control\n"
        "def shuffled(subject, seed):\n"
        "    state = int(Path(__file__).with_name('state.txt').read_text())\n"
        "    yield subject.probe(labels=subject.rows['label'].sample(frac=1, random_state=state))\n"
        "register_control('shuffled', Control(shuffled, 'shuffled labels', 'Does it need the labels?'))\n",
    )
    built.edit('controls = ["majority", "random-encoder"]', 'plugins = ["plugin.py"]\ncontrols = ["shuffled"]')
    mixes = []
    for state, trained in [("1", 3), ("1", 0), ("2", 3)]:
        built.write("state.txt", state)
        assert f"trained {trained} of" in built.build("TrainProbes")["TrainProbes"]
        mixes.append(built.table("results/mixes").query("variant == 'shuffled'"))
    assert mixes[0].equals(mixes[1]) and not mixes[0].equals(mixes[2])
    assert "shuffled" not in CONTROLS


def test_equal_names_in_two_folders_stay_apart(tmp_path):
    project = small_project(tmp_path / "two", 'plugins = ["a/plugin.py", "b/plugin.py"]')
    for name, limit in [("a", 4), ("b", 8)]:
        project.write(f"{name}/plugin.py", task(name, top="import helper", limit="helper.LIMIT"))
        project.write(f"{name}/helper.py", f"LIMIT = {limit}")
    project.build("BuildDatasets")
    assert (labels(project, "a"), labels(project, "b")) == (PAST_4, PAST_8)
    project.edit("helper.LIMIT", "8", "a/plugin.py")
    project.build("BuildDatasets")
    assert labels(project, "a") == PAST_8
    project.edit('register_task("b"', 'register_task("a"', "b/plugin.py")
    with pytest.raises(InputError, match=r"b/plugin.py:\d+: .*a/plugin.py has already registered a task named 'a'"):
        project.stage("BuildDatasets")


def test_nothing_passes_between_studies_even_in_one_build(tmp_path):
    projects = [small_project(tmp_path / name, 'plugins = ["plugin.py"]') for name in "ab"]
    for project, limit in zip(projects, (4, 8), strict=True):
        project.write("plugin.py", task(inside="from helper import LIMIT as limit"))
        project.write("helper.py", f"LIMIT = {limit}")
    plain, search_path = small_project(tmp_path / "plain"), list(sys.path)
    assert luigi.build([project.stage("BuildDatasets") for project in (*projects, plain)])
    assert [labels(project) for project in projects] == [PAST_4, PAST_8]
    assert "long" not in set(plain.table("corpora/en/tasks").task)
    assert "long" not in TASKS and "helper" not in sys.modules and sys.path == search_path


def test_a_module_beside_a_plugin_does_not_stay_in_the_place_of_pythons(plugged):
    plugged.write("plugin.py", task(top="import tabnanny", limit="tabnanny.LIMIT"))
    plugged.write("tabnanny.py", "LIMIT = 4")
    plugged.build("BuildDatasets")
    assert labels(plugged) == PAST_4 and "tabnanny" not in sys.modules


def test_an_installed_package_registers_for_every_study_that_imports_it(plugged, monkeypatch):
    plugged.write("site-packages/lab_tasks/__init__.py", task(limit="4"))
    plugged.write("plugin.py", "import lab_tasks")
    monkeypatch.syspath_prepend(plugged.root / "site-packages")
    for _ in range(2):
        plugged.build("BuildDatasets")
        assert labels(plugged) == PAST_4


def test_what_a_plugin_remembers_does_not_pass_from_one_corpus_to_the_next(plugged):
    plugged.write("plugin.py", task(top="limits = iter([4, 4, 8, 8])", inside="limit = next(limits)"))
    plugged.append(plugged.study.read_text().partition("\n")[2].replace("corpora.en", "corpora.again"))
    plugged.build("BuildDatasets")
    pd.testing.assert_frame_equal(plugged.table("datasets/again/long"), plugged.table("datasets/en/long"))


def test_a_users_own_task_can_require_a_stage_with_plugins(plugged):
    class Count(luigi.Task):
        found = None

        def requires(self):
            return plugged.stage("BuildDatasets")

        def complete(self):
            return self.found is not None

        def run(self):
            self.found = labels(plugged)

    for limit, expected in [("4", PAST_4), ("8", PAST_8)]:
        plugged.write("plugin.py", task(inside="limit = Path(__file__).with_name('limit.txt').read_text()"))
        plugged.write("limit.txt", limit)
        count = Count()
        count.found = None
        assert luigi.build([count], local_scheduler=True)
        assert count.found == expected


def test_workers_that_are_not_forked_load_the_plugins_themselves(plugged):
    plugged.write("plugin.py", task(top="import helper", limit="helper.LIMIT"))
    plugged.write("helper.py", "LIMIT = 4")
    plugged.build("Align")
    log = plugged.command("BuildDatasets", "--workers", "2", workers_start_by="spawn").stderr
    assert labels(plugged) == PAST_4
    assert log.count("BuildDatasets en") == 1 and "is up to date" in log
