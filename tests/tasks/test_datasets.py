from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pytest

from semlink.io.errors import InputError
from semlink.parquet import write_table
from semlink.records import ROOT, Argument, Predicate, Sentence, Syntax
from tasks import registry
from tasks.datasets import build_datasets
from tasks.registry import Example, register_task, task_names


def sentence(split, name, fn="Ingestibles", provisional=False):
    roles = [
        Argument(0, "A0", "Agent", "Ingestor", span=(0, 1) if name != "sure" else None),
        Argument(2, "A1", "Patient", fn, provisional=provisional, span=(2, 4)),
        Argument(3, "AM-TMP"),
        Argument(3, "C-A1"),
    ]
    syntax = Syntax(
        ["Mia", "eat", "10 000", "now"], ["NNP", "VBD", "CD", "RB"], ["_"] * 4, [1, ROOT, 1, 1],
        ["SBJ", "ROOT", "OBJ", "TMP"],
    )  # fmt: skip
    predicates = [Predicate(1, "eat.01", True, roles), Predicate(2, "sum.01", False, roles[:1])]
    return Sentence(split, name, ["Mia", "ate", "10 000", "now"], syntax, predicates=predicates)


def flat(split, name, words):
    syntax = Syntax(words, ["X"] * len(words), words, [ROOT] * len(words), words)
    return Sentence(split, name, words, syntax)


CORPUS = [
    sentence("train", "incomplete", fn=None),
    sentence("train", "sure"),
    sentence("train", "guessed", provisional=True),
    sentence("dev", "held-out", fn="Unseen"),
]


def build(task, sentences=CORPUS, has_roles=True, **settings):
    [built] = build_datasets(sentences, has_roles=has_roles, wanted=[task], **settings)
    return built


def rows(built, *columns):
    return [tuple(row.values()) for row in built.table.select(columns).to_pylist()]


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("token.ix", [(0, None, 1), (1, None, 2), (2, None, 3), (3, None, 4)]),
        ("ttype", [(0, None, "Mia"), (1, None, "ate"), (2, None, "10 000"), (3, None, "now")]),
        ("lex.unit", [(0, None, "mia.N"), (1, None, "eat.V"), (2, None, "10 000.C"), (3, None, "now.R")]),
        ("pos", [(0, None, "NNP"), (1, None, "VBD"), (2, None, "CD"), (3, None, "RB")]),
        ("deprel", [(1, 0, "SBJ"), (1, 2, "OBJ"), (1, 3, "TMP")]),
        ("role.pb", [(1, 0, "A0"), (1, 2, "A1")]),
        ("role.vn", [(1, 0, "Agent"), (1, 2, "Patient")]),
        ("role.fn", [(1, 0, "Ingestor"), (1, 2, "Ingestibles")]),
    ],
)
def test_each_task_on_a_worked_example(task, expected):
    built = build(task)
    assert [row[1:] for row in rows(built, "sentence_id", "src", "tgt", "label") if row[0] == "sure"] == expected
    pool = dict.fromkeys(rows(built, "sentence_id", "pool_index", "pool_size"))
    assert list(pool) == [("sure", 0, 2), ("guessed", 1, 2), ("held-out", 0, 1)]


def test_a_row_can_be_read_by_itself_and_an_unseen_label_stays(tmp_path):
    write_table(build("role.fn").table, tmp_path / "task.parquet")
    row = pd.read_parquet(tmp_path / "task.parquet").iloc[-1]
    assert list(row[:8]) == ["dev", "held-out", "Mia ate 10 000 now", 1, 2, "ate", "10 000", "Unseen"]
    assert (list(row["words"]), row["src_lemma"]) == (["Mia", "ate", "10 000", "now"], "eat")


def test_provisional_labels_mark_their_whole_predicate_and_can_be_left_out():
    assert rows(build("role.pb"), "provisional") == [(False,)] * 2 + [(True,)] * 2 + [(False,)] * 2
    for task in ("role.vn", "pos"):
        assert set(rows(build(task, provisional=False), "sentence_id")) == {("sure",), ("held-out",)}


def test_without_roles_every_sentence_is_probed():
    corpus = [*CORPUS, flat("dev", "bare", ["Oh"])]
    assert len(build("pos", corpus, False).table) == 17
    assert len(build("role.pb", corpus, False).table) == 8
    assert "PropBank roles only" in build("role.vn", corpus, False).skipped


def test_the_commonest_labels_come_from_training_alone():
    words = [f"w{number:03}" for number in range(300)]
    corpus = [flat("train", "a", [*reversed(words), "w299"]), flat("dev", "b", ["w000", *["w298", "new"] * 9])]
    built = build("ttype", corpus, False)
    assert set(built.table["label"].to_pylist()) == {*words[:249], "w299"}
    assert built.dropped == {"outside the 250 commonest training labels": 50 + 18}
    assert rows(build("token.ix", corpus, False), "label")[19:21] == [(20,), (1,)]


def test_a_word_without_a_lemma_is_no_lexical_unit():
    corpus = [flat(split, "a", ["Ja", "nein", "!"]) for split in ("train", "dev")]
    corpus[0].gold = replace(corpus[0].gold, lemmas=["ja", "_", "_"])
    built = build("lex.unit", corpus, False)
    assert (rows(built, "label")[:2], built.dropped["no label"]) == ([("ja.X",), ("_.X",)], 1)


@pytest.mark.parametrize(
    ("task", "corpus", "has_roles", "reason"),
    [
        ("role.pb", CORPUS[:3], True, "dev split has no example"),
        ("pos", CORPUS[:1], True, "no verb has its roles"),
        ("pos", [flat("train", "a", ["a", "b"]), flat("dev", "a", ["c"])], False, "only one label"),
        ("role.pb", [flat("train", "a", ["a"])], False, "no verb predicate"),
        ("spr.volition", CORPUS, True, "`spr`"),
        ("nli", CORPUS, True, "`nli`"),
    ],
)
def test_what_a_corpus_cannot_support_has_a_reason(task, corpus, has_roles, reason):
    built = build(task, corpus, has_roles)
    assert built.table is None
    assert reason in built.skipped


def test_proto_roles_use_their_own_splits_and_any_sentence():
    names = ("split", "corpus_split", "sentence_id", "predicate", "position", "property", "value", "status", "words")
    ratings = [
        ("dev", "train", "incomplete", 1, 0, "volition", 4.0, "placed", None),
        ("train", "dev", "held-out", 1, 0, "volition", 5.0, "placed", None),
        ("train", "train", "sure", 1, 0, "sentient", 5.0, "placed", None),
        ("train", "train", "incomplete", 1, 2, "volition", 1.0, "placed", None),
        ("test", None, "own", 1, 0, "volition", 3.0, "placed", ["We", "left"]),
        ("train", None, "absent", None, None, "volition", 1.0, "sentence-not-in-corpus", None),
    ]
    table = pa.Table.from_pylist([dict(zip(names, rating, strict=True)) for rating in ratings])
    built = build("spr.volition", ratings=table)
    assert rows(built, "split", "sentence_id", "tgt_word", "label", "pool_index", "pool_size") == [
        ("train", "incomplete", "10 000", 1, 0, 3),
        ("train", "held-out", "Mia", 5, 2, 3),
        ("dev", "incomplete", "Mia", 4, 0, 1),
        ("test", "own", "We", 3, 0, 1),
    ]
    assert built.dropped == {"sentence-not-in-corpus": 1}
    assert "do not include" in build("spr.created", ratings=table).skipped
    assert "`source_ids`" in build("spr.volition", ratings=table[-1:]).skipped


def test_pairs_need_no_dev_split():
    labels = ["neutral", None, "entailment"]
    texts = {"premise": ["A b.", "C.", "D."], "hypothesis": ["E.", "F.", "G."]}
    built = build("nli", pairs=pa.table({"split": ["train"] * 3, "sentence_id": list("abc"), **texts, "label": labels}))
    assert rows(built, "text", "text_b", "src", "src_word", "label", "pool_index") == [
        ("A b.", "E.", None, None, "neutral", 0),
        ("D.", "G.", None, None, "entailment", 1),
    ]
    assert built.dropped == {"no label": 1}


@pytest.fixture
def plugin_task():
    yield "mine"
    registry.TASKS.added.pop("mine", None)


def test_a_task_of_ones_own_sees_all_predicates_of_the_probed_sentences(plugin_task):
    register_task(plugin_task, lambda s: [Example(p.position, len(p.arguments)) for p in s.predicates], regression=True)
    assert task_names()[23:] == [plugin_task]
    assert rows(build(plugin_task), "src_word", "label") == [("ate", 4.0), ("10 000", 1.0)] * 3


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ([Example(4, 1)], "`src` is not a position"),
        ([Example(0, 1, -1)], "`tgt` is not a position"),
        ([Example(0, 1, 1), Example(0, 2)], "`tgt` is missing"),
        ([Example(0, float("nan"))], "not a finite number"),
        ([Example(0, "many")], "failed to give examples"),
        ([(0, 1)], "failed to give examples"),
    ],
)
def test_a_task_of_ones_own_is_checked(plugin_task, examples, message):
    register_task(plugin_task, lambda sentence: examples, regression=True)
    with pytest.raises(InputError, match=message):
        build(plugin_task)


@pytest.mark.parametrize("name", ["POS", "nli", "../up", "a*", ""])
def test_a_task_needs_a_free_name_that_suits_a_file(name):
    with pytest.raises(InputError):
        register_task(name, lambda sentence: [])
    with pytest.raises(InputError):
        build("pos", external={name: None})
