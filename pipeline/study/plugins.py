"""A study's plugins. What they import and register is there only while that study's work is done."""

import importlib
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from pipeline.study.user_modules import SourceLoader, UserModules
from semlink.io.errors import InputError
from semlink.io.registry import Registry


@dataclass
class _Surroundings:
    """The parts of a process that plugins change."""

    modules: dict[str, ModuleType]
    search_path: list[str]
    added: dict[int, dict[str, Any]]  # by the registry's id


class Plugins:
    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self._modules = UserModules(list(dict.fromkeys(path.parent for path in paths)))
        self._loaded: _Surroundings | None = None
        self._is_active = False
        self._origins: dict[tuple[str, str], str] = {}  # the file that registered each kind and name

    def __reduce__(self) -> tuple[type, tuple]:
        return Plugins, (self._paths,)  # a spawned worker loads them itself

    @contextmanager
    def active(self, reload: bool = False) -> Iterator[None]:
        if self._is_active or not self._paths:
            yield
            return
        loaded, self._loaded = None if reload else self._loaded, None
        added = {id(registry): dict(registry.added) for registry in Registry.every}
        outside = self._swap(loaded or _Surroundings({}, [*sys.path, *map(str, self._modules.folders)], added))
        self._is_active, is_whole = True, bool(loaded)
        sys.meta_path.insert(0, self._modules)
        try:
            if not is_whole:
                self._load_all()
                is_whole = True
            yield
        finally:
            sys.meta_path.remove(self._modules)
            self._is_active, inside = False, self._swap(outside)
            self._loaded = inside if is_whole else None

    def _swap(self, new: _Surroundings) -> _Surroundings:
        added = {id(registry): registry.added for registry in Registry.every}
        old = _Surroundings(self._modules.take_out(), sys.path[:], added)
        sys.modules.update(new.modules)
        sys.path[:] = new.search_path
        for registry in Registry.every:
            registry.added = new.added.get(id(registry), {})
        return old

    def _load_all(self) -> None:
        importlib.invalidate_caches()
        self._origins = {}
        for number, path in enumerate(self._paths):
            if not path.is_file():
                raise InputError("there is no such plugin", "Correct `plugins` in the study file.", path)
            known = set(sys.modules)
            with ExitStack() as undo:
                Registry.watchers.append(self._note_origin)
                undo.callback(Registry.watchers.pop)
                sys.path.insert(0, str(path.parent))  # as for a script, but only while it loads
                undo.callback(sys.path.remove, str(path.parent))
                self._modules.importing_from = path.parent
                undo.callback(setattr, self._modules, "importing_from", None)
                _run_module(f"roleprobe_plugin_{number}", path)
            for name in sys.modules.keys() - known if len(self._modules.folders) > 1 else ():
                if len(self._modules.holders(name.partition(".")[0])) > 1:
                    del sys.modules[name]  # the next plugin gets the one beside itself

    def _note_origin(self, kind: str, name: str) -> None:
        frames = [frame for frame, _ in traceback.walk_stack(None)]
        frames = frames[: next(i for i, frame in enumerate(frames) if frame.f_code is _run_module.__code__)]
        importing = [frame for frame in frames if frame.f_code.co_name == "<module>"]
        self._modules.registering |= {frame.f_globals["__name__"].partition(".")[0] for frame in importing}
        file = importing[0].f_code.co_filename
        if (first := self._origins.setdefault((kind, name.casefold()), file)) != file:
            raise InputError(f"{first} has already registered a {kind} named {name!r}", "Rename one of them.")


def _run_module(name: str, path: Path) -> None:
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    try:
        exec(SourceLoader(name, str(path)).get_code(name), vars(module))
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        if isinstance(error, InputError):
            raise InputError(
                error.problem, error.remedy, error.path or path, error.line if error.path else line
            ) from error
        raise InputError(f"the plugin failed ({type(error).__name__}: {error})", "Correct it.", path, line) from error
