"""What a study may choose about the comparison of role sets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from semlink.io.errors import InputError
from semlink.lexicon.spellings import verbnet_role

SETTINGS = (
    "sense", "no-sense", "no-filter", "no-verb", "unseen-verbs", "mapped-gold", "mapped-frequent", "ood", "grouped",
    "mapped-grouped",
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


@dataclass(frozen=True)
class TaggerSettings:
    settings: tuple[str, ...] = SETTINGS
    groups: Mapping[str, Sequence[str]] | None = None  # group to VerbNet roles; None is `GROUPS`
    ood_genre: str | None = None  # held out where a corpus has no `ood` split; None is its smallest genre
    draws: int = 10  # of verbs, for `unseen-verbs`
    seed: int = 1  # of those draws

    def __post_init__(self) -> None:
        for setting in self.settings:
            if setting not in SETTINGS:
                raise InputError(f"the tagger has no setting {setting!r}", f"Choose from {', '.join(SETTINGS)}.")
        if self.draws < 1 or self.seed < 0:
            raise InputError("the tagger's draws or seed is too small", "Give at least 1 draw and a seed from 0 up.")
        self.group_of_role()

    def group_of_role(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for group, roles in (GROUPS if self.groups is None else self.groups).items():
            for role in filter(None, map(verbnet_role, roles)):
                if found.setdefault(role, group) != group:
                    raise InputError(f"{role} is in the groups {found[role]} and {group}", "Keep it in one of them.")
        return found
