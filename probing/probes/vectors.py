"""Stored vectors as float32 batches on a device."""

import math
import warnings

import numpy as np
import torch
from torch import Tensor

from probing.hardware.device import free_memory
from probing.models.store import Store

_GPU_SHARE = 0.6  # of free memory; the rest is for the probes
_MOST_MPS_ELEMENTS = 2**31 - 1  # `index_select` gives zeros beyond them: pytorch/pytorch#188756
_ROWS_AT_ONCE = 1024
_CACHED_VALUES = 1 << 18  # fetched rows are converted while they are still in the processor's cache


def can_stay_on(device: torch.device, elements: int) -> bool:
    """Whether so many float16 values are better kept on `device` than sent there in every step."""
    if device.type == "cpu" or (device.type == "mps" and elements > _MOST_MPS_ELEMENTS):
        return False
    return 2 * elements < _GPU_SHARE * free_memory(device)


class Vectors:
    """On a GPU the rows in `used` stay there if they fit. Otherwise each batch is read from the mapped store."""

    def __init__(self, store: Store, used: np.ndarray, device: torch.device, resident: bool | None = None) -> None:
        self.layout, self.device = store.layout, device
        with warnings.catch_warnings(action="ignore"):  # torch warns that the map is read-only; it is only read
            self._rows = torch.from_numpy(store.rows())
        used = np.flatnonzero(np.bincount(used))
        self._scaled = bool(self._rows.numpy()[used, self.layout.exponents].any())
        if resident is None:
            resident = can_stay_on(device, len(used) * self.layout.width)
        self._resident = used if resident else None
        if resident:
            copy = torch.empty(len(used), self.layout.width, dtype=torch.float16, device=device)
            for part, rows in zip(copy.split(_ROWS_AT_ONCE), torch.from_numpy(used).split(_ROWS_AT_ONCE), strict=True):
                part.copy_(self._rows.index_select(0, rows))
            self._rows = copy

    def locate(self, store_rows: np.ndarray) -> Tensor:
        """The index that `gather` takes."""
        index = store_rows if self._resident is None else np.searchsorted(self._resident, store_rows)
        return torch.from_numpy(index).to(self._rows.device)

    def gather(self, index: Tensor, layers: range, buffer: Tensor | None = None) -> Tensor:
        """By layer, word and dimension. A flat `buffer` of enough floats saves an allocation."""
        width, words = self.layout.hidden_size, index.shape[0]
        shape = (len(layers), words, width)
        if buffer is None:
            buffer = torch.empty(math.prod(shape), dtype=torch.float32, device=self.device)
        vectors = buffer[: math.prod(shape)].view(shape)
        at_once = max(16, _CACHED_VALUES // (len(layers) * width)) if self.device.type == "cpu" else words
        values, by_word = self._rows[:, layers.start * width : layers.stop * width], vectors.transpose(0, 1)
        for start in range(0, words, at_once):
            fetched = self._fetch(values, index[start : start + at_once])
            by_word[start : start + at_once] = fetched.view(-1, len(layers), width)
        if self._scaled:
            exponents = self._fetch(self._rows[:, self.layout.exponents][:, layers.start : layers.stop], index)
            vectors *= exponents.T.float().exp2()[:, :, None]
        return vectors

    def _fetch(self, columns: Tensor, index: Tensor) -> Tensor:
        if columns.device.type == self.device.type:
            return columns.index_select(0, index)
        pinned = self.device.type == "cuda"  # only from pinned memory can a copy go on behind the host's back
        rows = torch.empty(len(index), columns.shape[1], dtype=torch.float16, pin_memory=pinned)
        return torch.index_select(columns, 0, index, out=rows).to(self.device, non_blocking=pinned)

    def standardiser(self, store_rows: np.ndarray, layers: range) -> tuple[Tensor, Tensor]:
        """The mean of each layer's each dimension over `store_rows`, and one over its standard deviation."""
        parts, count = self.locate(store_rows).split(_ROWS_AT_ONCE // 4), len(store_rows)
        mean, squares = torch.zeros(2, len(layers), 1, self.layout.hidden_size, dtype=torch.float32, device=self.device)
        for part in parts:
            mean += self.gather(part, layers).sum(1, keepdim=True)
        mean /= count
        for part in parts:
            squares += self.gather(part, layers).sub_(mean).square_().sum(1, keepdim=True)
        deviation = (squares / count).sqrt()
        # A dimension that varies by less than the store can resolve is constant, and scaling it would blow up noise.
        return mean, torch.where(deviation > 1e-4 * mean.abs(), 1 / deviation, 0)
