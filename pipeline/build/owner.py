"""Which study file a folder of outputs belongs to. Two files of one name would otherwise share it."""

import json
import os
from contextlib import suppress
from pathlib import Path

from pipeline.build.run import STATE, StudyRun
from semlink.io.atomic import atomic_path
from semlink.io.errors import InputError

_RECORD = "study.json"


def check_owner(run: StudyRun) -> None:
    """A study that has moved keeps its folder, whether the two moved together or apart."""
    recorded, ours = _recorded(run), _description(run)
    if any(ours.get(key) == place for key, place in recorded.items()):
        return
    files = [(run.folder.resolve() / place).resolve() for key, place in recorded.items() if key != "built-in"]
    present = [path for path in files if path.is_file()]
    if "built-in" in recorded or (present and not any(path.samefile(run.file.path) for path in present)):
        owner = present[0] if present else f"the built-in study {run.name}"
        raise InputError(
            f"this folder holds the outputs of {owner}",
            "Give your study file another name, or pass another --workspace.",
            run.folder,
        )


def record_owner(run: StudyRun) -> None:
    check_owner(run)
    recorded, ours = _recorded(run), _description(run)
    if not recorded or recorded.get("relative") != ours.get("relative"):
        with atomic_path(run.folder / STATE / _RECORD) as partial:
            partial.write_text(json.dumps(ours), encoding="utf-8")


def update_owner(run: StudyRun) -> None:
    """After a run that may have had nothing to do, and may not be allowed to write."""
    if (run.folder / STATE).is_dir():
        with suppress(OSError):
            record_owner(run)


def _description(run: StudyRun) -> dict[str, str]:
    if run.file.is_built_in:
        return {"built-in": run.name}
    path, folder = run.file.path.resolve(), run.folder.resolve()
    relative = os.path.relpath(path, folder) if path.drive == folder.drive else path
    return {"relative": Path(relative).as_posix(), "absolute": str(path)}


def _recorded(run: StudyRun) -> dict[str, str]:
    try:
        return json.loads((run.folder / STATE / _RECORD).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return {}
