"""Intervals for scores, and paired contrasts: between labellings, with controls, and between encoders."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import permutations

import numpy as np
import pandas as pd

from probing.controls import MAIN, variants
from probing.stats.bootstrap import interval, resample_scores, sentence_numbers
from probing.stats.results import typed
from tasks.comparisons import Comparison

Key = tuple[str, str, str]  # an encoder, a task and a variant


class _Scored:
    """One probe's predictions on one split, with its scores on the resamples."""

    def __init__(self, predictions: pd.DataFrame) -> None:
        self._predictions, self._sentence = predictions, sentence_numbers(predictions)
        self._rows, firsts, self._item = np.unique(predictions.row, return_index=True, return_inverse=True)
        self._sentence_of_item = self._sentence[firsts]
        self.sentences, self.seeds = int(self._sentence.max()) + 1, predictions.seed.nunique()
        self.size = len(self._rows)
        self.scores = resample_scores(predictions, self._sentence)

    def less(self, baseline: "_Scored") -> Iterator[tuple[str, float, float, float]]:
        """Each shared metric's difference. Row n is one item in both, and goes with the baseline's sentence."""
        if not np.array_equal(self._rows, baseline._rows):
            return
        scores = self.scores
        if not np.array_equal(self._sentence_of_item, baseline._sentence_of_item):
            scores = resample_scores(self._predictions, baseline._sentence_of_item[self._item])
        for metric in sorted(scores.keys() & baseline.scores.keys()):
            yield metric, *interval(scores[metric] - baseline.scores[metric], baseline.sentences)


def score_tables(
    predictions: pd.DataFrame, comparisons: Mapping[str, Mapping[str, Comparison]], encoders: Sequence[str]
) -> dict[str, pd.DataFrame]:
    """`comparisons` are by corpus and name."""
    intervals, contrasts, between = [], [], []
    for (corpus, split), rows in predictions.groupby(["corpus", "split"], observed=True):
        probes = {key: _Scored(part) for key, part in rows.groupby(["encoder", "task", "variant"], observed=True)}
        for (encoder, task, variant), probe in probes.items():
            place = (encoder, corpus, split, task, variant)
            for metric, draws in probe.scores.items():
                sizes = (probe.seeds, probe.sentences, probe.size)
                intervals.append((*place, metric, *interval(draws, probe.sentences), *sizes))
            for name, *against in _baselines(task, variant, comparisons[corpus]):
                if baseline := probes.get((encoder, *against)):
                    contrasts += [(*place, *against, name, *difference) for difference in probe.less(baseline)]
        for key, other in _encoder_pairs(probes, encoders):
            pair = (key[0], other[0], corpus, split, *key[1:], other[2])
            between += [(*pair, *difference) for difference in probes[key].less(probes[other])]
    keys, ends = ["corpus", "split", "task", "variant"], {"low": float, "high": float}
    return {
        "intervals": typed(
            intervals, ["encoder", *keys, "metric"], value=float, **ends, seeds=int, sentences=int, rows=int
        ),
        "contrasts": typed(
            contrasts,
            ["encoder", *keys, "baseline", "baseline_variant", "comparison", "metric"],
            difference=float,
            **ends,
        ),
        "encoder_contrasts": typed(
            between, ["encoder", "baseline_encoder", *keys, "baseline_variant", "metric"], difference=float, **ends
        ),
    }


def _baselines(task: str, variant: str, comparisons: Mapping[str, Comparison]) -> Iterator[tuple[str | None, str, str]]:
    """The comparison, task and variant of each probe to subtract. A contrast with a control has no comparison."""
    for name, comparison in comparisons.items():
        yield from ((name, baseline, variant) for other, baseline in comparison.pairs if other == task)
    if variant == MAIN:
        beside = (name for name, (_, control) in variants().items() if control.beside_main and name != MAIN)
        yield from ((None, task, name) for name in beside)


def _encoder_pairs(probes: Collection[Key], encoders: Sequence[str]) -> Iterator[tuple[Key, Key]]:
    """Each encoder less each one before it. One that reads twice also meets the main probe of those that do not."""
    controls = variants()
    for task, variant in dict.fromkeys(key[1:] for key in probes):
        control = controls[variant][1]
        for (rank, encoder), (other_rank, other) in permutations(enumerate(encoders), 2):
            key, twin, plain = (encoder, task, variant), (other, task, variant), (other, task, MAIN)
            if key not in probes or control.kind == "baseline":
                continue
            if twin in probes:
                if rank > other_rank:
                    yield key, twin
            elif control.purpose == "word order" and plain in probes:
                yield key, plain
