import shutil
from pathlib import Path

import pytest

from pipeline.front.init import write_study
from pipeline.sample import DATA
from pipeline.study.file import StudyFile
from semlink.io.errors import InputError


def study_of(files, path):
    return StudyFile.find(str(write_study(files, path)), path.parent).study(path.parent)


def sheet(path, first=0):
    rows = (f"A [dog{n}]src ran,{'ab'[n % 2]},c{n % 3}\n" for n in range(first, first + 20))
    path.write_text("Text,Label,Condition\n" + "".join(rows))
    return path


def test_datasets_on_the_same_items_are_compared_and_sliced(tmp_path):
    files = [sheet(tmp_path / "pos.csv"), sheet(tmp_path / "größe (2).txt")]
    study = study_of(files, tmp_path / "deeper/study.toml")
    found = study.corpora["mine"].datasets
    assert {name: path.resolve() for name, path in found.items()} == {"pos_2": files[0], "größe_2": files[1]}
    assert (study.comparisons["labellings"].tasks, study.slices) == (list(found), ["condition"])


def test_files_that_differ_in_a_splits_name_are_one_dataset(tmp_path):
    files = [sheet(tmp_path / "a_train.csv"), sheet(tmp_path / "a_test.csv", 20), sheet(tmp_path / "b.csv", 40)]
    study = study_of(files, tmp_path / "study.toml")
    assert study.corpora["mine"].datasets == {"a": {"train": files[0], "test": files[1]}, "b": files[2]}
    assert not study.comparisons


@pytest.mark.parametrize(
    ("pattern", "format", "roles"),
    [("en/[td]e[sv]*.txt", "conll2009", "maps"), ("de/PB/*_[td]e[sv]*", "conll2009", "none")],
)
def test_a_corpus_gets_its_format_splits_and_roles(pattern, format, roles, tmp_path):
    dev, other = sorted(DATA.glob(pattern))
    files = [shutil.copy(dev, tmp_path / "x-valid.txt"), shutil.copy(other, tmp_path / "x-train.txt")]
    corpus = study_of(files, tmp_path / "study.toml").corpora["mine"]
    assert (corpus.format, corpus.role_source, corpus.files) == (format, roles, {"train": files[1:], "dev": files[:1]})


def test_nothing_is_overwritten_and_nothing_is_written_for_a_bad_file(tmp_path):
    (tmp_path / "kept.toml").write_text("mine")
    with pytest.raises(InputError, match="such a file already"):
        write_study([sheet(tmp_path / "a.csv")], tmp_path / "kept.toml")
    (tmp_path / "notes.txt").write_text("Some notes\n")
    with pytest.raises(InputError, match="no dataset, and no corpus"):
        write_study([tmp_path / "notes.txt"], tmp_path / "new.toml")
    assert [path.read_text() for path in tmp_path.glob("*.toml")] == ["mine"]


def test_a_corpus_with_the_word_text_is_no_sheet(small):
    small.edit("Dogs\tDogs\tDogs", "text\ttext\ttext", "train.txt")
    study = study_of([small.root / "train.txt", small.root / "dev.txt"], small.root / "new.toml")
    assert study.corpora["mine"].format == "conll2009"


def test_a_name_that_starts_with_a_tilde_is_no_home_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = sheet(Path("~draft.csv"))
    assert study_of([file], tmp_path / "study.toml").corpora["mine"].datasets == {"draft": tmp_path / file}
