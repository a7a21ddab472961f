"""Training the probes that experiments ask for, on an encoder's vectors."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from probing.controls import MAIN
from probing.controls.experiment import Experiment
from probing.controls.plan import Plan
from probing.controls.tables import result_tables
from probing.models.source import Source
from probing.probes.cache import fit_all
from probing.probes.cost import Shape
from probing.probes.probe import Examples, Fit, Probe
from probing.probes.saved import save_probe
from probing.settings import Training
from semlink.parquet import write_tables

VERSION = 2  # raise it when the same probe would give another fit


def fit_experiments(
    experiments: Sequence[Experiment],
    source: Source,
    training: Training,
    folder: Path,
    device: str,
    label: str,
    again: bool = False,
) -> tuple[dict[Experiment, Fit], int]:
    """A fit for each experiment but the baselines, and how many were trained. `folder` keeps fits, unless `again`."""
    store = cache(source.store)
    whole = cache(lambda dataset, view: dataset.examples(store(view)))
    selected = cache(lambda dataset, view, selection: selection.of(whole(dataset, view)))
    probes = {
        experiment: _probe(experiment, selected(experiment.dataset, experiment.view, experiment.selection))
        for experiment in experiments
        if experiment.predictions is None
    }
    pairs = [(probe, store(experiment.view)) for experiment, probe in probes.items()]
    fits, trained = fit_all(pairs, training, folder, VERSION, device, label, again)
    in_unit = cache(lambda fit, scale, dev_metric: scale.undo(fit, dev_metric) if scale else fit)
    return {each: in_unit(fits[probe], each.scale, probe.dev_metric) for each, probe in probes.items()}, trained


def write_fits(
    plan: Plan,
    fits: Mapping[Experiment, Fit],
    source: Source,
    encoder: str,
    corpus: str,
    tables_folder: Path,
    out: Path,
    study_folder: Path | None = None,
) -> None:
    """The result tables, and the main probes under `out`, whose files will end up in `study_folder`."""
    write_tables(result_tables(encoder, corpus, plan, fits), tables_folder)
    for experiment, fit in fits.items():
        if experiment.variant == MAIN:
            save_probe(
                out,
                corpus=corpus,
                task=experiment.dataset.task,
                encoder=encoder,
                seed=experiment.seed,
                fit=fit,
                labels=experiment.labels,
                dataset=experiment.dataset,
                source=source,
                study_folder=study_folder,
            )


def shapes(experiments: Sequence[Experiment]) -> list[Shape]:
    """What the cost of training depends on."""
    return [
        Shape(
            len(experiment.selection.rows),
            experiment.selection.pool_sizes,
            max(1, len(experiment.dataset.sides)),
            len(experiment.layers),
            experiment.labels.classes or 1,
            experiment.seed,
        )
        for experiment in experiments
        if experiment.predictions is None
    ]


def _probe(experiment: Experiment, examples: Examples) -> Probe:
    targets = experiment.labels.targets
    return Probe(
        f"{experiment.dataset.task} ({experiment.variant})",
        examples,
        experiment.scale.apply(targets) if experiment.scale else targets,
        experiment.labels.classes,
        experiment.seed,
        experiment.layers,
        standardise=experiment.standardise,
        select_by_loss=experiment.select_by_loss,
        beside=experiment.beside,
        keep=experiment.variant == MAIN,
    )
