"""Refuse a class, frame, role or element that no source has, since a slip of the finger would become a label."""

import logging
from collections.abc import Collection
from difflib import get_close_matches

from semlink.lexicon.lookup import Lexicon
from semlink.lexicon.spellings import NO_FRAME, VERBNET_ROLES, class_lineage, frame_element
from semlink.review.decisions import CLASS, ELEMENT, FRAME, NEW, ROLE
from semlink.review.overrides import Overrides

_NEAR = 0.8
_FEWEST_FRAMES = 10  # maps with fewer are a sketch, and that they lack a name says nothing

log = logging.getLogger("roleprobe")


def check_names(decided: Overrides, lexicon: Lexicon) -> None:
    """A sheet that was written before there was a mark for new names is refused only for near misses."""
    if not decided.decisions:
        return
    known = _known_names(lexicon)
    is_lenient = decided.is_unmarked or len(known[FRAME]) < _FEWEST_FRAMES
    faults = []
    for (kind, name), row in decided.names.items():
        if name in known[kind] or (kind, name) in decided.vouched:
            continue
        if is_lenient and not _nearest(name, known[kind], _NEAR):
            log.warning(
                "%s:%d: no source has the %s %s. If it is meant, write %s%s.", decided.path, row, kind, name, NEW, name
            )
        else:
            hint = "".join(f" (the nearest is {near})" for near in _nearest(name, known[kind], 0))
            faults.append((row, name, f"no source has the {kind} {name}{hint}"))
    if faults:
        (row, name, problem), *others = faults
        problem += "".join(f"; row {number}: {text}" for number, _, text in others[:20])
        raise decided.fault(row, problem, f"Correct the name. If it is meant to be new, mark it once: {NEW}{name}.")


def _nearest(name: str, known: Collection[str], cutoff: float) -> list[str]:
    return get_close_matches(name, sorted(known), n=1, cutoff=cutoff)


def _known_names(lexicon: Lexicon) -> dict[str, set[str]]:
    def values(column: str) -> set[str]:
        columns = (table[column] for table in lexicon.tables.values() if column in table.column_names)
        return {value for found in columns for value in found.unique().to_pylist() if value}

    return {
        CLASS: {name for vn_class in values("vn_class") for name in class_lineage(vn_class)},
        FRAME: values("frame") | {NO_FRAME},
        ROLE: values("vn") | set(VERBNET_ROLES),
        ELEMENT: {name for element in values("fn") for name in (frame_element(element) or "").split("/")},
    }
