"""VerbNet roles by way of PropBank's."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from probing.tagger.propositions import Label, Proposition, Tagging
from probing.tagger.role_sets import THEMATIC
from semlink.lexicon.lookup import Lexicon


class Sense(NamedTuple):
    roleset: str | None
    vn_class: str | None


def annotated_sense(proposition: Proposition) -> Sense:
    return Sense(proposition.predicate.roleset, proposition.predicate.vn_class)


class RoleMapper:
    """Gives the role that training has for a sense and number, else the lexicon's, else training's best guess.

    Training comes first because a corpus's labels often overrule the maps, and direct tagging learns those labels too.
    """

    def __init__(self, training: Sequence[Proposition], lexicon: Lexicon | None) -> None:
        self._lexicon = lexicon
        senses = [(proposition.verb, annotated_sense(proposition)) for proposition in training]
        self._class = _commonest((verb, sense.vn_class) for verb, sense in senses)
        self._roleset = _commonest(((verb, sense.vn_class), sense.roleset) for verb, sense in senses)
        self._role = _commonest(
            (place, getattr(argument, THEMATIC))
            for proposition in training
            for argument in proposition.predicate.numbered
            for place in _places(annotated_sense(proposition), argument.pb)
        )

    def frequent_sense(self, proposition: Proposition) -> Sense:
        """The verb's commonest class in training, with that class's commonest roleset. Unknown for a new verb."""
        vn_class = self._class.get(proposition.verb)
        return Sense(self._roleset.get((proposition.verb, vn_class)), vn_class)

    def translate(self, tagging: Tagging, sense: Sense) -> Tagging:
        return rename(tagging, {label.role: self._role_of(sense, label.role) for _, label in tagging if label.core})

    def _role_of(self, sense: Sense, number: str) -> str:
        lexicon, (roleset, vn_class) = self._lexicon, sense
        if (sense, number) in self._role:
            return self._role[sense, number]
        if lexicon is not None and roleset and vn_class and (role := lexicon.role_of(roleset, vn_class, number)):
            return role
        return next((self._role[place] for place in _places(sense, number) if place in self._role), number)


def rename(tagging: Tagging, names: Mapping[str, str]) -> Tagging:
    """Core roles that `names` lacks, and adjuncts, stay as they are."""
    return [
        (extent, Label(names[label.role], True, label.link) if label.core and label.role in names else label)
        for extent, label in tagging
    ]


def _places(sense: Sense, number: str | None) -> list[Hashable]:
    """From the most specific to the least."""
    return [(sense, number), (sense.vn_class, number), number] if sense.vn_class else [(sense, number), number]


def _commonest(pairs: Iterable[tuple[Hashable, Any]]) -> dict[Hashable, Any]:
    """A tie goes to the value seen first."""
    counts: dict[Hashable, Counter] = defaultdict(Counter)
    for key, value in pairs:
        counts[key][value] += 1
    return {key: values.most_common(1)[0][0] for key, values in counts.items()}
