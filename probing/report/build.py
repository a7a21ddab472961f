"""Gathers the answers, figures and tables into one HTML file."""

import base64
import re
from collections.abc import Callable, Iterable, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from probing.overview import Overview
from probing.report import paper, paper_claims, rolesets, signature
from probing.report.figures.plot import collect, figure_path
from probing.report.methods import methods
from probing.report.opening import questions
from probing.report.opening.cautions import banners, cautions
from probing.report.parts import Answer, Plot, Skipped, Table, named_apart
from probing.report.tables import corpora, errors, examples, knowledge, measures, mixes, repeats, scores, slices
from probing.report.tables.latex import to_latex, without_outlines
from probing.stats.bootstrap import DRAWS
from probing.stats.results import Results
from semlink.io.atomic import atomic_path

# The template places each table by its key.
TABLES: dict[str, Callable[[Results], Iterable[Answer | Table | Skipped]]] = {
    "sizes": corpora.sizes,
    "task_sizes": corpora.task_sizes,
    "label_counts": corpora.label_counts,
    "ledgers": corpora.ledgers,
    "joins": corpora.joins,
    "label_sources": corpora.label_sources,
    "repeats": repeats.table,
    "omissions": corpora.omissions,
    "task_examples": examples.task_examples,
    "dev_scores": scores.dev_scores,
    "proto_role_errors": scores.proto_role_errors,
    "all_scores": scores.all_scores,
    "contrasts": scores.contrasts,
    "control_scores": scores.control_scores,
    "measures": measures.tables,
    "slices": slices.tables,
    "centres": mixes.centres,
    "shifts": mixes.shifts,
    "verdicts": mixes.verdicts,
    "knowledge_verdicts": knowledge.verdicts,
    "knowledge": knowledge.scores,
    "claims": paper_claims.parts,
    "confusions": errors.confusions,
    "overlaps": errors.overlaps,
    "correspondences": errors.correspondences,
    "predictability": errors.predictability,
    "rolesets": rolesets.tables,
    "encoders": signature.encoders,
}


def write_report(folder: Path, overview: Overview, out: Path) -> None:
    """Write report.html, tables/*.tex, methods.tex and references.bib to `out`, from the results in `folder`."""
    results = Results(folder, overview)
    figures, names = collect(results), set[str]()
    opening = _opening(results, figures)
    opening_tables = [named_apart(table, names) for question in opening["questions"] for table in question.tables]
    tables = {key: [named_apart(table, names) for table in make(results)] for key, make in TABLES.items()}
    paragraph, bibliography = methods(results)
    page = _render(
        "report.html.j2",
        lambda plot: figure_path(folder, plot, "png").read_bytes(),
        **opening,
        overview=overview,
        draws=DRAWS,
        is_like_paper=paper.applies(results),
        role_set_details=rolesets.details(results),
        signature=signature.entries(results),
        methods=without_outlines(paragraph),
        figures=figures,
        tables=tables,
        mistakes=list(examples.mistakes(results)),
    )
    for table in (table for items in (opening_tables, *tables.values()) for table in items if isinstance(table, Table)):
        _write(out / "tables" / f"{table.name}.tex", to_latex(table, " ".join(opening["banners"])))
    _write(out / "methods.tex", paragraph)
    _write(out / "references.bib", bibliography)
    _write(out / "report.html", page)


def opening_html(results: Results) -> str:
    """The report's opening alone, as a fragment for a notebook. It needs no files but the results."""
    return _render("fragment.html.j2", Plot.png, **_opening(results, collect(results)))


def _opening(results: Results, figures: Mapping[str, list[Plot | Skipped]]) -> dict[str, Any]:
    asked = questions(results)
    wanted = {question.answers[0].plot for question in asked}  # the others are among the details
    plots = {plot.name: plot for items in figures.values() for plot in items if isinstance(plot, Plot)}
    beside = {name: plot for name, plot in plots.items() if name in wanted}
    return {"questions": asked, "beside": beside, "banners": banners(results), "cautions": cautions(results)}


def _render(template: str, png: Callable[[Plot], bytes], **context: object) -> str:
    environment = Environment(
        loader=PackageLoader("probing.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["png"] = lambda plot: "data:image/png;base64," + base64.b64encode(png(plot)).decode()
    environment.filters["runs"] = _runs
    # Text, interval, text, ...: the template sets every second piece apart.
    environment.filters["around_intervals"] = re.compile(r"(\[[-−+]?[\d.]+, [-−+]?[\d.]+\]|± [\d.]+)").split
    return environment.get_template(template).render(context)


def _runs(parts: Iterable[Any]) -> list[tuple[str, list[Any]]]:
    """Neighbours that are shown together, with the name of their kind."""
    runs = groupby(parts, lambda part: (type(part).__name__, isinstance(part, Plot) and part.caption))
    return [(kind, list(run)) for (kind, _), run in runs]


def _write(path: Path, text: str) -> None:
    with atomic_path(path) as partial_path:
        partial_path.write_text(text, encoding="utf-8", newline="\n")
