"""Giving a corpus its VerbNet roles, frame elements and proto-role ratings."""

from pathlib import Path
from typing import Any

from pipeline.build.job import CorpusJob
from pipeline.jobs.maps import load_lexicon
from semlink.io.errors import InputError
from semlink.io.memory import many_records
from semlink.records import FORMALISMS

QUEUES = ("queue.tsv", "queue.xlsx")


class Align(CorpusJob):
    stage = "Align"
    version = 2

    def settings(self) -> dict[str, Any]:
        return {"roles": self.options.role_source, "provisional": self.options.provisional}

    def sources(self) -> dict[str, Path]:
        return {"overrides": self.options.overrides} if self.options.overrides else {}

    @many_records()
    def build(self, out: Path) -> str:
        from semlink.align.label_corpus import label_corpus
        from semlink.corpus.export import export_corpus
        from semlink.corpus.tables import load_corpus, to_tables
        from semlink.parquet import write_tables
        from semlink.review.sheet import render_review
        from semlink.review.workbook import render_workbook

        run, roles, folder = self.run, self.options.role_source, out / "corpora" / self.corpus
        parsed = load_corpus(run.folder / "parsed" / self.corpus)
        overrides, id_files = self.options.overrides, self.options.source_ids
        try:
            lexicon = load_lexicon(run, self.corpus)
            labelled = label_corpus(parsed, lexicon, roles, overrides, id_files, self.options.provisional)
        except InputError as error:
            error.path = error.path or run.file.path
            raise
        write_tables(to_tables(labelled.sentences) | labelled.tables, folder)
        export_corpus(labelled.sentences, FORMALISMS if roles != "none" else ["pb"], folder)
        self.working_file("", out).mkdir(parents=True)
        for name, render in zip(QUEUES, (render_review, render_workbook), strict=True):
            self.working_file(name, out).write_bytes(render(labelled.cases))
        if roles == "none":
            return "PropBank roles only"
        complete = [verb for sentence in labelled.sentences for verb in sentence.predicates if verb.is_complete]
        arguments = sum(len(predicate.numbered) for predicate in complete)
        return f"{arguments:,} arguments in all three formalisms, {len(labelled.cases):,} cases to review"
