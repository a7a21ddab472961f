"""A study folder whose results are made up, so that a test knows the right answer."""

from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa

from probing.controls import CONTROLS
from probing.overview import CorpusInfo, Overview
from probing.report.build import write_report
from probing.report.figures.plot import plot_all
from probing.settings import Settings
from probing.stats.analyse import analyse
from probing.stats.results import Results
from semlink.corpus.tables import to_tables
from semlink.parquet import write_table, write_tables
from semlink.records import Argument, Predicate, Sentence, Syntax
from tasks.rows import SPAN_COLUMNS

WORDS = ["Zorblat", "quimmed", "<script>", "$x^$", "50%_&", "vexlings"]
ROLES = ("role.pb", "role.vn", "role.fn")
LABELS = {
    "role.pb": ["A0", "A1", "A2"],
    "role.vn": ["Agent", "Theme", "Recipient", "Co-Agent"],
    "role.fn": ["Buyer", "Goods", "Seller", "Self_mover", "Speaker"],
    "ttype": WORDS,
}
SPANS = ("span.pb", "span.vn", "span.fn")
EPOCHS = 8
ONE_SIDED = ("token.ix", "ttype", "lex.unit", "pos", "nli")

_TEXT, _WHOLE, _REAL = pa.string(), pa.int64(), pa.float64()
_KEY = dict.fromkeys(["encoder", "corpus", "task", "variant"], _TEXT) | {"seed": _WHOLE}
_SCORE = {"split": _TEXT, "metric": _TEXT, "value": _REAL}
SCHEMAS = {
    "scores": _KEY | _SCORE,
    "layers": _KEY | {"layer": _WHOLE} | _SCORE,
    "mixes": _KEY | {"side": _TEXT, "checkpoint": _TEXT, "layer": _WHOLE, "weight": _REAL, "draw": _WHOLE},
    "curves": _KEY | {"epoch": _WHOLE, "src_centre": _REAL, "tgt_centre": _REAL},
    "predictions": _KEY
    | {"layer": _WHOLE, "split": _TEXT, "row": _WHOLE, "sentence_id": _TEXT}
    | {"label": _TEXT, "prediction": _TEXT, "value": _REAL, "predicted_value": _REAL},
    "similarities": dict.fromkeys(["encoder", "corpus", "sentence_id", "word_i", "word_j"], _TEXT)
    | {"layer": _WHOLE, "i": _WHOLE, "j": _WHOLE, "similarity": _REAL},
    "encoders": {
        "encoder": _TEXT,
        "revision": _TEXT,
        "layers": _WHOLE,
        "hidden_size": _WHOLE,
        "precision": _TEXT,
        "pooling": _TEXT,
        "causal": pa.bool_(),
    },
    "controls_skipped": dict.fromkeys(["corpus", "task", "variant", "reason"], _TEXT),
}
_DATASET = dict.fromkeys(
    ["split", "sentence_id", "text", "text_b", "src_word", "tgt_word", "src_lemma", "tgt_lemma"], _TEXT
)
_DATASET |= dict.fromkeys(["src", "tgt", *SPAN_COLUMNS], pa.int32())


def treebank(name="en", roles="maps", **more):
    return CorpusInfo(name, roles, has_treebank=True, **more)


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
    """`shifts` moves the predicate's centre of a (task, variant) from the middle, in layers.

    A key of `shifts` or `accuracies` may start with an encoder.
    """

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
    corpora: tuple = (treebank(quote=True, language="en"),)
    synthetic: bool = False
    settings: Settings = field(default_factory=Settings)
    draw_noise: float = 0.05  # of a centre, between draws
    levelled: bool = True  # otherwise the centres move at one pace to the end
    centres: dict = field(default_factory=dict)  # of a (task, side), in place of the middle
    splits: tuple = ("train", "dev", "test")
    tables: dict = field(default_factory=dict)  # further results, by name

    @property
    def overview(self):
        signature = {"command": "a <b> c"}
        return Overview("planted", self.synthetic, self.corpora, self.encoders, self.seeds, signature, self.settings)

    def results(self, folder):
        self.analysed(folder)
        return Results(folder, self.overview)

    def analysed(self, folder):
        self._random = np.random.default_rng(0)
        self._rows = {name: [] for name in SCHEMAS}
        for corpus in self.corpora:
            self._corpus(folder, corpus.name, corpus.has_treebank)
        for encoder in self.encoders:
            about = {
                "revision": "local folder" if encoder[0] == "/" else "0" * 40,
                "precision": "bfloat16",
                "pooling": "first",
            }
            self._rows["encoders"].append(
                {"encoder": encoder, "layers": self.layers, "hidden_size": 8, "causal": "gpt" in encoder} | about
            )
        for name, types in SCHEMAS.items():
            write_table(table(self._rows[name], types), folder / "results" / f"{name}.parquet")
        derived = analyse(folder, self.overview)
        write_tables(derived | self.tables, folder / "results")
        return derived

    def reported(self, folder):
        self.analysed(folder)
        plot_all(folder, self.overview, folder)
        write_report(folder, self.overview, folder)
        return folder / "report.html"

    def _corpus(self, folder, corpus, has_treebank):
        syntax = Syntax(WORDS, ["X"] * 6, ["_"] * 6, [1, -1, 1, 1, 1, 1], ["dep"] * 6)
        arguments = [
            Argument(0, "A0", "Agent", "Buyer", "map", "map"),
            Argument(2, "A1", "Theme", "Goods", "map", "map"),
        ]
        sentence = Sentence("", "", WORDS, syntax, predicates=[Predicate(1, "quim.01", True, arguments)])
        splits = self.splits
        sentences = [replace(sentence, split=s, id=f"{s}:{n}") for s, n in product(splits, range(self.sentences))]
        ledger = [
            {"split": split, "unit": unit, "reason": "probed", "count": each * self.sentences}
            for split, (unit, each) in product(splits, (("predicate", 1), ("argument", 2)))
        ]
        compared = [
            {"comparison": name, "task": task, "dataset": task}
            for name, comparison in self.settings.all_comparisons.items()
            if comparison.reference in self.tasks and len(set(comparison.tasks) & set(self.tasks)) > 1
            for task in comparison.tasks
            if task in self.tasks
        ]
        tasks = [{"task": task, "slices": ["order"] * (task in ROLES)} for task in self.tasks]
        tasks.append({"task": "absent", "skipped": "the corpus lacks it"})
        tables = {
            "tasks": table(tasks, {"task": _TEXT, "skipped": _TEXT, "slices": pa.list_(_TEXT)}),
            "dropped": table([], {"task": _TEXT, "reason": _TEXT, "count": _WHOLE}),
            "comparisons": table(compared, dict.fromkeys(["comparison", "task", "dataset"], _TEXT)),
        }
        if has_treebank:
            tables |= to_tables(sentences) | {"ledger": pd.DataFrame(ledger)}
        write_tables(tables, folder / "corpora" / corpus)
        references = {each.reference for each in self.settings.all_comparisons.values()}
        for task in self.tasks:
            rows = [self._example(task, sentence, argument) for sentence, argument in product(sentences, arguments)]
            types = _DATASET | {"words": pa.list_(_TEXT), "label": _REAL if _is_regression(task) else _TEXT}
            types |= {"order": _TEXT, "entry": _TEXT} if task in ROLES else {}
            write_table(table(rows, types), folder / "datasets" / corpus / f"{task}.parquet")
            for encoder, variant, seed in product(self.encoders, ("main", *self.variants), self.seeds):
                is_controlled = task in [row["task"] for row in compared] or not compared
                if variant == "main" or (
                    is_controlled and not (CONTROLS[variant].relabels_reference and task in references)
                ):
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
        row["src_word"] = label if task == "ttype" else WORDS[1]
        if task == "nli":
            return row | {"text_b": "Zorblat slept"}
        if task in ROLES:
            row |= {"order": "after" if argument.position else "before", "entry": "quim.01"}
        if task in SPANS:
            row |= {"tgt_start": argument.position, "tgt_end": 2 * argument.position + 1}
        return row | ({"src": argument.position} if task in ONE_SIDED else {"src": 1, "tgt": argument.position})

    def _probe(self, key, rows):
        task, variant = key["task"], key["variant"]
        if variant in ("single-layer", "cumulative"):
            for layer in range(self.layers + 1):
                value = (
                    0.9
                    - self.tasks.index(task) / 50
                    - (layer / self.layers - 0.7) ** 2 / 2
                    + self._random.normal(0, 0.01)
                )
                self._rows["layers"].append(
                    key | {"layer": layer, "split": "dev", "metric": "accuracy", "value": value}
                )
            metric = "best_layer" if variant == "single-layer" else "expected_layer"
            self._rows["scores"].append(key | {"split": "dev", "metric": metric, "value": 3 + key["seed"]})
            # Wrong on purpose: these rows must reach no score.
            self._rows["predictions"].append(
                key | rows[-1] | {"layer": 0, "row": 0, "label": "right", "prediction": "wrong"}
            )
        elif variant == "online-code":
            for metric, value in {"codelength_bits": 2000, "uniform_bits": 5000, "compression": 2.5}.items():
                self._rows["scores"].append(key | {"split": "online", "metric": metric, "value": value})
        elif variant == "conditional":
            self._rows["scores"].append(
                key | {"split": "test", "metric": "conditional_bits", "value": key["seed"] / 10}
            )
        elif variant == "resampled-verbs":
            for draw in range(4):
                self._mix(key | {"draw": draw}, "main", self.draw_noise)
        else:
            self._predict(key, rows)
            if variant == "main" or CONTROLS[variant].kind != "baseline":
                self._mix(key, variant, self.noise)

    def _planted(self, values, key, variant, default):
        return values.get((key["encoder"], key["task"], variant), values.get((key["task"], variant), default))

    def _mix(self, key, variant, noise):
        task, middle, last = key["task"], (self.layers + 1) / 2, {}
        for side, checkpoint in product(("src", "tgt")[: 1 + (task not in ONE_SIDED)], ("best", "last")):
            shift = self._planted(self.shifts, key, variant, 0) * (side == "src") / (1 + (checkpoint == "best"))
            last[side] = centre = self.centres.get((task, side), middle) + shift + self._random.normal(0, noise)
            weights = [1 / self.layers] * self.layers if self.uniform else mix_with_centre(centre, self.layers)
            for layer, weight in enumerate(weights, 1):
                self._rows["mixes"].append(
                    key | {"side": side, "checkpoint": checkpoint, "layer": layer, "weight": weight}
                )
        for epoch in range(1, EPOCHS + 1):
            done = min(1, epoch / EPOCHS * (1 + self.levelled))
            centres = {f"{side}_centre": middle + done * (centre - middle) for side, centre in last.items()}
            self._rows["curves"].append(key | {"epoch": epoch} | centres)

    def _predict(self, key, rows):
        task, variant = key["task"], key["variant"]
        default = 0.9 if variant == "main" or CONTROLS[variant].kind == "check" else 0.5
        accuracy = self._planted(self.accuracies, key, variant, default)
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
    return LABELS.get(task.replace("span", "role"), ["one", "two"])


def knowledge_tables(findings=("yes", "yes"), encoder="makers/tiny-bert"):
    """An encoder that knows classes, and whose VerbNet probe is barely ahead of the look-up."""
    measured = {
        "verb-class": {"main": (0.31, 0.35), "majority": (0.07, 0.06), "spelling": (0.06, 0.06)}
        | {"random-encoder": (0.03, 0.04), "over-majority": (0.24, 0.29), "context": (0.11, 0.13)},
        "unseen-verbs": {"main": (0.53, 0.25), "shuffled-lexicon": (0.43, 0.09), "look-up": (0.51, 0.11)}
        | {"random-encoder": (0.37, 0.08), "random-encoder-shuffled": (0.36, 0.08), "over-look-up": (0.02, 0.14)},
    }
    rows, verdicts = [], []
    for (test, variants), finding in zip(measured.items(), findings, strict=True):
        for index, task in enumerate(ROLES[1:]):
            key = {"encoder": encoder, "corpus": "en", "task": task, "test": test}
            reason = {"yes": "it beats every null", "untested": "there are too few verbs"}.get(
                finding, "it is not ahead"
            )
            verdicts.append(key | {"finding": finding, "reason": reason, "verbs": 600, "labels": 90})
            values = [(variant, None, pair[index]) for variant, pair in variants.items()]
            if test == "verb-class":
                values += [("main", layer, variants["main"][index] - (layer - 7) ** 2 / 450) for layer in range(13)]
            for variant, layer, value in values * (finding != "untested"):
                ends = {"low": value - 0.015, "high": value + 0.015, "p": 0.0001 if "over" in variant else None}
                rows.append(key | {"variant": variant, "layer": layer, "value": value} | ends)
    types = dict.fromkeys(["encoder", "corpus", "task", "test", "variant"], _TEXT) | {"layer": _WHOLE}
    types |= dict.fromkeys(["value", "low", "high", "p"], _REAL)
    return {"knowledge": table(rows, types), "knowledge_verdicts": pd.DataFrame(verdicts)}
