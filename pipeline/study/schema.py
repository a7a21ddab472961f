"""What a study file can say."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo, field_validator, model_validator

from probing.overview import AnchorSettings
from probing.probes.settings import CONTROLS, Training
from probing.tagger.settings import TaggerSettings
from semlink.records import SPLITS

FORMAT_VERSION = 1


def _from_study_folder(path: Path, info: ValidationInfo) -> Path:
    assert info.context
    return info.context["folder"] / path.expanduser()


def _distinct(values: list) -> list:
    if len(set(values)) < len(values):
        raise ValueError("an entry is listed twice")
    return values


File = Annotated[Path, Field(strict=False), AfterValidator(_from_study_folder)]
Name = Annotated[str, Field(pattern=r"^\w[\w.+-]*$")]  # becomes a file name
Names = Annotated[list[str], AfterValidator(_distinct)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)


class Probe(Section):
    epochs: int = Field(default=Training.epochs, ge=1)
    batch_size: int = Field(default=Training.batch_size, ge=1)
    learning_rate: float = Field(default=Training.learning_rate, gt=0, allow_inf_nan=False)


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


class Anchors(Section):
    targets: Names = list(AnchorSettings.targets)
    anchors: Names = list(AnchorSettings.anchors)


class RoleSets(Section):
    settings: Names = list(TaggerSettings.settings)
    groups: dict[str, list[str]] | None = None
    ood_genre: str | None = None
    draws: int = TaggerSettings.draws
    seed: int = TaggerSettings.seed

    def for_tagger(self) -> TaggerSettings:
        return TaggerSettings(tuple(self.settings), **self.model_dump(exclude={"settings"}))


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


class Corpus(Splits):
    format: str
    dev: File
    ood: File | None = None
    source_ids: dict[str, File] = {}
    ud: dict[str, File] = {}
    roles: Literal["instances", "maps", "instances+maps", "none"] | None = None
    provisional: bool = True
    overrides: File | None = None
    spr: Ratings | None = None
    nli: Pairs | None = None
    datasets: dict[Name, File] = {}
    tasks: Names | None = None
    quote: bool = False
    figure_sentence: str | None = None
    language: str | None = None
    note: str | None = None
    is_papers: bool = False

    @model_validator(mode="after")
    def _companions_fit_the_splits(self) -> Self:
        for key in ("source_ids", "ud"):
            if stray := getattr(self, key).keys() - self.files.keys():
                raise ValueError(f"`{key}` names the split {min(stray)}, which the corpus lacks")
        # SemLink has no instances for an out-of-domain split, so that one may go without ids.
        if self.source_ids and (lacking := self.files.keys() - self.source_ids.keys() - {"ood"}):
            raise ValueError(f"`source_ids` has no file for the split {min(lacking)}")
        return self


class Study(Section):
    version: int = FORMAT_VERSION
    base: str | None = None
    synthetic: bool = False
    plugins: list[File] = []
    encoders: Names = Field(["google-bert/bert-base-multilingual-cased"], min_length=1)
    pooling: Literal["auto", "first", "last", "mean"] = "auto"
    seeds: Annotated[list[Annotated[int, Field(ge=0)]], AfterValidator(_distinct)] = Field([1, 2, 3], min_length=1)
    tasks: Names | None = None
    controls: Names = list(CONTROLS)
    control_tasks: Names = ["role.*"]
    probe: Probe = Field(default_factory=Probe)
    semlink: SemLink = Field(default_factory=SemLink)
    anchors: Anchors = Field(default_factory=Anchors)
    rolesets: RoleSets = Field(default_factory=RoleSets)
    corpora: dict[Name, Corpus] = Field(min_length=1)

    @field_validator("controls")
    @classmethod
    def _known_controls(cls, controls: list[str]) -> list[str]:
        if unknown := [control for control in controls if control not in CONTROLS]:
            raise ValueError(f"there is no control {unknown[0]!r}; the controls are {', '.join(CONTROLS)}")
        return [control for control in CONTROLS if control in controls]

    @field_validator("corpora")
    @classmethod
    def _distinct_folders(cls, corpora: dict[str, Corpus]) -> dict[str, Corpus]:
        if len({name.casefold() for name in corpora}) < len(corpora):
            raise ValueError("two corpora have names that differ only in letter case")
        return corpora
