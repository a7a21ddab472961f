"""The paper's experiments, each as what to train on and what to tag."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set

import numpy as np

from probing.tagger import paper
from probing.tagger.propositions import Proposition
from probing.tagger.role_sets import THEMATIC, shuffled
from probing.tagger.settings import TaggerSettings
from probing.tagger.trials import Recipe, Request, Trial
from semlink.records import SPLITS

_PLAIN, _MAPPED = Recipe("no-sense"), Recipe("no-sense", mapped=True)
RECIPES = {
    "sense": Recipe("sense"),
    "no-sense": _PLAIN,
    "no-filter": Recipe("no-sense", filtered=False),
    "no-verb": Recipe("no-verb", filtered=False),
    "seen-verbs": _PLAIN,  # comes with unseen-verbs: the same small taggers on the verbs that they know
    "unseen-verbs": _PLAIN,
    "papers-seen-verbs": _PLAIN,  # these two come with unseen-verbs: the verbs of the paper's Table 4
    "papers-unseen-verbs": _PLAIN,
    "mapped-gold": Recipe("sense", mapped=True),
    "mapped-frequent": _MAPPED,
    "in-domain": _PLAIN,  # comes with ood: the same tagger on the text that it knows
    "ood": _PLAIN,
    "mapped-ood": _MAPPED,  # comes with ood
    "grouped": Recipe("no-sense", grouped=True),
    "mapped-grouped": Recipe("no-sense", mapped=True, grouped=True),
}
BY_VERB = tuple(setting for setting in RECIPES if setting.endswith("seen-verbs"))  # their intervals resample verbs
_CONTROLLED = ("no-sense", "no-verb")  # come with shuffled-lexicon, which joins them and those by verb
_APART = ("unseen-verbs", "ood")  # need other training or test data than the splits

DRAWN_VERBS, TESTED_SHARE = 50, 5  # one drawn verb in five is tested
LEAST_FREQUENCY = 10  # of a drawn verb in training, where enough verbs have it


class Experiments:
    """The trials of one comparison. `skipped` gives the reason for each setting that the corpus cannot support."""

    def __init__(
        self, propositions: Sequence[Proposition], formalisms: Sequence[str], options: TaggerSettings, genre: str | None
    ) -> None:
        """`genre` is held out for `ood`. Without one, `ood` needs a split of that name."""
        self._formalisms, self._options = formalisms, options
        self._splits = {split: [one for one in propositions if one.sentence.split == split] for split in SPLITS}
        self.training = self._among("train")
        self._last = "test" if self._among("test") else "dev"
        self.skipped: dict[str, str] = {}

        settings = [setting for setting in options.settings if setting in RECIPES and setting not in _APART]
        self.control = shuffled(formalisms[-1]) if "shuffled-lexicon" in options.settings and formalisms[1:] else None
        settings += _CONTROLLED if self.control else ()
        roles = {label.role for one in self.training for _, label in one.gold.get(THEMATIC, ())}
        if THEMATIC in formalisms and roles.isdisjoint(options.group_of_role()):
            reason = "none of the corpus's roles is in a group"
            self.skipped = {setting: reason for setting in settings if RECIPES[setting].grouped}
        requests = [
            request
            for setting in dict.fromkeys(settings)
            for split in ("dev", "test")
            for request in self._requests(setting, split, self._among(split))
        ]
        self.trials = [Trial(self.training, requests)]
        if "ood" in options.settings:
            if genre:
                self._hold_out(genre)
            elif self._among("ood"):
                requests += self._shift("ood", self._among(self._last), self._among("ood"))
            else:
                self.skipped["ood"] = "the corpus has no propositions in an ood split, and no genres"
        if "unseen-verbs" in options.settings:
            self._draw_verbs()

    def _among(self, *splits: str) -> list[Proposition]:
        return [proposition for split in splits for proposition in self._splits[split]]

    def _requests(self, setting: str, split: str, propositions: Iterable[Proposition]) -> list[Request]:
        recipe, tagged = RECIPES[setting], tuple(propositions)
        if not tagged or (recipe.grouped and setting in self.skipped):
            return []
        if recipe.knowledge == "sense" and not (_has_senses(tagged) and _has_senses(self.training)):
            self.skipped[setting] = f"the {split if _has_senses(self.training) else 'train'} split has no senses"
            return []
        formalisms = [name for name in self._formalisms if name == THEMATIC or not (recipe.mapped or recipe.grouped)]
        formalisms += [self.control] if self.control and setting in (*_CONTROLLED, *BY_VERB) else []
        return [Request(setting, formalism, split, recipe, tagged) for formalism in formalisms]

    def _shift(self, split: str, home: list[Proposition], away: list[Proposition]) -> list[Request]:
        return [
            *self._requests("in-domain", self._last if split == "ood" else split, home),
            *self._requests("ood", split, away),
            *self._requests("mapped-ood", split, away),
        ]

    def _hold_out(self, genre: str) -> None:
        """Nothing of the genre is trained on, so all of it can be tested."""
        away = [one for one in self._among("train", "dev", "test") if one.sentence.genre == genre]
        training = [one for one in self.training if one.sentence.genre != genre]
        home = [one for one in self._among(self._last) if one.sentence.genre != genre]
        if away and training:
            self.trials.append(Trial(training, self._shift("test", home, away)))
        else:
            self.skipped["ood"] = f"there are no propositions {'outside' if away else 'in'} the genre {genre}"

    def _draw_verbs(self) -> None:
        frequency = Counter(proposition.verb for proposition in self.training)
        ranked = sorted(frequency, key=lambda verb: (-frequency[verb], verb))
        pool = ranked[: max(DRAWN_VERBS, sum(count >= LEAST_FREQUENCY for count in frequency.values()))]
        if len(pool) < TESTED_SHARE:
            self.skipped["unseen-verbs"] = f"training has fewer than {TESTED_SHARE} verbs"
            return
        if len(frequency.keys() & paper.TRAINING_VERBS) >= TESTED_SHARE and frequency.keys() & paper.TEST_VERBS:
            self._hold_out_verbs(paper.TRAINING_VERBS, paper.TEST_VERBS, "papers-", 0)
        else:
            reason = f"training has fewer than {TESTED_SHARE} of the paper's training verbs, or none of its test verbs"
            self.skipped["papers-unseen-verbs"] = reason
        generator = np.random.default_rng(self._options.seed)
        for draw in range(1, self._options.draws + 1):
            drawn = [pool[index] for index in generator.permutation(len(pool))[:DRAWN_VERBS]]
            tested = len(drawn) // TESTED_SHARE
            self._hold_out_verbs(set(drawn[tested:]), set(drawn[:tested]), "", draw)

    def _hold_out_verbs(self, known: Set[str], unknown: Set[str], prefix: str, draw: int) -> None:
        training = [one for one in self.training if one.verb in known]
        trained = {id(one.sentence) for one in training}
        everywhere = self._among("train", "dev", "test")
        unseen = (one for one in everywhere if one.verb in unknown and id(one.sentence) not in trained)
        seen = (one for one in self._among("dev", "test") if one.verb in known)
        requests = self._requests(f"{prefix}seen-verbs", "test", seen)
        requests += self._requests(f"{prefix}unseen-verbs", "test", unseen)
        self.trials.append(Trial(training, requests, draw))


def _has_senses(propositions: Iterable[Proposition]) -> bool:
    """The test sets of CoNLL-2005 have none."""
    return any(proposition.predicate.roleset for proposition in propositions)
