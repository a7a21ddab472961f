"""Where the role probes go wrong, and how the formalisms' labels line up."""

import pandas as pd

from probing.stats.names import ROLE_PAIRS, ROLE_TASKS
from probing.stats.results import Results, typed

_PLACE = ["encoder", "corpus", "split"]


def role_answers(predictions: pd.DataFrame) -> pd.DataFrame:
    """The main role probes' predictions, as plain strings."""
    rows = predictions[(predictions.variant == "main") & predictions.task.isin(ROLE_TASKS)]
    texts = [*_PLACE, "task", "label", "prediction"]
    return rows[[*texts, "seed", "row"]].astype(dict.fromkeys(texts, "str"))


def confusion_table(answers: pd.DataFrame) -> pd.DataFrame:
    """How often each role is given each label, as a mean over seeds, and as a share of that role."""
    rows = []
    for place, probe in answers.groupby([*_PLACE, "task"]):
        seeds, totals = probe.seed.nunique(), probe.label.value_counts().to_dict()
        for (label, prediction), count in probe.groupby(["label", "prediction"]).size().items():
            rows.append((*place, label, prediction, count / seeds, count / totals[label]))
    return typed(rows, [*_PLACE, "task", "label", "prediction"], arguments=float, share=float)


def overlap_table(answers: pd.DataFrame) -> pd.DataFrame:
    """The shares of arguments that two formalisms' probes get right together, alone, or not at all."""
    rows = []
    for place, probes in answers.assign(right=answers.label == answers.prediction).groupby(_PLACE):
        right = probes.pivot(index=["seed", "row"], columns="task", values="right")
        for task, baseline in ROLE_PAIRS:
            if task in right and baseline in right:
                one, other = right[[task, baseline]].dropna().to_numpy(bool).T
                cells = (one & other, one & ~other, ~one & other, ~one & ~other)
                rows.append((*place, task, baseline, *(cell.mean() for cell in cells)))
    return typed(rows, [*_PLACE, "task", "baseline"], both=float, task_only=float, baseline_only=float, neither=float)


def correspondence_table(results: Results) -> pd.DataFrame:
    """The gold labels of the same arguments in two formalisms, over all splits."""
    rows = []
    for corpus in (info.name for info in results.overview.corpora):
        labels = {
            task: results.dataset(corpus, task, "label").label for task in ROLE_TASKS if task in results.tasks(corpus)
        }
        for task, baseline in ROLE_PAIRS:
            if task in labels and baseline in labels:
                pairs = pd.DataFrame({"baseline": labels[baseline], "task": labels[task]})
                counts = pairs.groupby(["baseline", "task"]).size()
                rows += [(corpus, baseline, task, *pair, count) for pair, count in counts.items()]
    return typed(rows, ["corpus", "baseline", "task", "baseline_label", "label"], arguments=int)


def error_table(answers: pd.DataFrame) -> pd.DataFrame:
    """Every argument that some seed gets wrong, with each wrong label and the number of seeds that chose it."""
    wrong = answers[answers.label != answers.prediction]
    counts = wrong.groupby([*_PLACE, "task", "label", "prediction", "row"], as_index=False).size()
    return counts.rename(columns={"size": "seeds"})
