"""Reading the lexicons."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.build.job import Job
from pipeline.build.run import StudyRun
from semlink.lexicon.files import MapFiles, frame_files_in

if TYPE_CHECKING:
    from semlink.lexicon.lookup import Lexicon


_NEWER_MAPS = ("pb_vn2", "vn_fn2", "frames")


def load_lexicon(run: StudyRun, corpus: str) -> "Lexicon | None":
    """The same whichever other corpora the study has, though they may have had further maps read."""
    from semlink.lexicon.lookup import Lexicon
    from semlink.lexicon.tables import TABLES, without_newer_maps
    from semlink.parquet import read_table

    options = run.study.corpora[corpus]
    if not options.needs_maps:
        return None
    tables = {name: read_table(run.folder / "maps" / f"{name}.parquet") for name in TABLES}
    return Lexicon.from_tables(tables if options.labels_from_maps else without_newer_maps(tables))


class ParseMaps(Job):
    stage = "ParseMaps"
    version = 2

    def sources(self) -> dict[str, Path]:
        files = self._files()
        if "frames" in files and files["frames"].is_dir():
            files |= {f"frames/{path.name}": path for path in frame_files_in(files.pop("frames"))}
        return files

    def build(self, out: Path) -> str:
        from semlink.lexicon.tables import parse_maps
        from semlink.parquet import write_tables

        tables = parse_maps(MapFiles(**self._files()))
        write_tables(tables, out / "maps")
        return f"{len(tables['instances']):,} instances and {len(tables)} tables"

    def _files(self) -> dict[str, Path]:
        study = self.run.study
        named = study.semlink.model_dump(exclude={"newer_maps"}, exclude_none=True)
        files = asdict(MapFiles.in_folder(self.run.data)) | named
        if study.semlink.newer_maps and any(corpus.labels_from_maps for corpus in study.corpora.values()):
            return files
        # The frame files also explain rolesets in the review sheet, which is not worth a download.
        glosses = {"frames": files["frames"]} if study.semlink.newer_maps and files["frames"].exists() else {}
        return {key: path for key, path in files.items() if key not in _NEWER_MAPS} | glosses
