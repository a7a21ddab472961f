"""What a study file can say about lexicons, proto-role ratings and sentence pairs."""

from pathlib import Path
from typing import Self

from pydantic import model_validator

from pipeline.study.paths import File
from semlink.io.settings import Section
from semlink.records import SPLITS


class SemLink(Section):
    """A file that is not named is the one in the data folder."""

    instances: File | None = None
    pb_vn: File | None = None
    vn_fn: File | None = None
    vn_fn_roles: File | None = None
    pb_vn2: File | None = None
    vn_fn2: File | None = None
    frames: File | None = None
    newer_maps: bool = True


class Splits(Section):
    train: File | None = None
    dev: File | None = None
    test: File | None = None

    @property
    def files(self) -> dict[str, Path]:
        return {split: path for split in SPLITS if (path := getattr(self, split, None))}


class Ratings(Splits):
    format: str
    path: File | None = None

    @model_validator(mode="after")
    def _is_one_file_or_splits(self) -> Self:
        if (self.files and not self.train) or bool(self.path) == bool(self.files):
            raise ValueError("give either `path`, or a file for each split as `train`, `dev` and `test`")
        return self


class Pairs(Splits):
    format: str
    train: File
    language: str | None = None
