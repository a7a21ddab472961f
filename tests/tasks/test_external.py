import json
import random

import pandas as pd
import pyarrow as pa
import pytest

from semlink.io.errors import InputError
from semlink.parquet import write_table
from tasks.datasets import build_datasets
from tasks.external.read import read_unlabelled
from tests.tasks.test_datasets import build, rows

COLUMNS = {
    "split": ["train", "train", "dev"],
    "sentence_id": [7, 7, 8],
    "text": ["Mia left", "Mia left", "We stayed"],
    "src": [0, 1, 1],
    "tgt": [None, None, None],
    "src_word": ["Mia", "left", "stayed"],
    "label": ["N", "V", "V"],
}


def load(path):
    [built] = build_datasets(external={"mine": path})
    return built


def from_pandas(folder, **changes):
    columns = {name: values for name, values in (COLUMNS | changes).items() if values is not None}
    pd.DataFrame(columns).to_parquet(folder / "mine.parquet")
    return load(folder / "mine.parquet")


@pytest.mark.parametrize(
    ("given", "labels"),
    [(pd.Categorical(["N", "V", "V"]), ["N", "V", "V"]), ([0, 1, 1], ["0", "1", "1"]), ([0.5, 1, 1], [0.5, 1, 1])],
)
def test_a_file_from_pandas_is_probed_as_it_is(given, labels, tmp_path):
    built = from_pandas(tmp_path, label=given)
    assert built.table["label"].to_pylist() == labels
    assert rows(built, "sentence_id", "src_lemma", "tgt", "pool_size") == [
        ("7", "mia", None, 1),
        ("7", "left", None, 1),
        ("8", "stayed", None, 1),
    ]


def test_a_blank_second_sentence_makes_no_pair(tmp_path):
    assert from_pandas(tmp_path, text_b=["", "", " "]).table["text_b"].null_count == 3


@pytest.mark.parametrize("task", ["token.ix", "deprel", "role.vn", "span.vn"])
def test_a_dataset_of_ours_comes_back_unchanged(task, tmp_path):
    table = build(task).table
    write_table(table, tmp_path / "mine.parquet")
    assert load(tmp_path / "mine.parquet").table.to_pylist() == table.to_pylist()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"label": None}, "one column named 'label'"),
        ({"src": [0, 2, 2]}, "row 1 .*`src` is not a position"),
        ({"src": [1, 1, 1]}, "row 0 .*'Mia', but `src` points at 'left'"),
        ({"src": [0, None, 1]}, "row 1 .*`src` is missing"),
        ({"src": [0, 0.5, 1]}, "row 1 .*`src` is '0.5'"),
        ({"tgt": [1, None, 0]}, "row 1 .*`tgt` is missing"),
        ({"split": ["train", "train", "held"]}, "row 2 .*'held'"),
        ({"text": ["Mia left", "Max left", "We stayed"]}, "row 1 .*another text"),
        ({"text": ["Mia left", "Mia left", "We  stayed"]}, "row 2 .*stray space"),
        ({"text": ["Mia left", "Mia left", None]}, "row 2 .*missing"),
        ({"label": [1, float("inf"), 2]}, "row 1 .*not a finite number"),
        ({"text_b": ["So", "So", "No"]}, "row 0 .*a pair of sentences has one vector"),
        ({"text_b": ["So", "So", "No"], "src": [None] * 3, "label": [1, 2, float("inf")]}, "row 2 .*not a finite"),
        ({"label": [["N"], ["V"], []]}, "'label' holds list"),
    ],
)
def test_a_fault_is_named_with_its_row(changes, message, tmp_path):
    with pytest.raises(InputError, match=message) as caught:
        from_pandas(tmp_path, **changes)
    assert caught.value.path == tmp_path / "mine.parquet"


STIMULI = pd.DataFrame(
    {
        "Text": [f'[Dog{n}]tgt, "NA" [chased away]src cars.' for n in range(20)],
        "Label": ["NA", "null"] * 10,
        "Condition": ["9.10", "b"] * 10,
    }
)
WRITERS = {
    "a.csv": lambda table, path: table.to_csv(path),
    "b.csv": lambda table, path: table[table.columns[::-1]].to_csv(path, sep=";", index=False, encoding="utf-8-sig"),
    "a.tsv.gz": lambda table, path: table.to_csv(path, sep="\t", index=False, lineterminator="\r\n"),
    "a.jsonl": lambda table, path: table.to_json(path, orient="records", lines=True),
    "a.XLSX": lambda table, path: table.to_excel(path, startrow=2, engine="openpyxl"),
    "a.parquet": lambda table, path: table.astype("category").to_parquet(path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_kind_of_file_gives_what_the_table_in_memory_gives(name, tmp_path):
    WRITERS[name](STIMULI, tmp_path / name)
    built = load(tmp_path / name)
    assert built.table.to_pylist() == load(STIMULI).table.to_pylist()
    assert rows(built, "text", "src", "src_start", "src_end", "tgt_word", "tgt_end", "label", "condition")[0] == (
        'Dog0 , "NA" chased away cars.', 3, 3, 5, "Dog0", None, "NA", "9.10",
    )  # fmt: skip


def predicted_on(*texts):
    return read_unlabelled({"text": list(texts)}).to_pylist()


@pytest.mark.parametrize(
    ("text", "words", "spaces", "src", "tgt"),
    [
        ("[Dogs]tgt  [chase]SRC cars", "Dogs chase cars", None, (1, None, None), (0, None, None)),
        ("([Dogs]src), too", "( Dogs ), too", [False, False, True, True], (1, None, None), (None,) * 3),
        ("[the [dog]src ]tgt [sic]", "the dog [sic]", None, (1, None, None), (0, 0, 2)),
        ("[a [b] c]src", "a [b] c", None, (0, 0, 3), (None,) * 3),
        ("[犬]tgtが[走る]src。", "犬 が 走る 。", [False, False, False, True], (2, None, None), (0, None, None)),
    ],
)
def test_marks_on_worked_examples(text, words, spaces, src, tgt):
    [row] = predicted_on(text)
    assert (row["text"], row["spaces"]) == (words, spaces)
    assert [(row[side], row[f"{side}_start"], row[f"{side}_end"]) for side in ("src", "tgt")] == [src, tgt]


def test_marks_in_other_places_leave_it_one_sentence_and_point_at_what_they_held():
    draw = random.Random(0)
    text = "Mia's dog, (Rex) ran off."
    places = [sorted(draw.sample(range(len(text) + 1), 2)) for _ in range(8)]
    places = [(start, end) for start, end in places if text[start:end].strip()]
    found = predicted_on(*(f"{text[:start]}[{text[start:end]}]src{text[end:]}" for start, end in places))
    assert len({(row["sentence_id"], row["text"]) for row in found}) == 1
    for (start, end), row in zip(places, found, strict=True):
        pieces = [word + " " * space for word, space in zip(row["text"].split(), row["spaces"], strict=True)]
        assert "".join(pieces).strip() == text
        assert "".join(pieces[row["src"] : row["src_end"] or row["src"] + 1]).strip() == text[start:end].strip()


def sheet(folder, header, *lines):
    (folder / "mine.csv").write_text("\n".join([header, *lines]))
    return load(folder / "mine.csv")


def labelled(folder, labels, name="label", delimiter=","):
    lines = [f"Sentence {n}{delimiter}{label}" for n, label in enumerate(labels * 10)]
    return sheet(folder, f"text{delimiter}{name}", *lines).table["label"].to_pylist()[: len(labels)]


@pytest.mark.parametrize(
    ("given", "options", "expected"),
    [
        (["1", "2"], {}, ["1", "2"]),
        (["1", "2.5", "-1e-2"], {}, [1, 2.5, -0.01]),
        (["1.0", "2.0", "5.0"], {}, [1, 2, 5]),
        (["1,5", "2"], {"delimiter": ";"}, [1.5, 2]),
        (["1", "2"], {"name": "value"}, [1, 2]),
        (["9.1", "9.10"], {"name": "Class"}, ["9.1", "9.10"]),
        (["1", "many", "few"], {}, ["1", "many", "few"]),
    ],
)
def test_labels_in_text_are_classes_or_values(given, options, expected, tmp_path):
    assert labelled(tmp_path, given, **options) == expected


@pytest.mark.parametrize(
    "given",
    [
        ["9.1", "9.10"], ["9.10", "2.5"], ["13.1", "45.6", "72"], ["1", "0", "NA"], ["3.5", "4.5x", "2"], ["5%", "7%"],
        ["0.0", "1.0"], ["NA", "NA", "NA", "2.5", "1"], ["so", "so.", "no"],
        ["Yes", "yes", "no"], list(map(str, range(300, 330))), ['"1,5"', "2"],
    ],
)  # fmt: skip
def test_labels_that_could_be_either_are_refused(given, tmp_path):
    with pytest.raises(InputError, match=r"mine.csv:\d+: the label .* Name the column `class`"):
        labelled(tmp_path, given)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["text,label", "[A]src b,x", "", "[A]scr b,y"], ":4: .*is no mark"),
        (["text,label", "[A]src b,x", "A b,y"], ":3: `src` is missing"),
        (["text,label", "[A]src [b]src,x"], ":2: `src` is marked twice"),
        (["text,label", "A]src b,x"], ":2: .*no opening bracket"),
        (["text,label", "[ ]src b,x"], ":2: .*holds no word"),
        (["text,label", "[A]tgt b,x"], ":2: `src` is missing"),
        (["text,label,src", "[A]src b,x,0"], ":2: words are both marked and counted"),
        (["text,label", "[Ab] c,x"], "words in brackets"),
        (["text,label,position", "A b,x,0"], "no row points at a word"),
        (["text,label,word", "A b,x,b"], "no row points at a word.*`src_word`"),
        (["text,label,at", "A b,x,0", "A b,y,1"], "several labels"),
        (["text,label,src_word", "a a,x,a"], ":2: .*2 of the sentence's words"),
        (["text,label,src_start,src_end", "A b,x,1,1"], ":2: the `src` span is empty"),
        (["text,label,src_start,src_end", "A b,x,1,3"], ":2: .*not in its sentence"),
        (["text,label,src_start,src_end", "A b,x,1,"], ":2: only one of"),
        (["text,label,split", "A,x,train", "B,y,"], ":3: the split is missing"),
        (["text,label", "A,x", "B,#N/A"], ":3: the label is #N/A"),
        (["text;value", "A;1,234", "B;7"], ":2: .*thousands"),
        (["text,label"], "no rows"),
        (["text,label,src", "A\xa0b c,x,1"], ":2: .*special space"),
        (["txt,label", "A,x"], ":1: found no header with a column named 'text'"),
        (["text,label", "A,x", "B,y"], "the dev split has no example"),
    ],
)
def test_a_fault_in_a_sheet_is_named_with_its_line(lines, message, tmp_path):
    with pytest.raises(InputError, match=message):
        sheet(tmp_path, *lines)


@pytest.mark.parametrize("last", ["[1]", '{"text": "B", "label": "2"}', '{"label": 2}'])
def test_a_fault_in_json_lines_is_named_with_its_line(last, tmp_path):
    (tmp_path / "mine.jsonl").write_text('{"text": "A", "label": 1}\n\n' + last)
    with pytest.raises(InputError, match=r"mine\.jsonl:3: "):
        load(tmp_path / "mine.jsonl")


def test_made_splits_keep_a_sentence_together_whatever_the_order_of_rows():
    forms = ("[Dog]src {} ran", "Dog {} [ran]src", "[dog]src {} ran!")
    table = pd.DataFrame({"text": [form.format(n) for n in range(50) for form in forms], "label": list("ab") * 75})
    table["item"] = table.index // 3
    found = set(rows(load(table), "item", "split"))
    assert pd.Series([split for _, split in found]).value_counts().to_dict() == {"train": 40, "dev": 5, "test": 5}
    assert set(rows(load(table.sample(frac=1, random_state=0)), "item", "split")) == found


@pytest.mark.parametrize("rest", ["train", None])
def test_stimuli_are_held_out_and_the_rest_gives_a_dev_split(rest):
    texts = [f"Sentence {n}" for n in range(24)]
    table = {"text": texts, "label": list("ab") * 12, "split": [rest] * 20 + ["Test"] * 4}
    [built] = build_datasets(external={"mine": table | {"Kind": [None] * 20 + list("xxyy")}}, slices=["Kind", "voice"])
    assert pd.Series(rows(built, "split", "kind")).value_counts().to_dict() == {
        ("train", None): 18, ("dev", None): 2, ("test", "x"): 2, ("test", "y"): 2,
    }  # fmt: skip
    assert (built.slices, built.table["src"].null_count) == (["kind"], 24)


@pytest.mark.parametrize("words", ["a b", '"[""a"", ""b""]"', "\"['a', 'b']\"", "['a' 'b']"])
def test_words_stand_in_for_text(words, tmp_path):
    (tmp_path / "mine.csv").write_text(f"words,src\n{words},1\n")
    assert read_unlabelled(tmp_path / "mine.csv").select(["text", "src_word"]).to_pylist() == [
        {"text": "a b", "src_word": "b"}
    ]


def test_a_tagging_dataset_by_split_with_the_class_names_of_hugging_face():
    feature = {"label": {"feature": {"names": ["N", "V"], "_type": "ClassLabel"}, "_type": "List"}}
    part = pa.table(
        {"tokens": [["We", "left"], ["Go"]], "label": [[0, 1], [-1]]},
        metadata={"huggingface": json.dumps({"info": {"features": feature}})},
    )
    built = load({"train": part, "validation": part[:1]})
    assert rows(built, "split", "src_word", "label") == [
        ("train", "We", "N"), ("train", "left", "V"), ("dev", "We", "N"), ("dev", "left", "V"),
    ]  # fmt: skip
    assert built.dropped == {"no label": 1}


def test_classes_that_pandas_made_floats_are_not_taken_for_values():
    with pytest.raises(InputError, match="pandas turns into floats"):
        load(pd.DataFrame({"text": list("abcd"), "label": [0, 1, None, 1]}))


def test_marked_stimuli_in_a_sheet_are_the_test_split_of_a_counted_dataset(tmp_path):
    pd.DataFrame(COLUMNS)[:2].to_parquet(tmp_path / "train.parquet")
    (tmp_path / "dev.csv").write_text("text,src,label\nWe stayed,1,V")
    files = {"train": tmp_path / "train.parquet", "dev": tmp_path / "dev.csv", "test": tmp_path / "test.csv"}
    files["test"].write_text("text,label,condition\nThe old [man]src boats,V,garden path")
    assert rows(load(files), "split", "src_word", "condition")[1:] == [
        ("train", "left", None), ("dev", "stayed", None), ("test", "man", "garden path"),
    ]  # fmt: skip
    files["test"].write_text("text,label\n[A]src b,V\nC d,N")
    with pytest.raises(InputError, match=r"test\.csv:3: `src` is missing"):
        load(files)


@pytest.mark.parametrize("tokens", [["Dogs", ",", "cats", "bark"], "Dogs , cats bark"])
def test_positions_that_may_count_a_column_of_tokens_are_refused(tokens):
    table = {"text": ["Dogs, cats bark"], "src": [2]}
    with pytest.raises(InputError, match="`tokens` is cut otherwise"):
        read_unlabelled(table | {"tokens": [tokens]})
    for further, word in [({"words": [tokens]}, "cats"), ({"tokens": [4]}, "bark")]:
        assert read_unlabelled(table | further)["src_word"].to_pylist() == [word]


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ('" Go home "\t1\tx', '" Go home "'),
        ('" Go home\t1\tx', '" Go home'),
        ('"Hi" Go\t1\tx', '"Hi" Go'),
        ('"""Hi"" Go"\t1\tx', '"Hi" Go'),
        ('"So, Go"\t1\tx', "So, Go"),
        ('So Go\t1\t"two\nlines"', "So Go"),
    ],
)
def test_quotes_between_tabs_are_text_unless_a_spreadsheet_wrote_them(line, text, tmp_path):
    (tmp_path / "mine.tsv").write_text(f"text\tsrc\tlabel\n{line}\n")
    assert read_unlabelled(tmp_path / "mine.tsv").select(["text", "src_word"]).to_pylist() == [
        {"text": text, "src_word": "Go"}
    ]


def test_the_order_in_which_splits_are_named_changes_nothing():
    parts = {"test": STIMULI[:5], "train": STIMULI[5:]}
    assert load(parts).table == load(dict(reversed(parts.items()))).table
