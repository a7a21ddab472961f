"""Where the probes of a comparison go wrong."""

from collections.abc import Iterable, Mapping

import pandas as pd

from probing.controls import MAIN
from probing.stats.results import Case, typed
from tasks.comparisons import Comparison

_PLACE = ["encoder", "corpus", "split"]


def compared_answers(predictions: pd.DataFrame, comparisons: Mapping[str, Mapping[str, Comparison]]) -> pd.DataFrame:
    """The labels that the main probes of compared tasks gave, as plain strings."""
    compared = [
        (corpus, task) for corpus, named in comparisons.items() for each in named.values() for task in each.tasks
    ]
    rows = predictions[(predictions.variant == MAIN) & predictions.label.notna()]
    rows = rows[pd.MultiIndex.from_frame(rows[["corpus", "task"]]).isin(compared)]
    texts = [*_PLACE, "task", "label", "prediction"]
    return rows[[*texts, "seed", "row"]].astype(dict.fromkeys(texts, "str"))


def confusion_table(answers: pd.DataFrame) -> pd.DataFrame:
    """How often each gold label is given each label, as a mean over seeds, and as a share of the gold one."""
    rows = []
    for place, probe in answers.groupby([*_PLACE, "task"]):
        seeds, totals = probe.seed.nunique(), probe.label.value_counts().to_dict()
        for (label, prediction), count in probe.groupby(["label", "prediction"]).size().items():
            rows.append((*place, label, prediction, count / seeds, count / totals[label]))
    return typed(rows, [*_PLACE, "task", "label", "prediction"], arguments=float, share=float)


def overlap_table(cases: Iterable[Case], answers: pd.DataFrame) -> pd.DataFrame:
    """The shares of items that two labellings' probes get right together, alone, or not at all."""
    rows, answers = [], answers.assign(right=answers.label == answers.prediction)
    for case in cases:
        for place, probes in case.select(answers).groupby(_PLACE):
            right = probes.pivot(index=["seed", "row"], columns="task", values="right")
            for task, baseline in case.comparison.pairs:
                if task in right and baseline in right:
                    one, other = right[[task, baseline]].dropna().to_numpy(bool).T
                    cells = (one & other, one & ~other, ~one & other, ~one & ~other)
                    rows.append((*place, case.name, task, baseline, *(cell.mean() for cell in cells)))
    texts = [*_PLACE, "comparison", "task", "baseline"]
    return typed(rows, texts, both=float, task_only=float, baseline_only=float, neither=float)


def error_table(answers: pd.DataFrame) -> pd.DataFrame:
    """Every item that some seed gets wrong, with each wrong label and the number of seeds that chose it."""
    wrong = answers[answers.label != answers.prediction]
    counts = wrong.groupby([*_PLACE, "task", "label", "prediction", "row"], as_index=False).size()
    return counts.rename(columns={"size": "seeds"})
