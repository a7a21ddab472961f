"""Intervals for scores, and paired contrasts between formalisms and between a probe and its controls."""

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from probing.stats.bootstrap import interval, resample_scores
from probing.stats.names import ROLE_PAIRS
from probing.stats.results import typed

Probe = tuple[str, str]  # a task and a variant

# Variants that answer the same rows as the main probe with the same labels, and the control task, for selectivity.
_BESIDE_MAIN = ("majority", "word-identity", "predicate-lemma", "random-encoder", "standardised", "control-task")


def intervals_and_contrasts(predictions: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    intervals, contrasts = [], []
    for place, rows in predictions.groupby(["encoder", "corpus", "split"], observed=True):
        scores, sentences = {}, {}
        for probe, answers in rows.groupby(["task", "variant"], observed=True):
            scores[probe], sentences[probe] = resample_scores(answers), np.unique(answers.sentence_id.cat.codes)
            seeds, size = answers.seed.nunique(), len(sentences[probe])
            for metric, draws in scores[probe].items():
                intervals.append((*place, *probe, metric, *interval(draws, size), seeds, size, len(answers) // seeds))
        for probe, baseline in _contrasted(scores):
            if np.array_equal(sentences[probe], sentences[baseline]):  # otherwise the resamples are not paired
                for metric in sorted(scores[probe].keys() & scores[baseline].keys()):
                    difference = interval(scores[probe][metric] - scores[baseline][metric], len(sentences[probe]))
                    contrasts.append((*place, *probe, *baseline, metric, *difference))
    keys = ["encoder", "corpus", "split", "task", "variant"]
    return (
        typed(intervals, [*keys, "metric"], value=float, low=float, high=float, seeds=int, sentences=int, rows=int),
        typed(contrasts, [*keys, "baseline", "baseline_variant", "metric"], difference=float, low=float, high=float),
    )


def _contrasted(probes: Collection[Probe]) -> Iterator[tuple[Probe, Probe]]:
    for task, variant in probes:
        baselines = [(baseline, variant) for role, baseline in ROLE_PAIRS if role == task]
        if variant == "main":
            baselines += [(task, control) for control in _BESIDE_MAIN]
        yield from (((task, variant), baseline) for baseline in baselines if baseline in probes)
