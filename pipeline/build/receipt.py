"""The record of what a job was made from and what it wrote."""

import json
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from semlink.io.atomic import atomic_path

RECEIPT = "receipt.json"


@dataclass
class Receipt:
    ingredients: dict[str, Any] | None = None  # None while the job is under way
    outputs: dict[str, list[str]] = field(default_factory=dict)  # by path in the study: each digest that we wrote
    software: dict[str, str] = field(default_factory=dict)
    finished: float = 0
    is_damaged: bool = False  # so `outputs` may lack some

    @classmethod
    def read(cls, job_folder: Path) -> "Receipt":
        try:
            return cls(**json.loads((job_folder / RECEIPT).read_bytes()))
        except (FileNotFoundError, NotADirectoryError):
            return cls()
        except (ValueError, TypeError):
            return cls(is_damaged=True)

    def write(self, job_folder: Path) -> None:
        with atomic_path(job_folder / RECEIPT) as partial:
            partial.write_text(json.dumps(asdict(self), indent=1), encoding="utf-8")


def clear_folder(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
