import io
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semlink import text
from semlink.io.errors import InputError
from semlink.readers import READERS, Reader, SplitFiles, read_corpus, register_reader
from semlink.readers.checks import MAX_SENTENCE_WORDS
from semlink.records import Argument, Predicate, Sentence, Syntax
from tests.semlink.corpus_files import CONLL, FILES, UD, UP1, UP2, read, write


@pytest.mark.parametrize(
    ("format", "name", "old", "new", "line", "message"),
    [
        ("conll2009", "train.txt", "AM-TMP\t_", "AM-TMP", 4, "has 15 columns"),
        ("conll2009", "train.txt", "A0\tA0", "A0\tA0\tA2", 1, "has 17 columns"),
        ("conll2009", "train.txt", "Y\toffer.01", "_\t_", 1, r"one for each predicate \(1\)"),
        ("conll2009", "train.txt", "2\t2\tTMP", "5\t2\tTMP", 4, "head 5 .* out of range"),
        ("conll2009", "train.txt", "2\t2\tTMP", "2\t5\tTMP", 4, "PHEAD column is out of range"),
        ("conll2009", "train.txt", "2\t2\tTMP", "4\t2\tTMP", 4, "cycle"),
        ("conll2009", "train.txt", "2\t2\tTMP", "-1\t2\tTMP", 4, "'-1'"),
        ("conll2009", "train.txt", "2\t2\tTMP", "²\t2\tTMP", 4, "'²'"),
        ("conll2009", "train.txt", "4\ttoday", '4\t""""', 4, "quotes that a spreadsheet adds"),
        ("up1", "train.conllu", "5\tnow", '5\t","', 8, "quotes that a spreadsheet adds"),
        ("conll2009", "train.txt", "4\ttoday", "5\ttoday", 4, "ID is 5 where 4"),
        ("conll2009", "train.txt", "4\ttoday", "4" * 5000 + "\ttoday", 4, "not an ID"),
        ("conll2009", "train.txt", "4\ttoday", "4\t", 4, "column 2 is empty"),
        ("conll2009", "train.txt", "4\ttoday", "\t4", 4, "starts with '', which is not an ID"),
        ("conll2009", "train.txt", "AM-TMP", "A1|", 4, "empty role"),
        ("conll2009", "train.txt", "\t", "  ", 1, "no tabs"),
        ("conll2009", "train.ids", "wsj_9001.mrg:4", "", 1, "1 ids, but .* 2 sentences"),
        ("conll2009", "train.ids", ":4", ":4\nwsj_9001.mrg:5", 3, "3 ids, but"),
        ("conll2009", "train.ids", ":4", ":0", 2, "also on line 1"),
        ("up1", "train.conllu", "\tARGM-TMP", "", 8, "has 12 columns"),
        ("up1", "train.conllu", "other-2", "email-box-0001", None, "two sentences have the id"),
        ("up2", "train.conllup", "A4:5", "A4:6", 4, "one of the 5 words"),
        ("up2", "train.conllup", "sent_id = a", "sent_id = c", 3, "'c' is not in"),
        ("up2", "train.conllup", "5\t_\t_\t_\n", "", 3, "4 words here and 5"),
        ("sr3de", "FN/train.conll", "Äpfel", "Birnen", 3, "'Birnen' here and 'Äpfel'"),
        ("sr3de", "VN/train.conll", FILES["sr3de"]["VN/train.conll"], "", None, "ends after 0 sentences"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_named_with_its_file_and_line(format, name, old, new, line, message, tmp_path):
    with pytest.raises(InputError, match=message) as caught:
        read(format, tmp_path, FILES[format] | {name: FILES[format][name].replace(old, new)})
    assert (caught.value.path, caught.value.line) == (tmp_path / name, line)


@pytest.mark.parametrize(
    ("format", "content"),
    [
        (format, content)
        for format, fitting in {"conll2009": CONLL, "up1": UP1, "up2": UP2}.items()
        for content in (CONLL, UP1, UD, UP2, "<xml/>", "a\tb\n")
        if content != fitting
    ],
    ids=lambda value: value[:9],
)
def test_a_file_in_another_format_is_refused(format, content, tmp_path):
    with pytest.raises(InputError, match="study's `format`"):
        read(format, tmp_path, {"train": content, "ud.conllu": UD})


@pytest.mark.parametrize("content", ["", "\n\n", "# a comment\n"])
@pytest.mark.parametrize("format", FILES)
def test_an_empty_file_is_refused(format, content, tmp_path):
    with pytest.raises(InputError, match="no sentences"):
        read(format, tmp_path, dict.fromkeys(FILES[format], content))


def test_a_copy_of_train_is_not_a_dev_split(tmp_path):
    splits = [SplitFiles("train", write(tmp_path / "a", CONLL)), SplitFiles("dev", write(tmp_path / "b", CONLL + "\n"))]
    with pytest.raises(InputError, match="dev split has the same sentences as the train"):
        read_corpus("conll2009", splits)


def test_one_list_of_ids_cannot_serve_two_splits(tmp_path):
    ids = write(tmp_path / "ids", "a\nb\n")
    texts = {"train": CONLL, "dev": CONLL.replace("Mia", "Max")}
    with pytest.raises(InputError, match="'a' names another sentence"):
        read_corpus("conll2009", [SplitFiles(split, write(tmp_path / split, t), ids) for split, t in texts.items()])


@pytest.mark.parametrize(
    ("format", "name", "message"),
    [
        ("conll2008", "x", "up1, up2, sr3de"),
        ("conll2009", "x", "no such file"),
        ("conll2009", ".", "cannot be opened"),
        ("up2", "x", "ud = "),
        ("sr3de", "VN/x", "folder PB"),
    ],
)
def test_a_wrong_name_gets_its_remedy(format, name, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_corpus(format, [SplitFiles("train", tmp_path / name)])


@pytest.mark.parametrize(
    ("heads", "argument", "message"),
    [([-1, 2], 0, "out of range"), ([1, 0], 0, "cycle"), ([-1], 0, "one value for each"), ([-1, 0], 2, "position 2")],
)
def test_a_reader_of_ones_own_is_checked_too(heads, argument, message, tmp_path, monkeypatch):
    words, predicate = ["a", "b"], Predicate(0, "a.01", True, [Argument(argument, "A0")])
    sentence = Sentence("train", "s", words, Syntax(words, words, words, heads, words), predicates=[predicate])
    monkeypatch.setitem(READERS.added, "mine", Reader(lambda files: [sentence]))
    with pytest.raises(InputError, match=message):
        read_corpus("mine", [SplitFiles("train", tmp_path)])


def test_a_built_in_reader_cannot_be_replaced():
    with pytest.raises(InputError, match="already a format"):
        register_reader("up1", Reader(lambda files: []))


def test_the_longest_sentence_is_read_and_a_longer_one_refused(tmp_path):
    rows = [f"{n + 1}\tw\tw\tX\tX\t_\t{n}\tdep\t_\t_\t_\n" for n in range(MAX_SENTENCE_WORDS + 1)]
    assert len(read("up1", tmp_path, {"train": "".join(rows[:-1])})[0].words) == 5_000
    with pytest.raises(InputError, match=r"5001: .*limit of 5,000 words"):
        read("up1", tmp_path, {"train": "".join(rows)})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"ok\n" * 9000 + "Fluß".encode("latin-1"), "9001: this is not UTF-8"),
        ("ok".encode("utf-16-le"), "1: this is not UTF-8"),
        (b"ok\n" + b"x" * (text.MAX_LINE_CHARACTERS + 1), "2: the line is longer"),
    ],
    ids=["latin-1", "utf-16", "long"],
)
def test_lines_must_be_utf8_of_a_sane_length(content, message, tmp_path):
    with pytest.raises(InputError, match=message):
        list(text.read_lines(write(tmp_path / "file", content)))


@pytest.fixture(params=["zip", "tar"])
def archive(request, tmp_path):
    members = {"d/._a.tsv": b"junk", "d/a.tsv": b"a" * 5000, "../b.tsv": b"b", "c.txt": b"c"}
    path = tmp_path / "inner" / "archive"
    path.parent.mkdir()
    if request.param == "zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as zipped:
            for name, content in members.items():
                zipped.writestr(name, content)
        return path
    with tarfile.open(path, "w:gz") as tarred:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tarred.addfile(member, io.BytesIO(content))
    return path


def test_members_are_read_and_never_extracted(archive, tmp_path):
    assert list(text.read_members(archive, "*.tsv")) == [("d/a.tsv", b"a" * 5000), ("../b.tsv", b"b")]
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [archive]


def test_an_archive_past_the_limit_is_refused(archive, monkeypatch):
    monkeypatch.setattr(text, "MAX_UNPACKED_BYTES", 4000)
    with pytest.raises(InputError, match="limit of 4,000 bytes"):
        list(text.read_members(archive, "*.tsv"))
    assert list(text.read_members(archive, "*.txt")) == [("c.txt", b"c")]


@pytest.mark.parametrize("cut", [4, 30, 100])
def test_an_archive_cut_short_is_refused(archive, cut):
    write(archive, archive.read_bytes()[:-cut])
    with pytest.raises(InputError, match="not a whole"):
        list(text.read_members(archive, "*"))


@given(st.sampled_from([(format, name) for format in FILES for name in FILES[format]]), st.data())
def test_a_damaged_file_is_read_or_refused_with_a_message(tmp_path_factory, which, data):
    format, name = which
    content = FILES[format][name]
    at = data.draw(st.integers(0, len(content) - 1))
    damaged = content[:at] + data.draw(st.text("\t\n _|:-.#019Yé", max_size=3)) + content[at + 1 :]
    try:
        sentences = read(format, tmp_path_factory.getbasetemp() / format, FILES[format] | {name: damaged})
    except InputError as error:
        assert error.path and error.remedy
    else:
        assert all(len(sentence.words) == len(sentence.gold.heads) > 0 for sentence in sentences)


def test_a_row_of_quotes_is_a_word_in_a_file_that_no_spreadsheet_saved(tmp_path):
    text = CONLL.replace("4\ttoday", '4\t""""').replace("1\tOh", '1\t"')
    assert [s.words[-1] for s in read("conll2009", tmp_path, {"train.txt": text})] == ['""""', '"']
