"""What a study may choose about the comparison of role sets."""

from collections.abc import Mapping, Sequence
from typing import Self

from pydantic import Field, field_validator, model_validator

from semlink.io.settings import Names, Section
from semlink.lexicon.spellings import verbnet_role

SETTINGS = (
    "sense", "no-sense", "no-filter", "no-verb", "unseen-verbs", "mapped-gold", "mapped-frequent", "ood", "grouped",
    "mapped-grouped", "shuffled-lexicon",
)  # fmt: skip

# Our reading: the paper names the first two groups and takes five from Yi, Loper and Palmer (2007), but lists none.
GROUPS: Mapping[str, Sequence[str]] = {
    "Agent-Experiencer": ("Agent", "Experiencer", "Pivot", "Affector"),
    "Theme-Topic-Patient": ("Theme", "Topic", "Patient", "Co-Theme", "Reflexive"),
    "Goal": (
        "Recipient", "Destination", "Location", "Source", "Material", "Beneficiary", "Goal", "Initial_Location",
        "Initial_State", "Maleficiary", "Path", "Trajectory", "Axis",
    ),
    "Extent": ("Extent", "Asset", "Value", "Time", "Duration", "Final_Time"),
    "Attribute": (
        "Predicate", "Attribute", "Manner", "Eventuality", "Subeventuality", "Circumstance", "Context", "Precondition",
    ),
    "Product": ("Product", "Result", "Co-Patient"),
    "Instrument": ("Instrument", "Cause", "Stimulus", "Co-Agent"),
}  # fmt: skip


class TaggerSettings(Section):
    settings: Names = list(SETTINGS)
    groups: dict[str, list[str]] | None = None  # group to VerbNet roles; None is `GROUPS`
    ood_genre: str | None = None  # held out where a corpus has no `ood` split; None is its smallest genre
    draws: int = Field(default=10, ge=1)  # of verbs, for `unseen-verbs`
    seed: int = Field(default=1, ge=0)  # of those draws, and of the shuffled lexicon

    @field_validator("settings")
    @classmethod
    def _known_settings(cls, settings: list[str]) -> list[str]:
        if unknown := [setting for setting in settings if setting not in SETTINGS]:
            raise ValueError(f"the tagger has no setting {unknown[0]!r}; choose from {', '.join(SETTINGS)}")
        return settings

    @model_validator(mode="after")
    def _groups_are_disjoint(self) -> Self:
        self.group_of_role()
        return self

    def group_of_role(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for group, roles in (GROUPS if self.groups is None else self.groups).items():
            for role in filter(None, map(verbnet_role, roles)):
                if found.setdefault(role, group) != group:
                    raise ValueError(f"{role} is in the groups {found[role]} and {group}; keep it in one of them")
        return found
