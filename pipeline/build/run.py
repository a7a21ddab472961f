"""One run of one study on one machine: its settings, and where its files go."""

import time
from pathlib import Path

from pipeline.build.digests import Digests
from pipeline.study.file import StudyFile
from pipeline.study.plugins import Plugins
from semlink.io.errors import InputError
from semlink.text import with_home

STATE = ".roleprobe"  # in the workspace and in each study's folder: the records that users need not open
VECTORS = "_vectors"


class StudyRun:
    def __init__(self, study: str, data: Path, workspace: Path, device: str) -> None:
        self.data, self.workspace, self.device = with_home(data).absolute(), with_home(workspace).absolute(), device
        self.file = StudyFile.find(study, self.data)
        self.study = self.file.study(self.data)
        self.name = self.file.path.stem
        if self.name == VECTORS or self.name.startswith("."):
            raise InputError(f"a study cannot be named {self.name}", "Rename the file.", self.file.path)
        self.folder = self.workspace / self.name
        self.digests = Digests(self.workspace / STATE)
        self.plugins = Plugins(self.study.plugins)
        self.began = time.time()
        self.forced: set[str] = set()  # the stages that --force redoes

    def task_patterns(self, corpus: str) -> list[str] | None:
        patterns = self.study.corpora[corpus].tasks
        return self.study.tasks if patterns is None else patterns

    def encoder_folder(self, encoder: str) -> Path | None:
        """None for a hub name."""
        path = self.file.folder / with_home(encoder)
        return path if path.is_dir() or encoder.startswith((".", "/", "~")) else None
