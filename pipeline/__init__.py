"""Wiring: stages, studies, downloads and the sample. `luigi --module pipeline STAGE` runs a stage."""

from pipeline.front.luigi_defaults import apply_defaults
from pipeline.front.stages import (
    Align,
    BuildAll,
    BuildDatasets,
    CompareRoleSets,
    Encode,
    ParseCorpus,
    ParseMaps,
    Plot,
    Prune,
    Report,
    Status,
    TrainProbes,
)

__all__ = [
    "Align",
    "BuildAll",
    "BuildDatasets",
    "CompareRoleSets",
    "Encode",
    "ParseCorpus",
    "ParseMaps",
    "Plot",
    "Prune",
    "Report",
    "Status",
    "TrainProbes",
]

apply_defaults()  # importing this module is the only hook that Luigi offers before it reads its settings
