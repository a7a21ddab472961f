"""What a study file can say about lexicons, proto-role ratings and sentence pairs."""

from pathlib import Path
from typing import Literal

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


class Ratings(Section):
    format: Literal["spr1", "spr1-json", "uds"]
    path: File


class Splits(Section):
    train: File
    dev: File | None = None
    test: File | None = None

    @property
    def files(self) -> dict[str, Path]:
        return {split: path for split in SPLITS if (path := getattr(self, split, None))}


class Pairs(Splits):
    format: Literal["snli", "xnli"]
    language: str | None = None
