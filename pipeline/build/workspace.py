"""What a workspace holds, and freeing what no study uses."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import Timeout

from pipeline.build.job import Job, job_lock
from pipeline.build.receipt import RECEIPT, Receipt
from pipeline.build.run import STATE, VECTORS, Run
from pipeline.jobs.encode import CLAIMS, read_claims
from probing.models.store import Store
from semlink.io.errors import InputError


def describe(run: Run, jobs: list[Job]) -> Iterator[str]:
    """A line for each job: whether it would run and why, and the disk that it holds."""
    stale: list[Job] = []
    for job in jobs:
        reason = job.own_reason()
        if waiting := [own.name for own in job.needs if own in stale]:
            reason = reason or f"if the output of {waiting[0]} changes"
        if reason:
            stale.append(job)
        if job.stage != "Tidy" or (reason and job.damage()):
            files = {*job.private.rglob("*"), *(run.folder / name for name in Receipt.read(job.private).outputs)}
            state = "would run" if reason else "current"
            yield f"{state:<9} {size_text(_bytes(files)):>9}  {job.name}{f' ({reason})' if reason else ''}"
    stores, claims = Store.all_in(run.workspace / VECTORS), _claims(run.workspace)
    unused = sum(
        rows * store.layout.row_bytes
        for store in stores
        for key, (_, rows) in store.entries.items()
        if key not in claims[store.folder.name]
    )
    yield f"{run.folder} holds {size_text(_bytes(set(run.folder.rglob('*'))))}."
    held = sum(store.size for store in stores)
    yield f"The workspace's vectors hold {size_text(held)}, of which Prune would free {size_text(unused)}."


def prune(workspace: Path) -> int:
    """Returns the bytes freed."""
    with ExitStack() as locks:
        for receipt in workspace.glob(f"*/{STATE}/*/{RECEIPT}"):
            try:
                locks.enter_context(job_lock(receipt.parent).acquire(blocking=False))
            except Timeout:
                raise InputError("a run is using this workspace", "Prune when it has ended.", workspace) from None
        claims = _claims(workspace)
        # Whole stores first: they make room for the copy that thinning a store needs.
        stores = sorted(Store.all_in(workspace / VECTORS), key=lambda store: len(claims[store.folder.name]))
        return sum(store.keep_only(claims[store.folder.name]) for store in stores)


def size_text(size: int) -> str:
    return f"{size / 1e9:.2f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"


def _claims(workspace: Path) -> dict[str, set[bytes]]:
    claims: dict[str, set[bytes]] = defaultdict(set)
    for path in workspace.glob(f"*/{STATE}/*/{CLAIMS}"):
        with suppress(ValueError):  # a damaged list claims nothing, and its job will run again
            for store, keys in read_claims(path).items():
                claims[store] |= keys
    return claims


def _bytes(paths: set[Path]) -> int:
    return sum(path.stat().st_size for path in paths if path.is_file())
