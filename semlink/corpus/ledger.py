"""Account for every predicate and argument of a corpus: probed, or left out for one reason."""

from collections import Counter
from collections.abc import Sequence

import pyarrow as pa

from semlink.align.documents import MISALIGNED
from semlink.align.monotone import AMBIGUOUS
from semlink.align.place_instances import REJECTED
from semlink.align.verbs import NO_INSTANCE, NO_MAP, NOT_A_VERB
from semlink.records import Argument, Predicate, Sentence

PROBED = "probed"
_NO_ROLE, _NO_ELEMENT = "no-verbnet-role", "no-frame-element"
_SCHEMA = pa.schema({"split": pa.string(), "unit": pa.string(), "reason": pa.string(), "count": pa.int64()})


def build_ledger(sentences: Sequence[Sentence], *, has_roles: bool, provisional: bool) -> pa.Table:
    """Each is counted once, under the first reason that holds. The probed arguments are the rows of `role.pb`."""
    counts: Counter[tuple[str, str, str]] = Counter()
    for sentence in sentences:
        for predicate in sentence.predicates:
            reason = _predicate_reason(predicate, has_roles, provisional)
            counts[sentence.split, "predicate", reason] += 1
            for argument in predicate.arguments:
                counts[sentence.split, "argument", _argument_reason(argument, reason)] += 1
        for elided in sentence.elided:
            counts[sentence.split, "argument" if elided.pb else "predicate", "empty-node"] += 1
    splits = list(dict.fromkeys(split for split, _, _ in counts))
    keys = sorted(counts, key=lambda key: (splits.index(key[0]), key[1] != "predicate", key[2] != PROBED, key[2]))
    return pa.Table.from_pylist([dict(zip(_SCHEMA.names, (*key, counts[key]), strict=True)) for key in keys], _SCHEMA)


def _predicate_reason(predicate: Predicate, has_roles: bool, provisional: bool) -> str:
    if predicate.is_probed(has_roles=has_roles, provisional=provisional):
        return PROBED
    numbered = predicate.numbered
    if not predicate.is_verb:
        return NOT_A_VERB
    if not numbered:
        return "no-numbered-argument"
    if predicate.is_complete:
        return "provisional"
    if predicate.status in (NO_INSTANCE, NO_MAP, AMBIGUOUS, MISALIGNED, REJECTED):
        return predicate.status
    if not all(argument.vn for argument in numbered):
        return _NO_ROLE
    return _NO_ELEMENT if predicate.fn_frame else "no-frame"


def _argument_reason(argument: Argument, predicate_reason: str) -> str:
    if argument.pb is None:
        return "no-propbank-role"
    if not argument.is_numbered:
        return "reference-or-continuation" if argument.pb.startswith(("R-", "C-")) else "not-numbered"
    if predicate_reason in (_NO_ROLE, _NO_ELEMENT):
        return _NO_ROLE if not argument.vn else _NO_ELEMENT if not argument.fn else "other-argument-incomplete"
    return predicate_reason
