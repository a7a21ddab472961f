"""Telling a user's modules from installed ones, and importing them as they are on disk now."""

import re
import sys
import sysconfig
from collections.abc import Sequence
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, SourceFileLoader
from importlib.metadata import requires
from pathlib import Path
from types import CodeType, ModuleType

_OURS = ("__main__", "__mp_main__", "pipeline", "probing", "semlink", "tasks")


class SourceLoader(SourceFileLoader):
    """Skips the bytecode cache, which misses an edit that keeps the file's size and date."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class UserModules:
    """The modules of plugins in `folders`. In `sys.meta_path`, it has them read from their source."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self.folders = folders
        self.importing_from: Path | None = None  # the folder of the plugin that is being loaded
        self.registering: set[str] = set()  # installed packages that must run again to register again

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        holders = self.holders(name) if path is None else []
        if len(holders) > 1 and self.importing_from not in holders:
            raise ImportError(f"{holders[0]} and {holders[1]} both have {name}: import it at the top of the plugin")
        others = (finder.find_spec(name, path, target) for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, others), None)
        if spec and isinstance(spec.loader, SourceFileLoader) and self._is_users(name, spec.loader.path):
            spec.loader = SourceLoader(name, spec.loader.path)
        return spec

    def holders(self, name: str) -> list[Path]:
        """The plugins' folders that have a module of this name."""
        return [
            folder for folder in self.folders if (folder / f"{name}.py").is_file() or any(folder.glob(f"{name}/*.py"))
        ]

    def take_out(self) -> dict[str, ModuleType]:
        """Remove the user's modules from `sys.modules`. Compiled ones stay, since they cannot be loaded twice."""
        modules = dict(sys.modules).items()  # other kinds of module may import something when they are looked at
        files = {name: vars(module).get("__file__") for name, module in modules if type(module) is ModuleType}
        packages = {_package(name) for name, file in files.items() if file and self._is_users(name, file)}
        packages -= {_package(name) for name, file in files.items() if str(file).endswith(tuple(EXTENSION_SUFFIXES))}
        return {name: sys.modules.pop(name) for name in files if _package(name) in packages}

    def _is_users(self, name: str, file: str) -> bool:
        package, root = _package(name), _root(name, file)
        if package in _OURS:
            return False
        if root in self.folders:
            return True
        return package not in _foundations() and (package in self.registering or not _holds_installed_code(root))


def _package(name: str) -> str:
    return name.partition(".")[0]


@cache
def _foundations() -> frozenset[str]:
    """What roleprobe runs on, even where that is a checkout."""
    required = (re.split(r"[^\w-]", line)[0].replace("-", "_") for line in requires("roleprobe") or ())
    return frozenset({*sys.stdlib_module_names, *required})


@cache
def _root(name: str, file: str) -> Path:
    """The folder from which the module's package was imported."""
    path = Path(file).absolute()
    return path.parents[min(name.count(".") + (path.stem == "__init__"), len(path.parents) - 1)]


@cache
def _holds_installed_code(root: Path) -> bool:
    is_pythons = root.is_relative_to(sysconfig.get_path("stdlib"))
    return is_pythons or not {"site-packages", "dist-packages"}.isdisjoint(root.parts) or any(root.glob("*.dist-info"))
