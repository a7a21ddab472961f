"""Giving a corpus its VerbNet roles, frame elements and proto-role ratings."""

from pathlib import Path
from typing import Any

from pipeline.build.job import CorpusJob
from pipeline.jobs.maps import load_lexicon
from semlink.io.errors import InputError
from semlink.records import FORMALISMS


class Align(CorpusJob):
    stage = "Align"

    def settings(self) -> dict[str, Any]:
        return {"roles": self.options.role_source}

    def sources(self) -> dict[str, Path]:
        return {"overrides": self.options.overrides} if self.options.overrides else {}

    def build(self, out: Path) -> str:
        from semlink.align.label_corpus import label_corpus
        from semlink.corpus.export import export_corpus
        from semlink.corpus.tables import load_corpus, to_tables
        from semlink.parquet import write_tables
        from semlink.review.sheet import render_review

        run, roles, folder = self.run, self.options.role_source, out / "corpora" / self.corpus
        parsed = load_corpus(run.folder / "parsed" / self.corpus)
        overrides, id_files = self.options.overrides, self.options.source_ids
        try:
            labelled = label_corpus(parsed, load_lexicon(run, self.corpus), roles, overrides, id_files)
        except InputError as error:
            error.path = error.path or run.file.path
            raise
        write_tables(to_tables(labelled.sentences) | labelled.tables, folder)
        export_corpus(labelled.sentences, FORMALISMS if roles != "none" else ["pb"], folder)
        queue = self.working_file("queue.tsv", out)
        queue.parent.mkdir(parents=True)
        queue.write_bytes(render_review(labelled.cases))
        if roles == "none":
            return "PropBank roles only"
        complete = [own for sentence in labelled.sentences for own in sentence.predicates if own.is_complete]
        arguments = sum(len(predicate.numbered) for predicate in complete)
        return f"{arguments:,} arguments in all three formalisms, {len(labelled.cases):,} cases to review"
