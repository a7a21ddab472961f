"""Probes beside one plain torch loop each, and a whole study beside the paper's recipe."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from benchmarks.encoding import PlainEncoder
from benchmarks.measure import seconds
from pipeline.build.run import Run
from pipeline.jobs.encode import Encode
from pipeline.jobs.graph import study_jobs
from probing.controls.experiments import Experiment
from probing.controls.plan import plan
from probing.probes.probe import DEV, TRAIN
from probing.probes.train import train
from probing.settings import Training
from tests.probing.plain_probe import PlainProbe, train_plain

TIMED_BATCHES = 3  # of each task's epoch


def encoded_experiments(run: Run) -> list[Experiment]:
    """The paper's probes for a study that has been through Encode."""
    experiments = []
    for job in study_jobs(run):
        if isinstance(job, Encode):
            datasets, store = job.datasets(), job.store()
            experiments += plan(job.corpus, datasets, dict.fromkeys(datasets, ()), [1], store, store)[0]
    return experiments


def beside_plain_loops(experiments: list[Experiment], epochs: int = 4) -> float:
    store, training = experiments[0].store, Training(epochs=epochs)
    probes = [experiment.probe for experiment in experiments]
    layout, rows = store.layout, store.rows()

    def plain() -> None:
        for probe in probes:

            def read(chosen: np.ndarray, words: np.ndarray = probe.examples.words) -> list[torch.Tensor]:
                sides = (torch.from_numpy(rows[own[chosen], layout.hidden_size : layout.values.stop]) for own in words)
                return [side.float().unflatten(1, (layout.layers - 1, -1)) for side in sides]

            train_plain(probe, read, layout.hidden_size, training)

    PlainProbe(probes[0], layout.hidden_size, 0.1)  # the first optimiser imports for a second
    ours = seconds(lambda: list(train(probes, store, training, torch.device("cpu"))), 2)
    return seconds(plain) / ours


def papers_recipe(experiments: list[Experiment], folder: Path) -> float:
    """Estimated seconds: each task alone, the encoder rerun over train and dev in every epoch.

    Batches spread evenly over a task's sorted epoch are timed, and multiplied up by padded wordpieces and by epochs.
    """
    encoder = PlainEncoder(folder)
    return Training.epochs * sum(_one_epoch(experiment, encoder) for experiment in experiments)


def _one_epoch(experiment: Experiment, encoder: PlainEncoder) -> float:
    dataset, probe = experiment.dataset, experiment.probe
    used = np.unique(dataset.text_of_row[np.isin(dataset.split, (TRAIN, DEV))])
    batches = encoder.sorted_batches([dataset.texts[i].words + (dataset.texts[i].second or ()) for i in used])
    timed = [batches[(2 * i + 1) * len(batches) // (2 * TIMED_BATCHES)] for i in range(TIMED_BATCHES)]
    if probe.classes:  # dev sentences are in these batches too, and an unseen label has no loss
        probe = replace(probe, targets=probe.targets.clip(max=probe.classes - 1))
    model = PlainProbe(probe, encoder.model.config.hidden_size, Training.learning_rate)
    positions = dataset.examples(np.zeros(len(dataset.texts), int)).words
    rows = [[np.flatnonzero(dataset.text_of_row == text) for text in used[numbers]] for numbers, _ in timed]

    def steps() -> None:
        for (_, batch), by_sentence in zip(timed, rows, strict=True):
            pairs = list(zip(encoder.word_vectors(batch), by_sentence, strict=True))
            # A plain loop has no vector for a word without pieces, so a position can run past the end.
            sides = [torch.cat([own[side[mine] % len(own), 1:] for own, mine in pairs]) for side in positions]
            model.step(sides, np.concatenate(by_sentence))

    pieces, timed_pieces = (sum(batch.input_ids.numel() for _, batch in own) for own in (batches, timed))
    return seconds(steps) * pieces / timed_pieces
