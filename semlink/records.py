"""An annotated sentence. Word positions count from 0 and a missing label is None."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

SPLITS = ("train", "dev", "test", "ood")
FORMALISMS = ("pb", "vn", "fn")
ROOT = -1  # the head of a word that has none

_NUMBERED = re.compile(r"A\d")


class Span(NamedTuple):
    start: int
    end: int  # excluded
    label: str


@dataclass(slots=True)
class Argument:
    position: int
    pb: str | None  # None only where parallel files give the argument in another formalism alone
    vn: str | None = None
    fn: str | None = None
    source: str | None = None  # where `vn` came from
    fn_source: str | None = None
    provisional: bool = False  # `vn` or `fn` is a best guess that no annotation confirms
    span: tuple[int, int] | None = None  # the start and end of the annotated span that `position` heads

    @property
    def is_numbered(self) -> bool:
        return self.pb is not None and _NUMBERED.fullmatch(self.pb) is not None


@dataclass(slots=True)
class Predicate:
    position: int
    roleset: str | None
    is_verb: bool
    arguments: list[Argument] = field(default_factory=list)
    vn_class: str | None = None
    fn_frame: str | None = None
    semlink_terminal: int | None = None
    status: str = "unlabelled"
    spans: list[Span] | None = None  # all that are annotated, in order, with labels such as V, A0, AM-TMP and C-A1

    @property
    def numbered(self) -> list[Argument]:
        return [argument for argument in self.arguments if argument.is_numbered]

    @property
    def is_complete(self) -> bool:
        """A verb with a numbered argument, each of which has a VerbNet role and a frame element."""
        numbered = self.numbered
        return self.is_verb and bool(numbered) and all(argument.vn and argument.fn for argument in numbered)

    @property
    def is_provisional(self) -> bool:
        return any(argument.provisional for argument in self.numbered)

    def is_probed(self, *, has_roles: bool, provisional: bool) -> bool:
        """Whether the role tasks have rows for it. Without `has_roles`, the corpus has PropBank's labels only."""
        if not has_roles:
            return self.is_verb and bool(self.numbered)
        return self.is_complete and (provisional or not self.is_provisional)


@dataclass(slots=True)
class Syntax:
    """One value per word in each list."""

    lemmas: list[str]
    tags: list[str]  # the language's own tag set
    features: list[str]  # morphology as the corpus spells it, "_" for none
    heads: list[int]
    deprels: list[str]


@dataclass(slots=True)
class Sentence:
    """`split` and `id` together name a sentence in its corpus."""

    split: str
    id: str
    words: list[str]
    gold: Syntax
    predicted: Syntax | None = None  # None where the corpus has none, or only copies of the gold columns
    predicates: list[Predicate] = field(default_factory=list)
    annotated: bool = True  # False where nobody looked for predicates
    genre: str | None = None
    spaces: list[bool] | None = None  # whether a space follows each word; None where the corpus does not say
    constituents: list[Span] | None = None  # the phrase-structure tree above the tags, parents before children
    trees: dict[str, Syntax] = field(default_factory=dict)  # further dependency analyses, by name
    syntax_origin: str = "gold"  # of `gold` and `constituents`: "gold", "predicted" (by a parser) or "unstated"
