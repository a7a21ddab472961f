"""The record of what a job was made from and what it wrote."""

import json
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from pipeline.build.digests import Digests
from semlink.io.atomic import atomic_path

RECEIPT = "receipt.json"


@dataclass
class Receipt:
    ingredients: dict[str, Any] | None = None  # None while the job is under way
    outputs: dict[str, list[str]] = field(default_factory=dict)  # by path in the study: each digest that is our own
    software: dict[str, str] = field(default_factory=dict)
    finished: float = 0

    @classmethod
    def read(cls, job_folder: Path) -> "Receipt":
        try:
            return cls(**json.loads((job_folder / RECEIPT).read_bytes()))
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return cls()

    def write(self, job_folder: Path) -> None:
        with atomic_path(job_folder / RECEIPT) as partial:
            partial.write_text(json.dumps(asdict(self), indent=1), encoding="utf-8")

    def remove_outputs(self, study_folder: Path, digests: Digests, keep: frozenset[str] = frozenset()) -> None:
        """A file that somebody has changed since is theirs, and stays."""
        for name in self.outputs.keys() - keep:
            path = study_folder / name
            if digests.of(path) in self.outputs[name]:
                path.unlink()
            for folder in Path(name).parents[:-1]:
                if (study_folder / folder).is_dir() and not any((study_folder / folder).iterdir()):
                    (study_folder / folder).rmdir()


def clear_folder(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
