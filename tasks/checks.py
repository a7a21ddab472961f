"""Names in the settings that only the tasks and their datasets can vouch for."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import pyarrow.parquet as pq

from semlink.io.errors import InputError
from tasks.comparisons import Comparison
from tasks.registry import suggest
from tasks.rows import COLUMNS


def check_comparisons(declared: Mapping[str, Comparison], known: Sequence[str]) -> None:
    for name, comparison in declared.items():
        if unknown := [task for task in comparison.tasks if task not in known]:
            problem = f"the comparison {name} names the task {unknown[0]!r}, and there is none"
            raise InputError(problem, suggest(unknown[0], known))


def check_slices(slices: Sequence[str], datasets: Iterable[Path], elsewhere: Iterable[str] = ()) -> None:
    """Each slice is a column of some dataset, or among those that other corpora have `elsewhere`."""
    columns = dict.fromkeys(name.lower() for path in datasets for name in pq.read_schema(path).names)
    if any(name.lower() not in columns for name in slices):
        columns |= dict.fromkeys(map(str.lower, elsewhere))
    if unknown := [name for name in slices if name.lower() not in columns]:
        useful = [name for name in columns if name not in COLUMNS or name.endswith(("label", "word", "lemma"))]
        raise InputError(f"no dataset has a column {unknown[0]!r} to slice by", suggest(unknown[0], useful, "columns"))
