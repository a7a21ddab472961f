"""A predicate's spans in each formalism, and the two ways to write spans with a cell for each word."""

import re
from collections.abc import Iterable

from semlink.records import Predicate, Span

PARTS_OF_THE_PREDICATE = ("V", "C-V")
_NUMBERED = re.compile(r"((?:[RC]-)*)(A\d)")


def spans_in(predicate: Predicate, formalism: str) -> list[Span] | None:
    """The spans with each number replaced by its role in `formalism`, so that R-A0 may be R-Agent.

    V and modifiers keep their labels. None if the predicate has no spans, or a number has no role.
    """
    if predicate.spans is None or formalism == "pb":
        return predicate.spans
    roles = {argument.pb: getattr(argument, formalism) for argument in predicate.arguments}
    spans = []
    for span in predicate.spans:
        if match := _NUMBERED.fullmatch(span.label):
            if not (role := roles.get(match[2])):
                return None
            span = Span(span.start, span.end, match[1] + role)
        spans.append(span)
    return spans


def bracket_column(spans: Iterable[Span], length: int) -> list[str]:
    """Cells such as `(A0*`, `*` and `*)`. Of two spans over the same words, the first is the outer one."""
    cells = ["*"] * length
    for start, end, label in reversed(_outer_first(spans)):
        cells[start] = f"({label}{cells[start]}"
        cells[end - 1] += ")"
    return cells


def bio_tags(spans: Iterable[Span], length: int) -> list[str]:
    """Tags such as `B-A0`, `I-A0` and `O`. They cannot nest, so a word has that of its innermost span."""
    tags = ["O"] * length
    for start, end, label in _outer_first(spans):
        tags[start:end] = [f"B-{label}"] + [f"I-{label}"] * (end - start - 1)
    return tags


def _outer_first(spans: Iterable[Span]) -> list[Span]:
    return sorted(spans, key=lambda span: (span.start, -span.end))
