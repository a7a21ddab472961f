"""Gathers the answer, figures and tables into one HTML file."""

import base64
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from probing.overview import Overview
from probing.report.answer import answers
from probing.report.figures.plot import collect, figure_path
from probing.report.parts import Plot, Skipped, Table, named_apart, table_of
from probing.report.tables import corpora as corpus_tables
from probing.report.tables import errors as error_tables
from probing.report.tables import examples, repeats
from probing.report.tables import mixes as mix_tables
from probing.report.tables import scores as score_tables
from probing.report.tables.latex import to_latex
from probing.stats.bootstrap import DRAWS
from probing.stats.results import Results
from probing.tagger.summary import Summary, summarise
from semlink.io.atomic import atomic_path

SYNTHETIC = "This sample is synthetic and model-labelled. It shows the machinery, and is no evidence about any model."


def _folder_names(results: Results) -> dict[str, str]:
    """The short name of each encoder that is a folder. The report is shared, and a path tells of its author."""
    from_hub = set(results.table("encoders").query("revision != 'local folder'").encoder)
    return {encoder: name for encoder, name in results.encoder_names.items() if encoder not in from_hub}


def _encoders(results: Results) -> Iterator[Table | Skipped]:
    rows = results.table("encoders").replace({"encoder": _folder_names(results)})
    records = rows.rename(columns={"hidden_size": "width"}).to_dict("records")
    yield table_of("encoders", "Encoders", "The weights that were probed.", records, "nothing was encoded")


def _signature(results: Results) -> list[tuple[str, str]]:
    """A job's name ends with its encoder."""
    overview, folders = results.overview, _folder_names(results)
    entries = [("study", overview.name), ("seeds", ", ".join(map(str, overview.seeds)))]
    for job, value in overview.signature.items():
        path = max((path for path in folders if job.endswith(f" {path}")), key=len, default="")
        entries.append((job.removesuffix(path) + folders.get(path, ""), value))
    return entries


# The template places each table by its key.
TABLES: dict[str, Callable[[Results], Iterable[Table | Skipped]]] = {
    "sizes": corpus_tables.sizes,
    "task_sizes": corpus_tables.task_sizes,
    "label_counts": corpus_tables.label_counts,
    "ledgers": corpus_tables.ledgers,
    "label_sources": corpus_tables.label_sources,
    "repeats": repeats.table,
    "omissions": corpus_tables.omissions,
    "task_examples": examples.task_examples,
    "dev_scores": score_tables.dev_scores,
    "proto_role_errors": score_tables.proto_role_errors,
    "all_scores": score_tables.all_scores,
    "contrasts": score_tables.contrasts,
    "control_scores": score_tables.control_scores,
    "layer_summaries": score_tables.layer_summaries,
    "centres": mix_tables.centres,
    "shifts": mix_tables.shifts,
    "verdicts": mix_tables.verdicts,
    "confusions": error_tables.confusions,
    "overlaps": error_tables.overlaps,
    "correspondences": error_tables.correspondences,
    "encoders": _encoders,
}


def write_report(folder: Path, overview: Overview, out: Path) -> None:
    """Write `out/report.html` and `out/tables/*.tex` from the results and figures in `folder`."""
    results = Results(folder, overview)
    role_sets = summarise(results.rolesets) if results.rolesets else Summary([], [], [])
    made = {key: make(results) for key, make in TABLES.items()} | {"rolesets": _role_set_tables(role_sets)}
    names: set[str] = set()
    tables = {key: [named_apart(table, names) for table in items] for key, items in made.items()}
    page = (
        _environment(folder)
        .get_template("report.html.j2")
        .render(
            overview=overview,
            synthetic=SYNTHETIC,
            draws=DRAWS,
            label_kinds=corpus_tables.LABEL_KINDS,
            answers=answers(results),
            role_sets=role_sets,
            signature=_signature(results),
            figures=collect(results),
            tables=tables,
            mistakes=list(examples.mistakes(results)),
        )
    )
    for table in (table for items in tables.values() for table in items if isinstance(table, Table)):
        _write(out / "tables" / f"{table.name}.tex", to_latex(table, SYNTHETIC if overview.synthetic else ""))
    _write(out / "report.html", page)


def _role_set_tables(summary: Summary) -> list[Table | Skipped]:
    tables = [table_of(one.name, one.title, one.caption, one.frame.to_dict("records")) for one in summary.tables]
    return tables or [Skipped("The comparison of role sets", "it was not run")]


def _environment(folder: Path) -> Environment:
    environment = Environment(
        loader=PackageLoader("probing.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["skipped"] = lambda item: isinstance(item, Skipped)
    environment.filters["by_caption"] = lambda plots: [
        list(run) for _, run in groupby(plots, lambda plot: plot.caption)
    ]
    environment.filters["png"] = partial(_png, folder)
    # Text, interval, text, ...: the template sets every second piece apart.
    environment.filters["around_intervals"] = re.compile(r"(\[[-−+]?[\d.]+, [-−+]?[\d.]+\]|± [\d.]+)").split
    return environment


def _png(folder: Path, plot: Plot) -> str:
    return "data:image/png;base64," + base64.b64encode(figure_path(folder, plot, "png").read_bytes()).decode()


def _write(path: Path, text: str) -> None:
    with atomic_path(path) as partial_path:
        partial_path.write_text(text, encoding="utf-8", newline="\n")
