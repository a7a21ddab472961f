"""A user's own modules, which register tasks and readers."""

import sys
import traceback
from collections.abc import Callable, Iterable
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from semlink.io.errors import InputError

_OUR_PACKAGES = ("semlink", "tasks")


def load_plugins(paths: Iterable[Path]) -> None:
    for path in paths:
        if not path.is_file():
            raise InputError("there is no such plugin", "Correct `plugins` in the study file.", path)
        module = sys.modules[f"roleprobe_plugin_{path.stem}"] = ModuleType(f"roleprobe_plugin_{path.stem}")
        module.__file__ = str(path)
        try:
            # Not through the bytecode cache, which misses an edit that keeps the file's size and date.
            exec(SourceFileLoader(module.__name__, str(path)).source_to_code(path.read_bytes(), path), vars(module))
        except Exception as error:
            lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
            line = lines[-1] if lines else getattr(error, "lineno", None)
            raise InputError(
                f"the plugin failed ({type(error).__name__}: {error})", "Correct it.", path, line
            ) from error


def foreign_code(functions: Iterable[Callable]) -> dict[str, Path]:
    """The files that define those of `functions` that are not ours. An edit to one is a changed input."""
    modules = {getattr(function, "func", function).__module__ for function in functions}  # `func`: of a partial
    files = {name: getattr(sys.modules.get(name), "__file__", None) for name in sorted(modules)}
    return {
        f"code of {name}": Path(file)
        for name, file in files.items()
        if file and name.split(".")[0] not in _OUR_PACKAGES
    }
