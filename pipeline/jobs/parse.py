"""From source files to Parquet."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from pipeline.build.job import CorpusJob
from pipeline.study.paths import find_files
from semlink.io.memory import many_records
from semlink.readers import READERS, Reader, SplitFiles, read_corpus
from semlink.readers.joins import JOINED, join_spans, join_trees, skeletons_in


class ParseCorpus(CorpusJob):
    stage = "ParseCorpus"
    version = 2

    @property
    def reader(self) -> Reader:
        return READERS[self.options.format or ""]

    @cached_property
    def files(self) -> dict[str, list[Path]]:
        """What each key of the study stands for."""
        options, data = self.options, self.run.data
        files = {split: find_files(entries, data, self.reader.in_folder) for split, entries in options.files.items()}
        files |= {f"source_ids.{split}": [path] for split, path in options.source_ids.items()}
        files |= {f"ud.{split}": find_files(entries, data) for split, entries in options.ud.items()}
        files |= {f"trees.{name}": find_files(entries, data) for name, entries in options.trees.items()}
        return files | ({"spans": find_files(options.spans.path, data, skeletons_in)} if options.spans else {})

    def settings(self) -> dict[str, Any]:
        # A suffix such as .auto_conll tells whose trees a file has.
        suffixes = sorted({path.suffix for split in self.options.files for path in self.files[split]})
        return {"format": self.options.format, "syntax": self.options.syntax, "suffixes": suffixes}

    def sources(self) -> dict[str, Path]:
        files = self.files | {
            f"{split} companion": [other for path in self.files[split] for other in self.reader.companions(path)]
            for split in self.options.files
        }
        return {
            f"{key} {number}" if len(paths) > 1 else key: path
            for key, paths in files.items()
            for number, path in enumerate(paths, 1)
        }

    @many_records()
    def build(self, out: Path) -> str:
        from semlink.corpus.tables import join_table, to_tables
        from semlink.parquet import write_table, write_tables

        options = self.options
        sentences = read_corpus(options.format or "", [part for split in options.files for part in self._parts(split)])
        for sentence in sentences:
            sentence.syntax_origin = options.syntax or sentence.syntax_origin
        joins = {f"trees.{name}": join_trees(sentences, name, self.files[f"trees.{name}"]) for name in options.trees}
        if options.spans:
            joins["spans"] = join_spans(sentences, self.files["spans"])
        if joins:
            write_table(join_table(joins), out / "corpora" / self.corpus / "joins.parquet")
        tables = to_tables(sentences)
        write_tables(tables, out / "parsed" / self.corpus)
        summary = [", ".join(f"{len(table):,} {name}" for name, table in tables.items())]
        for source, counts in joins.items():
            if lacking := len(sentences) - sum(n for key, n in counts.items() if key[1:] == ("sentence", JOINED)):
                summary.append(f"no {source} for {lacking:,} of them (see corpora/{self.corpus}/joins.parquet)")
        return "; ".join(summary)

    def _parts(self, split: str) -> list[SplitFiles]:
        paths = self.files[split]
        ud_paths: Sequence[Path | None] = self.files.get(f"ud.{split}") or (None,) * len(paths)
        if len(ud_paths) != len(paths):
            problem = f"the {split} split has {len(paths)} files, and its `ud` has {len(ud_paths)}"
            raise self.run.file.error(["corpora", self.corpus, "ud"], problem, "Name one for each, in the same order.")
        source_ids = self.options.source_ids.get(split)
        return [SplitFiles(split, path, source_ids, ud) for path, ud in zip(paths, ud_paths, strict=True)]
