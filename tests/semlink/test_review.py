import csv
import io

import pytest

from semlink import InputError, Lexicon, label_corpus
from semlink.review.cases import Candidate, Case
from semlink.review.overrides import read_overrides
from semlink.review.sheet import render_review
from tests.semlink.small_lexicon import FRAME_FILE, VN_FN, labels, sentence, small_corpus, write_maps


@pytest.fixture
def decide(tmp_path):
    lexicon = Lexicon.load(write_maps(tmp_path))

    def label(rows="", roles="instances+maps"):
        path = tmp_path / "overrides.tsv"
        path.write_text("case\tdecision\n" + rows.replace(": ", "\t"))
        return label_corpus(small_corpus(), lexicon, roles, path)

    return label


def sheet(cases):
    return list(csv.DictReader(io.StringIO(render_review(cases).decode("utf-8-sig")), delimiter="\t"))


def test_the_queue(decide):
    rows = sheet(decide(roles="maps").cases)
    assert [(row["case"], row["confirms"]) for row in rows] == [("adore.01", "4"), ("bag.01", "2")]
    assert rows[0]["sentence"] == "[cats A0] [adore adore.01] [boxes A1]"
    assert (rows[0]["candidate_2"], rows[0]["evidence_2"]) == ("class=31.2 A1=Stimulus", "PropBank frame files")
    (row,) = sheet(decide(roles="instances").cases)
    assert (row["case"], row["candidate_1"], row["candidate_2"]) == ("toy_01.mrg:4@2", "word=2", "word=4")
    assert row["sentence"] == "'=1+1 [give word=2] , [give word=4]"


def test_every_candidate_is_a_decision_that_closes_its_case(decide):
    offers = [(case.case, candidate.decision) for case in decide().cases for candidate in case.candidates]
    assert len(offers) == 5
    for case, decision in offers:
        assert case not in [still.case for still in decide(f"{case}: {decision}").cases]


def test_the_class_in_use_is_offered_first_and_a_frame_needs_no_class(tmp_path):
    instances = "toy_01.mrg 0 1 gold pass-v 51.1 IN pass.01 null ----- 0:1-ARG0\n"
    files = write_maps(tmp_path, instances=instances, frames=FRAME_FILE.replace("co_patient", "nm"))
    corpus = [sentence(verb, "it goes", (1, f"{verb}.01", {0: "A1"})) for verb in ("pass", "blend")]
    cases = label_corpus(corpus, Lexicon.load(files), "maps").cases
    assert [[candidate.decision for candidate in case.candidates] for case in cases] == [
        ["class=51.1 A1=Path", "class=11.1 A1=Theme"],
        ["frame=Amalgamation"],
    ]


@pytest.mark.parametrize("text", ["=1+1", "+x", "-- well", "@x", " =x", '"=x', "a\t=x", "a,=x", "a;=x", "a\n=x"])
def test_no_cell_is_a_formula(text):
    content = render_review([Case(text, "roleset", 1, text, text, [Candidate("reject", text)])]).decode("utf-8-sig")
    _, row = csv.reader(io.StringIO(content), delimiter="\t")
    assert len(row) == 12
    assert not any(cell.lstrip('" ').startswith(tuple("=+-@")) for cell in row)


def test_placing_and_rejecting_an_instance(decide):
    first, second = decide("toy_01.mrg:4@2: word=4", "instances").sentences[4].predicates
    assert (first.status, second.status, labels(second)) == ("no-instance", "override", {"A0": ("Agent", "Donor")})
    rejected = decide("toy_01.mrg:0@1: reject", "instances")
    assert rejected.tables["instances"]["status"][0].as_py() == "rejected"
    assert rejected.sentences[0].predicates[0].vn_class is None


@pytest.mark.parametrize("roles", ["instances", "maps", "instances+maps"])
def test_a_roleset_decision_beats_instances_and_maps(decide, roles):
    corpus = decide(
        "adore.01: class=9.10 frame=Liking A0=Pivot;Fan A1=Stimulus;Content\nbag.01: reject", roles
    ).sentences
    for predicate in (corpus[3].predicates[0], corpus[5].predicates[0]):
        assert (predicate.vn_class, labels(predicate)) == (
            "9.10",
            {"A0": ("Pivot", "Fan"), "A1": ("Stimulus", "Content")},
        )
        assert {(a.source, a.fn_source, a.provisional) for a in predicate.numbered} == {("override", "override", False)}
    assert (corpus[6].predicates[0].status, corpus[6].predicates[0].is_complete) == ("rejected", False)


def test_a_decided_role_settles_the_dispute(decide):
    predicate = decide("adore.01: A1=Stimulus", "maps").sentences[5].predicates[0]
    assert [(a.vn, a.provisional) for a in predicate.numbered] == [("Experiencer", False), ("Stimulus", False)]
    assert labels(predicate)["A1"] == ("Stimulus", "Content")


def test_another_frame_keeps_no_element_of_the_old_one(decide):
    corpus = decide("toy_01.mrg:0@1: frame=Supply\nadore.01: frame=NF", "instances").sentences
    assert labels(corpus[0].predicates[0]) == {"A0": ("Agent", "Supplier"), "A1": ("Theme", None)}
    assert [fn for _, fn in labels(corpus[3].predicates[0]).values()] == [None, None]


def test_an_instance_decision_beats_its_rolesets(decide):
    corpus = decide("give.01: A0=Cause A1=Asset\ntoy_01.mrg:0@1: A0=Source").sentences
    assert [[a.vn for a in s.predicates[0].numbered] for s in corpus[:2]] == [["Source", "Asset"], ["Cause", "Asset"]]
    corpus = decide("give.01: reject\ntoy_01.mrg:0@1: A0=Source\ntoy_01.mrg:4@2: word=4").sentences
    assert [p.status for p in (corpus[0].predicates[0], corpus[1].predicates[0], corpus[4].predicates[1])] == [
        "override",
        "rejected",
        "override",
    ]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("toy_01.mrg:0@7: reject", "no SemLink instance"),
        ("toy_02.mrg:0@1: reject", "no SemLink instance"),
        ("lob.01: reject", "no verb of this corpus"),
        ("toy_01.mrg:4@2: word=3", "not a predicate"),
        ("toy_01.mrg:4@2: word=0", "not a predicate"),
        ("toy_01.mrg:4@2: A0=Agent", "on no predicate"),
        ("toy_01.mrg:0@1: A2=Recipient", "no argument A2"),
        ("give.01: A4=Goal", "no argument A4"),
        ("give.01: word=2", "is a roleset"),
        ("give.01: reject class=9.1", "contradicts"),
        ("give.01: A0=Agent A0=Theme", "contradicts"),
        ("give.01: frame=NF A0=Agent;Donor", "contradicts"),
        ("BAG.01: class=9.1", "also decided in row 2"),
        ("give.01: A0=Agennt", "the nearest is Agent"),
        ("give.01: frame=Givng", "no source has the frame"),
        ("give.01: 9.1", "not a decision"),
        ("give.01: A0=Agent;", "not a decision"),
        (": reject", "has no case"),
    ],
)
def test_a_decision_that_does_not_fit_names_its_row(decide, rows, cause):
    with pytest.raises(InputError, match=f"row 3: .*{cause}"):
        decide("bag.01: class=9.10\n" + rows)


def test_two_instances_cannot_share_a_word(tmp_path):
    text = "".join(f"toy_01.mrg 1 {n} gold give-v 13.1 IN give.01 null ----- 0:1-ARG0\n" for n in (1, 2))
    (tmp_path / "o.csv").write_text("case,decision\ntoy_01.mrg:1@1,word=2\ntoy_01.mrg:1@2,word=2\n")
    with pytest.raises(InputError, match="row 3: row 2 puts another"):
        label_corpus(
            small_corpus(), Lexicon.load(write_maps(tmp_path, instances=text)), "instances", tmp_path / "o.csv"
        )


@pytest.mark.parametrize("roles", ["maps", "none"])
def test_a_decision_that_the_corpus_cannot_use_is_an_error(decide, roles):
    with pytest.raises(InputError, match="row 2"):
        decide("toy_01.mrg:0@1: reject", roles)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffcase\tdecision\t\t\r\n\r\nbag.01\tclass=9.10 A0=Agent;Donor\t\t\t",
        "My decisions,,\n,,\nnote,Decision,CASE\n,,\nsure,CLASS=9.10 a0=agent;donor,Bag.01\n,,give.01\n",
        'sep=;\n"case";"decision";"note"\n"bag.01";"class=9.10 A0=Agent;Donor";"two\nlines"\n',
        'case, decision\nbag.01, "class = 9.10, ARG0 = Agent; Donor"\n',
        "case\tdecision\nbag.01\tclass=9.10\ncase\tdecision\nbag.01\tA0=Agent;Donor class=9.10\n",
    ],
)
def test_sheets_as_people_save_them(tmp_path, text):
    (tmp_path / "mes décisions").write_bytes(text.encode())
    ((case, decision),) = read_overrides(tmp_path / "mes décisions").decisions.items()
    assert (case, decision.vn_class, decision.roles, decision.elements) == (
        "bag.01",
        "9.10",
        {"A0": "Agent"},
        {"A0": "Donor"},
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header"),
        ("case\tdecision\tDecision\n", "once each"),
        ("case;decision\nbag.01;A0=Agent;Donor\n", "unquoted ';'"),
        ("case;decision;note\nbag.01;A0=Agent;Donor;\n", "unquoted ';'"),
        ('case\tdecision\ttext\na.01\t\t" so\nb.01\treject\tno\n', "quotation mark"),
        ('case\tdecision\ttext\na.01\t\t" so\nb.01\treject\tno "\n', "quotation mark"),
        ('case,decision,text\na.01,," so\nb.01,reject,no "\n', "quotation mark"),
    ],
)
def test_an_ambiguous_sheet_names_the_cause(tmp_path, text, cause):
    (tmp_path / "sheet").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_overrides(tmp_path / "sheet")


def test_the_frame_in_use_is_offered_first(tmp_path):
    frames = VN_FN.replace("<!--", '<vncls class="13.1-1" vnmember="give" fnframe="Supply"/><!--')
    lexicon = Lexicon.load(write_maps(tmp_path, instances="", vn_fn=frames))
    (case,) = label_corpus(small_corpus()[:1], lexicon, "maps").cases
    assert [candidate.decision.split()[0] for candidate in case.candidates] == ["frame=Giving", "frame=Supply"]
