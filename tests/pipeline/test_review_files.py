"""Corpora that share a study share nothing else, and a person's review files stay theirs."""

import openpyxl
import pytest

from tests.pipeline.project import Project
from tests.semlink.small_lexicon import write_maps

STUDY = """\
[semlink]
{maps}
[corpora.en]
format = "conll2009"
train = "train.txt"
dev = "dev.txt"
source_ids = {{ train = "train.ids", dev = "dev.ids" }}
"""
SECOND = '\n[corpora."en.new"]\nformat = "conll2009"\ntrain = "train.txt"\ndev = "dev.txt"\nroles = "maps"\n'


@pytest.fixture
def project(tmp_path):
    for split, number, verb in (("train", 0, "give"), ("dev", 3, "adore")):
        rows = [
            "1 we we we N N _ _ 2 2 SBJ SBJ _ _ A0",
            f"2 {verb} {verb} {verb} VB VB _ _ 0 0 ROOT ROOT Y {verb}.01 _",
            "3 it it it N N _ _ 2 2 OBJ OBJ _ _ A1",
        ]
        (tmp_path / f"{split}.txt").write_text("\n".join(rows).replace(" ", "\t"))
        (tmp_path / f"{split}.ids").write_text(f"toy_01.mrg:{number}")
    newer = '{"adore.01": {"17.1": {"ARG0": "agent", "ARG1": "theme"}}}'
    maps = "\n".join(f'{key} = "{key}"' for key in vars(write_maps(tmp_path, pb_vn2=newer)))
    (tmp_path / "mine.toml").write_text(STUDY.format(maps=maps))
    return Project(tmp_path)


def test_a_second_corpus_or_a_stray_table_changes_no_label(project):
    (project.root / "mine.tsv").write_text("case\tdecision\nadore.01\tclass=new:17.1\n")
    project.append('overrides = "mine.tsv"\n')
    project.build("Align")
    alone = project.table("corpora/en/arguments")
    assert alone.vn.tolist()[2:] == ["Experiencer", "Attribute"]
    project.append(SECOND)
    (project.out / "maps/mine.parquet").write_text("no table")
    project.build("Align")
    assert project.table("corpora/en/arguments").equals(alone)


def test_a_workbook_is_the_persons_once_edited_and_works_as_overrides(project):
    project.edit("source_ids", 'roles = "maps"\nsource_ids')
    project.build("Align")
    review = project.out / "review"
    written = (review / "en.xlsx").read_bytes()
    (review / "en.xlsx").write_bytes(written[:301])
    project.build("Align", force=True)
    assert (review / "en.xlsx").read_bytes() == written

    book = openpyxl.load_workbook(review / "en.xlsx")
    book.active["C2"] = "3"
    assert book.active["O2"].value == "class=17.1 A0=Agent A1=Theme"
    book.save(review / "en.xlsx")
    saved = (review / "en.xlsx").read_bytes()
    project.append('overrides = "work/mine/review/en.xlsx"\n')
    project.build("Align")
    assert project.table("corpora/en/arguments").vn.tolist()[2:] == ["Agent", "Theme"]
    assert sorted(path.name for path in review.iterdir()) == ["en.new.xlsx", "en.tsv", "en.xlsx"]

    project.append(SECOND)  # its name is that of the stand-in
    project.build("Align")
    cases = {path.name: openpyxl.load_workbook(path).active["B2"].value for path in review.glob("*.xlsx")}
    assert cases == {"en.xlsx": "adore.01", "en.new.xlsx": "adore.01", "en.new2.xlsx": None}
    assert (review / "en.xlsx").read_bytes() == saved
    assert project.stage("Align").complete()
