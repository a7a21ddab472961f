"""The rows of a dataset that one probe sees, and the split that each has for that probe."""

from dataclasses import dataclass, replace

import numpy as np

from probing.probes.probe import Examples


@dataclass(frozen=True, eq=False)
class Selection:
    rows: np.ndarray  # of the dataset; one may come several times
    split: np.ndarray  # an index into SPLITS
    sentence: np.ndarray  # the number of the row's sentence in its split's pool
    pool_sizes: tuple[int, ...]  # by split

    def pick(self, chosen: np.ndarray) -> "Selection":
        """The pools stay, and with them the order of batches."""
        return Selection(self.rows[chosen], self.split[chosen], self.sentence[chosen], self.pool_sizes)

    def moved(self, split: np.ndarray) -> "Selection":
        """The same rows in other splits, each with a pool of the sentences that it now holds."""
        place = self.sentence * len(self.pool_sizes) + self.split
        sentence, sizes = np.zeros_like(place), []
        for code in range(len(self.pool_sizes)):
            pool, sentence[split == code] = np.unique(place[split == code], return_inverse=True)
            sizes.append(len(pool))
        return Selection(self.rows, split.astype(np.int8), sentence, tuple(sizes))

    def of(self, examples: Examples) -> Examples:
        """Given those of the whole dataset."""
        if not np.array_equal(self.rows, np.arange(len(examples))):
            examples = examples.select(self.rows)
        return replace(examples, split=self.split, sentence=self.sentence, pool_sizes=self.pool_sizes)
