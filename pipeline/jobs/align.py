"""Giving a corpus its VerbNet roles, frame elements and proto-role ratings."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline.build.run import Run
from pipeline.jobs.parse import CorpusJob
from semlink.io.errors import InputError
from semlink.records import FORMALISMS

if TYPE_CHECKING:
    from semlink.lexicon.lookup import Lexicon


def load_lexicon(run: Run, corpus: str) -> "Lexicon | None":
    from semlink.lexicon.lookup import Lexicon
    from semlink.parquet import read_table

    if not run.needs_maps(corpus):
        return None
    return Lexicon.from_tables({path.stem: read_table(path) for path in (run.folder / "maps").glob("*.parquet")})


class Align(CorpusJob):
    stage = "Align"

    def settings(self) -> dict[str, Any]:
        return {"roles": self.run.roles(self.corpus)}

    def sources(self) -> dict[str, Path]:
        return {"overrides": self.options.overrides} if self.options.overrides else {}

    def build(self, out: Path) -> str:
        from semlink.align.label_corpus import label_corpus
        from semlink.corpus.tables import load_corpus, to_tables
        from semlink.parquet import write_tables
        from semlink.readers.conll2009 import write_conll
        from semlink.review.sheet import render_review

        run, roles, folder = self.run, self.run.roles(self.corpus), out / "corpora" / self.corpus
        parsed = load_corpus(run.folder / "parsed" / self.corpus)
        overrides, id_files = self.options.overrides, self.options.source_ids
        try:
            labelled = label_corpus(parsed, load_lexicon(run, self.corpus), roles, overrides, id_files)
        except InputError as error:
            error.path = error.path or run.file.path
            raise
        write_tables(to_tables(labelled.sentences) | labelled.tables, folder)
        for split in self.options.files:
            sentences = [sentence for sentence in labelled.sentences if sentence.split == split]
            for formalism in FORMALISMS if roles != "none" else ["pb"]:
                write_conll(sentences, formalism, folder / formalism / f"{split}.conll")
        queue = self.working_file("queue.tsv", out)
        queue.parent.mkdir(parents=True)
        queue.write_bytes(render_review(labelled.cases))
        if roles == "none":
            return "PropBank roles only"
        complete = [own for sentence in labelled.sentences for own in sentence.predicates if own.is_complete]
        arguments = sum(len(predicate.numbered) for predicate in complete)
        return f"{arguments:,} arguments in all three formalisms, {len(labelled.cases):,} cases to review"


class AlignRatings(CorpusJob):
    stage = "Align"

    def build(self, out: Path) -> str:
        from semlink.align.place_ratings import place_ratings
        from semlink.corpus.tables import load_corpus
        from semlink.parquet import read_table, write_table

        assert self.options.spr
        parsed = self.run.folder / "parsed" / self.corpus
        try:
            ratings = place_ratings(read_table(parsed / "ratings.parquet"), load_corpus(parsed))
        except InputError as error:
            error.path = error.path or self.options.spr.path
            raise
        write_table(ratings, out / "corpora" / self.corpus / "ratings.parquet")
        return f"{len(ratings['position'].drop_null()):,} of {len(ratings):,} ratings placed"
