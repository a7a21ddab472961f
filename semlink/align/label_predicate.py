"""One predicate's VerbNet roles and frame elements: from its instance, then the maps, and a person's word over both."""

from dataclasses import replace
from functools import cache

from semlink.lexicon.instances import Annotation
from semlink.lexicon.links import INSTANCE, OVERRIDE, PROVISIONAL
from semlink.lexicon.lookup import Choice, Lexicon
from semlink.lexicon.spellings import NO_FRAME
from semlink.records import Predicate
from semlink.review.decisions import Decision

_NO_DECISION = Decision()


def combine(general: Decision | None, specific: Decision | None) -> Decision:
    """An instance's decision beats its roleset's, item by item."""
    if specific is None:
        return general or _NO_DECISION
    if general is None or general.reject:
        return specific
    # Labels belong to the class or frame under which they were given.
    roles = general.roles if specific.vn_class in (None, general.vn_class) else {}
    elements = general.elements if specific.frame in (None, general.frame) else {}
    return replace(
        specific,
        vn_class=specific.vn_class or general.vn_class,
        frame=specific.frame or general.frame,
        roles=roles | specific.roles,
        elements=elements | specific.elements,
    )


class Labeller:
    def __init__(self, lexicon: Lexicon) -> None:
        self._spell = lexicon.spell
        self._roles = cache(lexicon.choose_roles)

        @cache
        def elements(
            roleset: str, vn_class: str | None, roles: tuple[tuple[str, str], ...], frame: str | None
        ) -> Choice:
            return lexicon.choose_elements(roleset, vn_class, dict(roles), frame)

        self._elements = elements

    def label(
        self,
        predicate: Predicate,
        annotation: Annotation | None,
        use_maps: bool,
        decision: Decision,
        no_frame: bool = False,
    ) -> None:
        """`no_frame` keeps the maps from giving a frame."""
        roleset = predicate.roleset or ""
        frame = NO_FRAME if no_frame else None
        if annotation:
            roleset = annotation.instance.roleset
            frame = NO_FRAME if annotation.instance.frame == NO_FRAME else annotation.instance.chosen_frame
            _carry(predicate, annotation)
        if not use_maps and not decision.gives_labels:
            return
        roles, disputed = self._give_roles(predicate, roleset, use_maps, decision)
        guessed = self._give_elements(predicate, roleset, roles, decision.frame or frame, use_maps, decision)
        if disputed or guessed:
            _mark_provisional(predicate)

    def _give_roles(
        self, predicate: Predicate, roleset: str, use_maps: bool, decision: Decision
    ) -> tuple[dict[str, str], bool]:
        """Returns the roles, even of arguments that this predicate lacks, and whether they are in dispute."""
        choice = self._roles(roleset, predicate.vn_class)
        decided = self._roles(roleset, decision.vn_class).labels if decision.vn_class else {}
        keeps_class = decision.vn_class == predicate.vn_class
        roles = {**choice.labels, **decided}
        for argument in predicate.numbered:
            pb = argument.pb or ""
            if pb in decision.roles:
                argument.vn, argument.source = decision.roles[pb], OVERRIDE
            elif pb in decided and not (argument.vn and keeps_class):
                argument.vn, argument.source = decided[pb], OVERRIDE
            elif use_maps and not argument.vn and pb in choice.labels:
                argument.vn, argument.source = choice.labels[pb], choice.sources[pb]
            if argument.vn:
                roles[pb] = argument.vn
        predicate.vn_class = decision.vn_class or predicate.vn_class or (choice.name if use_maps else None)
        return roles | decision.roles, not decided and bool(choice.doubtful - decision.roles.keys())

    def _give_elements(
        self,
        predicate: Predicate,
        roleset: str,
        roles: dict[str, str],
        frame: str | None,
        use_maps: bool,
        decision: Decision,
    ) -> bool:
        """Returns whether the frame is a guess."""
        choice = self._elements(roleset, predicate.vn_class, tuple(roles.items()), frame)
        changes_frame = decision.frame not in (None, predicate.fn_frame)
        guessed = False
        for argument in predicate.numbered:
            pb = argument.pb or ""
            if changes_frame:
                argument.fn = argument.fn_source = None
            if pb in decision.elements:
                argument.fn, argument.fn_source = self._spell(decision.elements[pb]), OVERRIDE
            elif (use_maps or decision.frame) and not argument.fn and pb in choice.labels:
                argument.fn, argument.fn_source = choice.labels[pb], OVERRIDE if decision.frame else choice.sources[pb]
                guessed = guessed or pb in choice.doubtful
        predicate.fn_frame = None if frame == NO_FRAME else frame or (choice.name if use_maps else None)
        return guessed


def _carry(predicate: Predicate, annotation: Annotation) -> None:
    predicate.vn_class, predicate.fn_frame = annotation.instance.vn_class, annotation.instance.chosen_frame
    for argument in predicate.numbered:
        argument.vn, argument.fn = annotation.vn.get(argument.pb or ""), annotation.fn.get(argument.pb or "")
        argument.source, argument.fn_source = argument.vn and INSTANCE, argument.fn and INSTANCE


def _mark_provisional(predicate: Predicate) -> None:
    for argument in predicate.numbered:
        if argument.source not in (None, INSTANCE, OVERRIDE):
            argument.source, argument.provisional = PROVISIONAL, True
        if argument.fn_source not in (None, INSTANCE, OVERRIDE):
            argument.fn_source, argument.provisional = PROVISIONAL, True
