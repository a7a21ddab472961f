import random
from dataclasses import replace

import pandas as pd
import pytest

from semlink.io.errors import InputError
from semlink.records import ROOT
from tasks.checks import check_comparisons, check_slices
from tasks.comparisons import Comparison, read_comparisons
from tasks.datasets import build_datasets, write_datasets
from tests.tasks.test_datasets import CORPUS, flat, rows, sentence

BOTH = {"both": Comparison(tasks=["a", "b"])}
ITEM = ["split", "sentence_id", "text", "src", "pool_index", "pool_size"]


def items(prefix, sentences=30):
    records = [
        ("train" if n % 3 else "dev", f"s{n}", f"Word {n} here", src, f"{prefix}{n}.{src}")
        for n in range(sentences)
        for src in range(3)
    ]
    return pd.DataFrame(records, columns=["split", "sentence_id", "text", "src", "label"])


def built(comparisons=BOTH, sentences=None, **settings):
    return {b.task: b for b in build_datasets(sentences, comparisons=comparisons, **settings)}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("lacking", [[], ["split"], ["split", "sentence_id"]])
def test_rows_pair_in_any_order_and_the_rest_is_counted(seed, lacking):
    a = items("a").sample(80, random_state=seed).drop(columns=lacking if seed % 2 else [])
    b = items("b").sample(70, random_state=seed + 9).drop(columns=lacking)
    found = built(external={"a": a, "b": b})
    shared = [label[1:] for label in a.label[a.index.isin(b.index)]]
    for task, given in (("a", 80), ("b", 70)):
        assert found[task].table["label"].to_pylist() == [task + name for name in shared]
        assert found[task].dropped == {"not in every task of the comparison both": given - len(shared)}
    assert rows(found["a"], *ITEM) == rows(found["b"], *ITEM)


def test_keys_pair_other_wordings_and_keep_them_in_one_split():
    a = items("a")[::3].assign(key=range(30)).drop(columns=["split", "sentence_id"])
    found = built(external={"a": a, "b": a.assign(text="Another " + a.text)[::-1]})
    columns = ("key", "split", "pool_index", "pool_size")
    assert rows(found["a"], *columns) == rows(found["b"], *columns)
    assert rows(found["b"], "text")[3] == ("Another Word 3 here",)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda b: pd.concat([b, b[4:5]]), "row 90 .*'s1:1' of b is that of row 4"),
        (
            lambda b: b.assign(split=b.split.mask(b.sentence_id == "s1", "test")),
            "row 3 .* test split, but in a .*train",
        ),
        (lambda b: b.replace("Word 2 here", "Word two here"), "row 6 .*another sentence"),
        (lambda b: b.assign(sentence_id="x" + b.sentence_id), "share no key"),
    ],
)
def test_what_cannot_be_paired_safely_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        built(external={"a": items("a"), "b": change(items("b"))})


def test_a_second_comparison_with_other_rows_gets_its_own_dataset(tmp_path):
    declared = BOTH | {
        "less": Comparison(tasks=["c", "a", "absent"], names={"a": "A"}, colours={"a": "#112233"}),
        "again": Comparison(tasks=["b", "a"]),
        "idle": Comparison(tasks=["absent", "a", "b"]),
    }
    external = {"a": items("a"), "b": items("b"), "c": items("c", 12)}
    paths = write_datasets(build_datasets(external=external, comparisons=declared), tmp_path, "mine")
    assert {name: len(pd.read_parquet(path)) for name, path in paths.items()} == {
        "a": 90,
        "a@less": 36,
        "b": 90,
        "c": 36,
    }
    found = read_comparisons(tmp_path / "corpora/mine", declared)
    assert {name: c.tasks for name, c in found.items()} == {
        "both": ["a", "b"],
        "less": ["c", "a@less"],
        "again": ["b", "a"],
    }
    assert (found["less"].name_of("a@less"), found["less"].colours) == ("A", {"a@less": "#112233"})
    listed = pd.read_parquet(tmp_path / "corpora/mine/tasks.parquet")
    assert (list(listed.task), set(listed.origin)) == (list(paths), {"dataset"})
    check_slices(["LABEL", "voice"], paths.values(), ["voice"])
    with pytest.raises(InputError, match="Did you mean label"):
        check_slices(["lable"], paths.values())
    with pytest.raises(InputError, match=r"'absent'.*Did you mean absentee"):
        check_comparisons(declared, [*external, "absentee"])


def test_trees_pair_on_the_dependent():
    corpus = [sentence("train", "a"), sentence("train", "unjoined"), sentence("dev", "b")]
    for analysed in corpus[::2]:
        analysed.trees["sud"] = replace(analysed.gold, heads=[2, 2, ROOT, 0], deprels=["w", "x", "y", "z"])
    found = built({"syntax": Comparison(tasks=["deprel", "deprel.sud"])}, corpus, wanted=["deprel*"])
    assert rows(found["deprel"], "key", "src", "label")[:2] == [("a:0", 1, "SBJ"), ("a:3", 1, "TMP")]
    assert rows(found["deprel.sud"], "key", "src", "label")[:2] == [("a:0", 2, "w"), ("a:3", 0, "z")]
    reason = "not in every task of the comparison syntax"
    assert [b.dropped for b in found.values()] == [{reason: 5}, {"no relation in sud": 3, reason: 2}]


def test_a_dataset_takes_the_splits_and_ids_of_the_treebank_that_it_is_compared_with():
    corpus = [flat(split, f"t{n}", [f"w{n}", "x"]) for n, split in enumerate(["dev", "train", "train"])]
    mine = {"text": ["[w2]src x", "w0 [x]src", "w1 [x]src"], "label": ["p", "q", "r"]}
    found = built({"c": Comparison(tasks=["ttype", "b"])}, corpus, wanted=["ttype", "b"], external={"b": mine})
    assert rows(found["b"], "split", "sentence_id", "label") == [
        ("dev", "t0", "q"),
        ("train", "t1", "r"),
        ("train", "t2", "p"),
    ]


def test_a_pilot_draws_the_same_sentences_for_every_task_from_all_over_the_corpus():
    corpus = [flat(split, f"{n}", [f"w{n}", f"v{n}"]) for split in ("train", "dev") for n in range(200)]
    for analysed in corpus:
        analysed.gold = replace(analysed.gold, tags=["A", "B"])
    found = built({}, corpus, wanted=["pos", "token.ix"], max_sentences=20)
    assert rows(found["pos"], *ITEM) == rows(found["token.ix"], *ITEM)
    table = found["pos"].table.to_pandas()
    assert table.groupby("split").pool_index.unique().map(list).tolist() == [list(range(20))] * 2
    assert set(table.pool_size) == {20} and 60 < table.sentence_id.astype(int).mean() < 140
    assert found["pos"].dropped == {"outside the pilot (max_sentences = 20)": 720}
    shuffled = built({}, random.Random(0).sample(corpus, 400), wanted=["pos"], max_sentences=20)
    assert set(rows(shuffled["pos"], "split", "text")) == set(rows(found["pos"], "split", "text"))


def test_a_pilot_is_drawn_from_the_paired_sentences():
    found = built(external={"a": items("a"), "b": items("b", 15)[::-1]}, max_sentences=4)
    assert rows(found["a"], *ITEM) == rows(found["b"], *ITEM)
    assert len(found["a"].table) == 2 * 4 * 3 == 90 - sum(found["a"].dropped.values())


def test_span_tasks_have_the_rows_of_role_tasks_that_have_a_span():
    found = built(
        {"extent": Comparison(tasks=["role.fn", "span.fn"])},
        [*CORPUS, sentence("train", "x", "Other")],
        has_roles=True,
        wanted=["*.fn"],
    )
    assert rows(found["span.fn"], "src", "tgt", "tgt_start", "tgt_end", "label")[0] == (1, 2, 2, 4, "Ingestibles")
    assert found["span.fn"].dropped == {"the argument has no span": 1}
    assert rows(found["role.fn"], *ITEM, "tgt", "label") == rows(found["span.fn"], *ITEM, "tgt", "label")


def test_comparisons_about_different_sides_do_not_share_a_dataset():
    declared = BOTH | {"other": Comparison(tasks=["a", "b"], side="tgt")}
    found = built(declared, external={name: items(name).assign(tgt=0) for name in "ab"})
    assert {name: list(b.memberships) for name, b in found.items()} == {
        "a": ["both"], "a@other": ["other"], "b": ["both"], "b@other": ["other"],
    }  # fmt: skip


@pytest.mark.parametrize("tasks", [["deprel", "mine"], ["mine", "deprel"], ["deprel.mine", "other"]])
def test_a_users_arcs_pair_with_a_tree_on_the_dependent(tasks):
    corpus = [sentence("train", "a"), sentence("dev", "b")]
    arcs = [(s.split, s.id, s.words, head, tgt, f"to{tgt}") for s in corpus for head, tgt in [(2, 0), (0, 3)]]
    mine = pd.DataFrame(arcs, columns=["split", "sentence_id", "words", "src", "tgt", "label"])
    external = {"mine": mine, "deprel.mine": mine, "other": mine.assign(src=1)}
    found = built({"c": Comparison(tasks=tasks)}, corpus, wanted=tasks, external=external)
    assert sorted(rows(b, "src", "tgt") for b in found.values()) == [[(1, 0), (1, 3)] * 2, [(2, 0), (0, 3)] * 2]


def test_an_id_tells_which_split_of_a_repeated_sentence_is_meant_and_the_spacing_comes_along():
    corpus = [flat(split, f"t{n}", ["Thanks", "!"]) for n, split in enumerate(["train", "dev", "test"])]
    for analysed in corpus:
        analysed.spaces = [False, True]
    mine = [{"sentence_id": s.id, "text": "Thanks !", "src": n, "label": "pq"[n]} for s in corpus for n in (0, 1)]
    found = built({"c": Comparison(tasks=["ttype", "b"])}, corpus, wanted=["ttype", "b"], external={"b": mine})
    assert rows(found["b"], "split", "sentence_id", "spaces")[::2] == [(s.split, s.id, [False, True]) for s in corpus]


def test_marked_and_counted_words_pair_without_ids_or_splits():
    labels = list("xy") * 10
    a = {"text": [f"See [car{n}]src." for n in range(20)], "label": labels}
    b = {"text": [f"See car{n} ." for n in range(20)], "src": [1] * 20, "label": labels}
    found = built(external={"a": a, "b": b})
    assert rows(found["a"], *ITEM, "spaces") == rows(found["b"], *ITEM, "spaces") and len(found["b"].table) == 20


@pytest.mark.parametrize("tasks", [["ttype", "b"], ["b", "ttype"]])
def test_a_pilot_finds_the_few_sentences_of_a_corpus_that_a_dataset_covers(tasks):
    corpus = [flat(split, f"{n}", [f"{split}{n}", "ab"[n % 2]]) for split in ("train", "dev") for n in range(100)]
    mine = [{"words": s.words, "src": 1, "label": s.words[1]} for s in corpus if int(s.id) < 8]
    found = built({"c": Comparison(tasks=tasks)}, corpus, wanted=tasks, external={"b": mine}, max_sentences=5)
    assert rows(found["b"], "split") == [("train",)] * 5 + [("dev",)] * 5
