"""What a corpus's table in a study file stands for."""

import pytest
from pydantic import ValidationError

from pipeline.study.corpus import Corpus
from pipeline.study.paths import find_files
from semlink.readers import READERS
from tests.semlink.span_files import CONLL2012


def corpus(folder, **keys):
    return Corpus.model_validate(keys, context={"folder": folder})


def touch(folder, *names, text=""):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_lists_keep_their_order_and_patterns_are_sorted(tmp_path):
    folder = tmp_path / "my [old] data"
    touch(folder, "z.txt", "b/2.txt", "b/1.txt", "b/.1.txt", "b/c/3.txt", "odd[1].txt")
    train = corpus(folder, format="conllu", train=["z.txt", "b/**/*.txt", "odd[1].txt", "x*"], dev="d").files["train"]
    names = [path.relative_to(folder).as_posix() for path in find_files(train)]
    assert names == ["z.txt", "b/1.txt", "b/2.txt", "b/c/3.txt", "odd[1].txt", "x*"]


def test_a_pattern_finds_what_is_not_downloaded_yet(tmp_path):
    pattern = [tmp_path / "sequoia/sud/*.conllu"]
    before = find_files(pattern, tmp_path)
    touch(tmp_path, before[2])
    assert len(before) == 5
    assert find_files(pattern, tmp_path) == before


def test_a_folder_gives_each_document_once(tmp_path):
    touch(tmp_path, "nw/a.v4_auto_conll", "nw/a.v4_gold_conll", "nw/a.v4_gold_skel", "bn/0/b.v4_auto_conll.gz")
    found = find_files([tmp_path], in_folder=READERS["conll2012"].in_folder)
    assert [path.name for path in found] == ["b.v4_auto_conll.gz", "a.v4_gold_conll"]


@pytest.mark.parametrize(
    ("format", "document", "roles"),
    [("conll2012", "wsj_9001", "instances"), ("conll2012", "xy_01", "maps"), ("conllu", "wsj_9001", "none")],
)
def test_the_default_source_of_roles_fits_the_files(tmp_path, format, document, roles):
    touch(tmp_path, "dev/a.gold_conll", text=CONLL2012.replace("wsj_9001", document))
    assert corpus(tmp_path, format=format, train="train", dev="dev").role_source == roles


def test_a_corpus_is_a_whole_treebank_or_datasets_alone(tmp_path):
    alone = corpus(tmp_path, datasets={"animacy": "animacy.csv", "tense": {"train": "a.csv"}})
    assert alone.model_dump()["datasets"] == {
        "animacy": tmp_path / "animacy.csv",
        "tense": {"train": tmp_path / "a.csv"},
    }
    assert (alone.has_treebank, alone.role_source) == (False, "none")
    with pytest.raises(ValidationError, match="`dev` is missing"):
        corpus(tmp_path, format="conllu", train="train", datasets={"animacy": "animacy.csv"})
    with pytest.raises(ValidationError, match="`roles` needs a treebank"):
        corpus(tmp_path, roles="maps", datasets={"animacy": "animacy.csv"})
