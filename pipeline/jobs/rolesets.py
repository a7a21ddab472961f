"""Comparing role sets with a tagger on one corpus."""

from pathlib import Path
from typing import Any

from pipeline.build.job import CorpusJob
from pipeline.jobs.maps import load_lexicon


class CompareRoleSets(CorpusJob):
    stage = "CompareRoleSets"
    version = 2

    def settings(self) -> dict[str, Any]:
        return {"rolesets": self.run.study.rolesets.model_dump(), "provisional": self.options.provisional}

    def build(self, out: Path) -> str:
        from probing.tagger.study import compare_role_sets
        from probing.tagger.tables import PREFIXES
        from semlink.corpus.tables import load_corpus
        from semlink.parquet import write_tables

        run = self.run
        sentences = load_corpus(run.folder / "corpora" / self.corpus)
        tables = compare_role_sets(
            self.corpus,
            sentences,
            load_lexicon(run, self.corpus),
            run.study.rolesets,
            self.options.provisional,
            out / "props" / self.corpus,
        )
        write_tables(tables, self.working_file("", out))
        settings = {kind: tables[name]["setting"].nunique() for kind, name in PREFIXES.items()}
        done = ", ".join(f"{count} settings on {kind}" for kind, count in settings.items() if count)
        noted = len(tables["rolesets_notes"])
        return done or ("skipped, for the reasons in results/rolesets_notes.parquet" if noted else "no predicates")
