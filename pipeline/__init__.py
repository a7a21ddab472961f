"""Wiring: stages, studies, downloads and the sample. `luigi --module pipeline STAGE` runs a stage.

The stages are loaded on first use, so a program that wants none of them gets no Luigi tasks or settings from here.
"""

from importlib import import_module
from typing import Any

from pipeline.front.luigi_state import command_words, names_this_package

__all__ = [  # noqa: RUF022 (loaded by __getattr__, and in the order of the work)
    "ParseMaps",
    "ParseCorpus",
    "Align",
    "BuildDatasets",
    "Encode",
    "TrainProbes",
    "ProbeVerbs",
    "CompareRoleSets",
    "Plot",
    "Report",
    "BuildAll",
    "Status",
    "Prune",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("pipeline.front.stages"), name)


def __dir__() -> list[str]:
    return __all__


if names_this_package(command_words()):
    import_module("pipeline.front.stages")
