"""The test `unseen-verbs`: does the role probe carry over to new verbs better than it does for a shuffled lexicon?"""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

from probing.controls.baselines import look_up
from probing.controls.experiment import Experiment, Subject
from probing.controls.lexicon import LEAST_CHANGE, UNCHANGED, shuffle_lexicon
from probing.knowledge import ridge
from probing.knowledge.evidence import LEAST_VERBS, Evidence, Resamples, UntestedError
from probing.knowledge.occurrences import at_most, mean_by_verb, verb_rows
from probing.knowledge.variants import UNSEEN_VERBS
from probing.models.view import TRAINED, View
from probing.probes.labels import Labels, draws_by_key
from probing.probes.probe import TEST, TRAIN, Fit
from probing.settings import Training

FOLDS = 5
_SHUFFLES = 3
_MOST_OCCURRENCES = 100  # the work then grows with the number of verbs, and not with the corpus
_ENOUGH_STEPS, _LEAST_EPOCHS = 1000, 3


class UnseenVerbs:
    """All splits are pooled and cut anew, by verb. No epoch is chosen, so no verb is needed for a dev split."""

    def __init__(self, subject: Subject, random_view: View, seed: int) -> None:
        assert subject.reference
        rows = at_most(verb_rows(subject.dataset), _MOST_OCCURRENCES, seed)
        self._verb, self._verbs = pd.factorize(rows["verb"], sort=True)
        if len(self._verbs) < LEAST_VERBS:
            raise UntestedError(f"it needs {LEAST_VERBS} verbs, and the corpus has {len(self._verbs)}")
        self._numbers, true = (
            dataset.rows["label"].iloc[rows.index].astype(str).reset_index(drop=True)
            for dataset in (subject.reference, subject.dataset)
        )
        shuffled = [shuffle_lexicon(rows["entry"], self._numbers, true, seed + draw) for draw in range(_SHUFFLES)]
        if np.mean([mean_by_verb((labels != true).to_numpy(), self._verb) for labels in shuffled]) < LEAST_CHANGE:
            raise UntestedError(UNCHANGED)
        self._lexicons = [true, *shuffled]
        self._views = (TRAINED, random_view)

        # Dealt out by frequency, so that the folds have about as many rows.
        order = np.lexsort((draws_by_key(pd.Series(self._verbs), f"fold {seed}"), np.bincount(self._verb)))
        self._fold = (np.argsort(order) % FOLDS)[self._verb]
        chosen, blocks = subject.everything.pick(rows.index.to_numpy()), range(1, subject.model.layers)
        self.experiments: dict[tuple[View, int, int], Experiment] = {}  # by view, lexicon and fold
        for fold in range(FOLDS):
            selection = chosen.moved(np.where(self._fold == fold, TEST, TRAIN))
            for lexicon, column in enumerate(self._lexicons):
                labels = Labels.of(column, self._fold != fold)
                for view in self._views:
                    self.experiments[view, lexicon, fold] = Experiment(
                        subject.dataset, selection, labels, blocks, view, variant=UNSEEN_VERBS, seed=seed
                    )

    def training(self, usual: Training) -> Training:
        """The study's, with fewer epochs on a corpus where those give enough steps."""
        sentences = max(experiment.selection.pool_sizes[TRAIN] for experiment in self.experiments.values())
        enough = math.ceil(_ENOUGH_STEPS / math.ceil(sentences / usual.batch_size))
        return usual.model_copy(update={"epochs": min(usual.epochs, max(_LEAST_EPOCHS, enough))})

    def evidence(self, fits: Mapping[Experiment, Fit]) -> Evidence:
        (main, shuffled), (random, random_shuffled) = (self._probe_scores(fits, view) for view in self._views)
        spelling, spelling_shuffled = self._spelling_scores()
        looked_up, gap = self._look_up_scores(), main - shuffled
        scores = {
            "main": main,
            "shuffled-lexicon": shuffled,
            "random-encoder": random,
            "random-encoder-shuffled": random_shuffled,
            "look-up": looked_up,
        }
        leads = {
            "over-shuffled-lexicon": gap,
            "over-random-encoder": gap - (random - random_shuffled),
            "over-spelling": gap - (spelling - spelling_shuffled),
            "over-look-up": main - looked_up,
        }
        resamples = Resamples(len(self._verbs))
        estimates = {name: resamples.score(by_verb) for name, by_verb in scores.items()}
        estimates |= {name: resamples.lead(by_verb) for name, by_verb in leads.items()}
        return Evidence(UNSEEN_VERBS, len(self._verbs), self._lexicons[0].nunique(), estimates)

    def _true_and_shuffled(self, hits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each verb's accuracy, from hits by lexicon and row."""
        return mean_by_verb(hits[0], self._verb), mean_by_verb(hits[1:].mean(0), self._verb)

    def _probe_scores(self, fits: Mapping[Experiment, Fit], view: View) -> tuple[np.ndarray, np.ndarray]:
        hits = np.zeros((len(self._lexicons), len(self._verb)), bool)
        for lexicon, fold in np.ndindex(len(self._lexicons), FOLDS):
            experiment, held_out = self.experiments[view, lexicon, fold], self._fold == fold
            hits[lexicon, held_out] = fits[experiment].predictions == experiment.labels.targets[held_out]
        return self._true_and_shuffled(hits)

    def _look_up_scores(self) -> np.ndarray:
        hits, table = np.zeros(len(self._verb), bool), self._numbers.to_frame("number")
        for fold in range(FOLDS):
            labels, held_out = self.experiments[TRAINED, 0, fold].labels, self._fold == fold
            hits[held_out] = look_up(table, labels, ~held_out, [["number"]]) == labels.targets[held_out]
        return mean_by_verb(hits, self._verb)

    def _spelling_scores(self) -> tuple[np.ndarray, np.ndarray]:
        """Given the reference's label, how well verbs that are spelled alike predict the role, at its best reading."""
        rows_of_number = self._numbers.groupby(self._numbers).indices.values()
        coded = [pd.factorize(column, sort=True)[0] for column in self._lexicons]
        readings = []
        for weights in ridge.from_spelling(self._verbs.tolist()):
            hits = np.zeros((len(coded), len(self._verb)), bool)
            for lexicon, labels in enumerate(coded):
                for rows in rows_of_number:
                    hits[lexicon, rows] = _predicted(weights, self._verb[rows], labels[rows]) == labels[rows]
            readings.append(self._true_and_shuffled(hits))
        return max(readings, key=lambda scores: scores[0].mean())


def _predicted(weights: np.ndarray, verb: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """For some rows, from the other verbs' rows among them. A verb that has none counts as an average one."""
    (verbs, verb), (names, labels) = (np.unique(column, return_inverse=True) for column in (verb, labels))
    shares = np.zeros((len(verbs), len(names)), np.float32)
    np.add.at(shares, (verb, labels), 1 / np.bincount(verb)[verb])
    among = weights[np.ix_(verbs, verbs)]
    average = (shares.sum(0) - shares) / max(1, len(verbs) - 1)
    return names[(among @ shares + (1 - among.sum(1, keepdims=True)) * average).argmax(1)][verb]
