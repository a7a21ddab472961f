"""A comparison: several labellings of the same items, and the words and colours that people know them by."""

from collections.abc import Mapping
from itertools import combinations
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from semlink.io.settings import Names, Section

Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]


class Comparison(Section):
    tasks: Names = Field(min_length=2)  # the first is the reference
    names: dict[str, str] = {}  # by task
    colours: dict[str, Colour] = {}
    noun: str = "labelling"  # what each task is one of
    src: str | None = None  # what people call each side
    tgt: str | None = None
    side: Literal["src", "tgt"] = "src"  # whose mix the verdict is about
    controls: Names | None = None  # those of the study's controls that it runs; None is all

    @model_validator(mode="after")
    def _names_its_own_tasks(self) -> Self:
        if stray := (self.names.keys() | self.colours.keys()) - set(self.tasks):
            raise ValueError(f"{min(stray)} has a name or a colour, but is not among `tasks`")
        return self

    @property
    def reference(self) -> str:
        return self.tasks[0]

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """Each task with each baseline, which is any task before it."""
        return [(task, baseline) for baseline, task in combinations(self.tasks, 2)]

    def name_of(self, task: str) -> str:
        return self.names.get(task, task)

    def side_name(self, side: str) -> str:
        return getattr(self, side) or f"{side} word"


def _of_formalisms(prefix: str, argument: str, controls: list[str] | None = None) -> Comparison:
    names = {f"{prefix}.pb": "PropBank", f"{prefix}.vn": "VerbNet", f"{prefix}.fn": "FrameNet"}
    return Comparison(
        tasks=list(names), names=names, noun="formalism", src="predicate", tgt=argument, controls=controls
    )


BUILT_IN_COMPARISONS = {
    "roles": _of_formalisms("role", "argument"),
    "spans": _of_formalisms("span", "argument span", ["majority", "shuffled-lexicon", "resampled-verbs"]),
}


def read_comparisons(corpus_folder: Path, declared: Mapping[str, Comparison]) -> dict[str, Comparison]:
    """Those of `declared` that were paired in a corpus, with the names of their datasets there as `tasks`."""
    from semlink.parquet import read_table

    paired = read_table(corpus_folder / "comparisons.parquet").to_pylist()
    found = {}
    for name, comparison in declared.items():
        if datasets := {row["task"]: row["dataset"] for row in paired if row["comparison"] == name}:
            names = {dataset: comparison.name_of(task) for task, dataset in datasets.items()}
            colours = {datasets[task]: colour for task, colour in comparison.colours.items() if task in datasets}
            found[name] = comparison.model_copy(update={"tasks": list(names), "names": names, "colours": colours})
    return found
