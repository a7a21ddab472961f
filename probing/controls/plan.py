"""The experiments that a study asks of one corpus and one encoder."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from probing.controls import CONTROLS, MAIN, THE_PROBE, Control, NotApplicableError
from probing.controls.experiment import Experiment, Subject
from probing.models.view import TRAINED, ModelFacts, View
from probing.probes.dataset import Dataset
from probing.settings import Settings
from semlink.io.errors import InputError
from semlink.parquet import read_table
from tasks.comparisons import Comparison, read_comparisons
from tasks.registry import select

_SKIPPED = pa.schema(dict.fromkeys(("corpus", "task", "variant", "reason"), pa.string()))


class Plan:
    """Made without any vectors, so that it can say which ones to encode."""

    def __init__(
        self,
        datasets: Mapping[str, Dataset],
        comparisons: Mapping[str, Comparison],
        settings: Settings,
        model: ModelFacts,
        origins: Mapping[str, str],
    ) -> None:
        """`origins` says whether each task is built-in, a plugin or a dataset."""
        self.datasets, self.comparisons, self.settings = datasets, comparisons, settings
        self.experiments: list[Experiment] = []
        self._skipped: list[dict[str, str]] = []
        for task, dataset in datasets.items():
            member_of = [comparison for comparison in comparisons.values() if task in comparison.tasks]
            comparison = min(member_of, key=lambda comparison: comparison.reference == task, default=None)
            reference = datasets[comparison.reference] if comparison and comparison.reference != task else None
            compared = tuple(datasets[name] for name in comparison.tasks) if comparison else ()
            # The paper's values stay as they are, and so must those that are compared with them.
            rescale = not any(each.is_regression and origins[each.task] == "built-in" for each in (dataset, *compared))
            subject = Subject(dataset, model, tuple(settings.seeds), comparison, reference, compared, rescale)
            self._add(subject, MAIN, THE_PROBE)
            # A corpus may have only one task of a comparison, as with PropBank alone, and that keeps its controls.
            declared = [comparison for comparison in settings.all_comparisons.values() if task in comparison.tasks]
            for name in self._controls(subject, member_of or declared, origins[task] == "dataset"):
                self._add(subject, name, CONTROLS[name])

    @classmethod
    def read(cls, folder: Path, corpus: str, settings: Settings, model: ModelFacts) -> "Plan":
        """`folder` holds the `datasets` and `corpora` of a study."""
        accounts = folder / "corpora" / corpus
        built = [row for row in read_table(accounts / "tasks.parquet").to_pylist() if not row["skipped"]]
        datasets = {
            row["task"]: Dataset.read(row["task"], folder / "datasets" / corpus / f"{row['task']}.parquet")
            for row in built
        }
        origins = {row["task"]: row["origin"] for row in built}
        return cls(datasets, read_comparisons(accounts, settings.all_comparisons), settings, model, origins)

    @property
    def views(self) -> dict[View, list[Dataset]]:
        """The datasets whose vectors are needed, for each view of the encoder. The plain view comes first."""
        found: dict[View, dict[Dataset, None]] = {TRAINED: {}}
        for experiment in self.experiments:
            found.setdefault(experiment.view, {})[experiment.dataset] = None
        return {view: list(datasets) for view, datasets in found.items()}

    def skipped(self, corpus: str) -> pa.Table:
        """Why some controls do not apply."""
        return pa.Table.from_pylist([{"corpus": corpus} | row for row in self._skipped], _SKIPPED)

    def _controls(self, subject: Subject, member_of: list[Comparison], is_users: bool) -> Iterator[str]:
        named, patterns = self.settings.controls, self.settings.control_tasks
        for name, control in CONTROLS.items():
            if patterns is not None:
                is_controlled = bool(select([subject.dataset.task.partition("@")[0]], patterns))
            elif member_of:
                is_controlled = any(member.controls is None or name in member.controls for member in member_of)
            else:
                is_controlled = is_users
            asked_for = any(name in (member.controls or ()) for member in member_of)
            if is_controlled and (control.by_default(subject) or asked_for if named is None else name in named):
                yield name

    def _add(self, subject: Subject, name: str, control: Control) -> None:
        if control.relabels_reference and subject.comparison and subject.reference is None:
            return  # the reference's own part in it is its main probe
        try:
            experiments = [
                replace(experiment, variant=experiment.variant or name, seed=seed)
                for seed in subject.seeds
                for experiment in control.experiments(subject, seed)
            ]
        except NotApplicableError as reason:
            self._skipped.append({"task": subject.dataset.task, "variant": name, "reason": str(reason)})
        else:
            _check(name, control, experiments, subject.model)
            self.experiments += experiments


def _check(name: str, control: Control, experiments: Sequence[Experiment], model: ModelFacts) -> None:
    """What a plugin's control may get wrong. Mixes that the tables cannot tell apart would be added up."""
    if stray := {each.variant for each in experiments} - {name, *control.further_variants}:
        raise InputError(f"the control {name} gives the variant {min(stray)!r}", "List it in `further_variants`.")
    fits = {(each.variant, each.seed, each.draw if control.kind == "resampling" else None) for each in experiments}
    if control.kind != "measure" and len(fits) < len(experiments):
        remedy = 'Give each a `variant` from `further_variants`, or a `draw` under `kind="resampling"`.'
        raise InputError(f"the control {name} gives several probes for one seed", remedy)
    for layers in (layers for each in experiments for layers in (each.layers, each.beside) if layers is not None):
        if not (isinstance(layers, range) and 0 <= layers.start < layers.stop <= model.layers and layers.step > 0):
            remedy = f"Give a range within range({model.layers}), where 0 is the embeddings."
            raise InputError(f"the control {name} reads the layers {layers}", remedy)
