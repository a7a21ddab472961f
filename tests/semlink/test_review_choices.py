"""What the review sheet promises, its workbook, numbered choices and the names that a decision may use."""

import io

import openpyxl
import pytest

from semlink import InputError, Lexicon, label_corpus
from semlink.review.cases import Candidate, Case
from semlink.review.sheet import render_review
from semlink.review.workbook import render_workbook
from tests.semlink.corpus_files import write
from tests.semlink.small_lexicon import FRAME_FILE, PB_VN, VN_FN, labels, small_corpus, write_maps

MANY_FRAMES = VN_FN.replace(
    "<!--", "".join(f'<vncls class="{n}" vnmember="x" fnframe="F{n}"/>' for n in range(9)) + "<!--"
)
DESCRIBED = FRAME_FILE.replace('<role n="1">', '<role n="1" descr="what is liked">')


@pytest.fixture(scope="module")
def lexicon(tmp_path_factory):
    return Lexicon.load(write_maps(tmp_path_factory.mktemp("maps"), vn_fn=MANY_FRAMES, frames=DESCRIBED))


def rows(labelled, provisional):
    verbs = (p for s in labelled.sentences for p in s.predicates)
    return sum(len(p.numbered) for p in verbs if p.is_probed(has_roles=True, provisional=provisional))


@pytest.mark.parametrize("provisional", [True, False])
@pytest.mark.parametrize("roles", ["instances", "maps", "instances+maps"])
def test_unlocks_is_what_the_best_candidate_really_adds(lexicon, tmp_path, roles, provisional):
    before = label_corpus(small_corpus(), lexicon, roles, provisional=provisional)
    assert before.cases
    for case in before.cases:
        gains = []
        for candidate in case.candidates:
            sheet = write(tmp_path / "sheet", f"case\tdecision\n{case.case}\t{candidate.decision}")
            gains.append(
                rows(label_corpus(small_corpus(), lexicon, roles, sheet), provisional) - rows(before, provisional)
            )
        assert case.unlocks == max(gains)


def test_rows_that_are_probed_already_are_only_confirmed(lexicon):
    def promises(provisional):
        cases = label_corpus(small_corpus(), lexicon, "maps", provisional=provisional).cases
        return [(case.case, case.unlocks, case.confirms) for case in cases]

    assert promises(True) == [("adore.01", 0, 4), ("bag.01", 0, 2)]
    assert promises(False) == [("adore.01", 4, 0), ("bag.01", 2, 0)]


def test_the_workbook_explains_a_case_and_offers_its_candidates(lexicon):
    content = render_workbook(cases := label_corpus(small_corpus(), lexicon, "maps").cases)
    sheet = openpyxl.load_workbook(io.BytesIO(content)).active
    row = {title.value: cell for title, cell in zip(sheet[1], sheet[2], strict=True)}
    assert (row["gloss"].value, row["arguments"].value) == ("like a lot", "A1: what is liked")
    assert row["decision"].number_format == "@"
    [drop_down] = (found for found in sheet.data_validations.dataValidation if row["decision"].coordinate in found)
    offered = [cell.value for cell in sheet[drop_down.formula1.replace("$", "")][0]]
    assert offered == [*(candidate.decision for candidate in cases[0].candidates), "reject"]
    assert not drop_down.showErrorMessage


def test_corpus_text_stays_text_in_the_workbook_and_no_date_is_in_it():
    content = render_workbook([Case("9.10", "roleset", 1, "a\x01", "=1+1", [Candidate("reject", "#N/A")])])
    cells = {cell.value: cell.data_type for cell in openpyxl.load_workbook(io.BytesIO(content)).active[2]}
    assert [cells[text] for text in ("9.10", "=1+1", "#N/A", "a\ufffd")] == ["s"] * 4
    assert openpyxl.load_workbook(io.BytesIO(content)).properties.modified.year == 1980


@pytest.mark.parametrize("name", ["chosen.xlsx", "chosen.tsv"])
def test_a_number_keeps_its_meaning_when_the_maps_change(lexicon, tmp_path, name):
    cases, path = label_corpus(small_corpus(), lexicon, "maps").cases, tmp_path / name
    assert cases[0].candidates[1].decision == "class=31.2 A1=Stimulus"
    if path.suffix == ".xlsx":
        book = openpyxl.load_workbook(io.BytesIO(render_workbook(cases)))
        book.active["C2"] = 2
        book.save(path)
    else:
        write(path, render_review(cases).replace(b"adore.01\t\t", b"adore.01\t2\t"))
    changed = write_maps(tmp_path, vn_fn=MANY_FRAMES, frames=FRAME_FILE.replace("stimulus", "goal"), pb_vn=PB_VN)
    for maps in (lexicon, Lexicon.load(changed)):
        assert (
            labels(label_corpus(small_corpus(), maps, "maps", path).sentences[5].predicates[0])["A1"][0] == "Stimulus"
        )


@pytest.mark.parametrize(
    ("decision", "cause"),
    [
        ("A0=Agent;Donr", r"frame element Donr \(the nearest is Donor\)"),
        ("frame=Givng A0=Agent;Donor", r"frame Givng \(the nearest is Giving\)"),
        ("class=131-1", r"class 131-1 \(the nearest is 13.1-1\)"),
        ("A0=Benefactor", "role Benefactor .*new:Benefactor"),
        ("frame=Largesse A0=Agent;Patron", "Largesse .*row 2: .*Patron"),
        ("2", "no candidate_2"),
    ],
)
def test_a_name_that_no_source_has_is_refused(lexicon, tmp_path, decision, cause):
    with pytest.raises(InputError, match=cause):
        label_corpus(small_corpus(), lexicon, "maps", write(tmp_path / "sheet", f"case\tdecision\ngive.01\t{decision}"))


def test_a_new_name_is_marked_once(lexicon, tmp_path):
    text = "give.01\tclass=new:131-1 frame=NEW: Givng A0=new:Benefactor;new:Donr\nbag.01\tA0=Benefactor;Donr"
    corpus = label_corpus(
        small_corpus(), lexicon, "maps", write(tmp_path / "sheet", f"case\tdecision\n{text}")
    ).sentences
    give, bag = corpus[0].predicates[0], corpus[6].predicates[0]
    assert (give.vn_class, give.fn_frame) == ("131-1", "Givng")
    assert labels(give)["A0"] == labels(bag)["A0"] == ("Benefactor", "Donr")


def test_a_review_file_from_before_the_mark_keeps_its_new_names_but_not_its_slips(lexicon, tmp_path):
    text = "rank\tcase\tdecision\tkind\tunlocks\n1\tgive.01\tframe=Largesse A0=Agent;Patron\troleset\t2\n"
    corpus = label_corpus(small_corpus(), lexicon, "maps", write(tmp_path / "sheet", text)).sentences
    assert labels(corpus[0].predicates[0])["A0"] == ("Agent", "Patron")
    with pytest.raises(InputError, match="nearest is Donor"):
        label_corpus(small_corpus(), lexicon, "maps", write(tmp_path / "sheet", text.replace("Patron", "Donr")))
