"""Layouts that differ from the English ones in a way that is easy to misread."""

import gzip
from collections import Counter

import pytest

from semlink import InputError, SplitFiles, label_corpus, read_corpus
from semlink.corpus.ledger import build_ledger
from semlink.records import Argument, Elided, Predicate
from tests.semlink.corpus_files import CONLL, FILES, SAVINGS, read, tabs

GAPPED = tabs("""
# sent_id = a
1 | Mia | Mia | PROPN | _ | _ | 0 | root | _ | _
1.1 | syö | syödä | VERB | _ | _ | _ | _ | _ | _
2 | puuroa | puuro | NOUN | _ | _ | 1 | orphan | _ | _
3 | ja | ja | CCONJ | _ | _ | 4 | cc | _ | _
4 | juo | juoda | VERB | _ | _ | 1 | conj | _ | _
5 | teetä | tee | NOUN | _ | _ | 4 | obj | _ | _
""")
GAPPED_ROLES = tabs("""
# sent_id = a
1 | _ | _ | _
1.1 | _ | _ | _
2 | eat.01 | A1:3 | _
3 | _ | _ | _
4 | _ | _ | _
5 | drink.01 | A0:1|A1:6|AM-ADV:2 | _
""")
PROJECTED = tabs("""
# sent_id s1/de
1 | Ja | ja | INTJ | ITJ | _ | 0 | root | _ | _

# sent_id s2/de
1 | Mia | Mia | PROPN | NE | _ | 2 | nsubj | _ | _ | A0
2 | ruht | ruhen | VERB | VVFIN | _ | 0 | root | Y | rest.01 | _
3 | nun | nun | ADV | ADV | _ | 2 | advmod | _ | _ | AM-TMP
""")


def totals(corpus):
    counts = Counter()
    for row in build_ledger(corpus, has_roles=False, provisional=True).to_pylist():
        counts[row["unit"]] += row["count"]
        counts[row["unit"], row["reason"]] += row["count"]
    return counts


def test_up2_counts_empty_nodes_and_accounts_for_what_is_on_them(tmp_path):
    [sentence] = corpus = read("up2", tmp_path, {"train": GAPPED_ROLES, "ud.conllu": GAPPED})
    assert sentence.predicates == [Predicate(3, "drink.01", True, [Argument(0, "A0"), Argument(4, "A1")])]
    assert sentence.elided == [
        Elided("syö", "eat.01"),
        Elided("syö", "eat.01", "A1", "puuroa"),
        Elided("juo", "drink.01", "AM-ADV", "syö"),
    ]
    assert (totals(corpus)["predicate", "empty-node"], totals(corpus)["argument", "empty-node"]) == (1, 2)


def test_up2_that_numbers_otherwise_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"empty node 1\.1 has a predicate"):
        read("up2", tmp_path, {"train": GAPPED_ROLES.replace("1.1\t_", "1.1\teat.01"), "ud.conllu": GAPPED})


@pytest.mark.parametrize("saving", [str, *SAVINGS.values()])
def test_up1_outside_english(tmp_path, saving):
    first, second = read("up1", tmp_path, {"train": saving(PROJECTED)})
    assert (first.id, first.predicates, first.annotated, second.spaces) == ("s1/de", [], True, None)
    assert second.predicates == [Predicate(1, "rest.01", True, [Argument(0, "A0"), Argument(2, "AM-TMP")])]


def test_catalan_labels_are_numbered_and_keep_their_thematic_role(tmp_path):
    text = CONLL.replace("VBD", "v").replace("A0", "arg0-agt").replace("A1", "arg1-null").replace("AM-TMP", "argM-tmp")
    verb = label_corpus(read("conll2009", tmp_path, {"train": text}), None, "none").sentences[0].predicates[0]
    assert verb.is_verb
    assert [(a.pb, a.thematic_role) for a in verb.arguments] == [("A0", "agt"), ("A1", None), ("AM-TMP", None)]


@pytest.mark.parametrize(
    ("columns", "field"), [([2], "lemmas"), ([4], "tags"), ([8, 10], "heads"), ([2, 4, 8, 10], "deprels")]
)
def test_predicted_columns_stand_in_for_blank_gold_ones(tmp_path, columns, field):
    rows = [["_" if n in columns else cell for n, cell in enumerate(line.split("\t"))] for line in CONLL.splitlines()]
    clean, _ = read("conll2009", tmp_path)
    sentence, _ = read("conll2009", tmp_path, {"train": "\n".join(map("\t".join, rows))})
    assert getattr(sentence.gold, field) == getattr(clean.predicted, field)
    assert (sentence.predicates, sentence.syntax_origin, clean.syntax_origin) == (clean.predicates, "predicted", "gold")


def test_spaces_follow_the_text_and_join_only_words_that_spell_their_token(tmp_path):
    tokens = {"1-2 | Mia's": "_", "1 | Mia": "_", "2 | 's": "_", "3-4 | zum": "Gloss=x|SpaceAfter=No", "3 | zu": "_"}
    tokens |= {"4 | dem": "_", "5 | (": "SpaceAfter=No", "6 | x": "CorrectSpaceAfter=No"}
    text = "".join(f"{token} | _ | X | _ | _ | 0 | root | _ | {misc} | _\n" for token, misc in tokens.items())
    assert read("up1", tmp_path, {"train": tabs(text)})[0].spaces == [False, True, True, False, False, True]


@pytest.mark.parametrize("format", FILES)
def test_a_compressed_corpus_gives_the_plain_ones_result(format, tmp_path):
    packed = {name: gzip.compress(text.encode()) for name, text in FILES[format].items()}
    assert read(format, tmp_path / "packed", packed) == read(format, tmp_path)


@pytest.mark.parametrize(
    ("format", "name", "counts"),
    [
        ("conll2009", "CoNLL2009-ST-Catalan-trial.txt", (50, 1_553, 136, 306)),
        ("up1", "de-up-dev.conllu", (450, 6_169, 631, 1_504)),
        ("up1", "zh-up-dev.conllu", (300, 7_635, 761, 1_624)),
        ("up2", "fi_tdt-up-dev.conllup", (400, 4_496, 612, 1_115)),
    ],
)
def test_the_published_layouts_give_their_counts(shared_data, format, name, counts):
    folder = shared_data / "layout-samples" / format
    corpus = read_corpus(format, [SplitFiles("dev", folder / name, ud=folder / "fi_tdt-ud-dev.conllu")])
    found = totals(corpus)
    assert (len(corpus), sum(len(s.words) for s in corpus), found["predicate"], found["argument"]) == counts
    if format == "conll2009":
        assert (found["predicate", "probed"], found["argument", "probed"]) == (129, 216)
    if format == "up2":
        [sentence] = (sentence for sentence in corpus if sentence.id == "b504.13")
        arguments = {(p.position + 1, a.pb, a.position + 1) for p in sentence.predicates for a in p.arguments}
        assert {(14, "A1", 16), (22, "AM-ADV", 23)} <= arguments
