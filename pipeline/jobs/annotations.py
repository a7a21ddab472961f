"""Proto-role ratings and sentence pairs."""

from pathlib import Path
from typing import Any

from pipeline.build.job import CorpusJob
from semlink.io.errors import InputError


class ParseRatings(CorpusJob):
    stage = "ParseCorpus"

    def settings(self) -> dict[str, Any]:
        return {"spr.format": self.options.spr and self.options.spr.format}

    def sources(self) -> dict[str, Path]:
        spr = self.options.spr
        assert spr
        return {"spr": spr.path} if spr.path else {f"spr.{split}": path for split, path in spr.files.items()}

    def build(self, out: Path) -> str:
        from semlink.parquet import write_table
        from semlink.readers.protoroles import read_ratings

        assert self.options.spr
        ratings = read_ratings(self.options.spr.format, self.options.spr.path or self.options.spr.files)
        write_table(ratings, out / "parsed" / self.corpus / "ratings.parquet")
        return f"{len(ratings):,} proto-role ratings"


class ParsePairs(CorpusJob):
    stage = "ParseCorpus"
    version = 2

    def settings(self) -> dict[str, Any]:
        return {"nli": self.options.nli and self.options.nli.model_dump(include={"format", "language"})}

    def sources(self) -> dict[str, Path]:
        return {f"nli.{split}": path for split, path in self.options.nli.files.items()} if self.options.nli else {}

    def build(self, out: Path) -> str:
        from semlink.parquet import write_table
        from semlink.readers.nli import read_pairs

        assert self.options.nli
        pairs = read_pairs(self.options.nli.format, self.options.nli.files, self.options.nli.language)
        write_table(pairs, out / "parsed" / self.corpus / "pairs.parquet")
        return f"{len(pairs):,} sentence pairs"


class AlignRatings(CorpusJob):
    stage = "Align"
    version = 2

    def build(self, out: Path) -> str:
        from semlink.align.place_ratings import place_ratings
        from semlink.corpus.tables import load_corpus
        from semlink.parquet import read_table, write_table

        assert self.options.spr
        parsed = self.run.folder / "parsed" / self.corpus
        try:
            ratings = place_ratings(read_table(parsed / "ratings.parquet"), load_corpus(parsed))
        except InputError as error:
            error.path = error.path or self.options.spr.path or self.options.spr.train
            raise
        write_table(ratings, out / "corpora" / self.corpus / "ratings.parquet")
        return f"{len(ratings['position'].drop_null()):,} of {len(ratings):,} ratings placed"
