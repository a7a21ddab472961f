"""Both tests for each task of a corpus that has verb classes, and their tables."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa

from probing.controls.encoders import random_view
from probing.controls.experiment import Experiment, Subject
from probing.knowledge.evidence import Evidence, UntestedError
from probing.knowledge.occurrences import has_verb_classes
from probing.knowledge.unseen_verbs import UnseenVerbs
from probing.knowledge.variants import VERB_CLASS
from probing.knowledge.verb_class import VerbClass
from probing.models.source import Source
from probing.models.view import ModelFacts
from probing.probes.dataset import Dataset
from probing.probes.probe import Fit
from probing.settings import Settings, Training
from probing.training import fit_experiments
from tasks.comparisons import Comparison, read_comparisons

_PLACE = dict.fromkeys(("encoder", "corpus", "task", "test"), pa.string())
_KNOWLEDGE = pa.schema(
    _PLACE | {"variant": pa.string(), "layer": pa.int64()} | dict.fromkeys(("value", "low", "high", "p"), pa.float64())
)
_VERDICTS = pa.schema(
    _PLACE
    | dict.fromkeys(("finding", "reason"), pa.string())
    | dict.fromkeys(("verbs", "labels", "best_layer"), pa.int64())
)


class VerbTests:
    """Made without any vectors, so that it can say which ones it needs."""

    def __init__(
        self,
        datasets: Mapping[str, Dataset],
        comparisons: Mapping[str, Comparison],
        settings: Settings,
        model: ModelFacts,
    ) -> None:
        seed, self._training = settings.seeds[0], settings.probe
        self.random_view = random_view(model, seed)
        self._tests: dict[tuple[str, str], VerbClass | UnseenVerbs | UntestedError] = {}
        references: dict[str, str] = {}
        for comparison in comparisons.values():
            for task in comparison.tasks[1:]:
                references.setdefault(task, comparison.reference)  # a further comparison must change no finding
        for task, reference in references.items():
            if has_verb_classes(datasets[task]) and not datasets[reference].is_regression:
                subject = Subject(datasets[task], model, (seed,), reference=datasets[reference])
                for name in settings.verb_tests:
                    try:
                        self._tests[task, name] = (
                            VerbClass(subject.dataset, seed)
                            if name == VERB_CLASS
                            else UnseenVerbs(subject, self.random_view, seed)
                        )
                    except UntestedError as reason:
                        self._tests[task, name] = reason
        tested = [task for (task, _), test in self._tests.items() if not isinstance(test, UntestedError)]
        self.datasets = [datasets[task] for task in dict.fromkeys(tested)]  # those whose vectors are needed

    @classmethod
    def read(cls, folder: Path, corpus: str, settings: Settings, model: ModelFacts) -> "VerbTests":
        """`folder` holds the `datasets` and `corpora` of a study."""
        comparisons = read_comparisons(folder / "corpora" / corpus, settings.all_comparisons)
        tasks = {task for comparison in comparisons.values() for task in comparison.tasks}
        datasets = {task: Dataset.read(task, folder / "datasets" / corpus / f"{task}.parquet") for task in tasks}
        return cls(datasets, comparisons, settings, model)

    @property
    def experiments(self) -> dict[Training, list[Experiment]]:
        found: dict[Training, list[Experiment]] = defaultdict(list)
        for test in self._tests.values():
            if isinstance(test, UnseenVerbs):
                found[test.training(self._training)] += test.experiments.values()
        return found

    def run(
        self, source: Source, encoder: str, corpus: str, folder: Path, device: str, again: bool = False
    ) -> dict[str, pa.Table]:
        """The trained encoder's vectors must exist. `folder` keeps fits, unless `again`."""
        label = f"ProbeVerbs {corpus}"
        if self.datasets:
            source.fill(self.datasets, self.random_view, label=label)
        fits: dict[Experiment, Fit] = {}
        for training, experiments in self.experiments.items():
            fits |= fit_experiments(experiments, source, training, folder, device, label, again)[0]
        knowledge, verdicts = [], []
        for (task, name), test in self._tests.items():
            place = {"encoder": encoder, "corpus": corpus, "task": task, "test": name}
            if isinstance(test, UntestedError):
                verdicts.append(place | {"finding": "untested", "reason": str(test)})
                continue
            if isinstance(test, VerbClass):
                evidence = test.evidence(source.store(), source.store(self.random_view))
            else:
                evidence = test.evidence(fits)
            knowledge += [place | row for row in _rows(evidence)]
            verdicts.append(place | _verdict(evidence))
        return {
            "knowledge": pa.Table.from_pylist(knowledge, _KNOWLEDGE),
            "knowledge_verdicts": pa.Table.from_pylist(verdicts, _VERDICTS),
        }


def _rows(evidence: Evidence) -> list[dict[str, Any]]:
    return [{"variant": variant} | estimate._asdict() for variant, estimate in evidence.estimates.items()] + [
        {"variant": variant, "layer": layer} | estimate._asdict()
        for variant, estimates in evidence.by_layer.items()
        for layer, estimate in enumerate(estimates)
    ]


def _verdict(evidence: Evidence) -> dict[str, Any]:
    finding, reason = evidence.finding()
    sizes = {"verbs": evidence.verbs, "labels": evidence.labels, "best_layer": evidence.best_layer}
    return {"finding": finding, "reason": reason} | sizes
