"""Probes beside one plain torch loop each, and a whole study beside the paper's recipe."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from benchmarks.encoding import PlainEncoder
from benchmarks.measure import seconds
from pipeline.build.run import StudyRun
from pipeline.jobs.encode import Encode
from pipeline.jobs.graph import study_jobs
from probing.controls.plan import Plan
from probing.models.store import Store
from probing.probes.dataset import Dataset
from probing.probes.probe import DEV, TRAIN, Probe
from probing.probes.train import train
from probing.settings import Training
from tests.probing.plain_probe import PlainProbe, train_plain

TIMED_BATCHES = 3  # of each task's epoch
PAPERS = Training()


class EncodedTask(NamedTuple):
    dataset: Dataset
    probe: Probe
    store: Store


def encoded_tasks(run: StudyRun) -> list[EncodedTask]:
    """The paper's probes for a study of one seed and no controls that has been through Encode."""
    tasks = []
    for job in study_jobs(run):
        if isinstance(job, Encode):
            source = job.source()
            for experiment in Plan.read(run.folder, job.corpus, run.study, source.facts).experiments:
                dataset, labels, store = experiment.dataset, experiment.labels, source.store()
                probe = Probe(
                    dataset.task, dataset.examples(store), labels.targets, labels.classes, 1, experiment.layers
                )
                tasks.append(EncodedTask(dataset, probe, store))
    return tasks


def beside_plain_loops(tasks: list[EncodedTask], epochs: int = 4) -> float:
    store, training = tasks[0].store, Training(epochs=epochs)
    layout, rows = store.layout, store.rows()

    def plain() -> None:
        for _, probe, _ in tasks:

            def read(chosen: np.ndarray, words: np.ndarray = probe.examples.words) -> list[torch.Tensor]:
                sides = (
                    torch.from_numpy(rows[side[chosen], layout.hidden_size : layout.values.stop]) for side in words
                )
                return [side.float().unflatten(1, (layout.layers - 1, -1)) for side in sides]

            train_plain(probe, read, layout.hidden_size, training)

    PlainProbe(tasks[0].probe, layout.hidden_size, 0.1)  # the first optimiser imports for a second
    ours = seconds(lambda: list(train([(task.probe, store) for task in tasks], training, torch.device("cpu"))), 2)
    return seconds(plain) / ours


def papers_recipe(tasks: list[EncodedTask], folder: Path) -> float:
    """Estimated seconds: each task alone, the encoder rerun over train and dev in every epoch.

    Batches spread evenly over a task's sorted epoch are timed, and multiplied up by padded wordpieces and by epochs.
    """
    encoder = PlainEncoder(folder)
    return PAPERS.epochs * sum(_one_epoch(dataset, probe, encoder) for dataset, probe, _ in tasks)


def _one_epoch(dataset: Dataset, probe: Probe, encoder: PlainEncoder) -> float:
    used = np.unique(dataset.text_of_row[np.isin(dataset.split, (TRAIN, DEV))])
    batches = encoder.sorted_batches([dataset.texts[i].words + (dataset.texts[i].second or ()) for i in used])
    timed = [batches[(2 * i + 1) * len(batches) // (2 * TIMED_BATCHES)] for i in range(TIMED_BATCHES)]
    if probe.classes:  # dev sentences are in these batches too, and an unseen label has no loss
        probe = replace(probe, targets=probe.targets.clip(max=probe.classes - 1))
    model = PlainProbe(probe, encoder.model.config.hidden_size, PAPERS.learning_rate)
    positions = dataset.extents[0]
    rows = [[np.flatnonzero(dataset.text_of_row == text) for text in used[numbers]] for numbers, _ in timed]

    def steps() -> None:
        for (_, batch), by_sentence in zip(timed, rows, strict=True):
            pairs = list(zip(encoder.word_vectors(batch), by_sentence, strict=True))
            # A plain loop has no vector for a word without pieces, so a position can run past the end.
            sides = [torch.cat([words[side[chosen] % len(words), 1:] for words, chosen in pairs]) for side in positions]
            model.step(sides, np.concatenate(by_sentence))

    pieces, timed_pieces = (sum(batch.input_ids.numel() for _, batch in part) for part in (batches, timed))
    return seconds(steps) * pieces / timed_pieces
