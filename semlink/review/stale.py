"""Refuse decisions that do not fit the corpus: one that reached nothing must not pass for one that was followed."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches

from semlink.align.place_instances import Placed
from semlink.lexicon.lookup import Lexicon
from semlink.lexicon.spellings import NO_FRAME
from semlink.records import Sentence
from semlink.review.overrides import Overrides


def check_decisions(decided: Overrides, corpus: Sequence[Sentence], placed: Sequence[Placed], lexicon: Lexicon) -> None:
    if not decided.decisions:
        return
    arguments: dict[str, set[str | None]] = defaultdict(set)
    for predicate in (p for sentence in corpus for p in sentence.predicates if p.is_verb and p.roleset):
        known = arguments[(predicate.roleset or "").lower()]
        if not known:
            known.update(pb for claim in lexicon.class_claims(predicate.roleset or "") for pb in claim.labels)
        known.update(argument.pb for argument in predicate.numbered)
    instances = {item.annotation.instance.case.lower(): item for item in placed}
    frames = {NO_FRAME}.union(
        *(t["frame"].unique().to_pylist() for t in lexicon.tables.values() if "frame" in t.column_names)
    )
    for case, decision in decided.decisions.items():
        if item := instances.get(case):
            target = next((p for p in item.sentence.predicates if p.position == item.placement.position), None)
            if target is None and decision.gives_labels:
                raise decided.fault(decision, f"{case} is on no predicate", "Add word=N to say which word it is.")
            known = {argument.pb for argument in target.numbered} if target else set()
        elif case in arguments:
            if decision.word is not None:
                raise decided.fault(decision, f"word= places an instance, and {case} is a roleset")
            known = arguments[case]
        elif "@" in case:
            why = (
                "is no SemLink instance of this corpus's sentences"
                if placed
                else "is an instance, and this corpus uses none"
            )
            raise decided.fault(decision, f"{case} {why}")
        else:
            raise decided.fault(decision, f"no verb of this corpus has the roleset {case!r}")
        if unknown := sorted(decision.roles.keys() - known):
            raise decided.fault(decision, f"{case} has no argument {unknown[0]} in this corpus")
        # A mistyped frame has no elements, so its predicates would leave the role tasks unnoticed.
        unknown_frame = decision.frame not in frames and not decision.elements and decision.frame
        if unknown_frame and (close := get_close_matches(unknown_frame, sorted(frames), n=1, cutoff=0.8)):
            remedy = f"Write frame={close[0]}, or give the frame's elements as in A0=Agent;Donor."
            raise decided.fault(decision, f"no source has the frame {unknown_frame}", remedy)
