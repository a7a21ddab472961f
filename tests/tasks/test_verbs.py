import pytest

from semlink.records import Sentence, Syntax
from tasks.voice import voice
from tests.tasks.test_datasets import build, flat, rows, sentence


def parsed(text):
    """Words as form/lemma/tag/head/relation/features, with heads from 1. The verb in question has a star."""
    cells = [[*word.lstrip("*").split("/"), "_"][:6] for word in text.split()]
    words, lemmas, tags, heads, relations, features = map(list, zip(*cells, strict=True))
    syntax = Syntax(lemmas, tags, features, [int(head) - 1 for head in heads], relations)
    return Sentence("dev", "a", words, syntax), [word[0] for word in text.split()].index("*")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("*sold/sell/VBD/0/ROOT", "active"),
        ("has/have/VBZ/0/ROOT *sold/sell/VBN/1/VC", "active"),
        ("has/have/VBZ/0/ROOT been/be/VBN/1/VC *sold/sell/VBN/2/VC", "passive"),
        ("has/have/VBZ/0/ROOT made/make/VBN/1/VC and/and/CC/2/COORD *sold/sell/VBN/3/CONJ", "active"),
        ("had/have/VBD/0/ROOT it/it/PRP/1/OBJ *sold/sell/VBN/1/OPRD", "passive"),
        ("cars/car/NNS/0/ROOT *sold/sell/VBN/1/APPO", "passive"),
        ("has/have/VBZ/2/aux made/make/VBN/0/root *sold/sell/VBN/2/conj", "active"),
        ("has/have/VBZ/3/aux been/be/VBN/3/aux:pass *sold/sell/VBN/0/root", "passive"),
        ("has/_/VBZ/0/_ made/make/VBN/1/_ and/_/CC/2/_ *sold/sell/VBN/2/_", "active"),
        ("had/_/VBD/0/_ it/_/PRP/1/_ *sold/sell/VBN/1/_", "passive"),
        ("'s/_/VBZ/0/_ *sold/sell/VBN/1/_", None),
        ("wird/werden/VAFIN/0/ROOT *verkauft/verkaufen/VVPP/1/OC", "passive"),
        ("hat/haben/VAFIN/0/ROOT *verkauft/verkaufen/VVPP/1/OC", "active"),
        ("ist/sein/VAFIN/0/ROOT *verkauft/verkaufen/VVPP/1/OC", None),
        ("est/être/AUX/2/aux:tense *parti/partir/VERB/0/root/VerbForm=Part", "active"),
        ("*myydään/myydä/V/0/root/VerbForm=Fin|Voice=Pass", "passive"),
        ("*vend/vendre/VERB/0/root/VerbForm=Fin", "active"),
        ("*売ら/売る/VERB/0/root れる/れる/AUX/1/aux", None),
    ],
)
def test_voice_on_worked_examples(text, expected):
    assert voice(*parsed(text)) == expected


def corpus_of(rolesets):
    corpus = [sentence(split, str(n)) for n, (split, _) in enumerate(rolesets)]
    for made, (_, roleset) in zip(corpus, rolesets, strict=True):
        made.predicates[0].roleset, made.predicates[0].vn_class, made.predicates[0].fn_frame = roleset, "39.1-2", "F"
    return corpus


def test_senses_and_phrasal_forms_are_one_verb_and_are_counted_in_training_alone():
    training = [("train", "eat.01")] * 9 + [("train", "eat_up.02")] + [("train", "dine.01")] * 9
    corpus = corpus_of([*training, ("dev", "eat.03"), ("dev", "dine.01"), ("dev", "sup.01")])
    assert rows(build("role.vn", corpus), "verb", "entry", "verb_class", "order", "verb_frequency")[-6::2] == [
        ("eat", "eat.03", "39.1", "before", "common (10-99)"),
        ("dine", "dine.01", "39.1", "before", "rare (1-9)"),
        ("sup", "sup.01", "39.1", "before", "unseen"),
    ]
    assert [rows(build(task, corpus), "verb_class", "order")[1] for task in ("role.pb", "role.fn")] == [
        (None, "after"),
        ("F", "after"),
    ]


def test_rolesets_of_another_language_do_not_name_the_verb():
    corpus = corpus_of([("train", "essen.01"), ("dev", "speisen.01")])
    assert set(rows(build("role.pb", corpus), "verb", "verb_frequency")) == {("eat", "rare (1-9)")}


def test_a_corpus_with_trees_alone_has_no_relation_task():
    corpus = [flat(split, "a", ["_", "_"]) for split in ("train", "dev")]
    assert build("deprel", corpus, False).skipped == "the corpus has no dependency relations"
