"""The jobs that cover a whole study: its tables, figures and report."""

import json
from collections import defaultdict
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from pipeline.build.job import CorpusJob, Job
from pipeline.build.receipt import Receipt
from pipeline.build.run import StudyRun
from pipeline.jobs.citations import corpus_citations
from pipeline.study.file import BUILT_IN
from probing.overview import CorpusInfo, Overview
from probing.settings import Settings


def _overview(run: StudyRun) -> Overview:
    study = run.study
    corpora = tuple(
        CorpusInfo(name, each.role_source, each.quote, each.language, each.note, each.is_papers, each.has_treebank)
        for name, each in study.corpora.items()
    )
    return Overview(run.name, study.synthetic, corpora, tuple(study.encoders), tuple(study.seeds), settings=study)


def _shown_settings(run: StudyRun, *keys: str) -> dict[str, Any]:
    """The overview, with those of the study's settings that are named."""
    return asdict(_overview(run)) | {"settings": run.study.model_dump(include=set(keys))}


class _Collect(Job):
    """Joins the tables of equal name that its upstream jobs wrote."""

    def settings(self) -> dict[str, Any]:
        return {"order": [job.name for job in self.needs]}

    def build(self, out: Path) -> str:
        from semlink.parquet import join_files, read_table, write_table

        parts = defaultdict(list)
        for job in self.needs:
            for name in Receipt.read(job.private).outputs:
                if name.endswith(".parquet"):
                    parts[Path(name).name].append(self.run.folder / name)
        for name, paths in parts.items():
            join_files(paths, out / "results" / name)
        if "encoders.parquet" in parts:  # each corpus has described the same encoders
            path = out / "results" / "encoders.parquet"
            write_table(read_table(path).to_pandas().drop_duplicates("encoder"), path)
        return ""


class CollectProbes(_Collect):
    stage = "TrainProbes"


class CollectKnowledge(_Collect):
    stage = "ProbeVerbs"


class CollectRoleSets(_Collect):
    stage = "CompareRoleSets"
    version = 2


class Analyse(Job):
    stage = "TrainProbes"
    version = 2

    def settings(self) -> dict[str, Any]:
        return self.run.study.model_dump(include={"anchors", "comparisons"}, exclude_defaults=True)

    def build(self, out: Path) -> str:
        from probing.stats.analyse import analyse
        from semlink.parquet import write_tables

        tables = analyse(self.run.folder, _overview(self.run))
        write_tables(tables, out / "results")
        return "intervals, centres of gravity and anchors"


class Plot(Job):
    stage = "Plot"
    version = 2

    def settings(self) -> dict[str, Any]:
        return _shown_settings(self.run, "comparisons")

    def build(self, out: Path) -> str:
        from probing.report.figures.plot import plot_all

        plot_all(self.run.folder, _overview(self.run), out)
        return f"{len(list(out.rglob('*.png')))} figures"


class Report(Job):
    stage = "Report"
    version = 2

    def settings(self) -> dict[str, Any]:
        return _shown_settings(self.run, *Settings.model_fields)

    def build(self, out: Path) -> str:
        from probing.report.build import write_report

        overview = _overview(self.run)
        corpora = tuple(replace(corpus, cites=self._citations(corpus.name)) for corpus in overview.corpora)
        write_report(self.run.folder, replace(overview, corpora=corpora, signature=self._signature()), out)
        return f"one page, {len(list(out.glob('tables/*')))} LaTeX tables, a methods paragraph and its references"

    def _citations(self, corpus: str) -> tuple[str, ...]:
        from semlink.parquet import read_table

        jobs = (job for job in self.upstream() if isinstance(job, CorpusJob) and job.corpus == corpus)
        tasks = read_table(self.run.folder / "corpora" / corpus / "tasks.parquet").to_pylist()
        built = (row["task"] for row in tasks if not row["skipped"])
        return corpus_citations(self.run, corpus, (path for job in jobs for path in job.sources().values()), built)

    def _signature(self) -> dict[str, str]:
        """Taken from the receipts, which know what was used even if the software has been upgraded since."""
        run = self.run
        is_built_in = run.name in BUILT_IN and run.file.folder != run.file.path.parent
        signature = {
            "command": f"luigi --module pipeline BuildAll --study {run.name if is_built_in else run.file.path.name}"
        }
        receipts = {job: Receipt.read(job.private) for job in self.upstream()}
        software = sorted({item for receipt in receipts.values() for item in receipt.software.items()})
        signature["software"] = ", ".join(f"{name} {version}" for name, version in software)
        for job, receipt in receipts.items():
            assert receipt.ingredients
            settings = {key: value for key, value in job.settings().items() if value is not None}
            files = [
                f"{path.name} sha256:{receipt.ingredients[f'file {key}'][:16]}" for key, path in job.sources().items()
            ]
            if not isinstance(job, _Collect | Plot) and (settings or files):
                parts = [f"version {job.version}", *(f"{key} = {json.dumps(value)}" for key, value in settings.items())]
                signature[job.name] = "; ".join(parts + files)
        return signature
