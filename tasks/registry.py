"""A task is one function from a sentence to examples, and a line in `TASKS`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

from semlink.io.errors import InputError
from semlink.io.registry import Registry
from semlink.io.settings import did_you_mean
from semlink.records import FORMALISMS, Sentence
from tasks import functions
from tasks.example import Example, Phrase

__all__ = ["BUILT_IN", "NLI", "SPR_TASKS", "TASKS", "Example", "Phrase", "Task", "register_task", "task_names"]

COMMONEST_LABELS = 250
NLI = "nli"
AGENT_PROPERTIES = ("instigation", "volition", "awareness", "sentient", "change_of_location", "exists_as_physical")
PATIENT_PROPERTIES = ("created", "destroyed", "changes_possession", "change_of_state", "stationary")
SPR_TASKS = {f"spr.{name}": name for name in AGENT_PROPERTIES + PATIENT_PROPERTIES}


def _supported(sentences: Sequence[Sentence]) -> None:
    return None


@dataclass(frozen=True)
class Task:
    examples: Callable[[Sentence], Iterable[Example]]
    regression: bool = False
    max_labels: int | None = None  # keep the rows of this many of the commonest training labels
    formalism: str | None = None  # a role task, which is shown only the predicates that are probed
    slices: Sequence[str] = ()  # the columns that it is always reported by
    obstacle: Callable[[Sequence[Sentence]], str | None] = _supported  # why a corpus cannot support it
    unlabelled: str = "no label"  # what an example without a label is counted as


def _lacks_relations(sentences: Sequence[Sentence]) -> str | None:
    found = any(deprel != "_" for sentence in sentences for deprel in sentence.gold.deprels)
    return None if found else "the corpus has no dependency relations"


def _lacks_spans(sentences: Sequence[Sentence]) -> str | None:
    found = any(a.span for sentence in sentences for predicate in sentence.predicates for a in predicate.numbered)
    return None if found else "the corpus has no argument spans (the key `spans`)"


def _of_formalisms(prefix: str, examples: Callable[[str, Sentence], Iterable[Example]], **more: Any) -> dict[str, Task]:
    return {
        f"{prefix}.{name}": Task(partial(examples, name), formalism=name, slices=functions.ROLE_SLICES, **more)
        for name in FORMALISMS
    }


TASKS = Registry(
    "task",
    {
        "token.ix": Task(functions.token_index, regression=True),
        "ttype": Task(functions.token_type, max_labels=COMMONEST_LABELS),
        "lex.unit": Task(functions.lexical_unit, max_labels=COMMONEST_LABELS),
        "pos": Task(functions.part_of_speech),
        "deprel": Task(functions.dependency_relation, obstacle=_lacks_relations),
        **_of_formalisms("role", functions.role),
        **_of_formalisms("span", functions.role_span, obstacle=_lacks_spans, unlabelled="the argument has no span"),
    },
)
BUILT_IN = (*TASKS, *SPR_TASKS, NLI)


def register_task(
    name: str,
    examples: Callable[[Sentence], Iterable[Example]],
    *,
    regression: bool = False,
    max_labels: int | None = None,
    slices: Sequence[str] = (),
) -> None:
    """Add a task, which runs on the same sentences as the word tasks."""
    check_name(name, taken=[*BUILT_IN, *(other for other in TASKS.added if other != name)])
    TASKS.register(name, Task(examples, regression, max_labels, slices=tuple(slices)))


def tree_tasks(trees: Iterable[str]) -> dict[str, Task]:
    """A task for each further dependency analysis of a corpus."""
    return {
        f"deprel.{tree}": Task(partial(functions.dependency_relation, tree=tree), unlabelled=f"no relation in {tree}")
        for tree in trees
    }


def check_name(name: str, taken: Sequence[str]) -> None:
    """A task's name becomes a file's, and some file systems ignore letter case."""
    if name.lower() in (other.lower() for other in taken):
        raise InputError(f"there is already a task named {name!r}", "Give yours another name.")
    if not (name[:1].isalnum() and all(letter.isalnum() or letter in "._-" for letter in name)):
        raise InputError(f"{name!r} cannot name a task", "Use letters and digits, with . _ or - between them.")


def task_names(trees: Iterable[str] = ()) -> list[str]:
    """The tasks of a treebank that has these further analyses."""
    after = BUILT_IN.index("deprel") + 1
    return [*BUILT_IN[:after], *tree_tasks(trees), *BUILT_IN[after:], *TASKS.added]


def select(names: Iterable[str], patterns: Sequence[str] | None) -> list[str]:
    """The names that match a pattern such as `role.*`, or all of them if there is no list."""
    return [name for name in names if patterns is None or any(fnmatchcase(name, pattern) for pattern in patterns)]


def suggest(name: str, known: Sequence[str], kind: str = "tasks") -> str:
    """The remedy for a name that is not among `known`."""
    return f"{did_you_mean(name, known)}The {kind} are: {', '.join(known)}."
