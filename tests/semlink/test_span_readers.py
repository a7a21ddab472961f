import gzip
import json
from itertools import pairwise, permutations
from random import Random

import pytest

from semlink.corpus.export import export_corpus
from semlink.corpus.heads import find_heads, head_child, span_head
from semlink.corpus.spans import bio_tags, bracket_column, spans_in
from semlink.io.errors import InputError
from semlink.readers import SplitFiles, read_corpus
from semlink.readers.brackets import Grid
from semlink.readers.checks import find_bad_head
from semlink.records import ROOT, Argument, Predicate, Span, Syntax
from tests.semlink.span_files import CONLL2012, conll2005, read_text


def content(sentences):
    return [(s.words, s.gold, s.predicates, s.constituents) for s in sentences]


def test_conll2012_gives_spans_heads_lemmas_and_source_ids(tmp_path):
    first, second = read_text(tmp_path, "conll2012", CONLL2012)
    assert (first.id, second.id, first.genre, first.syntax_origin) == ("wsj_9001.mrg:0", "wsj_9001.mrg:1", "nw", "gold")
    assert (first.words[-1], second.words) == (".", ["#", "5", ")"])
    assert first.gold.heads == [1, 2, ROOT, 2, 3, 6, 4, 2]
    assert first.gold.lemmas == ["the", "box", "be", "sell", "after", "mia", "leave", "."]
    assert set(first.gold.deprels) == {"_"}
    assert first.constituents[:4] == [(0, 8, "TOP"), (0, 8, "S"), (0, 2, "NP"), (2, 7, "VP")]
    arguments = [Argument(1, "A1", span=(0, 2)), Argument(4, "AM-TMP", span=(4, 7))]
    spans = [(0, 2, "A1"), (3, 4, "V"), (4, 7, "AM-TMP")]
    assert first.predicates[0] == Predicate(3, "sell.01", True, arguments, spans=spans)
    assert [predicate.roleset for predicate in first.predicates] == ["sell.01", "leave.11"]


def test_other_genres_keep_their_names_and_automatic_trees_are_marked(tmp_path):
    text = CONLL2012.replace("nw/wsj/90/wsj_9001", "bn/xy/00/xy_01")
    first, _ = read_text(tmp_path, "conll2012", text, "xy_01.v4_auto_conll")
    assert (first.id, first.genre, first.syntax_origin) == ("bn/xy/00/xy_01:0", "bn", "predicted")


def test_conll2005_in_every_order_equals_conll2012(tmp_path):
    expected = content(read_text(tmp_path, "conll2012", CONLL2012))
    orders = list(permutations(["tag", "parse", "entity", "sense", "chunk", "clause"]))
    for order in Random(1).sample(orders, 60):
        assert content(read_text(tmp_path, "conll2005", conll2005(" ".join(order)))) == expected, order


def test_conll2005_without_senses_has_lemmas_and_no_rolesets(tmp_path):
    first, _ = read_text(tmp_path, "conll2005", gzip.compress(conll2005("tag parse entity").encode()), "test.gz")
    assert [(p.roleset, first.gold.lemmas[p.position]) for p in first.predicates] == [(None, "sell"), (None, "leave")]
    assert first.syntax_origin == "unstated"


@pytest.mark.parametrize(("format", "text"), [("conll2012", CONLL2012), ("conll2005", conll2005())])
def test_an_editor_changes_nothing(tmp_path, format, text):
    saved = "\ufeff\n" + text.replace("\n\n", "\n \n\n").replace("  ", "\t").replace("\n", " \r\n").rstrip()
    assert read_text(tmp_path, format, saved) == read_text(tmp_path, format, text)


@pytest.mark.parametrize(
    ("format", "text", "line", "problem"),
    [
        ("conll2012", CONLL2012.replace("Mia", "[WORD]"), 7, "placeholder.*Fill in"),
        ("conll2012", CONLL2012.replace("(ARG0*)", "(ARG0*"), 7, r"\(ARG0 in column 13 is never closed"),
        ("conll2012", CONLL2012.replace("(ARG1*", "*"), 3, "column 12 closes a bracket that is not open"),
        ("conll2012", CONLL2012.replace("(ARG0*)", "ARG0"), 7, "holds 'ARG0'"),
        ("conll2012", CONLL2012.replace("(PER)", ""), 7, "13 columns, and the rest of its sentence has 14"),
        ("conll2012", CONLL2012.replace("leave 11", "leave -"), 2, r"one for each predicate \(1,"),
        ("conll2012", conll2005(), 1, "needs at least 12.*`format`"),
        ("conll2005", CONLL2012, 2, "`format`"),
        ("conll2005", conll2005().replace("(A0*)", "(A0*"), 6, "never closed"),
        ("conll2005", conll2005().replace("\n\n", "\n"), 9, "columns"),
        ("conll2005", conll2005("tag chunk clause"), 1, "no column holds a full parse"),
        ("conll2005", conll2005("parse entity sense"), 1, "no column holds Penn Treebank tags"),
        ("conll2005", "Oh UH (S1(INTJ*)) -\nNo UH (S1(INTJ*)) -\n", 2, "outside the sentence's tree"),
        ("conll2005", "Oh UH (S1(INTJ*)) -\n" * 5001, 5001, "limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_gets_its_line(tmp_path, format, text, line, problem):
    with pytest.raises(InputError, match=problem) as caught:
        read_text(tmp_path, format, text)
    assert (caught.value.path, caught.value.line) == (tmp_path / "train.gold_conll", line)


def test_another_language_gets_no_english_heads(tmp_path):
    with pytest.raises(InputError, match="English"):
        read_text(tmp_path, "conll2012", "nw/a/00/a_1 0 0 走 VV (TOP(IP*)) - - - - * -\n")


@pytest.mark.parametrize(
    ("phrase", "children", "head"),
    [
        ("NP", "DT JJ NN NNS", 3),
        ("NP", "NP , NP ,", 0),
        ("NP", "NP PP", 0),
        ("NP", "DT NN POS", 1),
        ("NP", "NNS CC NNS", 0),
        ("NP", "DT NN CC NN NNS", 4),
        ("PP", "RB IN NP", 1),
        ("S", "CC PP , NP VP .", 4),
        ("VP", "ADVP VBD NP", 1),
        ("SBAR", "WHNP S", 1),
        ("X", "`` SYM", 1),
    ],
)
def test_head_rules(phrase, children, head):
    assert head_child(phrase, tuple(children.split())) == head


def random_tree(random, start, end):
    yield Span(start, end, random.choice(["NP", "VP", "S", "PP", "X"]))
    cuts = sorted({start, end, *random.choices(range(start, end), k=2)})
    for left, right in pairwise(cuts):
        if random.random() < 0.7:
            yield from random_tree(random, left, right)


def test_any_tree_survives_brackets_and_gives_each_phrase_one_head():
    random = Random(1)
    for _ in range(200):
        length = random.randint(1, 12)
        tree, tags = list(random_tree(random, 0, length)), random.choices(["NN", "VBD", "IN", "CC", ","], k=length)
        assert Grid("file", "", 1, [[cell] for cell in bracket_column(tree, length)]).spans(0) == tree
        heads = find_heads(tags, tree)
        assert find_bad_head(heads) is None
        for start, end, _ in tree:
            outward = [word for word in range(start, end) if heads[word] not in range(start, end)]
            assert outward == [span_head(Syntax([], tags, [], heads, []), start, end)]


def test_a_formalism_renames_numbers_and_keeps_the_rest():
    spans = [Span(n, n + 1, label) for n, label in enumerate(["A0", "R-A0", "V", "AM-TMP", "C-A0"])]
    predicate = Predicate(2, "run.01", True, [Argument(0, "A0", vn="Co-Agent"), Argument(1, "R-A0")], spans=spans)
    assert [span.label for span in spans_in(predicate, "vn")] == ["Co-Agent", "R-Co-Agent", "V", "AM-TMP", "C-Co-Agent"]
    assert (spans_in(predicate, "pb"), spans_in(predicate, "fn")) == (spans, None)
    assert bio_tags([Span(0, 2, "A0"), Span(2, 3, "A0")], 4) == ["B-A0", "I-A0", "B-A0", "O"]


def test_exports_read_back_and_leave_out_what_is_not_labelled(tmp_path):
    sentences = read_text(tmp_path, "conll2012", CONLL2012)
    expected = content(read_text(tmp_path, "conll2012", CONLL2012))
    sold = sentences[0].predicates[0]
    sold.vn_class, sold.arguments[0].vn = "13.1-1", "Theme"
    export_corpus(sentences, ["pb", "vn"], tmp_path)
    assert content(read_corpus("conll2005", [SplitFiles("train", tmp_path / "pb/train.conll05")])) == expected
    assert (tmp_path / "vn/train.conll05").read_text().splitlines()[3] == "sold\tVBN\t(VP*\t*\t13.1-1\tsell\t(V*)"
    assert json.loads((tmp_path / "vn/train.bio.jsonl").read_text()) == {
        "sentence_id": "wsj_9001.mrg:0",
        "words": sentences[0].words,
        "predicate": 3,
        "sense": "13.1-1",
        "tags": ["B-Theme", "I-Theme", "O", "B-V", "B-AM-TMP", "I-AM-TMP", "I-AM-TMP", "O"],
    }
