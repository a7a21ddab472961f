"""Build and write the datasets of one corpus, with an account of what they leave out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from semlink.io.errors import InputError
from semlink.parquet import write_table
from semlink.records import Sentence
from tasks.comparisons import BUILT_IN_COMPARISONS, Comparison
from tasks.draft import Draft
from tasks.external.read import read_datasets
from tasks.pairing import pair
from tasks.pilot import cut_to_pilot
from tasks.registry import TASKS, Task, check_name, select
from tasks.treebank import Skipped, Treebank
from tasks.verbs import describe_verbs

_TEXT, _COUNT = pa.string(), pa.int64()
_ACCOUNTS = {
    "tasks": {"task": _TEXT, "skipped": _TEXT, "rows": _COUNT, "origin": _TEXT, "slices": pa.list_(_TEXT)},
    "dropped": {"task": _TEXT, "reason": _TEXT, "count": _COUNT},
    "comparisons": {"comparison": _TEXT, "task": _TEXT, "dataset": _TEXT, "rows": _COUNT, "unpaired": _COUNT},
}


class Membership(NamedTuple):
    rank: int  # among the comparison's tasks; 0 is the reference
    unpaired: int


@dataclass(frozen=True)
class Built:
    task: str  # TASK, or TASK@COMPARISON where a further comparison has other rows of it or another side
    origin: str  # built-in, plugin or dataset
    table: pa.Table | None
    skipped: str | None = None  # why there is no table
    dropped: Mapping[str, int] = field(default_factory=dict)  # rows left out, by reason
    slices: Sequence[str] = ()
    memberships: Mapping[str, Membership] = field(default_factory=dict)  # by comparison


@dataclass
class _Version:
    """The rows of a task that some comparisons share."""

    draft: Draft
    side: str = "src"  # which their verdicts are about, and so their controls too
    memberships: dict[str, Membership] = field(default_factory=dict)


def build_datasets(
    sentences: Sequence[Sentence] | None = None,
    *,
    has_roles: bool = False,
    ratings: pa.Table | None = None,
    pairs: pa.Table | None = None,
    wanted: Sequence[str] | None = None,
    provisional: bool = True,
    external: Mapping[str, Any] = {},
    comparisons: Mapping[str, Comparison] = BUILT_IN_COMPARISONS,
    slices: Sequence[str] = (),
    max_sentences: int | None = None,
) -> Iterator[Built]:
    """One result for each wanted task, whose table is made when it is asked for.

    `external` holds users' datasets by name, as paths or tables. Without `sentences`, they are all there is.
    """
    treebank = Treebank(sentences, has_roles, provisional, ratings, pairs)
    names = list(treebank.names)
    for name in external:
        check_name(name, taken=names)
        names.append(name)
    names = select(names, wanted)
    group_of = {task: group for group in _compared_together(names, comparisons) for task in group}
    ready: dict[str, list[_Version] | Skipped] = {}
    for name in names:
        if name not in ready:
            ready |= _pair_all(_drafts(group_of[name], treebank, external), comparisons, max_sentences)
        pa.default_memory_pool().release_unused()
        origin = "dataset" if name in external else "plugin" if name in TASKS.added else "built-in"
        task, versions = treebank.tasks.get(name), ready.pop(name)
        if isinstance(versions, Skipped):
            yield Built(name, origin, None, versions)
            continue
        for number, version in enumerate(versions):
            dataset, draft = f"{name}@{next(iter(version.memberships))}" if number else name, version.draft
            if obstacle := draft.obstacle():
                _refuse_if_needed(name, version, obstacle)
                yield Built(dataset, origin, None, obstacle, draft.dropped)
            else:
                table = _table(draft, task)
                by = _columns_named(table, [*(task.slices if task else ()), *slices])
                yield Built(dataset, origin, table, None, draft.dropped, by, version.memberships)
                del table
        del versions, version, draft


def write_datasets(datasets: Iterable[Built], folder: Path, corpus: str) -> dict[str, Path]:
    """Write datasets/CORPUS/ and, in corpora/CORPUS/, the account of them. Returns each dataset's file."""
    paths = {}
    accounts: dict[str, list[tuple]] = {name: [] for name in _ACCOUNTS}
    members = []
    for built in datasets:
        rows = len(built.table or ())
        if built.table is not None:
            paths[built.task] = folder / "datasets" / corpus / f"{built.task}.parquet"
            write_table(built.table, paths[built.task])
        accounts["tasks"].append((built.task, built.skipped, rows, built.origin, built.slices))
        accounts["dropped"] += [(built.task, reason, count) for reason, count in built.dropped.items()]
        task = built.task.partition("@")[0]
        members += [(name, rank, task, built.task, rows, n) for name, (rank, n) in built.memberships.items()]
        del built  # so that two large tables are never held at once

    accounts["comparisons"] = [(name, *rest) for name, _, *rest in sorted(members)]
    for name, kinds in _ACCOUNTS.items():
        table = pa.Table.from_pylist([dict(zip(kinds, row, strict=True)) for row in accounts[name]], pa.schema(kinds))
        write_table(table, folder / "corpora" / corpus / f"{name}.parquet")
    return paths


def _compared_together(tasks: Sequence[str], comparisons: Mapping[str, Comparison]) -> list[list[str]]:
    """The tasks in groups, so that no comparison reaches into two."""
    groups = [{task} for task in tasks]
    for comparison in comparisons.values():
        joined = [group for group in groups if group.intersection(comparison.tasks)]
        groups = [group for group in groups if group not in joined] + [set().union(*joined)]
    return [[task for task in tasks if task in group] for group in groups]


def _drafts(group: Sequence[str], treebank: Treebank, external: Mapping[str, Any]) -> dict[str, Draft | Skipped]:
    sources = {name: external[name] for name in group if name in external}
    given = read_datasets(sources, treebank.pool.passages if len(sources) < len(group) else ()) if sources else {}
    return {name: given[name] if name in given else treebank.draft(name) for name in group}


def _pair_all(
    drafts: Mapping[str, Draft | Skipped], comparisons: Mapping[str, Comparison], max_sentences: int | None
) -> dict[str, list[_Version] | Skipped]:
    usable = {name: draft for name, draft in drafts.items() if isinstance(draft, Draft) and not draft.obstacle()}
    versions: dict[str, list[_Version]] = {}
    for name, comparison in comparisons.items():
        present = {task: usable[task] for task in comparison.tasks if task in usable}
        if comparison.reference not in present or len(present) < 2:
            continue
        paired = pair(name, present)
        for rank, (task, draft) in enumerate(zip(present, cut_to_pilot(paired, max_sentences), strict=True)):
            known = versions.setdefault(task, [])
            version = next((v for v in known if v.side == comparison.side and _are_alike(v.draft, draft)), None)
            if version is None:
                known.append(version := _Version(draft, comparison.side))
            version.memberships[name] = Membership(rank, len(present[task].rows) - len(paired[0].rows))
    return {
        name: draft
        if isinstance(draft, Skipped)
        else versions.get(name) or [_Version(cut_to_pilot([draft], max_sentences)[0])]
        for name, draft in drafts.items()
    }


def _are_alike(one: Draft, other: Draft) -> bool:
    same_rows = np.array_equal(one.numbers, other.numbers) and one.rows["passage"].equals(other.rows["passage"])
    return same_rows and one.pool.splits.equals(other.pool.splits)


def _refuse_if_needed(task: str, version: _Version, obstacle: str) -> None:
    """A built-in task that a corpus cannot support is skipped, but not what the user brought or compares."""
    draft = version.draft
    if draft.place or version.memberships:
        left_out = "".join(f"; {count:,} rows are left out: {reason}" for reason, count in draft.dropped.items())
        remedy = "A probe needs a train split with two labels or more, and a dev split. Give it more sentences."
        raise InputError(
            f"{task} cannot be probed: {obstacle}{left_out}", remedy, draft.place.name if draft.place else None
        )


def _table(draft: Draft, task: Task | None) -> pa.Table:
    table = draft.pool.table(draft.rows)
    # A further column without a value has no type of its own.
    table = table.cast(pa.schema(f.with_type(_TEXT) if pa.types.is_null(f.type) else f for f in table.schema))
    return describe_verbs(table) if task and task.formalism else table


def _columns_named(table: pa.Table, names: Iterable[str]) -> list[str]:
    """Those that hold a value, in whatever letter case they are asked for."""
    filled = {name.lower(): name for name in table.column_names if table[name].null_count < len(table)}
    return list(dict.fromkeys(filled[name.lower()] for name in names if name.lower() in filled))
