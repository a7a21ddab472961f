"""One pass over a split, worked out on the host so that the step loop only slices."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from probing.probes.probe import Examples


def training_order(seed: int, epoch: int, pool_size: int) -> np.ndarray:
    """The pool's sentences as an epoch visits them."""
    return np.random.default_rng([seed, epoch]).permutation(pool_size)


@dataclass(frozen=True, eq=False)
class Slots:
    """A split's examples, batch after batch. Batches are padded to few sizes, as each size compiles a kernel."""

    example: np.ndarray  # by slot; any example in a padding slot
    weight: np.ndarray  # by slot; one over the size of its batch, 0 for padding
    batch: np.ndarray  # by slot
    bounds: np.ndarray  # each batch's first slot, and the end

    @classmethod
    def of(cls, examples: Examples, split: int, order: np.ndarray, batch_size: int) -> "Slots":
        chosen = np.flatnonzero(examples.split == split)
        batch = (np.argsort(order) // batch_size)[examples.sentence[chosen]]
        sizes = np.bincount(batch, minlength=-(-len(order) // batch_size))
        step = np.maximum(4, 2 ** np.frexp(sizes)[1] // 32)
        padded = np.maximum(1, -(-sizes // step)) * step
        bounds = np.concatenate([[0], np.cumsum(padded)])
        batch_of_slot = np.repeat(np.arange(len(sizes)), padded)
        real = np.arange(bounds[-1]) - bounds[batch_of_slot] < sizes[batch_of_slot]
        example = np.zeros(bounds[-1], np.int64)
        example[real] = chosen[np.argsort(batch, kind="stable")]
        return cls(example, (real / np.maximum(1, sizes[batch_of_slot])).astype(np.float32), batch_of_slot, bounds)

    @property
    def real(self) -> np.ndarray:
        return self.weight > 0

    @property
    def sizes(self) -> list[int]:
        return [stop - start for start, stop in pairwise(self.bounds.tolist())]


def find_words(borrower: Examples, side: int, owner: Examples, owner_side: int) -> np.ndarray | None:
    """For each of the borrower's examples, one of the owner's with the same word of the same sentence, if all have."""
    span = max(borrower.words.max(), owner.words.max()) + 1

    def places(examples: Examples, side: int) -> np.ndarray:
        return (examples.sentence * len(examples.pool_sizes) + examples.split) * span + examples.words[side]

    known, first = np.unique(places(owner, owner_side), return_index=True)
    wanted = places(borrower, side)
    found = np.searchsorted(known, wanted).clip(max=len(known) - 1)
    return first[found] if np.array_equal(known[found], wanted) else None


def borrow(borrower: Slots, owner: Slots, found: np.ndarray, owner_count: int) -> tuple[np.ndarray, ...]:
    """Indices within each batch: the owner's slot for each borrower's slot, and that map's inverse as ragged lists.

    The lists (members, then each owner's slot's offset into them) let gradients be summed in a fixed order.
    """
    slot_of_example = np.zeros(owner_count, np.int64)
    slot_of_example[owner.example[owner.real]] = np.flatnonzero(owner.real)
    owner_start = owner.bounds[borrower.batch]
    slot = np.where(borrower.real, slot_of_example[found[borrower.example]], owner_start)
    members = np.argsort(slot, kind="stable")
    offsets = np.searchsorted(slot[members], np.arange(owner.bounds[-1]))
    return slot - owner_start, members - borrower.bounds[borrower.batch], offsets - borrower.bounds[owner.batch]
