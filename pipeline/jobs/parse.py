"""From source files to Parquet."""

from pathlib import Path
from typing import Any

from pipeline.build.job import CorpusJob
from pipeline.study.plugins import foreign_code
from semlink.readers import READERS, SplitFiles, read_corpus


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
