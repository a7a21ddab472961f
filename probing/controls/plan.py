"""The experiments that a study asks of one corpus and one encoder."""

from collections.abc import Mapping, Sequence

import pyarrow as pa

from probing.controls.experiments import VARIANTS, Experiment, NotApplicableError, Task
from probing.models.store import Store
from probing.probes.dataset import Dataset

_SKIPPED = pa.schema(dict.fromkeys(("corpus", "task", "variant", "reason"), pa.string()))


def plan(
    corpus: str,
    datasets: Mapping[str, Dataset],
    controls: Mapping[str, Sequence[str]],
    seeds: Sequence[int],
    store: Store,
    random_store: Store,
) -> tuple[list[Experiment], pa.Table]:
    """`controls` names each task's controls. The table says why some of them do not apply."""
    experiments: list[Experiment] = []
    skipped = []
    for name, dataset in datasets.items():
        task = Task(dataset, store, random_store, datasets)
        for variant in ("main", *controls[name]):
            try:
                experiments += [experiment for seed in seeds for experiment in VARIANTS[variant](task, seed)]
            except NotApplicableError as reason:
                skipped.append({"corpus": corpus, "task": name, "variant": variant, "reason": str(reason)})
    return experiments, pa.Table.from_pylist(skipped, _SKIPPED)
