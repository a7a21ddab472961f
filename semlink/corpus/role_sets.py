"""Where a predicate keeps each formalism's sense and roles, for code that treats all formalisms alike."""

from semlink.records import Predicate, Span

SENSE_FIELDS = {"pb": "roleset", "vn": "vn_class", "fn": "fn_frame"}


def sense_in(predicate: Predicate, formalism: str) -> str | None:
    return getattr(predicate, SENSE_FIELDS[formalism])


def heads_in(predicate: Predicate, formalism: str) -> list[Span] | None:
    """The head of each argument that PropBank labels, as a span of one word. None if a numbered one has no role.

    Adjuncts are PropBank's in every formalism. R-A0 takes the role of A0, and stays R-A0 if that has none.
    """
    roles = {str(argument.pb): getattr(argument, formalism) for argument in predicate.numbered}
    linked = {f"{link}-{number}": f"{link}-{role}" for number, role in roles.items() for link in "RC"}
    heads = [
        Span(one.position, one.position + 1, getattr(one, formalism) if one.is_numbered else linked.get(one.pb, one.pb))
        for one in sorted(predicate.arguments, key=lambda argument: argument.position)
        if one.pb is not None
    ]
    return heads if all(head.label for head in heads) else None
