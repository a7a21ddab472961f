"""A frozen model that turns texts into every layer's vectors."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, groupby
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from probing.hardware.device import is_out_of_memory
from probing.models.habits import Habits
from probing.models.pieces import Splitter, Window
from probing.models.spelling import Speller, reading_plain_text
from probing.models.text import Extent, Text
from probing.models.view import ModelFacts
from semlink.io.errors import InputError
from semlink.io.progress import progress

_CPU_TOKEN_BUDGET = 512  # activations stay in the cache
_GPU_TOKEN_BUDGET = 16384
_MOST_STATE_VALUES = 1 << 29  # of all layers in a batch: 2 GB, and well below the size at which MPS goes wrong

_Windows = list[tuple[Window, int]]  # each with the first row of its text


def token_budget(device: torch.device, facts: ModelFacts) -> int:
    """The wordpieces of a batch."""
    usual = _CPU_TOKEN_BUDGET if device.type == "cpu" else _GPU_TOKEN_BUDGET
    return min(usual, _MOST_STATE_VALUES // (facts.layers * facts.hidden_size))


class Batch(NamedTuple):
    texts: list[Text]
    starts: list[int]  # each text's first row, and then the number of rows
    vectors: Tensor  # float32, by layer, row and dimension


class Reader:
    """All that is found by trying a model and its tokenizer. It holds no weights, so it can be kept between calls."""

    def __init__(self, model: Any, tokenizer: Any, device: torch.device, name: str) -> None:
        self.habits = Habits.of(model, tokenizer, device, name)
        with reading_plain_text(tokenizer):
            self.splitter = Splitter(
                Speller(tokenizer), self.habits.max_length, self.habits.facts.causal, self.habits.start
            )


class Encoder:
    def __init__(self, model: Any, reader: Reader, device: torch.device, pooling: str, name: str) -> None:
        self.model, self.device, self.name = model, device, name
        self.splitter, self._habits, self.facts = reader.splitter, reader.habits, reader.habits.facts
        self.pooling = self.facts.pooling(pooling)
        self.token_budget = token_budget(device, self.facts)

    def read(
        self, wanted: Mapping[Text, Sequence[Extent]], twice: bool = False, label: str = "Encoding"
    ) -> Iterator[Batch]:
        """A row for each extent of each text."""
        with reading_plain_text(self.splitter.speller.tokenizer):
            split = {
                text: self.splitter.windows(text, extents, self.pooling, twice) for text, extents in wanted.items()
            }
        lengths = {text: self._padded_length(windows[0]) for text, windows in split.items()}
        longest_first = sorted(split, key=lambda text: -lengths[text])  # so that a lack of memory shows at once
        with progress(label, sum(lengths[text] * len(split[text]) for text in split), "piece") as bar:
            for length, group in groupby(longest_first, lengths.__getitem__):
                waiting = list(group)
                while waiting:
                    texts = waiting[: self._even_share(len(waiting), length, len(split[waiting[0]]))]
                    del waiting[: len(texts)]
                    starts = [0, *accumulate(len(wanted[text]) for text in texts)]
                    windows = [
                        (window, row) for text, row in zip(texts, starts, strict=False) for window in split[text]
                    ]
                    yield Batch(texts, starts, self._vectors(windows, starts[-1]))
                    bar.update(length * len(windows))

    def _padded_length(self, window: Window) -> int:
        """Padding changes the rounding, so it depends on the window alone, and only equal lengths share a batch."""
        length = len(window.pieces)
        step = 1 if self._habits.padding is None else 1 << max(0, length.bit_length() - 4)  # at most an eighth
        return min(-(-length // step) * step, self._habits.max_length)

    def _even_share(self, count: int, length: int, windows_each: int) -> int:
        """How many of `count` texts go into the next batch, so that the last one is not left small."""
        batches = -(-count // max(1, self.token_budget // (length * windows_each)))
        return -(-count // batches)

    def _vectors(self, windows: _Windows, rows: int) -> Tensor:
        """A row is a sum of reads, so what is too much for the device can be run in parts and added up on the host."""
        total, length = None, self._padded_length(windows[0][0])
        while windows:
            part = windows[: max(1, self.token_budget // length)]
            try:
                touched, sums = self._pooled(part, length)
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                if len(part) == 1:
                    remedy = 'Set `precision = "bfloat16"`, leave room with `max_memory`, or pass --device cpu.'
                    raise InputError("one sentence exhausts the device's memory", remedy, self.name) from None
                self.token_budget = len(part) // 2 * length
                continue
            windows = windows[len(part) :]
            if total is None and not windows:
                return self._checked(sums)
            if total is None:
                total = torch.zeros(self.facts.layers, rows, self.facts.hidden_size, dtype=torch.float32, device="cpu")
            total.index_add_(1, touched.cpu(), sums.cpu())
        assert total is not None
        return self._checked(total)

    def _pooled(self, windows: _Windows, length: int) -> tuple[Tensor, Tensor]:
        """The rows that the windows read, and their vectors by layer, row and dimension."""
        is_real = np.arange(length) < np.array([[len(window.pieces)] for window, _ in windows])
        padded = np.full((*is_real.shape, 2), (self._habits.padding or 0, 0))
        padded[is_real] = [piece for window, _ in windows for piece in window.pieces]
        pieces, mask = (torch.tensor(array, dtype=torch.int64, device=self.device) for array in (padded, is_real))
        # A causal model never looks at what follows, and runs faster without a mask.
        states = self._habits.call.states(self.model, pieces, None if self.facts.causal else mask)
        reads = sorted(
            (first + row, index * length + position, weight)
            for index, (window, first) in enumerate(windows)
            for row, position, weight in window.reads
        )
        targets, positions, weights = zip(*reads, strict=True)
        rows, offsets, places = (
            torch.tensor(numbers, device=self.device) for numbers in (*np.unique(targets, return_index=True), positions)
        )
        shares = torch.tensor(weights, dtype=torch.float32, device=self.device)
        pool = partial(nn.functional.embedding_bag, places, offsets=offsets, mode="sum", per_sample_weights=shares)
        return rows, torch.stack([pool(state.to(self.device).flatten(0, 1).float()) for state in states])

    def _checked(self, vectors: Tensor) -> Tensor:
        if not vectors.sum(2).isfinite().all():
            remedy = 'Check its weights, or set `precision = "float32"`.'
            raise InputError("the encoder gives values that are not finite", remedy, self.name)
        return vectors
