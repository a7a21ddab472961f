"""An annotated sentence. Word positions count from 0 and a missing label is None."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

SPLITS = ("train", "dev", "test", "ood")
FORMALISMS = ("pb", "vn", "fn")
ROOT = -1  # the head of a word that has none

_NUMBERED = re.compile(r"A\d")


class Span(NamedTuple):
    """The words `words[start:end]`, as a phrase such as NP or an argument such as A0."""

    start: int
    end: int
    label: str


class Elided(NamedTuple):
    """A predicate, or with `pb` an argument of it, that has no position because one of the two is an empty node."""

    predicate: str  # a word form, as `argument` is
    roleset: str
    pb: str | None = None
    argument: str | None = None


@dataclass(slots=True)
class Argument:
    """A head word's role. A reader gives `position`, `pb` and perhaps `span`, and alignment adds the rest.

    PropBank's labels are spelled A0, AM-TMP, C-A1 and R-A0, as `semlink.lexicon.spellings.propbank_label` gives them.
    """

    position: int
    pb: str | None  # None only where parallel files give the argument in another formalism alone
    vn: str | None = None  # a VerbNet role, such as Agent
    fn: str | None = None  # a frame element, such as Speaker
    source: str | None = None  # where `vn` came from
    fn_source: str | None = None
    provisional: bool = False  # `vn` or `fn` is a best guess that no annotation confirms
    span: tuple[int, int] | None = None  # of the annotated span that holds `position`; several heads may share one
    thematic_role: str | None = None  # the corpus's own, as "agt" in Catalan's arg0-agt

    @property
    def is_numbered(self) -> bool:
        return self.pb is not None and _NUMBERED.fullmatch(self.pb) is not None


@dataclass(slots=True)
class Predicate:
    """A word with arguments. A reader gives the first four fields and perhaps `spans`, and alignment adds the rest."""

    position: int
    roleset: str | None  # such as give.01; None where the corpus has no senses
    is_verb: bool  # only verbs get VerbNet roles and frame elements, and only verbs are probed
    arguments: list[Argument] = field(default_factory=list)
    vn_class: str | None = None
    fn_frame: str | None = None
    semlink_terminal: int | None = None  # its place in SemLink's instance, which counts the Treebank's traces
    status: str = "unlabelled"  # how it got its labels, or why it has none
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
    """One value per word in each list. Without a tree, every head is `ROOT`; without relations, each is "_"."""

    lemmas: list[str]
    tags: list[str]  # the language's own tag set
    features: list[str]  # morphology as the corpus spells it, "_" for none
    heads: list[int]  # positions, or `ROOT`
    deprels: list[str]  # each word's relation to its head


@dataclass(slots=True)
class Sentence:
    """What a reader yields and a task is given. `split` and `id` together name it in its corpus."""

    split: str
    id: str
    words: list[str]
    gold: Syntax  # the analysis that tasks read
    predicted: Syntax | None = None  # None where the corpus has none, or only copies of the gold columns
    predicates: list[Predicate] = field(default_factory=list)
    annotated: bool = True  # False where nobody looked for predicates
    genre: str | None = None
    spaces: list[bool] | None = None  # whether a space follows each word; None where the corpus does not say
    constituents: list[Span] | None = None  # the phrases, parents first; the first is TOP, over all the words
    trees: dict[str, Syntax] = field(default_factory=dict)  # further dependency analyses, by the study's names
    syntax_origin: str = "gold"  # of `gold` and `constituents`: "gold", "predicted" (by a parser) or "unstated"
    elided: list[Elided] = field(default_factory=list)  # counted in the ledger, and never probed
