"""What a person can write in a `decision` cell."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches

from semlink.lexicon.spellings import (
    NO_FRAME,
    UNDECIDED_FRAME,
    VERBNET_ROLES,
    frame_element,
    frame_name,
    verbnet_class,
    verbnet_role,
)

SYNTAX = "Write `reject`, or any of word=9, class=9.10, frame=Giving, A0=Agent and A0=Agent;Donor, with spaces between."
_ARGUMENT = re.compile(r"a(?:rg)?([0-9])")
_NAME = re.compile(r"[^\W\d][\w/-]*")


@dataclass
class Decision:
    row: int = 0
    reject: bool = False
    word: int | None = None  # the corpus's own ID, counted from 1
    vn_class: str | None = None
    frame: str | None = None
    roles: dict[str, str] = field(default_factory=dict)
    elements: dict[str, str] = field(default_factory=dict)

    @property
    def gives_labels(self) -> bool:
        return bool(self.vn_class or self.frame or self.roles)

    def add(self, text: str) -> None:
        """Take in a cell's items. A ValueError says what is malformed, or what contradicts an earlier item."""
        for item in re.sub(r"\s*([=;])\s*", r"\1", " ".join(text.replace(",", " ").split())).split():
            key, _, value = item.partition("=")
            key = key.lower()
            if item.lower() == "reject":
                self.reject = True
            elif key == "word" and re.fullmatch("[0-9]{1,9}", value):
                self.word = int(_agree(item, self.word and str(self.word), str(int(value))))
            elif key == "class" and (vn_class := verbnet_class(value)):
                self.vn_class = _agree(item, self.vn_class, vn_class)
            elif key == "frame" and _NAME.fullmatch(value) and frame_name(value) != UNDECIDED_FRAME:
                self.frame = _agree(item, self.frame, frame_name(value))
            elif number := _ARGUMENT.fullmatch(key):
                self._add_label(item, f"A{number[1]}", value)
            else:
                raise ValueError(f"{item!r} is not a decision")
        if self.reject and (self.word is not None or self.gives_labels):
            raise ValueError("`reject` contradicts every other decision")
        if self.frame == NO_FRAME and self.elements:
            raise ValueError("frame=NF contradicts giving a frame element")

    def _add_label(self, item: str, pb: str, value: str) -> None:
        role, separator, element = value.partition(";")
        vn, fn = verbnet_role(role), frame_element(element)
        if not (vn and _NAME.fullmatch(role)) or (separator and not (fn and _NAME.fullmatch(element))):
            raise ValueError(f"{item!r} is not a decision")
        if vn not in VERBNET_ROLES and (close := get_close_matches(vn, VERBNET_ROLES, n=1, cutoff=0.8)):
            raise ValueError(f"{role!r} is not a VerbNet role, but {close[0]} is")
        self.roles[pb] = _agree(item, self.roles.get(pb), vn)
        if fn:
            self.elements[pb] = _agree(item, self.elements.get(pb), fn)


def _agree(item: str, earlier: object, value: str) -> str:
    if earlier is not None and earlier != value:
        raise ValueError(f"{item!r} contradicts the earlier {earlier}")
    return value
