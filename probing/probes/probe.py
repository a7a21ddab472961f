"""One probe: what it reads, what it should predict, and what training it gave."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from probing.fingerprint import fingerprint
from semlink.records import SPLITS

TRAIN, DEV, TEST = (SPLITS.index(split) for split in ("train", "dev", "test"))


def dev_metric(classes: int, select_by_loss: bool) -> str:
    """What chooses the best epoch."""
    return "loss" if select_by_loss else "accuracy" if classes else "mse"


@dataclass(frozen=True, eq=False)
class Examples:
    """Minibatches are drawn from a split's pool of sentences, some of which may hold no example."""

    words: np.ndarray  # store rows, by side and example
    split: np.ndarray  # an index into SPLITS
    sentence: np.ndarray  # the number of the example's sentence in its split's pool
    pool_sizes: tuple[int, ...]  # by split
    content: str  # names the words themselves, since store rows differ between workspaces

    @cached_property
    def key(self) -> str:
        return fingerprint(self.content, self.split, self.sentence, self.pool_sizes)

    def __len__(self) -> int:
        return len(self.split)

    def select(self, rows: np.ndarray) -> "Examples":
        content = fingerprint(self.content, rows)
        return Examples(self.words[:, rows], self.split[rows], self.sentence[rows], self.pool_sizes, content)


@dataclass(frozen=True, eq=False)
class Probe:
    name: str  # for messages
    examples: Examples
    targets: np.ndarray  # values, or class numbers; a number of `classes` or more is a label unseen in training
    classes: int  # 0 for regression
    seed: int
    layers: range  # those that the mix covers; 0 is the embeddings
    standardise: bool = False
    select_by_loss: bool = False  # the best epoch has the least dev loss, not the best dev score
    beside: range | None = None  # each side also gives the linear layer a second mix, of these layers
    keep: bool = False  # the fit holds the linear layer too

    @cached_property
    def key(self) -> str:
        """Equal for probes that must give equal results on one encoder."""
        settings = (self.classes, self.seed, list(self.layers), self.standardise, self.select_by_loss)
        return fingerprint(self.examples.key, self.targets, settings, list(self.beside or ()), self.keep)

    @property
    def inputs(self) -> list[tuple[int, range]]:
        """The side and the layers of each mix that the linear layer reads, in the order of its columns."""
        sides = range(len(self.examples.words))
        return [(side, layers) for layers in (self.layers, self.beside) if layers for side in sides]

    @property
    def outputs(self) -> int:
        return self.classes or 1

    @property
    def dev_metric(self) -> str:
        return dev_metric(self.classes, self.select_by_loss)


@dataclass(frozen=True, eq=False)
class Fit:
    train_loss: np.ndarray  # by epoch, the mean over minibatches
    dev_value: np.ndarray  # by epoch; NaN without dev examples
    best_epoch: np.ndarray  # one number, counted from 0; the last without dev examples
    weights: np.ndarray  # by checkpoint (best, last), side and layer
    gammas: np.ndarray  # by checkpoint and side
    predictions: np.ndarray  # at the best epoch, for each example outside the training split
    losses: np.ndarray  # likewise
    centres: np.ndarray  # by epoch and side, the mix's centre of gravity when the epoch ended
    matrix: np.ndarray  # the best epoch's linear layer, by output and then by input and dimension; empty unless kept
    bias: np.ndarray  # by output; likewise
