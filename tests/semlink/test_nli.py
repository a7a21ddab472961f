import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semlink.io.errors import InputError
from semlink.readers.nli import PAIR_READERS, Pair, read_pairs
from tests.semlink.corpus_files import SAVINGS, tabs, write

SOURCES = {
    "snli": tabs('''
sentence1 | sentence2 | gold_label
"""Stop,"" I said." | NA | neutral
null | A 5" nail. | -
'''),
    "xnli": tabs("""
language | gold_label | sentence1 | sentence2 | match
de | neutral | "Halt | Nein. | True
en | neutral | "Stop," I said. | NA | True
en | - | null | A 5" nail. | False
"""),
}


def pairs(format, folder, content, language="en"):
    table = read_pairs(format, {"train": write(folder / "mes données.tsv", content)}, language)
    return [tuple(row.values())[1:] for row in table.to_pylist()]


@pytest.mark.parametrize("saving", [str, *SAVINGS.values()], ids=["clean", *SAVINGS])
@pytest.mark.parametrize("format", SOURCES)
def test_each_format_has_its_own_quoting(format, saving, tmp_path):
    assert pairs(format, tmp_path, saving(SOURCES[format])) == [
        ("train:0", '"Stop," I said.', "NA", "neutral"),
        ("train:1", "null", 'A 5" nail.', None),
    ]


_sentences = st.lists(st.text("\",;'#aé", min_size=1, max_size=3), min_size=1, max_size=3).map(" ".join)


@given(st.lists(st.tuples(_sentences, _sentences), min_size=1, max_size=4), st.sampled_from("\t,;"))
def test_a_spreadsheets_export_reads_back(tmp_path_factory, rows, delimiter):
    sheet = io.StringIO()
    header = [["My pairs", "", ""], ["Gold_Label", "Sentence2", "Sentence1"], ["", "", ""]]
    csv.writer(sheet, delimiter=delimiter).writerows(header + [["Neutral", b, a] for a, b in rows])
    found = pairs("snli", tmp_path_factory.getbasetemp(), sheet.getvalue())
    assert [row[1:] for row in found] == [(a, b, "neutral") for a, b in rows]


@pytest.mark.parametrize(
    ("format", "content", "language", "message"),
    [
        ("xnli", SOURCES["xnli"], None, "several languages.* de, en"),
        ("xnli", SOURCES["xnli"], "fr", "no pair has the language 'fr'.* de, en"),
        ("xnli", SOURCES["snli"], "en", ":1: .*'language'"),
        ("snli", SOURCES["xnli"].replace('"', ""), None, "several languages"),
        ("snli", SOURCES["snli"].replace("neutral", "1"), None, ":2: the label is '1'"),
        ("snli", SOURCES["snli"].replace("NA", " "), None, ":2: a sentence of the pair is empty"),
        ("snli", SOURCES["snli"].replace("NA", "N\tA"), None, ":2: the row has 4 columns"),
        ("snli", SOURCES["snli"].replace("NA", "a " * 5001), None, ":2: .*limit of 5,000 words"),
        ("snli", "sentence1\tsentence2\tgold_label\n", None, "no pairs"),
        ("snli", "", None, "no header"),
        ("mnli", "", None, "snli, xnli"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_fault_is_named(format, content, language, message, tmp_path):
    with pytest.raises(InputError, match=message):
        pairs(format, tmp_path, content, language)


def test_train_cannot_be_dev_too(tmp_path):
    path = write(tmp_path / "pairs.tsv", SOURCES["snli"])
    with pytest.raises(InputError, match="same pairs"):
        read_pairs("snli", {"train": path, "dev": path})


@pytest.mark.parametrize("more", [{}, {"pairID": "7"}])
def test_a_quote_that_never_closes_is_text(more, tmp_path):
    rows = [["sentence1", "sentence2", "gold_label", *more]]
    rows += [[first, second, "neutral", *more.values()] for first, second in [('"Go on', '"Yes."'), ('A "b"', 'c"')]]
    found = pairs("snli", tmp_path, "\n".join(map("\t".join, rows)))
    assert [row[1:3] for row in found] == [('"Go on', '"Yes."'), ('A "b"', 'c"')]


def test_enclosing_quotes_are_text_in_the_makers_layout_alone(tmp_path):
    assert pairs("snli", tmp_path, 'sentence1\tsentence2\tgold_label\n"A, b"\tc\t-')[0][1] == "A, b"
    assert pairs("snli", tmp_path, 'sentence1\tsentence2\tgold_label\tpairID\n"A, b"\tc\t-\t1')[0][1] == '"A, b"'


def test_tokenized_sentences_are_preferred(tmp_path):
    header = "language\tgold_label\tsentence1\tsentence2\tsentence1_tokenized\tsentence2_tokenized\n"
    assert pairs("xnli", tmp_path, header + "zh\t-\t猫睡了\t好。\t猫 睡 了\t好 。", "zh")[0][1:3] == (
        "猫 睡 了",
        "好 。",
    )


def test_a_format_can_be_added(tmp_path, monkeypatch):
    monkeypatch.setattr(PAIR_READERS, "added", {})
    PAIR_READERS.register("bars", lambda path: [Pair(*path.read_text().split("|"))])
    assert pairs("bars", tmp_path, "a|b|neutral") == [("train:0", "a", "b", "neutral")]
