"""Invented verbs whose endings give their class away, with vectors that hold one thing about them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from probing.knowledge.study import VerbTests
from probing.models.store import RowLayout, Store
from probing.models.view import TRAINED, ModelFacts
from probing.probes.dataset import Dataset
from probing.settings import Settings, Training
from tasks.comparisons import Comparison

LAYERS, HIDDEN, CLASSES, ENDINGS = 3, 24, 4, ("ate", "ify", "ise", "ow")
FACTS = ModelFacts(LAYERS, HIDDEN, 0, False)
SETTINGS = Settings(probe=Training(epochs=4, batch_size=64, learning_rate=0.05))
COMPARISONS = {"roles": Comparison(tasks=["numbers", "roles"])}


@dataclass
class Verbs:
    classes: pd.Series  # by spelling
    random: np.random.Generator

    @classmethod
    def draw(cls, seed, count=80):
        """Half of the verbs have their class's ending, and the others any."""
        random = np.random.default_rng(seed)
        classes = random.integers(CLASSES, size=count)
        endings = np.where(random.random(count) < 0.5, classes, random.integers(CLASSES, size=count))
        names = ["".join(random.choice(list("bdfgklmnprstvz"), 7)) + ENDINGS[ending] for ending in endings]
        return cls(pd.Series(classes, names).sort_index(), random)

    def vectors(self, holding):
        """By layer, verb and dimension. Only the last layer holds more than the verb's identity."""
        vectors = self.random.normal(size=(LAYERS, len(self.classes), HIDDEN))
        if holding != "identity":
            endings = pd.factorize(self.classes.index.str[7:])[0]
            codes = self.classes.to_numpy() if holding == "class" else endings
            vectors[-1] += 2 * self.random.normal(size=(CLASSES, HIDDEN))[codes]
        return vectors

    def datasets(self, sentences_each=2, **columns):
        """Each sentence is a verb and its two arguments, whose roles follow from the class and the number."""
        rows = [
            {"verb": verb, "entry": f"{verb}.01", "verb_class": f"c{kind}", "words": [verb, f"a{copy}", "b"]}
            | {"pool_index": index * sentences_each + copy, "tgt": 1 + number}
            | {"numbers": f"A{number}", "roles": f"role{number}{kind}"}
            for index, (verb, kind) in enumerate(self.classes.items())
            for copy in range(sentences_each)
            for number in range(2)
        ]
        shared = {"split": "train", "pool_size": len(rows) // 2, "src": 0, "text": "", "text_b": None} | columns
        table = pa.Table.from_pylist([row | shared for row in rows])
        return {
            task: Dataset.from_table(task, table.append_column("label", table[task])) for task in ("numbers", "roles")
        }


class PlantedSource:
    """The random encoder's vectors hold each verb's identity alone."""

    def __init__(self, folder, verbs, dataset, holding):
        self._stores = [Store(folder / name) for name in ("random", "trained")]
        layout = RowLayout(LAYERS, HIDDEN)
        arguments = verbs.random.normal(size=(2, LAYERS * HIDDEN))
        for store, vectors in zip(self._stores, map(verbs.vectors, ("identity", holding)), strict=True):
            rows = np.zeros((len(dataset.texts), 3, layout.width), np.float16)
            of_text = verbs.classes.index.get_indexer([text.words[0] for text in dataset.texts])
            rows[:, 0, layout.values] = vectors[:, of_text].transpose(1, 0, 2).reshape(len(rows), -1)
            rows[:, 1:, layout.values] = arguments
            store.write(layout, dict(zip(dataset.texts, rows, strict=True)))

    def store(self, view=TRAINED):
        return self._stores[view == TRAINED]

    def fill(self, *_, **__):
        return 0


def run_tests(folder, verbs, holding):
    datasets = verbs.datasets()
    source = PlantedSource(folder, verbs, datasets["roles"], holding)
    tables = VerbTests(datasets, COMPARISONS, SETTINGS, FACTS).run(source, "planted", "xx", folder / "fits", "cpu")
    return tables["knowledge"].to_pandas(), tables["knowledge_verdicts"].to_pandas().set_index("test")
