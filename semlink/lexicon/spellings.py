"""The one place where spellings are normalised, so that one role is never two labels."""

import re
from functools import lru_cache

NO_FRAME = "NF"  # SemLink's annotators found that no frame fits
UNDECIDED_FRAME = "IN"

# The roles of VerbNet 3.2, which SemLink 1.2.2c uses, and those that 3.3 and 3.4 added.
VERBNET_ROLES = (
    "Affector", "Agent", "Asset", "Attribute", "Axis", "Beneficiary", "Cause", "Circumstance", "Co-Agent",
    "Co-Patient", "Co-Theme", "Context", "Destination", "Duration", "Eventuality", "Experiencer", "Extent",
    "Final_Time", "Goal", "Initial_Location", "Initial_State", "Instrument", "Location", "Maleficiary", "Manner",
    "Material", "Path", "Patient", "Pivot", "Precondition", "Predicate", "Product", "Recipient", "Reflexive",
    "Result", "Source", "Stimulus", "Subeventuality", "Theme", "Time", "Topic", "Trajectory", "Value",
)  # fmt: skip
_RENAMED = {
    "actor": "Agent", "actor1": "Agent", "actor2": "Co-Agent", "causer": "Cause", "patient1": "Patient",
    "patient2": "Co-Patient", "theme1": "Theme", "theme2": "Co-Theme",
}  # fmt: skip
_MISTYPED = {
    "copatiet": "Co-Patient", "eperiencer": "Experiencer", "intiallocation": "Initial_Location",
    "intialstate": "Initial_State", "patients": "Patient", "ptient": "Patient", "theme000": "Theme",
}  # fmt: skip
_PLACEHOLDERS = ("", "nm", "expired")
_VERBNET = {re.sub("[-_]", "", role).lower(): role for role in VERBNET_ROLES} | _RENAMED | _MISTYPED

_PROPBANK = re.compile(r"((?:[RC]-)*)A(?:RG)?([0-9AM])(-.+)?")
_CLASS = re.compile(r"(?:[^\W\d][\w-]*?-)?(\d+(?:\.\d+)*(?:-\d+)*)")


@lru_cache(maxsize=4096)
def propbank_label(raw: str) -> str:
    """`ARG0` is `A0`, `ARGM-TMP` is `AM-TMP` and `R-ARG0` is `R-A0`. A label of another scheme stays as it is."""
    match = _PROPBANK.fullmatch(raw.upper())
    return raw if match is None else f"{match[1]}A{match[2]}{match[3] or ''}"


@lru_cache(maxsize=4096)
def verbnet_role(raw: str) -> str | None:
    """`co_patient` and `Patient2` are `Co-Patient`. A placeholder is None, and an unknown role keeps its name."""
    key = re.sub(r"[\W_]", "", raw).lower()
    return None if key in _PLACEHOLDERS else _VERBNET.get(key, raw.strip().capitalize())


@lru_cache(maxsize=4096)
def frame_element(raw: str) -> str | None:
    """`buyer` is `Buyer`. Alternatives are one label, whichever comes first: `Recipient/Goal` is `Goal/Recipient`."""
    names = {name.strip().replace(" ", "_").capitalize() for name in raw.split("/")}
    return "/".join(sorted(name for name in names if name.lower() not in _PLACEHOLDERS)) or None


def frame_name(raw: str) -> str:
    """`commerce_buy` is `Commerce_buy`. `NF` and `IN` stay in capitals."""
    name = raw.strip()
    return name.upper() if name.upper() in (NO_FRAME, UNDECIDED_FRAME) else name.capitalize()


@lru_cache(maxsize=4096)
def verbnet_class(raw: str) -> str | None:
    """`give-13.1-1` is `13.1-1`. None for anything without a class number."""
    match = _CLASS.fullmatch(raw.strip())
    return match[1] if match else None


def is_verb_tag(tag: str) -> bool:
    """Verbs' tags start with V in most tag sets, with v in Catalan and Spanish, and with 動詞 in Japanese."""
    return tag.startswith(("V", "v", "動詞"))


def class_lineage(vn_class: str) -> list[str]:
    """A class and the classes above it: `51.3.2-2-1`, `51.3.2-2`, `51.3.2`."""
    parts = vn_class.split("-")
    return ["-".join(parts[:depth]) for depth in range(len(parts), 0, -1)]


@lru_cache(maxsize=32768)
def roleset_lemma(roleset: str) -> str:
    """`give.01` is a sense of `give`, and so is `give_up.07`."""
    return (roleset.rpartition(".")[0] or roleset).partition("_")[0].lower()


@lru_cache(maxsize=32768)
def without_particle(roleset: str) -> str:
    """`pick_up.04` is `pick.04`, as PropBank called it when SemLink 1.2.2c was made."""
    return re.sub(r"_[^.]*(?=\.)", "", roleset)
