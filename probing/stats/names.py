"""How tasks and encoders are named and ordered wherever people read them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from tasks.comparisons import BUILT_IN_COMPARISONS
from tasks.registry import AGENT_PROPERTIES, NLI, SPR_TASKS

WORD_TASKS = ("token.ix", "ttype", "lex.unit", "pos", "deprel")
SIDES = ("src", "tgt")

# As Kuznetsov and Gurevych (2020) divide them: A is Proto-Agent and P is Proto-Patient.
PROTO_ROLES = {task: "A" if name in AGENT_PROPERTIES else "P" for task, name in SPR_TASKS.items()}
_COMPARED = [task for comparison in BUILT_IN_COMPARISONS.values() for task in comparison.tasks]
_TASK_RANK = {task: rank for rank, task in enumerate((*WORD_TASKS, *_COMPARED, *PROTO_ROLES, NLI))}


def in_order(tasks: Iterable[str]) -> list[str]:
    """The distinct tasks, from the surface to the sentence, then the user's own."""
    return sorted(set(tasks), key=lambda task: (_TASK_RANK.get(task, len(_TASK_RANK)), task))


def mix_names(tasks: Iterable[str], sides: Iterable[str]) -> dict[tuple[str, str], str]:
    """The distinct (task, side) pairs in order, each with its name. A task with one side needs no more than its own."""
    mixes = set(zip(tasks, sides, strict=True))
    return {
        (task, side): f"{task} {side}" if (task, "tgt") in mixes else task
        for task in in_order(task for task, _ in mixes)
        for side in SIDES
        if (task, side) in mixes
    }


def property_name(task: str) -> str:
    name = task.removeprefix("spr.").replace("_", " ")
    return f"{name} ({PROTO_ROLES[task]})" if task in PROTO_ROLES else name


def short_names(encoders: Sequence[str]) -> dict[str, str]:
    """The last part of each hub name or folder, numbered where two would be alike."""
    names = {encoder: re.split(r"[/\\]", encoder.rstrip("/\\"))[-1] for encoder in encoders}
    uses = Counter(slug(name) for name in names.values())
    return {
        encoder: name if uses[slug(name)] == 1 else f"{name} ({number})"
        for number, (encoder, name) in enumerate(names.items(), 1)
    }


def slug(*parts: str) -> str:
    """A file stem that LaTeX and every file system accept."""
    return "-".join(re.sub(r"\W+", "-", part.lower()).strip("-") for part in parts)
