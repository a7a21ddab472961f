"""The tagger's solver beside scikit-learn's, and how its time grows with the corpus.

python -m benchmarks.tagger --data DIR

The corpus is `DIR/wsj-spans`, repeated. Times are those of one processor.
"""

import argparse
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from time import process_time

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.measure import print_table
from probing.hardware.threads import limit_threads
from probing.tagger.features import EXTENDS, Features
from probing.tagger.kinds import SPANS
from probing.tagger.model import LABELLER, Finder
from probing.tagger.propositions import Proposition, find_propositions
from probing.tagger.regression import fit_softmax
from probing.tagger.role_sets import REFERENCE
from probing.tagger.settings import TaggerSettings
from probing.tagger.study import compare_role_sets
from semlink.readers import SplitFiles, read_corpus
from semlink.records import Sentence


def solvers(propositions: list[Proposition]) -> Iterator[list[str]]:
    """Each labels the same gold arguments from the same features, and is scored on every fifth."""
    features = Features(propositions, SPANS)
    rows, owners, _, matrix = Finder(features, propositions, "no-sense").arguments
    labels = [
        "inside" if answer == EXTENDS else str(propositions[owner].gold[REFERENCE][answer][1])
        for owner, answer in zip(owners, features.answers[rows], strict=True)
    ]
    names, classes = np.unique(labels, return_inverse=True)
    held = owners % 5 == 0
    training, gold = matrix[~held], classes[~held]

    def scikit_learn(**options: object) -> np.ndarray:
        return LogisticRegression(C=4, fit_intercept=False, **options).fit(training, gold).predict(matrix[held])

    ours = 0.0
    for name, predict in {
        "ours": lambda: (matrix[held] @ fit_softmax(training, gold, len(names), LABELLER)).argmax(axis=1),
        "scikit-learn, SAGA, 10 passes": lambda: scikit_learn(solver="saga", max_iter=10, random_state=0),
    }.items():
        started = process_time()
        accuracy = np.mean(predict() == classes[held])
        seconds = process_time() - started
        ours = ours or seconds
        yield [name, f"{accuracy:.3f}", f"{seconds:.1f}", f"{seconds / ours:.1f}"]


def growth(sentences: list[Sentence], sizes: list[int]) -> Iterator[list[str]]:
    for copies in sizes:
        corpus = [replace(one, id=f"{one.id}/{copy}") for copy in range(copies) for one in sentences]
        words, started = sum(len(one.words) for one in corpus), process_time()
        compare_role_sets("wsj", corpus, None, TaggerSettings(settings=["no-sense"]))
        seconds = process_time() - started
        yield [f"{words:,}", f"{seconds:.1f}", f"{seconds / words * 1e6:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 4], help="20 is the size of OntoNotes")
    arguments = parser.parse_args()
    files = [SplitFiles(split, arguments.data / "wsj-spans" / f"{split}.gold_conll") for split in ("train", "dev")]
    sentences = read_corpus("conll2012", files)
    with limit_threads(1), warnings.catch_warnings(action="ignore"):
        rows = solvers(find_propositions(sentences, SPANS.arguments_in))
        print_table(["solver", "accuracy", "seconds", "against ours"], list(rows))
        print_table(["words", "seconds", "seconds a million words"], list(growth(sentences, arguments.copies)))


if __name__ == "__main__":
    main()
