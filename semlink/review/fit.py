"""Refuse decisions that do not fit the corpus: one that reached nothing must not pass for one that was followed."""

from collections import defaultdict
from collections.abc import Sequence

from semlink.align.place_instances import Placed
from semlink.lexicon.lookup import Lexicon
from semlink.records import Sentence
from semlink.review.overrides import Overrides


def check_decisions(decided: Overrides, corpus: Sequence[Sentence], placed: Sequence[Placed], lexicon: Lexicon) -> None:
    if not decided.decisions:
        return
    arguments: dict[str, set[str | None]] = defaultdict(set)
    for predicate in (p for sentence in corpus for p in sentence.predicates if p.is_verb and p.roleset):
        known = arguments[(predicate.roleset or "").lower()]
        if not known:
            known.update(
                pb for statement in lexicon.class_statements(predicate.roleset or "") for pb in statement.labels
            )
        known.update(argument.pb for argument in predicate.numbered)
    instances = {item.annotation.instance.case.lower(): item for item in placed}
    for case, decision in decided.decisions.items():
        if item := instances.get(case):
            target = next((p for p in item.sentence.predicates if p.position == item.placement.position), None)
            if target is None and decision.gives_labels:
                raise decided.fault(decision.row, f"{case} is on no predicate", "Add word=N to say which word it is.")
            known = {argument.pb for argument in target.numbered} if target else set()
        elif case in arguments:
            if decision.word is not None:
                raise decided.fault(decision.row, f"word= places an instance, and {case} is a roleset")
            known = arguments[case]
        elif "@" in case:
            why = (
                "is no SemLink instance of this corpus's sentences"
                if placed
                else "is an instance, and this corpus uses none"
            )
            raise decided.fault(decision.row, f"{case} {why}")
        else:
            raise decided.fault(decision.row, f"no verb of this corpus has the roleset {case!r}")
        if unknown := sorted(decision.roles.keys() - known):
            raise decided.fault(decision.row, f"{case} has no argument {unknown[0]} in this corpus")
