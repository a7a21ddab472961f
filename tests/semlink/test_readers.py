import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semlink.corpus.export import write_conll
from semlink.corpus.tables import from_tables, load_corpus, to_tables
from semlink.parquet import write_table
from semlink.readers import READERS, Reader, SplitFiles, read_corpus, register_reader
from semlink.records import ROOT, Argument, Predicate, Sentence, Syntax
from tests.semlink.corpus_files import CONLL, FILES, SAVINGS, UP1, read, write

AWKWARD_WORDS = ["#", '"', "_", "null", "NA", "10 000", "a  b", "None", "\u200b", "\u2028", "\xa0", "x" * 500]


def test_conll2009_has_positions_from_zero_and_both_kinds_of_syntax(tmp_path):
    first, second = read("conll2009", tmp_path)
    assert (first.id, second.id) == ("wsj_9001.mrg:0", "wsj_9001.mrg:4")
    assert first.gold == Syntax(
        ["mia", "make", "offer", "today"], ["NNP", "VBD", "NNS", "NN"], ["_"] * 4, [1, ROOT, 1, 1],
        ["SBJ", "ROOT", "OBJ", "TMP"],
    )  # fmt: skip
    assert (first.predicted.heads, second.predicted) == ([1, ROOT, 0, 1], second.gold)
    assert first.predicates == [
        Predicate(1, "make.01", True, [Argument(0, "A0"), Argument(2, "A1"), Argument(3, "AM-TMP")]),
        Predicate(2, "offer.01", False, [Argument(0, "A0")]),
    ]


def test_predicted_columns_that_copy_the_gold_ones_are_not_predictions(tmp_path):
    [sentence] = read("conll2009", tmp_path, {"train.txt": CONLL.split("\n\n")[1]})
    assert (sentence.id, sentence.predicted) == ("train:0", None)


def test_up1_skips_multiword_tokens_and_empty_nodes(tmp_path):
    first, second = read("up1", tmp_path)
    assert first.words == ["Mia", "'s", "giving", "up", "now"]
    assert first.gold.tags == ["NNP", "VBZ", "VBG", "ADP", "RB"]
    assert first.predicates == [
        Predicate(1, "be.03", False, [Argument(0, "A1")]),
        Predicate(2, "give_up.07", True, [Argument(0, "A0"), Argument(4, "AM-TMP")]),
    ]
    assert [(s.id, s.genre, s.annotated) for s in (first, second)] == [
        ("email-box-0001", "email", True),
        ("other-2", None, False),
    ]


def test_up2_is_joined_to_its_words_by_sentence_id(tmp_path):
    first, second = read("up2", tmp_path)
    assert first.words == ["Mia", "geht", "zu", "dem", "Fluß"]
    assert first.predicates == [Predicate(1, "go.02", True, [Argument(0, "A0"), Argument(4, "A4")])]
    assert (first.annotated, second.annotated) == (True, False)


def test_sr3de_joins_three_files_and_keeps_their_spelling(tmp_path):
    [sentence] = read("sr3de", tmp_path)
    roles = [
        Argument(0, "A0", "agent", "Buyer", "corpus", "corpus"),
        Argument(2, "A1", "Theme", "Goods", *["corpus"] * 2),
    ]
    assert sentence.predicates == [Predicate(1, "kaufen.1", True, roles, "13.5.1", "Commerce_buy")]


def test_sr3de_words_agree_however_their_accents_are_composed(tmp_path):
    files = FILES["sr3de"] | {"VN/train.conll": FILES["sr3de"]["VN/train.conll"].replace("Ä", "A\u0308")}
    assert read("sr3de", tmp_path / "decomposed", files) == read("sr3de", tmp_path)


def test_sr3de_keeps_what_one_file_lacks(tmp_path):
    files = dict(FILES["sr3de"])
    files["PB/train.conll"] = files["PB/train.conll"].replace("A0", "_")
    bare = files["FN/train.conll"].replace("Y\tCommerce_buy\t_", "_\t_")
    files["FN/train.conll"] = bare.replace("\tBuyer", "").replace("\tGoods", "")
    [predicate] = read("sr3de", tmp_path, files)[0].predicates
    assert [(a.position, a.pb, a.vn, a.fn) for a in predicate.arguments] == [
        (0, None, "agent", None),
        (2, "A1", "Theme", None),
    ]
    assert (predicate.fn_frame, predicate.is_complete) == (None, False)


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("format", FILES)
def test_ordinary_files_give_the_clean_result(format, saving, tmp_path):
    saved = {name: SAVINGS[saving](text) for name, text in FILES[format].items()}
    assert read(format, tmp_path / "mes données", saved) == read(format, tmp_path)


@pytest.mark.parametrize("word", AWKWARD_WORDS)
@pytest.mark.parametrize(("format", "text"), [("conll2009", CONLL), ("up1", UP1)], ids=["conll2009", "up1"])
def test_awkward_words_stay_words(format, text, word, tmp_path):
    clean = read(format, tmp_path, {"train": text})
    clean[0].words[0], clean[0].spaces, clean[1].spaces = word, None, None
    awkward = read(format, tmp_path, {"train": text.replace("1\tMia\t", f"1\t{word}\t")})
    assert awkward == clean == from_tables(to_tables(awkward))


def test_each_formalism_is_written_with_its_own_senses_and_roles(tmp_path):
    sentences = read("sr3de", tmp_path)
    for name, text in FILES["sr3de"].items():
        write_conll(sentences, name[:2].lower(), tmp_path / "out.conll")
        assert (tmp_path / "out.conll").read_text(encoding="utf-8") == text + "\n"


def test_a_reader_of_ones_own_gets_source_ids(tmp_path, monkeypatch):
    def read_words(files):
        for number, word in enumerate(files.path.read_text().split()):
            yield Sentence(files.split, str(number), [word], Syntax([word], ["X"], ["_"], [ROOT], ["root"]))

    monkeypatch.setattr(READERS, "added", {})  # so that it is taken out again
    register_reader("words", Reader(read_words))
    files = SplitFiles("dev", write(tmp_path / "words", "yes no"), write(tmp_path / "ids", "a\nb"))
    assert [(s.id, s.words) for s in read_corpus("words", [files])] == [("a", ["yes"]), ("b", ["no"])]


_cells = st.sampled_from(AWKWARD_WORDS) | st.text(string.punctuation + "aZß字", min_size=1, max_size=3)


@st.composite
def corpora(draw, labels):
    sentences = []
    for number in range(draw(st.integers(1, 3))):
        length = draw(st.integers(1, 5))
        column = st.lists(_cells, min_size=length, max_size=length)
        positions = st.sets(st.integers(0, length - 1)).map(sorted)
        heads = [draw(st.integers(ROOT, position - 1)) for position in range(length)]
        gold = Syntax(draw(column), ["VB"] * length, draw(column), heads, draw(column))
        predicates = [
            Predicate(at, "go.01", True, [Argument(word, *draw(labels)) for word in draw(positions)])
            for at in draw(positions)
        ]
        sentences.append(Sentence("train", f"train:{number}", draw(column), gold, predicates=predicates))
    return sentences


@given(corpora(st.tuples(st.sampled_from(["A0", "R-A1", "AM-TMP"]))))
def test_what_is_written_as_conll2009_reads_back(tmp_path_factory, sentences):
    path = tmp_path_factory.getbasetemp() / "written.conll"
    write_conll(sentences, "pb", path)
    assert read_corpus("conll2009", [SplitFiles("train", path)]) == sentences


@given(corpora(st.tuples(*[st.none() | _cells] * 5, st.booleans())), st.booleans())
def test_tables_lose_nothing(sentences, predicted):
    sentences[-1].predicted = sentences[-1].gold if predicted else None
    assert from_tables(to_tables(sentences)) == sentences


def test_a_stored_corpus_loads(tmp_path):
    sentences = read("conll2009", tmp_path)
    for name, table in to_tables(sentences).items():
        write_table(table, tmp_path / f"{name}.parquet")
    assert load_corpus(tmp_path) == sentences
