"""What a decision would do to the rows of the role tasks, found by labelling copies of its verbs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from semlink.align.label_predicate import Labeller, combine
from semlink.align.place_instances import Placed
from semlink.align.verbs import Verb, without_labels
from semlink.records import Predicate
from semlink.review.decisions import Decision


class Effect(NamedTuple):
    adds: int = 0
    drops: int = 0


@dataclass(frozen=True)
class Forecast:
    labeller: Labeller
    provisional: bool  # whether the role tasks take provisional labels

    def rows(self, predicate: Predicate) -> int:
        return len(predicate.numbered) if predicate.is_probed(has_roles=True, provisional=self.provisional) else 0

    def of_placing(self, item: Placed, verb: Verb) -> Effect:
        return self._effect([(replace(verb, instance=item, no_frame=False), 1)])

    def of_deciding(self, texts: Iterable[str], verbs: Sequence[Verb]) -> dict[str, Effect]:
        """The effect of each text, added to what is already decided about the roleset of `verbs`."""
        alike: dict[tuple, list[Verb]] = {}
        for verb in verbs:
            alike.setdefault(_likeness(verb), []).append(verb)
        effects = {}
        for text in texts:
            decision = Decision()
            try:
                decision.add(text)
            except ValueError:  # a class and a frame that give one argument two roles
                continue
            decision = combine(verbs[0].roleset_decision, decision)
            effects[text] = self._effect((replace(g[0], roleset_decision=decision), len(g)) for g in alike.values())
        return effects

    def _effect(self, trials: Iterable[tuple[Verb, int]]) -> Effect:
        changes = []
        for verb, count in trials:
            before, verb.predicate = verb.predicate, without_labels(verb.predicate)
            verb.label(self.labeller)
            changes.append(count * (self.rows(verb.predicate) - self.rows(before)))
        return Effect(sum(n for n in changes if n > 0), -sum(n for n in changes if n < 0))


def _likeness(verb: Verb) -> tuple:
    """Verbs of one roleset that agree in this get the same labels."""
    likeness: tuple = (verb.use_maps, verb.no_frame, *sorted(a.pb or "" for a in verb.predicate.numbered))
    if verb.instance:
        instance, vn, fn, _ = verb.instance.annotation
        decided = verb.instance_decision and instance.case
        likeness += (instance.roleset, instance.vn_class, instance.frame, *vn.items(), "|", *fn.items(), decided)
    return likeness
