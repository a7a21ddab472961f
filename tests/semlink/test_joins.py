"""Splits of several files, and trees and spans that come from files of their own."""

import tarfile

import pytest

from semlink.io.errors import InputError
from semlink.readers import SplitFiles, read_corpus
from semlink.readers.joins import join_spans, join_trees
from semlink.records import Argument, Predicate
from tests.semlink.span_files import read_text

SKELETON = """\
google/ewt/email/00/box.xml 0 0 [WORD] NNS (TOP(S(NP* -    -       (ARG0*
google/ewt/email/00/box.xml 0 1 [WORD] RB  *)         -    -       *)
google/ewt/email/00/box.xml 0 2 [WORD] VBP (VP*)))    bark bark.01 (V*)

"""


def conllu(name, text, deprel="dep"):
    rows = [f"{n}\t{word}\t_\tX\t_\t_\t{n - 1}\t{deprel}\t_\t_\n" for n, word in enumerate(text.split(), 1)]
    return (f"# sent_id = {name}\n" if name else "") + "".join(rows) + "\n"


def write(tmp_path, *texts):
    for number, text in enumerate(texts):
        (tmp_path / f"{number}.conllu").write_text(text)
    return [tmp_path / f"{number}.conllu" for number in range(len(texts))]


def read_split(paths, source_ids=None):
    return read_corpus("conllu", [SplitFiles("train", path, source_ids) for path in paths])


def test_conllu_keeps_subtypes_and_refuses_further_columns(tmp_path):
    [sentence] = read_text(tmp_path, "conllu", conllu("a", "Oh", "comp:obj@agent"))
    assert (sentence.gold.deprels, sentence.annotated) == (["comp:obj"], False)
    with pytest.raises(InputError, match=r":2: the row has 11 columns"):
        read_text(tmp_path, "conllu", conllu("a", "Oh").replace("_\n", "_\toh.01\n"))


def test_the_sentences_of_several_files_get_distinct_ids(tmp_path):
    paths = write(tmp_path, conllu(None, "a") + conllu(None, "b"), conllu(None, "c"))
    assert [sentence.id for sentence in read_split(paths)] == ["train:0", "train:1", "train:2"]
    (tmp_path / "ids").write_text("x\ny\nz\n")
    assert [sentence.id for sentence in read_split(paths, tmp_path / "ids")] == ["x", "y", "z"]
    paths = write(tmp_path, conllu("1", "a"), conllu("1", "b"))
    assert [sentence.id for sentence in read_split(paths)] == ["file1:1", "file2:1"]


def test_no_file_is_read_twice(tmp_path):
    first, second = write(tmp_path, conllu("1", "a"), conllu("2", "b"))
    with pytest.raises(InputError, match=r"1\.conllu: the file is in the train split, and again in the dev"):
        read_corpus("conllu", [SplitFiles("train", first), SplitFiles("train", second), SplitFiles("dev", second)])
    with pytest.raises(InputError, match=r"1\.conllu: the sentence '1' is in an earlier file"):
        read_split(write(tmp_path, conllu("1", "a"), conllu("1", "a")))


def test_trees_join_by_id_in_any_order_and_the_rest_is_counted(tmp_path):
    sentences = read_text(tmp_path, "conllu", conllu("a", "caf\u00e9") + conllu("b", "10 000") + conllu("c", "z"))
    paths = write(tmp_path, conllu("d", "z") + conllu("b", "10000"), conllu("a", "cafe\u0301", "mod@relcl"))
    assert join_trees(sentences, "sud", paths) == {
        ("train", "sentence", "joined"): 1,
        ("train", "sentence", "words-differ"): 1,
        ("train", "sentence", "not-in-source"): 1,
        (None, "sentence", "not-in-corpus"): 1,
    }
    assert [[tree.deprels for tree in sentence.trees.values()] for sentence in sentences] == [[["mod"]], [], []]
    with pytest.raises(InputError, match="second tree for 'd'"):
        join_trees(sentences, "sud", [paths[0], paths[0]])
    with pytest.raises(InputError, match="no sentence here"):
        join_trees(sentences, "sud", paths[:1])


def test_spans_join_from_an_archive_and_the_rest_is_counted(tmp_path):
    texts = ["Dogs too bark", "Dogs bark", "Dogs too bark", "Dogs too bark"]
    sentences = read_text(tmp_path, "conllu", "".join(conllu(f"email-box-000{n}", t) for n, t in enumerate(texts, 1)))
    for sentence, roleset in zip(sentences, ["bark.01", "bark.01", "bark.02", "bark.01"], strict=True):
        sentence.predicates = [Predicate(len(sentence.words) - 1, roleset, True, [Argument(0, "A0")])]
    (tmp_path / "skeleton").write_text("".join(SKELETON.replace("xml 0", f"xml {n}") for n in (0, 1, 2, 9)))
    with tarfile.open(tmp_path / "all.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "skeleton", "top/data/google/ewt/email/00/box.xml.gold_skel")
        archive.add(tmp_path / "train.gold_conll", "top/data/other/box.gold_skel")
    reasons = ["joined", "words-differ", "predicate-differs", "not-in-source"]
    expected = {("train", unit, reason): 1 for unit in ("sentence", "predicate") for reason in reasons}
    assert join_spans(sentences, [tmp_path / "all.tar.gz"]) == expected | {(None, "sentence", "not-in-corpus"): 1}
    assert sentences[0].predicates[0].spans == [(0, 2, "A0"), (2, 3, "V")]
    assert [sentence.predicates[0].arguments[0].span for sentence in sentences] == [(0, 2), None, None, None]
    assert [sentence.constituents is None for sentence in sentences] == [False, True, True, True]
