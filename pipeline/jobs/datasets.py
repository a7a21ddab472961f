"""Writing a corpus's probing datasets, and the account of what they leave out."""

from pathlib import Path
from typing import Any

from pipeline.build.job import CorpusJob
from pipeline.build.run import Run
from pipeline.study.plugins import foreign_code
from tasks.registry import BUILT_IN, TASKS


def built_datasets(run: Run, corpus: str) -> dict[str, Path]:
    from semlink.parquet import read_table

    listed = read_table(run.folder / "corpora" / corpus / "tasks.parquet").to_pylist()
    return {
        row["task"]: run.folder / "datasets" / corpus / f"{row['task']}.parquet" for row in listed if not row["skipped"]
    }


class BuildDatasets(CorpusJob):
    stage = "BuildDatasets"

    def settings(self) -> dict[str, Any]:
        added = {name: [task.regression, task.max_labels] for name, task in TASKS.items() if name not in BUILT_IN}
        tasks = self.run.task_patterns(self.corpus)
        return {"tasks": tasks, "provisional": self.options.provisional, "added tasks": added or None}

    def sources(self) -> dict[str, Path]:
        external = {f"datasets.{task}": path for task, path in self.options.datasets.items()}
        return external | foreign_code(task.examples for task in TASKS.values())

    def build(self, out: Path) -> str:
        import pyarrow as pa

        from semlink.corpus.ledger import build_ledger
        from semlink.corpus.tables import load_corpus
        from semlink.parquet import read_table, write_table, write_tables
        from tasks.datasets import build_datasets

        run, options, patterns = self.run, self.options, self.run.task_patterns(self.corpus)
        folder = run.folder / "corpora" / self.corpus
        sentences, has_roles = load_corpus(folder), options.role_source != "none"
        tasks, dropped = [], []
        for built in build_datasets(
            sentences,
            has_roles=has_roles,
            ratings=read_table(folder / "ratings.parquet") if options.spr else None,
            pairs=read_table(run.folder / "parsed" / self.corpus / "pairs.parquet") if options.nli else None,
            wanted=patterns,
            provisional=options.provisional,
            external=options.datasets,
        ):
            if built.table is not None:
                write_table(built.table, out / "datasets" / self.corpus / f"{built.task}.parquet")
            elif built.task in (options.datasets if patterns is None else patterns):
                raise run.file.error(
                    ["tasks"] if options.tasks is None else ["corpora", self.corpus, "tasks"],
                    f"corpus {self.corpus} cannot support the task {built.task}: {built.skipped}",
                    f"Take the task out, or give [corpora.{self.corpus}] a `tasks` list of its own.",
                )
            tasks.append({"task": built.task, "skipped": built.skipped, "rows": len(built.table or ())})
            dropped += [
                {"task": built.task, "reason": reason, "count": count} for reason, count in built.dropped.items()
            ]
        text, whole = pa.string(), pa.int64()
        accounts = {
            "tasks": pa.Table.from_pylist(tasks, pa.schema({"task": text, "skipped": text, "rows": whole})),
            "dropped": pa.Table.from_pylist(dropped, pa.schema({"task": text, "reason": text, "count": whole})),
            "ledger": build_ledger(sentences, has_roles=has_roles, provisional=options.provisional),
        }
        write_tables(accounts, out / "corpora" / self.corpus)
        skipped = sum(task["skipped"] is not None for task in tasks)
        reasons = f"; {skipped} skipped, for the reasons in corpora/{self.corpus}/tasks.parquet" if skipped else ""
        return f"{len(tasks) - skipped} datasets{reasons}"
