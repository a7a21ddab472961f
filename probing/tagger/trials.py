"""Train taggers on one set of propositions and tag others, fitting each model and running each search once."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from typing import NamedTuple

from probing.tagger.features import Features
from probing.tagger.mapping import RoleMapper, annotated_sense, rename
from probing.tagger.model import Entries, Finder, Labeller
from probing.tagger.propositions import Proposition, Tagging
from probing.tagger.role_sets import GROUPED, REFERENCE
from probing.tagger.scoring import Outcome
from semlink.lexicon.lookup import Lexicon


class Recipe(NamedTuple):
    knowledge: str  # of the verb; a key of `facts.HIDDEN`
    filtered: bool = True  # by the entry of the sense, if that is known, else of the verb
    mapped: bool = False  # from PropBank: by the annotated class if the sense is known, else by the commonest
    grouped: bool = False


@dataclass(frozen=True)
class Request:
    setting: str
    formalism: str
    split: str
    recipe: Recipe
    propositions: tuple[Proposition, ...]

    @property
    def scored_on(self) -> str:
        """A key of `Proposition.gold`."""
        return GROUPED if self.recipe.grouped else self.formalism

    @property
    def trained_on(self) -> str:
        return REFERENCE if self.recipe.mapped else self.scored_on


@dataclass(frozen=True)
class Trial:
    training: Sequence[Proposition]
    requests: Sequence[Request]
    draw: int | None = None  # of held-out verbs; 0 is the paper's

    def by_knowledge(self) -> Iterator["Trial"]:
        """Parts that share no model, and so can run side by side."""
        for knowledge in dict.fromkeys(request.recipe.knowledge for request in self.requests):
            yield replace(self, requests=[one for one in self.requests if one.recipe.knowledge == knowledge])


def run_trial(
    trial: Trial, features: Features, lexicon: Lexicon | None, groups: Mapping[str, str]
) -> list[tuple[Request, list[Outcome]]]:
    """`trial` is a part from `by_knowledge`. It gives nothing if no candidate in its training data is an argument."""
    if not features.count_reachable(trial.training):
        return []
    knowledge, found = trial.requests[0].recipe.knowledge, []
    finder = Finder(features, trial.training, knowledge)
    frequency = Counter(proposition.verb for proposition in trial.training)
    mapper = cache(lambda: RoleMapper(trial.training, lexicon))
    requests = sorted(trial.requests, key=lambda request: request.trained_on)
    for labelling, sharing in groupby(requests, lambda request: request.trained_on):
        gold = [proposition.gold[labelling] for proposition in trial.training]
        labeller = Labeller(finder, gold)
        entries = Entries(trial.training, gold, labelling if knowledge == "sense" else None)
        searched: dict[tuple, list[tuple[Tagging, bool]]] = {}
        for request in sharing:
            recipe, outcomes = request.recipe, []
            if (search := (recipe.filtered, request.propositions)) not in searched:
                searched[search] = labeller.tag(request.propositions, entries.of if recipe.filtered else None)
            for one, (tagging, exact) in zip(request.propositions, searched[search], strict=True):
                if recipe.mapped:
                    sense = annotated_sense(one) if knowledge == "sense" else mapper().frequent_sense(one)
                    tagging = mapper().translate(tagging, sense)
                    tagging = rename(tagging, groups) if recipe.grouped else tagging
                outcomes.append(Outcome(one, one.gold[request.scored_on], tagging, exact, frequency[one.verb]))
            found.append((request, outcomes))
    return found
