"""Changing a study's folder. Only what a receipt of this study vouches for is ever replaced or deleted."""

import os
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path

from filelock import FileLock

from pipeline.build.receipt import RECEIPT, Receipt
from pipeline.build.run import STATE, StudyRun
from pipeline.build.run_log import log
from semlink.io.errors import InputError

EDITED = "edited"  # where an output goes that a person has changed


def folder_lock(run: StudyRun) -> FileLock:
    return FileLock(run.folder / STATE / "outputs.lock")


def read_receipts(run: StudyRun) -> dict[Path, Receipt]:
    """By job folder, with those of jobs that have left the study: an output may pass from one job to another."""
    return {path.parent: Receipt.read(path.parent) for path in (run.folder / STATE).glob(f"*/{RECEIPT}")}


def refuse_strangers(run: StudyRun, names: Iterable[str], receipts: Mapping[Path, Receipt]) -> None:
    """Raises if something that roleprobe did not write stands in the way of an output."""
    is_unsure = any(receipt.is_damaged for receipt in receipts.values())
    listed = {name.casefold() for receipt in receipts.values() for name in receipt.outputs}
    for name in names:
        path = run.folder / name
        is_listed = is_unsure or name.startswith(STATE) or name.casefold() in listed
        blocking = [parent for parent in path.parents if os.path.lexists(parent) and not parent.is_dir()]
        if blocking or path.is_dir() or (os.path.lexists(path) and not is_listed):
            raise InputError(
                f"roleprobe did not write this, and the study {run.name} has an output in its place",
                "Move it, or pass another --workspace.",
                next(iter(blocking), path),
            )


def commit(run: StudyRun, job_folder: Path, out: Path) -> dict[str, list[str]]:
    """Make the files under `out` the job's outputs, and return their digests."""
    files = sorted(path for path in out.rglob("*") if path.is_file())
    outputs = {path.relative_to(out).as_posix(): [str(run.digests.of(path))] for path in files}
    with folder_lock(run):
        receipts = read_receipts(run)
        refuse_strangers(run, outputs, receipts)
        # Listed before they are moved, so that a kill in between leaves no file unaccounted for.
        listed = receipts[job_folder].outputs
        listed |= {name: listed.get(name, []) + digests for name, digests in outputs.items()}
        receipts[job_folder].write(job_folder)
        remove_outputs(run, job_folder, receipts, keep=outputs)
        for name, (digest,) in outputs.items():
            target, present = run.folder / name, run.digests.of(run.folder / name)
            if present and present not in _digests_of(name, receipts.values()) and not name.startswith(STATE):
                _set_aside(run, name, out / name)
            if present != digest:
                target.parent.mkdir(parents=True, exist_ok=True)
                (out / name).replace(target)
    return outputs


def remove_outputs(run: StudyRun, job_folder: Path, receipts: Mapping[Path, Receipt], keep: Iterable[str] = ()) -> None:
    """A file stays if somebody has changed it, or if another job has taken it over."""
    others = [receipt for folder, receipt in receipts.items() if folder != job_folder]
    outputs = receipts[job_folder].outputs
    for name in outputs.keys() - keep:
        if run.digests.of(run.folder / name) in set(outputs[name]) - _digests_of(name, others):
            (run.folder / name).unlink()
            for folder in (run.folder / parent for parent in Path(name).parents[:-1]):
                if not folder.is_symlink() and not any(folder.iterdir()):
                    folder.rmdir()


def _digests_of(name: str, receipts: Iterable[Receipt]) -> set[str]:
    return {digest for receipt in receipts for digest in receipt.outputs.get(name, ())}


def _set_aside(run: StudyRun, name: str, replacement: Path) -> None:
    path = run.folder / name
    with replacement.open("rb") as file:
        if file.read(path.stat().st_size) == path.read_bytes():
            return  # only cut short, so it holds nothing that its replacement lacks
    places = (run.folder / EDITED / str(number) / name for number in count(1))
    place = next(place for place in places if not os.path.lexists(place))
    place.parent.mkdir(parents=True, exist_ok=True)
    path.rename(place)
    log.warning("%s had been changed and is written again. Yours is now %s.", name, place)
