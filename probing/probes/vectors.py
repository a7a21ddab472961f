"""Stored vectors as float32 batches on a device."""

import math
import warnings

import numpy as np
import torch
from torch import Tensor

from probing.hardware.device import free_memory
from probing.models.store import Store

_GPU_SHARE = 0.6  # of free memory; the rest is for the probes
_ROWS_AT_ONCE = 1024
_CACHED_ROWS = 64  # fetched rows are converted while they are still in the processor's cache


class Vectors:
    """On a GPU the rows in `used` stay there if they fit. Otherwise each batch is read from the mapped store."""

    def __init__(self, store: Store, used: np.ndarray, device: torch.device, resident: bool | None = None) -> None:
        self.layout, self.device = store.layout, device
        with warnings.catch_warnings(action="ignore"):  # torch warns that the map is read-only; it is only read
            self._rows = torch.from_numpy(store.rows())
        used = np.unique(used)
        self._scaled = bool(store.rows()[used, self.layout.exponents].any())
        if resident is None:
            resident = device.type != "cpu" and len(used) * self.layout.row_bytes < _GPU_SHARE * free_memory(device)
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

    def gather(self, index: Tensor, buffer: Tensor | None = None) -> Tensor:
        """By layer, word and dimension. A flat `buffer` of enough floats saves an allocation."""
        shape = (self.layout.layers, len(index), self.layout.hidden_size)
        vectors = torch.empty(shape, device=self.device) if buffer is None else buffer[: math.prod(shape)].view(shape)
        at_once = _CACHED_ROWS if self.device.type == "cpu" else len(index)
        for part, chosen in zip(vectors.split(at_once, 1), index.split(at_once), strict=True):
            rows = self._fetch(chosen)
            part.copy_(rows[:, self.layout.values].unflatten(1, (self.layout.layers, -1)).transpose(0, 1))
            if self._scaled:
                part *= rows[:, self.layout.exponents].T.float().exp2()[:, :, None]
        return vectors

    def _fetch(self, index: Tensor) -> Tensor:
        if self._rows.device.type == self.device.type:
            return self._rows.index_select(0, index)
        pinned = self.device.type == "cuda"  # only from pinned memory can a copy go on behind the host's back
        rows = torch.empty(len(index), self.layout.width, dtype=torch.float16, pin_memory=pinned)
        return torch.index_select(self._rows, 0, index, out=rows).to(self.device, non_blocking=pinned)

    def standardiser(self, store_rows: np.ndarray) -> tuple[Tensor, Tensor]:
        """The mean of each layer's each dimension over `store_rows`, and one over its standard deviation."""
        parts = self.locate(store_rows).split(_ROWS_AT_ONCE // 4)
        mean = torch.stack([self.gather(part).sum(1, keepdim=True) for part in parts]).sum(0) / len(store_rows)
        squares = torch.stack([(self.gather(part) - mean).square_().sum(1, keepdim=True) for part in parts]).sum(0)
        deviation = (squares / len(store_rows)).sqrt()
        # A dimension that varies by less than the store can resolve is constant, and scaling it would blow up noise.
        return mean, torch.where(deviation > 1e-4 * mean.abs(), 1 / deviation, 0)
