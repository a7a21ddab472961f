"""Reading the lexicons."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.build.job import Job
from pipeline.build.run import Run
from semlink.lexicon.files import MapFiles

if TYPE_CHECKING:
    from semlink.lexicon.lookup import Lexicon


def load_lexicon(run: Run, corpus: str) -> "Lexicon | None":
    from semlink.lexicon.lookup import Lexicon
    from semlink.parquet import read_table

    if not run.study.corpora[corpus].needs_maps:
        return None
    return Lexicon.from_tables({path.stem: read_table(path) for path in (run.folder / "maps").glob("*.parquet")})


_NEWER_MAPS = ("pb_vn2", "vn_fn2", "frames")


class ParseMaps(Job):
    stage = "ParseMaps"

    def sources(self) -> dict[str, Path]:
        run = self.run
        named = run.study.semlink.model_dump(exclude={"newer_maps"}, exclude_none=True)
        newer = run.study.semlink.newer_maps and any(corpus.labels_from_maps for corpus in run.study.corpora.values())
        files = asdict(MapFiles.in_folder(run.data)) | named
        return {key: path for key, path in files.items() if newer or key not in _NEWER_MAPS}

    def build(self, out: Path) -> str:
        from semlink.lexicon.tables import parse_maps
        from semlink.parquet import write_tables

        tables = parse_maps(MapFiles(**self.sources()))
        write_tables(tables, out / "maps")
        return f"{len(tables['instances']):,} instances and {len(tables)} tables"
