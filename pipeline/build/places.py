"""Refusing, before anything is written, a study whose outputs would land on somebody's files."""

from collections.abc import Sequence

from pipeline.build.job import Job
from pipeline.build.outputs import read_receipts, refuse_strangers
from pipeline.build.owner import check_owner
from pipeline.build.run import STATE, VECTORS, StudyRun
from pipeline.study.checks import possible_tasks
from semlink.io.errors import InputError
from tasks.registry import select

_OUTPUT_FOLDERS = (STATE, "maps", "parsed", "corpora", "datasets", "results", "probes", "props", "figures", "tables")
# Other names depend on the data. Each job checks all of its own before it moves any into place.
_FORESEEN = (
    "report.html",
    "references.bib",
    "methods.tex",
    *(f"results/{name}.parquet" for name in ("scores", "mixes", "predictions", "shifts", "knowledge", "rolesets")),
)


def check_places(run: StudyRun, jobs: Sequence[Job]) -> None:
    check_owner(run)
    receipts = read_receipts(run)
    places = [run.workspace / VECTORS, *(run.folder / name for name in (*_OUTPUT_FOLDERS, *_FORESEEN))]
    reserved = {place.resolve() for place in places}
    for path in [run.file.path, *run.study.plugins, *(path for job in jobs for path in job.sources().values())]:
        # Neither the file nor a link that leads to it may lie there.
        spellings = (path.resolve(), path.parent.resolve() / path.name)
        if any(not reserved.isdisjoint([spelling, *spelling.parents]) for spelling in spellings):
            problem = f"the study {run.name} reads this file, and writes its outputs in the same place"
            raise InputError(problem, "Move the file out of there, or pass another --workspace.", path)
    datasets = [
        f"datasets/{corpus}/{task}.parquet"
        for corpus in run.study.corpora
        for task in select(possible_tasks(run, corpus), run.task_patterns(corpus))
    ]
    refuse_strangers(run, [*_FORESEEN, *datasets], receipts)
