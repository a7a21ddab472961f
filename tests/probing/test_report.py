import re
import shutil
import subprocess
from dataclasses import replace
from inspect import getsource
from unittest.mock import patch

import lxml.html
import pandas as pd
import pytest

from pipeline.jobs import citations
from probing.controls import CONTROLS, Control
from probing.overview import CorpusInfo
from probing.report import bibliography, rolesets
from probing.report.bibliography import known_entries
from probing.report.build import opening_html, write_report
from probing.report.figures.plot import plot_all
from probing.report.methods import methods
from probing.report.opening.cautions import cautions
from probing.report.parts import table_of
from probing.report.tables import repeats
from probing.report.tables.latex import to_latex
from probing.report.wording import estimate
from probing.settings import Settings, Training
from probing.stats.names import PROTO_ROLES
from probing.stats.results import Results
from probing.tagger.settings import TaggerSettings
from probing.tagger.study import compare_role_sets
from semlink.corpus.tables import load_corpus
from semlink.parquet import write_tables
from tasks.comparisons import Comparison
from tests.probing.planted_study import ROLES, WORDS, Planted, knowledge_tables, treebank

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    study = Planted(
        tasks=("token.ix", "ttype", "deprel", *ROLES, *list(PROTO_ROLES)[::10], "nli", "my <b>$task^$"),
        variants=CONTROLS,
        shifts={("role.vn", "main"): -1},
        sentences=20,
        synthetic=True,
        tables=knowledge_tables(),
    )
    return study.reported(tmp_path_factory.mktemp("a study é"))


def text_of(report):
    return " ".join(lxml.html.parse(report).getroot().body.text_content().split())


def rows_of(report, title):
    (table,) = lxml.html.parse(report).xpath("//details[starts-with(summary, $title)]//table", title=title)
    return [[cell.text_content() for cell in row] for row in table.iter("tr")]


def test_a_synthetic_report_says_so_first_and_in_every_latex_table(report):
    warning = "This sample is synthetic and model-labelled. It shows the machinery, and is no evidence about any model."
    assert text_of(report).startswith(warning)
    assert all(warning in path.read_text(encoding="utf-8") for path in report.parent.glob("tables/*.tex"))


def test_every_figure_and_table_is_shown_and_has_its_files(report):
    page, folder = lxml.html.parse(report), report.parent
    named = {name for name in page.xpath("//*[@class='file']/text()") if "/" in name}
    written = [*folder.glob("figures/*.pdf"), *folder.glob("tables/*.tex")]
    assert named == {path.relative_to(folder).as_posix() for path in written}
    assert all(path.with_suffix(".parquet").exists() for path in folder.glob("figures/*.pdf"))
    titles = " ".join(page.xpath("//h3/text() | //summary/text()"))
    assert all(f"Figure {number}." in titles for number in range(1, 5))
    assert all(f"Table {number}." in titles for number in range(1, 7))


def test_the_papers_tables_hold_our_values_and_its_own(report):
    assert rows_of(report, "Table 1.")[1:] == [
        ["en, as read", "360", "60", "60", "120"],
        ["en, in the role tasks", "360", "60", "60", "120"],
        ["paper, en†", "312.2K", "11.3K", "13.3K", "23.9K"],
    ]
    assert ["role.vn", "120", "23.9K"] in rows_of(report, "Table 2.")
    assert ["FrameNet", "role.fn", "5 (5)", "189"] in rows_of(report, "Table 3.")
    assert "[Zorblat]tgt [quimmed]src <script> $x^$ 50%_& vexlings" in rows_of(report, "Table 4.")[4]
    given = pd.read_parquet(report.parent / "results/predictions.parquet")
    given = given.query("task == 'role.vn' and variant == 'main' and split == 'dev'")
    (row,) = (row for row in rows_of(report, "Table 5.") if row[0] == "role.vn")
    assert row[2].startswith(f"{(given.label == given.prediction).mean():.3f} [") and row[3] == "0.94"
    assert [row[::2] for row in rows_of(report, "Table 6.")[1:]] == [
        ["instigation (A)", "1.12"],
        ["stationary (P)", "0.77"],
    ]
    assert "†From another corpus (CoNLL-2009 with SemLink)" in text_of(report)


def test_an_example_error_is_one_that_a_probe_made(report):
    item = lxml.html.parse(report).xpath("//ul[@class='mistakes']/li")[0]
    label, prediction = item.xpath(".//b/text()")
    errors = pd.read_parquet(report.parent / "results/predictions.parquet").query(
        "task == 'role.pb' and variant == 'main'"
    )
    errors = errors[(errors.label == label) & (errors.prediction == prediction) & (label != prediction)]
    rows = pd.read_parquet(report.parent / "datasets/en/role.pb.parquet").iloc[errors.row]
    shown = (item.xpath("string(.//span)"), item.xpath("string(.//mark[@class='tgt'])"))
    assert shown in {(row.sentence_id, WORDS[row.tgt]) for row in rows.itertuples()}
    assert item.xpath("string(.//mark[@class='src'])") == "quimmed"


def test_a_corpus_that_may_not_be_quoted_leaves_no_word(tmp_path):
    corpus = treebank("en", "instances", quote=False, language="en", is_papers=True)
    words = Settings(comparisons={"words": Comparison(tasks=["ttype", "pos"])})
    report = Planted(tasks=("ttype", "pos", *ROLES), corpora=(corpus,), sentences=10, settings=words).reported(tmp_path)
    shared = [text_of(report), *(path.read_text(encoding="utf-8") for path in tmp_path.glob("tables/*"))]
    shared += [pd.read_parquet(path).to_csv() for path in tmp_path.glob("figures/*.parquet")]
    assert not [word for word in WORDS for text in shared if word in text]
    assert "Table 4. Task examples: en. Not shown: the corpus may not be quoted" in text_of(report)
    assert "†" not in text_of(report) and "synthetic" not in text_of(report)


@pytest.mark.parametrize(
    ("planted", "statement"),
    [
        ({"tasks": ()}, "Probing task statistics. Not shown: no task has a dataset"),
        ({"tasks": ("spr.mine",), "layers": 2, "sentences": 2}, "No baseline or control was scored"),
        ({"tasks": ("pos",), "splits": ("train",), "variants": ("majority",)}, "no rows outside training"),
        ({"tasks": ROLES[:2], "seeds": (7,), "sentences": 1, "variants": ("verb-groups",)}, "one seed gives no"),
    ],
)
def test_a_thin_study_gets_a_report_that_says_what_is_missing(tmp_path, planted, statement):
    text = text_of(Planted(**planted).reported(tmp_path))
    assert statement in text
    assert not {"nan", "None", "[nan,"} & set(text.split())


def test_the_role_set_study_answers_in_the_opening_and_fills_its_section(tmp_path):
    study = Planted(tasks=(), sentences=10)
    study.analysed(tmp_path)
    settings = TaggerSettings(settings=["no-sense", "no-verb"])
    write_tables(compare_role_sets("en", load_corpus(tmp_path / "corpora/en"), None, settings), tmp_path / "results")
    page, results = lxml.html.parse(study.reported(tmp_path)), Results(tmp_path, study.overview)
    (answer,) = rolesets.answers(results)
    assert page.xpath("string(//*[@id='answer']//*[@class='headline'])") == answer.headline
    assert page.xpath("//*[@id='answer']//img")
    assert all(sentence in page.xpath("string(//*[@id='role-sets'])") for sentence in rolesets.details(results))
    assert all((tmp_path / "tables" / f"{table.name}.tex").exists() for table in rolesets.tables(results))


@pytest.fixture(scope="module")
def users_study(tmp_path_factory):
    """Datasets alone, in several scripts, with a plugin's control."""
    entry = "@misc{mine,\n  author = {Someone},\n  title = {Mine},\n  year = {2020},\n}"
    control = Control(list, "my control", explanation="it is mine", method="probes of my own", cites=(entry,))
    names = {"a": "日本語 & ψ", "b": "Việt “ę” עברית हिन्दी\U0010fffd"}
    comparisons = {"mine": Comparison(tasks=["a", "b"], names=names)}
    settings = Settings(comparisons=comparisons, max_sentences=10, probe=Training(epochs=7))
    shifts = {("b", "main"): -1, ("b", "my-control"): -1}
    study = Planted(("a", "b"), ("my-control",), shifts, sentences=10, settings=settings, corpora=(CorpusInfo("ελ"),))
    with patch.dict(CONTROLS.added, {"my-control": control}):
        report = study.reported(tmp_path_factory.mktemp("own"))
        return report, opening_html(Results(report.parent, study.overview))


def test_a_study_of_ones_own_gets_its_words_and_only_the_sections_that_apply(users_study):
    report, opening = users_study
    text = text_of(report)
    assert text.startswith("This is a pilot, on at most 10 sentences of each split.")
    assert "with the control “my control”, so it is mine" in text
    assert rows_of(report, "What the controls say")[2][::3] == ["my control", "reproduced"]
    assert not re.findall(r"(?i)verb|propbank|predicate|argument|the paper|Table \d", text)
    sections = lxml.html.parse(report).xpath("//details[@class='section']/@id")
    assert sections == ["mixes", "controls", "scores", "errors", "data", "methods", "signature"]
    assert "so it is mine" in opening and opening.count("<img") == 1 and "Signature" not in opening


def test_the_references_are_exactly_what_the_methods_cite(tmp_path):
    encoders = ("google-bert/bert-base-cased", "someone/bert-base-cased", "/my/folder")
    study = Planted(
        ROLES[:2], ("conditional",), sentences=1, encoders=encoders, corpora=(treebank(cites=("akbik-2015",)),)
    )
    paragraph, references = methods(study.results(tmp_path))
    cited = {key for keys in re.findall(r"\\cite[pt]\{(.*?)\}", paragraph) for key in keys.split(",")}
    assert cited == set(re.findall(r"@\w+\{(.*),", references)) == {
        "akbik-2015", "palmer-2005", "schuler-2005", "devlin-2019", "someone-bert-base-cased",
        "kuznetsov-gurevych-2020", "tenney-2019", "hewitt-2021",
    }  # fmt: skip
    assert "@misc{someone-bert-base-cased" in references and "for 20 epochs, with 3 seeds" in paragraph


def test_every_key_that_the_code_cites_has_an_entry():
    in_controls = {key for control in CONTROLS.built_in.values() for key in control.cites}
    in_source = {
        key for module in (citations, bibliography) for key in re.findall(r'"([a-z-]+-\d{4})"', getsource(module))
    }
    assert len(in_source) > 15 and in_controls | in_source <= known_entries().keys()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on the PATH")
def test_tables_methods_and_references_compile_in_any_script(report, users_study, tmp_path):
    files = [path for folder in (report.parent, users_study[0].parent) for path in sorted(folder.rglob("*.tex"))]
    body = "\\clearpage\n".join(path.read_text(encoding="utf-8") for path in files)
    assert "for 7 epochs" in body and "probes of my own \\citep{mine}" in body
    entries = (users_study[0].parent / "references.bib").read_text(encoding="utf-8").split("\n\n")
    (tmp_path / "all.bib").write_text("\n".join([*known_entries().values(), *(e for e in entries if "@misc" in e)]))
    start = r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx,natbib}\begin{document}"
    end = r"\nocite{*}\bibliographystyle{plainnat}\bibliography{all}\end{document}"
    (tmp_path / "paper.tex").write_text(f"{start}\n{body}\n{end}", encoding="utf-8")
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"]
    for command in (latex, ["bibtex", "paper"], latex):
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
        assert run.returncode == 0 and "Warning--" not in run.stdout, run.stdout[-2000:]


def test_sentences_that_training_has_too_are_counted(tmp_path):
    study = Planted(tasks=("spr.volition",), sentences=4)
    study.analysed(tmp_path)
    path = tmp_path / "datasets/en/spr.volition.parquet"
    rows = pd.read_parquet(path)
    rows["text"] += " " + rows.sentence_id.replace("dev:1", "train:3")
    rows.to_parquet(path)
    results = Results(tmp_path, study.overview)
    (table,) = repeats.table(results)
    assert (table.header[2:], table.rows) == (["dev", "test"], [["en", "spr.volition", "2 (25.0%)", "0 (0.0%)"]])
    assert cautions(results)["en"][0].startswith("25% of the dev examples of spr.volition are in a sentence")


def test_the_report_gives_no_folder_of_an_encoder(tmp_path):
    folder = "/home/mia/secret plans/my-bert"
    study = Planted(tasks=("role.pb",), sentences=2, encoders=(folder, "makers/tiny-bert"))
    study.analysed(tmp_path)
    overview = replace(study.overview, signature={f"Encode en {encoder}": "1" for encoder in study.encoders})
    plot_all(tmp_path, overview, tmp_path)
    write_report(tmp_path, overview, tmp_path)
    text = text_of(tmp_path / "report.html")
    assert "Encode en my-bert" in text and "Encode en makers/tiny-bert" in text
    assert "secret" not in text + "".join(path.read_text(encoding="utf-8") for path in tmp_path.rglob("*.tex"))
    assert "precision my-bert: bfloat16" in text


def test_a_users_own_table_among_the_results_is_not_read(tmp_path):
    study = Planted(tasks=())
    page = study.reported(tmp_path).read_bytes()
    (tmp_path / "results/rolesets_mine.parquet").write_text("not even Parquet")
    write_report(tmp_path, study.overview, tmp_path)
    assert (tmp_path / "report.html").read_bytes() == page


def test_equal_results_give_equal_bytes(tmp_path):
    def files(folder):
        Planted(tasks=("role.pb",), sentences=5).reported(folder)
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}

    assert files(tmp_path / "one") == files(tmp_path / "two")


def test_our_numbers_get_a_minus_sign_and_a_corpus_word_keeps_its_hyphen():
    table = table_of("name", "title", "caption", [{"input": "fell -0.5", "score": estimate(-0.5, -1, 0.2, 1, True)}])
    assert table.rows == [["fell -0.5", "−0.5 [−1.0, +0.2]"]]


def test_latex_keeps_text_as_text():
    records = [{"word": r"[a] \input{x} $x^$ 50%_& <b>", "score": estimate(-0.5, -0.75, -0.0001)}]
    latex = to_latex(table_of("name", "Table 9. A title", "R² ± 5%", records))
    assert (
        r"{[}a{]} \textbackslash{}input\{x\} \$x\textasciicircum{}\$ 50\%\_\& \textless{}b\textgreater{} & "
        r"$-$0.500 {[}$-$0.750, 0.000{]} \\"
    ) in latex.splitlines()
    assert r"\begin{tabular}{lr}" in latex and r"\caption[{A title}]{A title. R$^2$ $\pm$ 5\%}" in latex


def test_a_long_table_is_several_floats_with_every_row_once():
    latex = to_latex(table_of("name", "A title", "A caption", [{"row": f"row{n}"} for n in range(100)]))
    assert re.findall(r"row(\d+)", latex) == list(map(str, range(100)))
    assert (latex.count(r"\begin{table}"), latex.count(r"\label")) == (3, 1)


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on the PATH")
def test_the_report_works_offline_in_a_browser(report):
    from playwright.sync_api import sync_playwright

    problems, requests = [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error.message))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert len(widths) >= 7 and all(widths)
        assert "<script> $x^$ 50%_&" in page.inner_text("body").replace("\n", " ")
        assert "my <b>$task^$" in page.inner_text("body")
        assert page.locator("script").count() == 0
        for width in (1400, 340):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert problems == []
    assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
