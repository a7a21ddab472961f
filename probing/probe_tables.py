"""`probing.probe`: the stages from BuildDatasets to TrainProbes, on tables in memory."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa

from probing.controls import CONTROLS
from probing.controls.plan import Plan
from probing.fingerprint import sha256_of, software
from probing.knowledge.study import VerbTests
from probing.models.origin import EncoderLike
from probing.models.source import Source
from probing.overview import CorpusInfo, Overview
from probing.probe_results import ProbeResults
from probing.probes.whereabouts import revision_of
from probing.settings import Settings
from probing.stats.analyse import analyse
from probing.training import fit_experiments, write_fits
from semlink.io.errors import InputError
from semlink.parquet import provenance, write_tables
from tasks.checks import check_comparisons, check_slices
from tasks.datasets import build_datasets, write_datasets
from tasks.external.cells import is_by_split
from tasks.registry import select, suggest

_CORPUS = "data"


def probe(
    data: Any, encoder: EncoderLike, *, device: str = "auto", cache: str | Path | None = None, **settings: Any
) -> ProbeResults:
    """Train and analyse probes of `encoder`'s layers for the labels in `data`, with their controls.

    `data` is a table or a file with the dataset columns, or a dict of several by name. Those are compared, with the
    first as the reference, unless `comparisons` says otherwise. `encoder` is a hub name, a folder, or a loaded
    `(model, tokenizer)`. `cache` is a folder that keeps vectors and fits for later calls. The rest are a study's keys.
    """
    tables = _by_name(data)
    if len(tables) > 1:
        settings.setdefault("comparisons", {"tables": {"tasks": list(tables)}})
    chosen = Settings.from_keywords(settings)
    _check_names(chosen, list(tables))
    kept = TemporaryDirectory(prefix="roleprobe-")
    folder = Path(kept.name)
    built = build_datasets(
        external=tables, comparisons=chosen.all_comparisons, slices=chosen.slices, max_sentences=chosen.max_sentences
    )
    datasets = write_datasets(built, folder, _CORPUS)
    check_slices(chosen.slices, datasets.values())

    with TemporaryDirectory(prefix="roleprobe-") as scratch:
        caches = Path(cache or scratch).expanduser()
        source = Source(encoder, chosen, caches / "_vectors", device)
        plan = Plan.read(folder, _CORPUS, chosen, source.facts)
        for view, reading in plan.views.items():
            source.fill(reading, view)
        fits, _ = fit_experiments(plan.experiments, source, chosen.probe, caches / ".fits", device, "Training")
        knowledge = {}
        if "verb_tests" in settings:
            tests = VerbTests.read(folder, _CORPUS, chosen, source.facts)
            knowledge = tests.run(source, source.name, _CORPUS, caches / ".fits", device)
        about = {"encoder": source.name, "revision": revision_of(source) or "local folder"} | source.description()

    ingredients = chosen.model_dump(exclude_none=True) | {"encoder": source.identity}
    ingredients |= {f"dataset {task}": sha256_of(path) for task, path in datasets.items()}
    signature = {"software": ", ".join(map(" ".join, software().items())), "probing.probe": json.dumps(ingredients)}
    corpora = (CorpusInfo(_CORPUS, quote=True),)
    overview = Overview("probing.probe", False, corpora, (source.name,), tuple(chosen.seeds), signature, chosen)
    with provenance({"job": "probing.probe", "ingredients": ingredients, "software": software()}):
        write_fits(plan, fits, source, source.name, _CORPUS, folder / "results", folder)
        write_tables({"encoders": pa.Table.from_pylist([about]), **knowledge}, folder / "results")
        write_tables(analyse(folder, overview), folder / "results")
    return ProbeResults(kept, overview, encoder)


def _by_name(data: Any) -> dict[str, Any]:
    if isinstance(data, str | os.PathLike):
        return {re.sub(r"\W+", "-", Path(data).name.partition(".")[0]).strip("-_") or "label": data}
    if not isinstance(data, Mapping) or is_by_split(data) or not data or not all(map(_is_table, data.values())):
        return {"label": data}
    return dict(data)


def _is_table(value: Any) -> bool:
    """As opposed to one column of a table."""
    if isinstance(value, list | tuple):
        return bool(value) and isinstance(value[0], Mapping)
    return isinstance(value, str | os.PathLike | Mapping) or len(getattr(value, "shape", ())) == 2


def _check_names(settings: Settings, tasks: list[str]) -> None:
    check_comparisons(settings.comparisons, tasks)
    for names in (settings.controls, *(comparison.controls for comparison in settings.comparisons.values())):
        if unknown := [name for name in names or () if name not in CONTROLS]:
            raise InputError(f"there is no control {unknown[0]!r}", suggest(unknown[0], [*CONTROLS], "controls"))
    if unmatched := [pattern for pattern in settings.control_tasks or () if not select(tasks, [pattern])]:
        raise InputError(f"no task matches {unmatched[0]!r}", suggest(unmatched[0], tasks))
