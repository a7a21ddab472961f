"""The manual's examples, and the built-in studies."""

import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

from pipeline.jobs.datasets import BuildDatasets
from pipeline.sample import DATA
from pipeline.study import downloads
from pipeline.study.schema import Corpus, Study
from semlink.io.errors import InputError
from semlink.records import FORMALISMS, Argument, Predicate, Sentence, Syntax
from tasks.registry import BUILT_IN, Example
from tests.pipeline.project import edit_unnoticeably

ROOT = Path(__file__).parents[2]


def use(project, text):
    project.study.write_text(f'encoders = ["./tiny"]\nseeds = [1]\ncontrols = []\nprobe.epochs = 1\n{text}')


def use_example(project, study):
    for name, code in re.findall(r"```\w+\n# (\S+)\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.S):
        project.write(name, code)
    project.study.write_text(
        f'encoders = ["./tiny"]\nseeds = [1, 2]\nprobe.epochs = 1\n{(project.root / study).read_text()}'
    )
    project.build("BuildAll")


def test_a_users_task_and_reader(fresh):
    use_example(fresh, "extended.toml")
    assert set(fresh.table("results/scores").task) == {"pos", "word.length"}
    assert fresh.table("datasets/tagged/word.length")[["label", "tag"]][:2].to_numpy().tolist() == [[4, "N"], [5, "V"]]
    edit_unnoticeably(fresh.root / "mine.py", b"position, len(word),", b"position,-len(word),")
    fresh.build("BuildDatasets")
    assert list(fresh.table("datasets/tagged/word.length").label[:3]) == [-4, -5, -4]


def test_a_comparison_with_no_code_and_a_control_in_one_file(fresh):
    use_example(fresh, "compared.toml")
    shifts = fresh.table("results/shifts")
    assert (set(shifts.comparison), set(shifts.variant)) == ({"nouns"}, {"main", "shuffled-labels"})
    assert fresh.table("corpora/mine/comparisons")[["rows", "unpaired"]].to_numpy().tolist() == [[10, 0], [10, 1]]
    assert "shuffled labels" in (fresh.out / "report.html").read_text(encoding="utf-8")


def test_a_slice_that_no_dataset_has_is_refused_with_its_line(fresh):
    fresh.write("a.csv", "text,label,condition\n" + "".join(f"S {n},{n % 2},c\n" for n in range(9)))
    fresh.write("mine.toml", '\nslices = ["conditon"]\n[corpora.mine]\ndatasets.a = "a.csv"')
    with pytest.raises(InputError, match=r"mine.toml:2: .*Did you mean condition"):
        BuildDatasets(fresh.stage("Status").context, "mine").execute()


def test_every_field_of_a_record_is_in_the_manual():
    manual = (ROOT / "docs/extending.md").read_text()
    records = (Sentence, Syntax, Predicate, Argument, Example)
    assert [name for record in records for name in record.__annotations__ if f"`{name}`" not in manual] == []


def test_every_key_of_a_study_file_is_in_the_manual():
    manual = (ROOT / "docs/studies.md").read_text()
    assert [key for key in (*Study.model_fields, *Corpus.model_fields) if f"`{key}`" not in manual] == []


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page, target)


def test_the_sample_has_every_english_dataset_and_says_what_it_is(fresh):
    use(fresh, 'base = "sample"\nrolesets.settings = ["no-sense"]')
    fresh.build("BuildAll")
    assert len(list(fresh.out.glob("datasets/en/*.parquet"))) == len(BUILT_IN)
    assert "model-labelled" in (fresh.out / "report.html").read_text(encoding="utf-8")


def test_the_paper_study_lists_every_missing_licensed_file_before_any_work(fresh):
    with pytest.raises(InputError) as caught:
        fresh.stage("BuildAll", study="paper")
    assert len(re.findall(r"^    /", str(caught.value), re.M)) == 4 + 9 + 1
    assert all(origin in str(caught.value) for origin in ("LDC2012T04", "SALSA", "XNLI"))
    assert not (fresh.root / "work").exists()


def test_the_paper_study_runs_on_files_in_its_layout(fresh, monkeypatch):
    monkeypatch.setattr(downloads, "pins", dict)  # the sample's files stand in for the published ones
    data = fresh.root / "data"
    use(fresh, 'base = "paper"\nsemlink.newer_maps = false')
    english = fresh.stage("Status").context.study.corpora["en"]
    places = {f"en/{split}.txt": path for split, [path] in english.files.items()}
    places |= {f"en/{split}.source_ids": path for split, path in english.source_ids.items()}
    places |= {
        f"semlink/{name}": data / "semlink-1.2.2c" / name
        for name in ("vnpbMappings", "VNC-FNF.s", "VN-FNRoleMapping.txt")
    }
    places["semlink/instances.okay"] = data / "semlink-1.2.2c/1.2.2c.okay"
    for source, target in places.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(DATA / source, target)
    shutil.copytree(DATA / "de", data / "sr3de")
    shutil.make_archive(data / "spr1/protoroles_eng_pb", "gztar", DATA / "en", "spr.tsv")
    pairs = pd.read_csv(DATA / "en/nli-train.tsv", sep="\t")
    (data / "xnli").mkdir()
    pd.concat([pairs.assign(language="en"), pairs[:50].assign(language="de")]).to_csv(
        english.nli.train, sep="\t", index=False
    )
    fresh.build("TrainProbes")
    assert fresh.table("results/mixes").groupby("corpus").task.nunique().to_dict() == {"en": 20, "de": 9}
    assert len(fresh.table("datasets/de/nli")) == 50


def test_the_open_study_has_the_datasets_that_its_sources_support(fresh, shared_data):
    fresh.build("BuildDatasets", study="open", data=str(shared_data))
    datasets = fresh.root / "work/open/datasets"
    pb, vn, fn = (
        pd.read_parquet(datasets / f"en/role.{name}.parquet").drop(columns=["label", "verb_class"])
        for name in FORMALISMS
    )
    assert len(pb) >= 17_000 and pb.equals(vn) and pb.equals(fn)
    assert len(list(datasets.glob("en/spr.*"))) == 7
    assert {path.stem for path in datasets.glob("de/*")} == {
        "token.ix",
        "ttype",
        "lex.unit",
        "pos",
        "deprel",
        "role.pb",
    }
