"""Freeing the stored vectors that no study uses."""

from collections import defaultdict
from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import Timeout

from pipeline.build.job import job_lock
from pipeline.build.receipt import RECEIPT
from pipeline.build.run import STATE, VECTORS
from pipeline.jobs.encode import CLAIMS, read_claims
from probing.models.store import Store
from semlink.io.errors import InputError


def vector_sizes(workspace: Path) -> tuple[int, int]:
    """The bytes of the stored vectors, and of those among them that `prune` would free."""
    stores, claims = Store.all_in(workspace / VECTORS), _claims(workspace)
    unused = sum(
        rows * store.layout.row_bytes
        for store in stores
        for key, (_, rows) in store.entries.items()
        if key not in claims[store.folder.name]
    )
    return sum(store.size for store in stores), unused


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


def _claims(workspace: Path) -> dict[str, set[bytes]]:
    claims: dict[str, set[bytes]] = defaultdict(set)
    for path in workspace.glob(f"*/{STATE}/*/{CLAIMS}"):
        with suppress(ValueError):  # a damaged list claims nothing, and its job will run again
            for store, keys in read_claims(path).items():
                claims[store] |= keys
    return claims
