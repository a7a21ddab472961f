"""How it is measured. `encode`, `probe` and `load_probe` need no study file; see docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from probing.models.vectors import encode
    from probing.probe_tables import probe
    from probing.probes.saved import load_probe

__all__ = ["encode", "load_probe", "probe"]

# Imported on first use, so that a stage with nothing to do loads neither torch nor pandas.
_HOMES = {"encode": "models.vectors", "probe": "probe_tables", "load_probe": "probes.saved"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'probing' has no attribute {name!r}")
    return getattr(import_module(f"probing.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
