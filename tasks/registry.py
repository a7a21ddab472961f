"""A task is one function from a sentence to examples, and a line in `TASKS`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial

from semlink.io.errors import InputError
from semlink.records import FORMALISMS, Sentence
from tasks import functions
from tasks.functions import Example

__all__ = ["BUILT_IN", "NLI", "SPR_TASKS", "TASKS", "Example", "Task", "register_task", "select", "task_names"]

COMMONEST_LABELS = 250
NLI = "nli"
AGENT_PROPERTIES = ("instigation", "volition", "awareness", "sentient", "change_of_location", "exists_as_physical")
PATIENT_PROPERTIES = ("created", "destroyed", "changes_possession", "change_of_state", "stationary")
SPR_TASKS = {f"spr.{name}": name for name in AGENT_PROPERTIES + PATIENT_PROPERTIES}


@dataclass(frozen=True)
class Task:
    examples: Callable[[Sentence], Iterable[Example]]
    regression: bool = False
    max_labels: int | None = None  # keep the rows of this many of the commonest training labels
    formalism: str | None = None  # a role task, which is shown only the predicates that are probed


TASKS: dict[str, Task] = {
    "token.ix": Task(functions.token_index, regression=True),
    "ttype": Task(functions.token_type, max_labels=COMMONEST_LABELS),
    "lex.unit": Task(functions.lexical_unit, max_labels=COMMONEST_LABELS),
    "pos": Task(functions.part_of_speech),
    "deprel": Task(functions.dependency_relation),
    **{f"role.{name}": Task(partial(functions.role, name), formalism=name) for name in FORMALISMS},
}
BUILT_IN = (*TASKS, *SPR_TASKS, NLI)


def register_task(
    name: str,
    examples: Callable[[Sentence], Iterable[Example]],
    *,
    regression: bool = False,
    max_labels: int | None = None,
) -> None:
    """Add a task, which runs on the same sentences as the word tasks."""
    check_name(name, taken=BUILT_IN)
    TASKS[name] = Task(examples, regression, max_labels)


def check_name(name: str, taken: Sequence[str]) -> None:
    """A task's name becomes a file's, and some file systems ignore letter case."""
    if name.lower() in (other.lower() for other in taken):
        raise InputError(f"there is already a task named {name!r}", "Give yours another name.")
    if not (name[:1].isalnum() and all(letter.isalnum() or letter in "._-" for letter in name)):
        raise InputError(f"{name!r} cannot name a task", "Use letters and digits, with . _ or - between them.")


def task_names() -> list[str]:
    return [*BUILT_IN, *(name for name in TASKS if name not in BUILT_IN)]


def select(names: Iterable[str], patterns: Sequence[str] | None) -> list[str]:
    """The names that match a pattern such as `role.*`, or all of them if there is no list."""
    return [name for name in names if patterns is None or any(fnmatchcase(name, pattern) for pattern in patterns)]
