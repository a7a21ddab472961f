"""The role sets that the tagger compares, which are those of the probes' comparison `roles`."""

from tasks.comparisons import BUILT_IN_COMPARISONS

_ROLES = BUILT_IN_COMPARISONS["roles"]
_TITLES = {task.partition(".")[2]: _ROLES.name_of(task) for task in _ROLES.tasks}
_FORMALISMS = tuple(_TITLES)

REFERENCE, THEMATIC = _FORMALISMS[:2]  # the second is the one that is also reached by mapping, and grouped
# Each further role set covers fewer verbs, so each gets a comparison of its own. The reference alone takes every verb.
COMPARISONS = {"-".join(_FORMALISMS[:size]): _FORMALISMS[:size] for size in (*range(2, len(_FORMALISMS) + 1), 1)}
MAIN_COMPARISON = next(iter(COMPARISONS))

GROUPED = "grouped"


def shuffled(formalism: str) -> str:
    return f"{formalism}-shuffled"


NAMES = _TITLES | {shuffled(formalism): f"shuffled {_TITLES[formalism]}" for formalism in _FORMALISMS[1:]}
