"""From source files to Parquet."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from pipeline.build.job import Job
from pipeline.build.run import Run
from pipeline.study.plugins import foreign_code
from semlink.lexicon.files import MapFiles
from semlink.readers import READERS, SplitFiles, read_corpus

_NEWER_MAPS = ("pb_vn2", "vn_fn2", "frames")


class CorpusJob(Job):
    def __init__(self, run: Run, corpus: str, *needs: Job | None, encoder: str | None = None) -> None:
        super().__init__(run, needs, corpus, *([encoder] if encoder else []))
        self.corpus, self.options = corpus, run.study.corpora[corpus]


class ParseMaps(Job):
    stage = "ParseMaps"

    def sources(self) -> dict[str, Path]:
        run = self.run
        named = run.study.semlink.model_dump(exclude={"newer_maps"}, exclude_none=True)
        newer = run.study.semlink.newer_maps and any(map(run.labels_from_maps, run.study.corpora))
        files = asdict(MapFiles.in_folder(run.data)) | named
        return {key: path for key, path in files.items() if newer or key not in _NEWER_MAPS}

    def build(self, out: Path) -> str:
        from semlink.lexicon.tables import parse_maps
        from semlink.parquet import write_tables

        tables = parse_maps(MapFiles(**self.sources()))
        write_tables(tables, out / "maps")
        return f"{len(tables['instances']):,} instances and {len(tables)} tables"


class ParseCorpus(CorpusJob):
    stage = "ParseCorpus"

    def settings(self) -> dict[str, Any]:
        return {"format": self.options.format}

    def sources(self) -> dict[str, Path]:
        options, reader = self.options, READERS[self.options.format]
        files = options.files | foreign_code([reader.read])
        for split, path in options.files.items():
            files |= {f"{split} companion {i}": own for i, own in enumerate(reader.companions(path), 1)}
        files |= {f"source_ids.{split}": path for split, path in options.source_ids.items()}
        return files | {f"ud.{split}": path for split, path in options.ud.items()}

    def build(self, out: Path) -> str:
        from semlink.corpus.tables import to_tables
        from semlink.parquet import write_tables

        own = self.options
        splits = [
            SplitFiles(split, path, own.source_ids.get(split), own.ud.get(split)) for split, path in own.files.items()
        ]
        tables = to_tables(read_corpus(own.format, splits))
        write_tables(tables, out / "parsed" / self.corpus)
        return ", ".join(f"{len(table):,} {name}" for name, table in tables.items())


class ParseRatings(CorpusJob):
    stage = "ParseCorpus"

    def settings(self) -> dict[str, Any]:
        return {"spr.format": self.options.spr and self.options.spr.format}

    def sources(self) -> dict[str, Path]:
        return {"spr": self.options.spr.path} if self.options.spr else {}

    def build(self, out: Path) -> str:
        from semlink.parquet import write_table
        from semlink.readers.protoroles import read_ratings

        assert self.options.spr
        ratings = read_ratings(self.options.spr.format, self.options.spr.path)
        write_table(ratings, out / "parsed" / self.corpus / "ratings.parquet")
        return f"{len(ratings):,} proto-role ratings"


class ParsePairs(CorpusJob):
    stage = "ParseCorpus"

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
