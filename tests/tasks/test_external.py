import pandas as pd
import pytest

from semlink.io.errors import InputError
from semlink.parquet import write_table
from tasks.datasets import build_datasets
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
    [built] = build_datasets([], has_roles=False, wanted=["mine"], external={"mine": path})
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


@pytest.mark.parametrize("task", ["token.ix", "deprel", "role.vn"])
def test_a_dataset_of_ours_comes_back_unchanged(task, tmp_path):
    table = build(task).table
    write_table(table, tmp_path / "mine.parquet")
    assert load(tmp_path / "mine.parquet").table.to_pylist() == table.to_pylist()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"label": None}, "one column named 'label'"),
        ({"src": [1, 2, 2]}, "row 1 .*`src` is not a position"),
        ({"src": [1, 1, 1]}, "row 0 .*'Mia', but `src` points at 'left'"),
        ({"src": [0, None, 1]}, "row 1 .*`src` is missing"),
        ({"src": [0, 0.5, 1]}, "'src' is not int32"),
        ({"tgt": [1, None, 0]}, "row 1 .*`tgt` is missing"),
        ({"split": ["train", "train", "valid"]}, "row 2 .*'valid'"),
        ({"text": ["Mia left", "Max left", "We stayed"]}, "row 1 .*another text"),
        ({"text": ["Mia left", "Mia left", "We  stayed"]}, "row 2 .*stray space"),
        ({"text": ["Mia left", "Mia left", None]}, "row 2 .*missing"),
        ({"label": [1, float("inf"), 2]}, "row 1 .*not a finite number"),
        ({"text_b": ["So", "So", "No"]}, "row 0 .*a pair of sentences has one vector"),
        ({"text_b": ["So", "So", "No"], "src": [None] * 3, "label": [1, 2, float("inf")]}, "row 2 .*not a finite"),
        ({"label": [["N"], ["V"], []]}, "'label' is not string"),
    ],
)
def test_a_fault_is_named_with_its_row(changes, message, tmp_path):
    with pytest.raises(InputError, match=message) as caught:
        from_pandas(tmp_path, **changes)
    assert caught.value.path == tmp_path / "mine.parquet"
