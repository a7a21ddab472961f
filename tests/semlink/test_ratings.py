import gzip
import json
import zipfile

import pytest

from semlink.align.place_ratings import place_ratings
from semlink.io.errors import InputError
from semlink.readers.protoroles import read_ratings
from semlink.records import ROOT, Argument, Predicate, Sentence, Syntax
from tests.semlink.corpus_files import SAVINGS, read, tabs, write
from tests.semlink.small_lexicon import sentence

SPR1 = tabs("""
Split | Sentence.ID | Pred.Token | Arg | Arg.Pos | Roleset | Gram.Func | Property | Response | Applicable
dev | 9001_0 | 2 | 0 | 0:1 | make.01 | subj | volition | 5 | True
train | 9001_0 | 2 | 1 | 3:1 | make.01 | obj | volition | 1 | False
train | 9001_0 | 2 | 2 | 4:1 | make.01 | other | volition | 2 | True
train | 9001_4 | 0 | 0 | 0:1 | sigh.01 | subj | volition | 3 | True
test | 9001_1 | 1 | 0 | 0:1 | make.01 | subj | volition | 4 | True
""")


def json_line(name, **more):
    pair = {"pred_idx": 1, "arg_idx": 0, "responses": [{"spr_property": "volition", "response": "4"}]}
    return json.dumps({"tokens": ["null", "left"], "sent_id": name, "spr1": [pair], **more}) + "\n"


def uds(pairs):
    data = {}
    for number, predicate, argument in pairs:
        name = f"ewt-train-{number}"
        answers = {"value": {"x": 4, "y": 1}, "confidence": {"x": 1, "y": 0}}
        key = f"{name}-semantics-pred-{predicate}%%{name}-semantics-arg-{argument}"
        data.setdefault(name, {})[key] = {"protoroles": {"change_of_possession": answers}}
    return json.dumps({"data": data}, indent=1)


SOURCES = {"spr1": SPR1, "spr1-json": json_line("a") + json_line("b"), "uds": uds([(1, 3, 1)])}


def placed(format, path, sentences, *columns):
    table = place_ratings(read_ratings(format, path), sentences)
    return [tuple(row.values()) for row in table.select(columns).to_pylist()]


def test_spr1_is_aligned_and_keeps_its_own_splits(tmp_path):
    columns = ("split", "sentence_id", "predicate", "position", "value", "status")
    assert placed("spr1", write(tmp_path / "spr.tsv", SPR1), read("conll2009", tmp_path), *columns) == [
        ("dev", "wsj_9001.mrg:0", 1, 0, 5, "placed"),
        ("train", "wsj_9001.mrg:0", 1, 2, 1, "placed"),
        ("train", "wsj_9001.mrg:0", 1, None, 2, "argument-not-in-corpus"),
        ("train", "wsj_9001.mrg:4", None, None, 3, "no-candidate"),
        ("test", "wsj_9001.mrg:1", None, None, 4, "sentence-not-in-corpus"),
    ]


@pytest.mark.parametrize("spelling", ["change_of_state", "Change.of.state", "change of state."])
def test_a_property_has_one_spelling(spelling, tmp_path):
    table = read_ratings("spr1", write(tmp_path / "spr.tsv", SPR1.replace("volition", spelling)))
    assert set(table["property"].to_pylist()) == {"change_of_state"}


def test_a_rating_is_not_put_on_one_of_two_words_with_its_label(tmp_path):
    sentences = read("conll2009", tmp_path)
    sentences[0].predicates[0].arguments[2].pb = "A0"
    first, *_ = placed("spr1", write(tmp_path / "spr.tsv", SPR1), sentences, "position", "status")
    assert first == (None, "argument-on-several-words")


def test_uds_is_averaged_moved_to_the_scale_of_spr1_and_counted_from_zero(tmp_path):
    with zipfile.ZipFile(tmp_path / "uds.zip", "w") as archive:
        archive.writestr("protoroles.json", uds([(1, 3, 1), (2, 1, 2), (3, 1, 1)]))
    columns = ("sentence_id", "predicate", "position", "property", "value", "status")
    assert placed("uds", tmp_path / "uds.zip", read("up1", tmp_path), *columns) == [
        ("email-box-0001", 2, 0, "changes_possession", 3.5, "placed"),
        ("other-2", None, None, "changes_possession", 3.5, "words-numbered-differently"),
        (None, None, None, "changes_possession", 3.5, "sentence-not-in-corpus"),
    ]


def test_the_json_form_brings_its_sentences_and_is_split_if_it_names_no_split(tmp_path):
    lines = [json_line(str(number)) for number in range(12)] + [json_line("own", split="Test")]
    rows = placed("spr1-json", write(tmp_path / "spr.json", "".join(lines)), [], "split", "words", "predicate", "value")
    assert [row[0] for row in rows] == ["train", "dev", "test", *["train"] * 8, "dev", "test"]
    assert rows[0][1:] == (["null", "left"], 1, 4)


@pytest.mark.parametrize("format", ["spr1", "uds"])
def test_ratings_of_another_corpus_are_refused(format, tmp_path):
    words = ["we", "slept"]
    syntax, verb = Syntax(words, words, words, [1, ROOT], words), Predicate(1, "sleep.01", True, [Argument(0, "A0")])
    sentences = [Sentence("train", f"wsj_9001.mrg:{n}", words, syntax, predicates=[verb]) for n in range(20)]
    header, row, *_ = SPR1.splitlines(keepends=True)
    sources = {
        "spr1": header + "".join(row.replace("9001_0", f"9001_{n}") for n in range(20)),
        "uds": uds([(n + 1, 1, 2) for n in range(20)]),
    }
    with pytest.raises(InputError, match="only 0 of 20"):
        placed(format, write(tmp_path / "ratings", sources[format]), sentences)


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("format", SOURCES)
def test_ordinary_files_give_the_clean_result(format, saving, tmp_path):
    saved = write(tmp_path / "mes données", SAVINGS[saving](SOURCES[format]))
    assert read_ratings(format, saved) == read_ratings(format, write(tmp_path / "clean", SOURCES[format]))


@pytest.mark.parametrize(
    ("format", "old", "new", "message"),
    [
        ("spr1", "\t5\t", "\t6\t", ":2: Response is '6'"),
        ("spr1", "\t5\t", "\tnan\t", ":2: Response is 'nan'"),
        ("spr1", "9001_0", "90010", ":2: the Sentence.ID"),
        ("spr1", "dev", "valid", ":2: the split is 'valid'"),
        ("spr1", "\t2\t0\t", "\t2.5\t0\t", ":2: Pred.Token .* whole"),
        ("spr1", "\tvolition\t5\tTrue", "", ":2: the row has 7 columns"),
        ("spr1", "Roleset", "Sense", ":1: .*'roleset'"),
        ("spr1", SPR1.partition("\n")[2], "", "no ratings"),
        ("spr1-json", '"pred_idx": 1', '"pred_idx": 2', ":1: pred_idx is '2'"),
        ("spr1-json", '"tokens"', '"words"', ":1: the key 'tokens'"),
        ("spr1-json", '"null"', "null", ":1: a value has the wrong shape"),
        ("spr1-json", '"null"', r'"\ud800"', ":1: .*surrogates"),
        ("spr1-json", '"left"], "sent_id": "b"', '"ran"], "sent_id": "a"', ":2: an earlier line"),
        ("spr1-json", '["null"', "[" * 100_000, ":1: a value has the wrong shape"),
        ("uds", '"x": 4', '"x": 5', "not a number from 0 to 4"),
        ("uds", '"x": 4', '"x" 4', ":8: this is not JSON"),
        ("uds", "%%ewt-train-1", "%%ewt-train-2", "does not name a predicate and an argument"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named(format, old, new, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_ratings(format, write(tmp_path / "ratings", SOURCES[format].replace(old, new)))


@pytest.mark.parametrize(("format", "other"), [(a, b) for a in SOURCES for b in SOURCES if a != b])
def test_a_file_in_another_format_is_refused(format, other, tmp_path):
    with pytest.raises(InputError, match="study's `format`"):
        read_ratings(format, write(tmp_path / "ratings", SOURCES[other]))


def test_a_file_for_each_split_keeps_the_splits(tmp_path):
    files = {
        split: write(tmp_path / split, json_line(f"{split}1") + json_line(f"{split}2")) for split in ("train", "dev")
    }
    assert read_ratings("spr1-json", files)["split"].to_pylist() == ["train", "train", "dev", "dev"]
    with pytest.raises(InputError, match="same ratings"):
        read_ratings("spr1-json", files | {"test": files["dev"]})
    with pytest.raises(InputError, match="named as the dev split, but has ratings of the test split"):
        read_ratings("spr1-json", files | {"dev": write(tmp_path / "dev", json_line("a", split="test"))})


def test_a_compressed_file_is_no_archive(tmp_path):
    packed = write(tmp_path / "spr.tsv.gz", gzip.compress(SPR1.encode()))
    assert read_ratings("spr1", packed) == read_ratings("spr1", write(tmp_path / "spr.tsv", SPR1))


def test_no_rating_is_placed_in_a_document_that_does_not_line_up(tmp_path):
    header, row, *_ = SPR1.splitlines(keepends=True)
    others = [row.replace("9001_0", "9001_4").replace("make", verb) for verb in ("hum", "nod")]
    corpus = [sentence(f"wsj_9001.mrg:{n}", "we make it", (1, "make.01", {0: "A0"})) for n in (0, 4)]
    found = placed("spr1", write(tmp_path / "spr.tsv", "".join([header, row, *others])), corpus, "position", "status")
    assert found == [(None, "document-misaligned")] * 3
