"""A study folder whose results are made up, so that a test knows the right answer."""

from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa

from probing.overview import CorpusInfo, Overview
from probing.report.build import write_report
from probing.report.figures.plot import plot_all
from probing.settings import Anchors
from probing.stats.analyse import analyse
from semlink.corpus.tables import to_tables
from semlink.parquet import write_table
from semlink.records import Argument, Predicate, Sentence, Syntax

WORDS = ["Zorblat", "quimmed", "<script>", "$x^$", "50%_&", "vexlings"]
ROLES = ("role.pb", "role.vn", "role.fn")
LABELS = {
    "role.pb": ["A0", "A1", "A2"],
    "role.vn": ["Agent", "Theme", "Recipient", "Co-Agent"],
    "role.fn": ["Buyer", "Goods", "Seller", "Self_mover", "Speaker"],
    "ttype": WORDS,
}
BASELINES = ("majority", "word-identity", "predicate-lemma")
ONE_SIDED = ("token.ix", "ttype", "lex.unit", "pos", "nli")

_TEXT, _WHOLE, _REAL = pa.string(), pa.int64(), pa.float64()
_KEY = dict.fromkeys(["encoder", "corpus", "task", "variant"], _TEXT) | {"seed": _WHOLE}
_SCORE = {"split": _TEXT, "metric": _TEXT, "value": _REAL}
SCHEMAS = {
    "scores": _KEY | _SCORE,
    "layers": _KEY | {"layer": _WHOLE} | _SCORE,
    "mixes": _KEY | {"side": _TEXT, "checkpoint": _TEXT, "layer": _WHOLE, "weight": _REAL},
    "predictions": _KEY
    | {"layer": _WHOLE, "split": _TEXT, "row": _WHOLE, "sentence_id": _TEXT}
    | {"label": _TEXT, "prediction": _TEXT, "value": _REAL, "predicted_value": _REAL},
    "similarities": dict.fromkeys(["encoder", "corpus", "sentence_id", "word_i", "word_j"], _TEXT)
    | {"layer": _WHOLE, "i": _WHOLE, "j": _WHOLE, "similarity": _REAL},
    "encoders": {"encoder": _TEXT, "revision": _TEXT, "layers": _WHOLE, "hidden_size": _WHOLE},
    "controls_skipped": dict.fromkeys(["corpus", "task", "variant", "reason"], _TEXT),
}
_DATASET = dict.fromkeys(["split", "sentence_id", "text", "text_b"], _TEXT) | {"src": pa.int32(), "tgt": pa.int32()}


def table(records, types):
    return pa.Table.from_pylist(list(records), pa.schema(types))


def mix_with_centre(centre, layers):
    """A bell over layers 1 and up, tilted until its centre of gravity is exactly `centre`."""
    layer = np.arange(1, layers + 1)
    logits = -((layer - centre) ** 2) / (2 * (layers / 4) ** 2)
    for _ in range(30):
        weights = np.exp(logits) / np.exp(logits).sum()
        logits += (centre - weights @ layer) / (weights @ layer**2 - (weights @ layer) ** 2) * layer
    return weights


@dataclass
class Planted:
    """`shifts` moves the predicate's centre of a (task, variant) from the middle, in layers."""

    tasks: tuple = ROLES
    variants: tuple = ()
    shifts: dict = field(default_factory=dict)
    accuracies: dict = field(default_factory=dict)
    noise: float = 0.02  # of a centre, between seeds
    uniform: bool = False  # every mix is still at its start
    layers: int = 12
    sentences: int = 60
    seeds: tuple = (1, 2, 3)
    encoders: tuple = ("makers/tiny-bert",)
    corpora: tuple = (CorpusInfo("en", "maps", quote=True, language="en"),)
    synthetic: bool = False

    @property
    def overview(self):
        return Overview("planted", self.synthetic, self.corpora, self.encoders, self.seeds, {"command": "a <b> c"})

    def analysed(self, folder):
        self._random = np.random.default_rng(0)
        self._rows = {name: [] for name in SCHEMAS}
        for corpus in self.corpora:
            self._corpus(folder, corpus.name)
        for encoder in self.encoders:
            self._rows["encoders"].append({"encoder": encoder, "layers": self.layers, "hidden_size": 8})
        for name, types in SCHEMAS.items():
            write_table(table(self._rows[name], types), folder / "results" / f"{name}.parquet")
        derived = analyse(folder, self.overview, Anchors())
        for name, frame in derived.items():
            write_table(frame, folder / "results" / f"{name}.parquet")
        return derived

    def reported(self, folder):
        self.analysed(folder)
        plot_all(folder, self.overview, folder)
        write_report(folder, self.overview, folder)
        return folder / "report.html"

    def _corpus(self, folder, corpus):
        syntax = Syntax(WORDS, ["X"] * 6, ["_"] * 6, [1, -1, 1, 1, 1, 1], ["dep"] * 6)
        arguments = [
            Argument(0, "A0", "Agent", "Buyer", "map", "map"),
            Argument(2, "A1", "Theme", "Goods", "map", "map"),
        ]
        sentence = Sentence("", "", WORDS, syntax, predicates=[Predicate(1, "quim.01", True, arguments)])
        splits = ("train", "dev", "test")
        sentences = [replace(sentence, split=s, id=f"{s}:{n}") for s, n in product(splits, range(self.sentences))]
        ledger = [
            {"split": split, "unit": unit, "reason": "probed", "count": each * self.sentences}
            for split, (unit, each) in product(splits, (("predicate", 1), ("argument", 2)))
        ]
        tasks = [{"task": task} for task in self.tasks] + [{"task": "absent", "skipped": "the corpus lacks it"}]
        tables = to_tables(sentences) | {
            "ledger": pd.DataFrame(ledger),
            "tasks": table(tasks, {"task": _TEXT, "skipped": _TEXT}),
            "dropped": table([], {"task": _TEXT, "reason": _TEXT, "count": _WHOLE}),
        }
        for name, own in tables.items():
            write_table(own, folder / "corpora" / corpus / f"{name}.parquet")
        for task in self.tasks:
            rows = [self._example(task, sentence, argument) for sentence, argument in product(sentences, arguments)]
            types = _DATASET | {"words": pa.list_(_TEXT), "label": _REAL if _is_regression(task) else _TEXT}
            write_table(table(rows, types), folder / "datasets" / corpus / f"{task}.parquet")
            for encoder, variant, seed in product(self.encoders, ("main", *self.variants), self.seeds):
                if variant == "main" or task in ROLES[variant.endswith("-groups") :]:
                    self._probe(dict(zip(_KEY, (encoder, corpus, task, variant, seed), strict=True)), rows)
        for encoder, layer, i, j in product(
            self.encoders if self.tasks else (), range(self.layers + 1), *[range(6)] * 2
        ):
            place = {"encoder": encoder, "corpus": corpus, "sentence_id": "dev:0", "layer": layer, "i": i, "j": j}
            value = 1 / (1 + abs(i - j) * (1.2 - layer / self.layers))
            self._rows["similarities"].append(place | {"word_i": WORDS[i], "word_j": WORDS[j], "similarity": value})

    def _example(self, task, sentence, argument):
        label = self._random.uniform(1, 5) if _is_regression(task) else self._random.choice(_labels(task))
        row = {"split": sentence.split, "sentence_id": sentence.id, "text": " ".join(WORDS), "label": label}
        if task == "nli":
            return row | {"text_b": "Zorblat slept"}
        return row | ({"src": argument.position} if task in ONE_SIDED else {"src": 1, "tgt": argument.position})

    def _probe(self, key, rows):
        task, variant = key["task"], key["variant"]
        if variant in ("single-layer", "cumulative"):
            for layer in range(self.layers + 1):
                value = (
                    0.9 - ROLES.index(task) / 20 - (layer / self.layers - 0.7) ** 2 / 2 + self._random.normal(0, 0.01)
                )
                self._rows["layers"].append(
                    key | {"layer": layer, "split": "dev", "metric": "accuracy", "value": value}
                )
            metric = "best_layer" if variant == "single-layer" else "expected_layer"
            self._rows["scores"].append(key | {"split": "dev", "metric": metric, "value": 3 + key["seed"]})
            # Wrong on purpose: these rows must reach no score.
            self._rows["predictions"].append(key | rows[-1] | {"layer": 0, "row": 0, "prediction": "wrong"})
        elif variant == "online-code":
            for metric, value in {"codelength_bits": 2000, "uniform_bits": 5000, "compression": 2.5}.items():
                self._rows["scores"].append(key | {"split": "online", "metric": metric, "value": value})
        else:
            self._predict(key, rows)
            for side, checkpoint in product(("src", "tgt")[: 1 + (task not in ONE_SIDED)], ("best", "last")):
                shift = self.shifts.get((task, variant), 0) * (side == "src") / (1 + (checkpoint == "best"))
                centre = (self.layers + 1) / 2 + shift + self._random.normal(0, self.noise)
                weights = [1 / self.layers] * self.layers if self.uniform else mix_with_centre(centre, self.layers)
                for layer, weight in enumerate(() if variant in BASELINES else weights, 1):
                    self._rows["mixes"].append(
                        key | {"side": side, "checkpoint": checkpoint, "layer": layer, "weight": weight}
                    )

    def _predict(self, key, rows):
        task, variant = key["task"], key["variant"]
        accuracy = self.accuracies.get((task, variant), 0.9 if variant in ("main", "standardised") else 0.5)
        for number, row in enumerate(rows):
            if row["split"] == "train":
                continue
            gold = row["label"]
            if _is_regression(task):
                answer = {"value": gold, "predicted_value": gold + self._random.normal(0, 0.5)}
            else:
                other = next(label for label in _labels(task) if label != gold)
                answer = {"label": gold, "prediction": gold if self._random.random() < accuracy else other}
            place = {"split": row["split"], "row": number, "sentence_id": row["sentence_id"]}
            self._rows["predictions"].append(key | place | answer)


def _is_regression(task):
    return task == "token.ix" or task.startswith("spr.")


def _labels(task):
    return LABELS.get(task, ["one", "two"])
