"""The test `verb-class`: is an unseen verb's class in its mean vector?"""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from probing.knowledge import ridge
from probing.knowledge.evidence import LEAST_VERBS, Evidence, Resamples, UntestedError, p_value
from probing.knowledge.occurrences import at_most, verb_rows
from probing.knowledge.variants import VERB_CLASS
from probing.models.store import Store
from probing.probes.dataset import Dataset

_MOST_OCCURRENCES = 20
_LEAST_VERBS_OF_A_CLASS = 3
_PERMUTATIONS = 199


class VerbClass:
    """Each verb stands in its commonest sense, and has that sense's commonest class."""

    def __init__(self, dataset: Dataset, seed: int) -> None:
        self._dataset, self._seed = dataset, seed
        rows = verb_rows(dataset).dropna(subset="verb_class").drop_duplicates("occurrence")
        rows = _with_commonest(_with_commonest(rows, "entry"), "verb_class")
        rows = rows[rows.groupby("verb_class")["verb"].transform("nunique") >= _LEAST_VERBS_OF_A_CLASS]
        self._rows = at_most(rows, _MOST_OCCURRENCES, seed)
        self.classes = self._rows.groupby("verb")["verb_class"].first()  # by verb
        if len(self.classes) < LEAST_VERBS:
            raise UntestedError(
                f"it needs {LEAST_VERBS} verbs in classes of {_LEAST_VERBS_OF_A_CLASS} or more, "
                f"and the corpus has {len(self.classes)}"
            )
        if self.classes.nunique() < 2:
            raise UntestedError(f"only one class has {_LEAST_VERBS_OF_A_CLASS} verbs or more")

    def evidence(self, store: Store, random_store: Store) -> Evidence:
        return class_evidence(self.classes, self.mean_vectors(store), self.mean_vectors(random_store), self._seed)

    def mean_vectors(self, store: Store) -> np.ndarray:
        """By layer, verb and dimension."""
        words = self._dataset.examples(store).words[0]
        by_verb = self._rows.groupby("verb").groups
        return np.stack([store.vectors_at(words[by_verb[verb]]).mean(0) for verb in self.classes.index], 1)


def _with_commonest(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """Ties go to the first name."""
    commonest = rows.groupby(["verb", column]).size().groupby("verb").idxmax()
    return rows[pd.MultiIndex.from_frame(rows[["verb", column]]).isin(commonest.tolist())] if len(rows) else rows


def class_evidence(classes: pd.Series, vectors: np.ndarray, random_vectors: np.ndarray, seed: int) -> Evidence:
    """`classes` is indexed by the verbs' spellings, and the vectors run over layer, verb and dimension."""
    labels = pd.factorize(classes, sort=True)[0]
    generator = np.random.default_rng(seed)
    permuted = [generator.permutation(labels) for _ in range(_PERMUTATIONS)]
    true, *shuffled = map(_OneHot, [labels, *permuted])
    hits, by_chance = [], []
    for weights in map(ridge.from_vectors, vectors):
        weights = np.asfortranarray(weights)
        hits.append(true.hits(weights))
        by_chance.append([other.hits(weights).mean() for other in shuffled])
    main = np.array(hits, float)
    random = np.array([true.hits(ridge.from_vectors(layer)) for layer in random_vectors], float)
    nulls = {
        "majority": labels == np.bincount(labels).argmax(),
        "spelling": max(map(true.hits, ridge.from_spelling(classes.index.tolist())), key=np.mean),
        "random-encoder": max(random, key=np.mean),
    }
    resamples = Resamples(len(labels))
    best = resamples.score(main)
    estimates = {"main": best._replace(p=p_value(best.value, np.max(by_chance, axis=0)))}
    estimates |= {name: resamples.score(null) for name, null in nulls.items()}
    estimates |= {f"over-{name}": resamples.lead(main - null) for name, null in nulls.items()}
    estimates["context"] = resamples.lead(main[1:] - main[0])
    by_layer = {"main": list(map(resamples.score, main)), "random-encoder": list(map(resamples.score, random))}
    return Evidence(VERB_CLASS, len(labels), int(labels.max()) + 1, estimates, by_layer, int(main.mean(1).argmax()))


class _OneHot:
    def __init__(self, labels: np.ndarray) -> None:
        self._labels = labels
        self._members = csr_array((np.ones(len(labels), np.float32), (labels, np.arange(len(labels)))))

    def hits(self, weights: np.ndarray) -> np.ndarray:
        """Whether each verb's own class gets the highest prediction from the other verbs."""
        return (self._members @ weights.T).argmax(0) == self._labels
