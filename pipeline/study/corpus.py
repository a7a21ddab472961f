"""What a study file can say about a corpus."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Discriminator, Tag, model_validator

from pipeline.study.annotations import Pairs, Ratings
from pipeline.study.paths import File, Files, find_files
from semlink.io.settings import Name, Names, Section
from semlink.readers import READERS
from semlink.records import SPLITS

_Dataset = Annotated[
    Annotated[File, Tag("file")] | Annotated[dict[Literal["train", "dev", "test", "ood"], File], Tag("splits")],
    Discriminator(lambda value: "splits" if isinstance(value, dict) else "file"),
]
_OF_DATASETS_ALONE = {"datasets", "nli", "tasks", "quote", "language", "note"}


class Spans(Section):
    format: Literal["propbank-skel"]
    path: Files


class Corpus(Section):
    format: str | None = None
    train: Files | None = None
    dev: Files | None = None
    test: Files | None = None
    ood: Files | None = None
    source_ids: dict[str, File] = {}
    ud: dict[str, Files] = {}
    trees: dict[Name, Files] = {}
    spans: Spans | None = None
    syntax: Literal["gold", "predicted"] | None = None  # None: as the files say
    roles: Literal["instances", "maps", "instances+maps", "none"] | None = None
    provisional: bool = True
    overrides: File | None = None
    spr: Ratings | None = None
    nli: Pairs | None = None
    datasets: dict[Name, _Dataset] = {}
    tasks: Names | None = None
    quote: bool = False
    figure_sentence: str | None = None
    language: str | None = None
    note: str | None = None
    is_papers: bool = False

    @model_validator(mode="after")
    def _is_a_treebank_or_datasets(self) -> Self:
        if self.format or self.files or not self.datasets:
            if lacking := [key for key in ("format", "train", "dev") if not getattr(self, key)]:
                raise ValueError(f"`{lacking[0]}` is missing; a corpus has `format`, `train` and `dev`, or `datasets`")
        elif stray := self.model_fields_set - _OF_DATASETS_ALONE:
            raise ValueError(f"`{min(stray)}` needs a treebank, which `format`, `train` and `dev` name")
        return self

    @model_validator(mode="after")
    def _companions_fit_the_splits(self) -> Self:
        for key in ("source_ids", "ud"):
            if stray := getattr(self, key).keys() - self.files.keys():
                raise ValueError(f"`{key}` names the split {min(stray)}, which the corpus lacks")
        # SemLink has no instances for an out-of-domain split, so that one may go without ids.
        if self.source_ids and (lacking := self.files.keys() - self.source_ids.keys() - {"ood"}):
            raise ValueError(f"`source_ids` has no file for the split {min(lacking)}")
        return self

    @property
    def files(self) -> dict[str, list[Path]]:
        """Each split's entries as the study gives them."""
        return {split: entries for split in SPLITS if (entries := getattr(self, split))}

    @property
    def has_treebank(self) -> bool:
        """False for a corpus that is datasets alone."""
        return bool(self.files)

    @cached_property
    def role_source(self) -> str:
        """Where its VerbNet roles and frame elements come from."""
        if self.format is None:
            return "none"
        if self.roles:
            return self.roles
        reader = READERS[self.format]
        if reader.roles_given:
            return "given"
        if not reader.has_predicates:
            return "none"
        dev = (path for path in find_files(self.dev or [], in_folder=reader.in_folder) if path.is_file())
        return "instances" if self.source_ids or any(map(reader.has_source_ids, dev)) else "maps"

    @property
    def needs_maps(self) -> bool:
        return self.role_source not in ("none", "given")

    @property
    def labels_from_maps(self) -> bool:
        """SemLink has no instances for an out-of-domain split."""
        return "maps" in self.role_source or (self.needs_maps and self.ood is not None)
