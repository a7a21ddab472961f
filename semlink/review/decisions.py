"""What a person can write in a `decision` cell."""

import re
from dataclasses import dataclass, field

from semlink.lexicon.spellings import (
    NO_FRAME,
    UNDECIDED_FRAME,
    frame_element,
    frame_name,
    verbnet_class,
    verbnet_role,
)

SYNTAX = (
    "Write `reject`, or any of a candidate's number, word=9, class=9.10, frame=Giving, A0=Agent and A0=Agent;Donor, "
    "with spaces between."
)
_ARGUMENT = re.compile(r"a(?:rg)?([0-9])")
_NAME = re.compile(r"[^\W\d][\w/-]*")
NEW = "new:"  # marks a name that no source has
_MARK = re.compile(NEW, re.IGNORECASE)

CLASS, FRAME, ROLE, ELEMENT = "VerbNet class", "frame", "VerbNet role", "frame element"
Name = tuple[str, str]  # one of these four kinds, and a name of that kind


@dataclass
class Decision:
    row: int = 0
    reject: bool = False
    word: int | None = None  # the corpus's own ID, counted from 1
    vn_class: str | None = None
    frame: str | None = None
    roles: dict[str, str] = field(default_factory=dict)
    elements: dict[str, str] = field(default_factory=dict)
    new_names: set[Name] = field(default_factory=set)  # those with the mark

    @property
    def gives_labels(self) -> bool:
        return bool(self.vn_class or self.frame or self.roles)

    @property
    def names(self) -> list[Name]:
        names = [(CLASS, self.vn_class), (FRAME, self.frame), *((ROLE, role) for role in self.roles.values())]
        names += [(ELEMENT, name) for element in self.elements.values() for name in element.split("/")]
        return [(kind, name) for kind, name in names if name]

    def add(self, text: str) -> None:
        """Take in a cell's items. A ValueError says what is malformed, or what contradicts an earlier item."""
        for item in split_items(text):
            key, _, raw = item.partition("=")
            key, value = key.lower(), _MARK.sub("", raw)
            if item.lower() == "reject":
                self.reject = True
            elif key == "word" and re.fullmatch("[0-9]{1,9}", raw):
                self.word = int(_agree(item, self.word and str(self.word), str(int(raw))))
            elif key == "class" and (vn_class := verbnet_class(value)):
                self.vn_class = _agree(item, self.vn_class, vn_class)
                self._note_mark(raw, CLASS, vn_class)
            elif key == "frame" and _NAME.fullmatch(value) and frame_name(value) != UNDECIDED_FRAME:
                self.frame = _agree(item, self.frame, frame_name(value))
                self._note_mark(raw, FRAME, self.frame)
            elif number := _ARGUMENT.fullmatch(key):
                self._add_label(item, f"A{number[1]}", raw)
            else:
                raise ValueError(f"{item!r} is not a decision")
        if self.reject and (self.word is not None or self.gives_labels):
            raise ValueError("`reject` contradicts every other decision")
        if self.frame == NO_FRAME and self.elements:
            raise ValueError("frame=NF contradicts giving a frame element")

    def _add_label(self, item: str, pb: str, value: str) -> None:
        raw_role, separator, raw_element = value.partition(";")
        role, element = _MARK.sub("", raw_role), _MARK.sub("", raw_element)
        vn, fn = verbnet_role(role), frame_element(element)
        if not (vn and _NAME.fullmatch(role)) or (separator and not (fn and _NAME.fullmatch(element))):
            raise ValueError(f"{item!r} is not a decision")
        self.roles[pb] = _agree(item, self.roles.get(pb), vn)
        self._note_mark(raw_role, ROLE, vn)
        if fn:
            self.elements[pb] = _agree(item, self.elements.get(pb), fn)
            self._note_mark(raw_element, ELEMENT, *fn.split("/"))

    def _note_mark(self, raw: str, kind: str, *names: str) -> None:
        if _MARK.search(raw):
            self.new_names.update((kind, name) for name in names)


def split_items(text: str) -> list[str]:
    return re.sub(r"\s*([=;:])\s*", r"\1", " ".join(text.replace(",", " ").split())).split()


def _agree(item: str, earlier: object, value: str) -> str:
    if earlier is not None and earlier != value:
        raise ValueError(f"{item!r} contradicts the earlier {earlier}")
    return value
