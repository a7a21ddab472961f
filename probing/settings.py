"""What a study file, or a call of `probing.probe`, can say about encoders, probes and their analysis."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from semlink.io.settings import Name, Names, Section, distinct
from tasks.comparisons import BUILT_IN_COMPARISONS, Comparison


class Training(Section):
    """The defaults are those of Kuznetsov and Gurevych (2020)."""

    epochs: int = Field(default=20, ge=1)
    batch_size: int = Field(default=32, ge=1)  # sentences
    learning_rate: float = Field(default=0.001, gt=0, allow_inf_nan=False)


class Anchors(Section):
    """The two axes of the anchor map, as patterns over task names."""

    targets: Names = ["role.*"]
    anchors: Names = ["token.ix", "ttype", "lex.unit", "pos", "deprel"]


class Encoding(Section):
    pooling: Literal["auto", "first", "last", "mean"] = "auto"
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    max_memory: dict[str, str] | None = None  # the most that weights may take on each device, as {"0" = "20GiB"}


class Settings(Encoding):
    seeds: Annotated[list[Annotated[int, Field(ge=0)]], AfterValidator(distinct)] = Field(
        default=[1, 2, 3], min_length=1
    )
    controls: Names | None = None  # None leaves it to each control
    control_tasks: Names | None = None  # None is the tasks of comparisons, and users' own datasets
    probe: Training = Field(default_factory=Training)
    anchors: Anchors = Field(default_factory=Anchors)
    verb_tests: list[Literal["verb-class", "unseen-verbs"]] = ["verb-class", "unseen-verbs"]
    slices: Names = []  # beside those that a task brings
    comparisons: dict[Name, Comparison] = {}  # beside the built-in ones
    max_sentences: int | None = Field(default=None, ge=1)  # of each split, for a pilot

    @property
    def all_comparisons(self) -> dict[str, Comparison]:
        return BUILT_IN_COMPARISONS | self.comparisons
