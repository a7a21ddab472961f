"""Writing a corpus's probing datasets, and the account of what they leave out."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline.build.job import CorpusJob
from semlink.io.errors import InputError
from semlink.io.memory import many_records
from tasks.functions import ROLE_COLUMNS
from tasks.registry import TASKS

if TYPE_CHECKING:
    from tasks.datasets import Built


class BuildDatasets(CorpusJob):
    stage = "BuildDatasets"
    version = 2

    def settings(self) -> dict[str, Any]:
        study = self.run.study
        return {
            "tasks": self.run.task_patterns(self.corpus),
            "provisional": self.options.provisional,
            "datasets": list(self.options.datasets),
            "comparisons": [[name, each.tasks, each.side] for name, each in study.comparisons.items()],
            "slices": study.slices,
            "max_sentences": study.max_sentences,
        }

    def sources(self) -> dict[str, Path]:
        files: dict[str, Path] = {}
        for task, given in self.options.datasets.items():
            by_split = given if isinstance(given, dict) else {"": given}
            files |= {f"datasets.{task} {split}".strip(): path for split, path in by_split.items()}
        return files

    @many_records()
    def build(self, out: Path) -> str:
        from semlink.corpus.ledger import build_ledger
        from semlink.corpus.tables import load_corpus
        from semlink.parquet import read_table, write_table
        from tasks.datasets import build_datasets, write_datasets

        run, options, study = self.run, self.options, self.run.study
        folder = run.folder / "corpora" / self.corpus
        sentences = load_corpus(folder) if options.has_treebank else None
        has_roles = options.role_source != "none"
        datasets = build_datasets(
            sentences,
            has_roles=has_roles,
            ratings=read_table(folder / "ratings.parquet") if options.spr else None,
            pairs=read_table(run.folder / "parsed" / self.corpus / "pairs.parquet") if options.nli else None,
            wanted=run.task_patterns(self.corpus),
            provisional=options.provisional,
            external=options.datasets,
            comparisons=study.all_comparisons,
            slices=study.slices,
            max_sentences=study.max_sentences,
        )
        written = write_datasets(self._checked(datasets), out, self.corpus)
        self._check_slices(written.values())
        if sentences is not None:
            ledger = build_ledger(sentences, has_roles=has_roles, provisional=options.provisional)
            write_table(ledger, out / "corpora" / self.corpus / "ledger.parquet")
        skipped = len(read_table(out / "corpora" / self.corpus / "tasks.parquet")) - len(written)
        reasons = f"; {skipped} skipped, for the reasons in corpora/{self.corpus}/tasks.parquet" if skipped else ""
        return f"{len(written)} dataset{'' if len(written) == 1 else 's'}{reasons}"

    def _check_slices(self, datasets: Iterable[Path]) -> None:
        from tasks.checks import check_slices

        try:
            check_slices(self.run.study.slices, datasets, self._columns_elsewhere())
        except InputError as error:
            if error.path:
                raise
            raise self.run.file.error(["slices"], error.problem, error.remedy) from None

    def _columns_elsewhere(self) -> Iterator[str]:
        from tasks.external.cells import read_cells

        for corpus, options in self.run.study.corpora.items():
            if corpus != self.corpus:
                if options.has_treebank:  # what a plugin's task will give there cannot be known
                    yield from self.run.study.slices if TASKS.added else ROLE_COLUMNS
                for name, path in options.datasets.items():
                    yield from read_cells(path, name).table.column_names

    def _checked(self, datasets: Iterable["Built"]) -> Iterator["Built"]:
        """A task that the study names, and not through a pattern, may not be skipped."""
        for built in datasets:
            if built.skipped and built.task in (self.run.task_patterns(self.corpus) or ()):
                raise self.run.file.error(
                    ["tasks"] if self.options.tasks is None else ["corpora", self.corpus, "tasks"],
                    f"corpus {self.corpus} cannot support the task {built.task}: {built.skipped}",
                    f"Take the task out, or give [corpora.{self.corpus}] a `tasks` list of its own.",
                )
            yield built
            del built  # before the next table is made
