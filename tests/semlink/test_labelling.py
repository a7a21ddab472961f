from dataclasses import replace

import pytest

from semlink import InputError, Lexicon, label_corpus
from semlink.corpus.ledger import build_ledger
from tests.semlink.small_lexicon import INSTANCES, labels, sentence, small_corpus, write_maps


@pytest.fixture
def lexicon(tmp_path):
    return Lexicon.load(write_maps(tmp_path))


def predicates(corpus, lexicon, roles):
    return [sentence.predicates[0] for sentence in label_corpus(corpus, lexicon, roles).sentences]


def test_instances_alone(lexicon):
    corpus = small_corpus()
    labelled = label_corpus(corpus, lexicon, "instances")
    assert corpus == small_corpus()
    found = [predicate for sentence in labelled.sentences for predicate in sentence.predicates]
    assert [p.status for p in found] == [
        "aligned",
        "not-a-verb",
        *["aligned"] * 3,
        *["ambiguous"] * 2,
        *["no-instance"] * 3,
    ]
    assert labels(found[0]) == {"A0": ("Agent", "Donor"), "A1": ("Theme", "Theme")}
    assert labels(found[2]) == {"A0": ("Co-Agent", None), "A1": (None, None)}
    assert [p.fn_frame for p in found[:4]] == ["Giving", None, None, None]
    assert {(a.source, a.fn_source) for a in found[0].numbered} == {("instance", "instance")}
    statuses = [*["aligned"] * 4, "ambiguous", "repeated", "sentence-not-in-corpus"]
    assert labelled.tables["instances"]["status"].to_pylist() == statuses


def test_maps_fill_only_what_instances_left_open(lexicon):
    found = predicates(small_corpus(), lexicon, "instances+maps")
    assert labels(found[1]) == {"A0": ("Co-Agent", "Donor"), "A1": ("Theme", "Theme")}
    assert [a.source for a in found[1].numbered] == ["instance", "map-instances"]
    assert (found[2].fn_frame, labels(found[2])) == (None, {"A1": ("Theme", None)})  # NF
    assert [(a.source, a.provisional) for a in found[3].numbered] == [("instance", False)] * 2
    assert [(a.source, a.provisional) for a in found[5].numbered] == [("map-provisional", True)] * 2


def test_maps_fill_under_the_class_and_frame_of_the_instance(tmp_path):
    text = INSTANCES + "a.mrg 0 1 gold pass-v 51.1 IN pass.01 null ----- 0:1-ARG0\n"
    text += "a.mrg 1 1 gold pass-v 11.1 IN pass.01 null ----- 0:1-ARG0\n"
    text += "a.mrg 2 1 gold give-v 13.1-1 Supply give.01 null ----- 0:1-ARG0\n"
    verbs = ["pass", "pass", "give"]
    corpus = [sentence(f"a.mrg:{i}", f"we {verb}", (1, f"{verb}.01", {0: "A0"})) for i, verb in enumerate(verbs)]
    found = predicates(corpus, Lexicon.load(write_maps(tmp_path, instances=text)), "instances+maps")
    assert [labels(p)["A0"] for p in found] == [("Theme", None), ("Agent", None), ("Agent", "Supplier")]


def test_an_undecided_instance_without_a_frame_is_not_overruled(tmp_path):
    text = INSTANCES.replace("4 2 gold give-v 13.1-1 Giving", "4 2 gold give-v 13.1-1 NF")
    found = predicates(small_corpus(), Lexicon.load(write_maps(tmp_path, instances=text)), "instances+maps")
    assert labels(found[4]) == {"A0": ("Agent", None)}


def test_maps_alone_are_a_function_of_the_roleset(lexicon):
    found = predicates(small_corpus(), lexicon, "maps")
    assert labels(found[0]) == labels(found[1]) == {"A0": ("Agent", "Donor"), "A1": ("Theme", "Theme")}
    assert [p.status for p in found] == [*["mapped"] * 7, "no-map"]
    assert {p.semlink_terminal for p in found} == {None}


def test_the_out_of_domain_split_is_labelled_from_the_maps(lexicon):
    corpus = [*small_corpus(), sentence("ood:0", "we give", (1, "give.01", {0: "A0"}), split="ood")]
    assert labels(predicates(corpus, lexicon, "instances")[-1]) == {"A0": ("Agent", "Donor")}


def test_given_labels_stay_and_none_removes_them(lexicon):
    given = label_corpus(small_corpus(), lexicon, "maps").sentences
    assert label_corpus(given, None, "given").sentences == given
    assert label_corpus(given, None, "none").sentences == small_corpus()


def test_a_mistagged_verb_becomes_a_verb(lexicon):
    corpus = [sentence("toy_02.mrg:0", "we give", (1, "give.01", {0: "A0"}, "NN"))]
    assert predicates(corpus, lexicon, "instances")[0].is_complete


@pytest.mark.parametrize("first_shifted", [0, 400])
def test_shifted_source_ids_are_refused(tmp_path, first_shifted):
    text = "".join(f"a.mrg {i} 1 gold v{i}-v 1 IN v{i}.01 null ----- 0:1-ARG0\n" for i in range(500))
    lexicon = Lexicon.load(write_maps(tmp_path, instances=text))
    corpus = [sentence(f"a.mrg:{i + (i >= first_shifted)}", f"we v{i}", (1, f"v{i}.01", {0: "A0"})) for i in range(500)]
    with pytest.raises(InputError, match="train split look shifted") as caught:
        label_corpus(corpus, lexicon, "instances+maps", id_files={"train": tmp_path / "ids"})
    assert caught.value.path == tmp_path / "ids"


@pytest.mark.parametrize("roles", ["instances", "instances+maps"])
def test_ids_that_no_instance_has_are_refused(lexicon, roles):
    with pytest.raises(InputError, match="no SemLink instance"):
        label_corpus([replace(s, id=s.id.removeprefix("toy")) for s in small_corpus()], lexicon, roles)


def ledger(corpus, **settings):
    rows = build_ledger(corpus, **settings).to_pylist()
    return [{row["reason"]: row["count"] for row in rows if row["unit"] == unit} for unit in ("predicate", "argument")]


def test_the_ledger_of_a_worked_example(lexicon):
    corpus = label_corpus(small_corpus(), lexicon, "instances").sentences
    both = {"not-a-verb": 1, "no-frame": 1, "ambiguous": 2}
    assert ledger(corpus, has_roles=True, provisional=True) == [
        both | {"probed": 2, "no-verbnet-role": 1, "no-instance": 3},
        both
        | {"probed": 4, "no-verbnet-role": 1, "no-frame-element": 1, "no-instance": 5}
        | {"not-numbered": 1, "reference-or-continuation": 1},
    ]


@pytest.mark.parametrize(
    ("has_roles", "provisional", "probed"), [(True, True, 13), (True, False, 7), (False, True, 14)]
)
def test_the_ledger_adds_up(lexicon, has_roles, provisional, probed):
    corpus = label_corpus(small_corpus(), lexicon, "maps" if has_roles else "none").sentences
    by_predicate, by_argument = ledger(corpus, has_roles=has_roles, provisional=provisional)
    assert (sum(by_predicate.values()), sum(by_argument.values()), by_argument["probed"]) == (10, 17, probed)


def test_an_empty_instance_file_serves_only_for_maps_and_leaves_every_frame_provisional(tmp_path):
    lexicon = Lexicon.load(write_maps(tmp_path, instances="\n"))
    for roles in ("instances", "instances+maps"):
        with pytest.raises(InputError, match="instance file is empty"):
            label_corpus(small_corpus(), lexicon, roles)
    assert {p.is_provisional for p in predicates(small_corpus(), lexicon, "maps") if p.is_complete} == {True}


def test_a_document_that_does_not_line_up_is_counted_and_gives_no_label(tmp_path):
    verbs = ["hum", "nod", "give", "give", "yawn", "blink", "sigh"]
    line = "{0}.mrg {1} 1 gold {2}-v 13.1 Giving {2}.01 null ----- 0:1-ARG0=Agent;Donor\n"
    text = "".join(line.format(document, n, verb) for document in "ab" for n, verb in enumerate(verbs))
    corpus = [
        sentence(f"{document}.mrg:{n + (document == 'b' and n > 1)}", f"we {verb}", (1, f"{verb}.01", {0: "A0"}))
        for document in "ab"
        for n, verb in enumerate(verbs)
    ]
    labelled = label_corpus(corpus, Lexicon.load(write_maps(tmp_path, instances=text)), "instances")
    assert ledger(labelled.sentences, has_roles=True, provisional=True)[0] == {"probed": 7, "document-misaligned": 7}
    assert labelled.tables["instances"]["status"].to_pylist().count("document-misaligned") == 6
    assert not labelled.cases


def test_a_phrasal_roleset_is_the_one_of_its_older_name(tmp_path):
    text = "a.mrg 0 2 gold pick-v 13.5.1 IN pick.04 null ----- 0:1-ARG0=Agent\n"
    corpus = [sentence("a.mrg:0", "we pick and pick", (1, "pick.01", {0: "A0"}), (3, "pick_up.04", {0: "A0"}))]
    labelled = label_corpus(corpus, Lexicon.load(write_maps(tmp_path, instances=text)), "instances")
    assert [predicate.status for predicate in labelled.sentences[0].predicates] == ["no-instance", "aligned"]
