"""Train taggers on one set of propositions and tag others, fitting each model and running each search once."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from probing.tagger.features import Features
from probing.tagger.mapping import RoleMapper, annotated_sense, rename
from probing.tagger.model import Entries, Finder, Labeller
from probing.tagger.propositions import Proposition, Tagging
from semlink.lexicon.lookup import Lexicon


class Recipe(NamedTuple):
    knowledge: str  # of the verb; a key of `features.HIDDEN`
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
    def model(self) -> tuple[str, str, bool]:
        """The knowledge and the labels of the tagger that this needs."""
        recipe = self.recipe
        return (recipe.knowledge, "pb", False) if recipe.mapped else (recipe.knowledge, self.formalism, recipe.grouped)


@dataclass(frozen=True)
class Trial:
    training: Sequence[Proposition]
    requests: Sequence[Request]


class Outcome(NamedTuple):
    proposition: Proposition
    gold: Tagging
    predicted: Tagging
    exact: bool  # the search was
    frequency: int  # of the verb in training


def run_trial(
    trial: Trial, features: Features, lexicon: Lexicon | None, groups: Mapping[str, str]
) -> Iterator[tuple[Request, list[Outcome]]]:
    def gold(proposition: Proposition, formalism: str, grouped: bool) -> Tagging:
        return rename(proposition.gold[formalism], groups) if grouped else proposition.gold[formalism]

    frequency = Counter(proposition.verb for proposition in trial.training)
    mapper = RoleMapper(trial.training, lexicon)
    requests = sorted(trial.requests, key=lambda request: request.model)
    for knowledge, informed in groupby(requests, lambda request: request.recipe.knowledge):
        finder = Finder(features, trial.training, knowledge)
        sense_of = annotated_sense if knowledge == "sense" else mapper.frequent_sense
        for (_, formalism, grouped), sharing in groupby(informed, lambda request: request.model):
            labels = [gold(proposition, formalism, grouped) for proposition in trial.training]
            labeller, entries = Labeller(finder, labels), Entries(trial.training, labels, formalism)
            entry = entries.of_sense if knowledge == "sense" else entries.of_verb
            searched: dict[tuple, list[tuple[Tagging, bool]]] = {}
            for request in sharing:
                recipe, outcomes = request.recipe, []
                if (search := (recipe.filtered, request.propositions)) not in searched:
                    searched[search] = list(labeller.tag(request.propositions, entry if recipe.filtered else None))
                for proposition, (tagging, exact) in zip(request.propositions, searched[search], strict=True):
                    if recipe.mapped:
                        tagging = mapper.translate(tagging, sense_of(proposition))
                        tagging = rename(tagging, groups) if recipe.grouped else tagging
                    expected = gold(proposition, request.formalism, recipe.grouped)
                    outcomes.append(Outcome(proposition, expected, tagging, exact, frequency[proposition.verb]))
                yield request, outcomes
