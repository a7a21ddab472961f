"""One pass over a split, worked out on the host so that the step loop only slices."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from probing.probes.probe import Examples


def training_order(seed: int, epoch: int, pool_size: int) -> np.ndarray:
    """The pool's sentences as an epoch visits them."""
    return np.random.default_rng([seed, epoch]).permutation(pool_size)


@dataclass(frozen=True, eq=False)
class Words:
    """The distinct vectors that one side of some examples names in each sentence: a verb counts once."""

    row: np.ndarray  # of the store
    split: np.ndarray
    sentence: np.ndarray
    of_example: np.ndarray

    @classmethod
    def of(cls, examples: Examples, side: int) -> "Words":
        _, first, of_example = np.unique(
            _places(examples, examples.words[side]), return_index=True, return_inverse=True
        )
        return cls(examples.words[side, first], examples.split[first], examples.sentence[first], of_example)

    def __len__(self) -> int:
        return len(self.row)

    def find(self, other: "Words") -> np.ndarray | None:
        """Which of these words each of the other's examples names, unless some are not among them."""
        known, wanted = _places(self, self.row), _places(other, other.row)
        found = np.searchsorted(known, wanted).clip(max=len(known) - 1)
        return found[other.of_example] if np.array_equal(known[found], wanted) else None


def _places(items: Examples | Words, rows: np.ndarray) -> np.ndarray:
    """One number for each split, sentence and row."""
    return np.ravel_multi_index((items.split, items.sentence, rows), (1 << 3, 1 << 26, 1 << 33))


@dataclass(frozen=True, eq=False)
class Slots:
    """A split's examples or words, batch after batch. Batches are padded to few sizes, as each compiles a kernel."""

    item: np.ndarray  # by slot; any item in a padding slot
    weight: np.ndarray  # by slot; one over the size of its batch, 0 for padding
    batch: np.ndarray  # by slot
    bounds: np.ndarray  # each batch's first slot, and the end

    @classmethod
    def of(cls, items: Examples | Words, split: int, batch_of_sentence: np.ndarray) -> "Slots":
        chosen = np.flatnonzero(items.split == split)
        batch = batch_of_sentence[items.sentence[chosen]]
        sizes = np.bincount(batch, minlength=batch_of_sentence.max() + 1)
        step = np.maximum(4, 2 ** np.frexp(sizes)[1] // 32)
        padded = np.maximum(1, -(-sizes // step)) * step
        bounds = np.concatenate([[0], np.cumsum(padded)])
        batch_of_slot = np.repeat(np.arange(len(sizes)), padded)
        real = np.arange(bounds[-1]) - bounds[batch_of_slot] < sizes[batch_of_slot]
        item = np.zeros(bounds[-1], np.int64)
        item[real] = chosen[np.argsort(batch, kind="stable")]
        return cls(item, (real / np.maximum(1, sizes[batch_of_slot])).astype(np.float32), batch_of_slot, bounds)

    @cached_property
    def real(self) -> np.ndarray:
        return self.weight > 0

    @cached_property
    def sizes(self) -> list[int]:
        return np.diff(self.bounds).tolist()


def link(examples: Slots, words: Slots, word_of_example: np.ndarray, word_count: int) -> tuple[np.ndarray, ...]:
    """Indices within each batch: the word's slot for each example's slot, and that map's inverse as ragged lists.

    The lists (members, then each word's offset into them) let gradients be summed in a fixed order.
    """
    slot_of_word = np.zeros(word_count, np.int64)
    slot_of_word[words.item[words.real]] = np.flatnonzero(words.real)
    first_word = words.bounds[examples.batch]
    slot = np.where(examples.real, slot_of_word[word_of_example[examples.item]], first_word)
    members = np.argsort(slot, kind="stable")
    offsets = np.searchsorted(slot[members], np.arange(words.bounds[-1]))
    return slot - first_word, members - examples.bounds[examples.batch], offsets - examples.bounds[words.batch]
