"""Filling a store: each text once, saved as it goes."""

from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from torch import Tensor

from probing.models.encoder import Encoder
from probing.models.needs import Entry, extents_of, not_among, row_count
from probing.models.store import RowLayout, Store
from probing.models.text import Text

_SAVE_EVERY_BYTES = 64 << 20  # about what an interrupted run encodes again
_LARGEST_STORED_EXPONENT = 15  # float16 ends just below 2 ** 16


def fill(
    encoder: Encoder, entries: Mapping[Text, list[Entry]], store: Store, twice: bool, label: str, notes: dict[str, Any]
) -> None:
    layout = RowLayout(encoder.facts.layers, encoder.facts.hidden_size)
    wanted = {text: [extent for entry in parts for extent in extents_of(entry)] for text, parts in entries.items()}
    store.require_space(row_count(not_among(entries, store.entries)), layout)
    unsaved: dict[Entry, np.ndarray] = {}
    unsaved_bytes, left = 0, len(wanted)
    saving: Future[None] | None = None
    with ThreadPoolExecutor(1) as writer:
        for batch in encoder.read(wanted, twice, label):
            rows = packed(batch.vectors, layout)
            parts = [entry for text in batch.texts for entry in entries[text]]
            ends = list(accumulate(len(extents_of(entry)) for entry in parts))
            unsaved.update(zip(parts, np.split(rows, ends[:-1]), strict=True))
            unsaved_bytes, left = unsaved_bytes + rows.nbytes, left - len(batch.texts)
            if not left or unsaved_bytes >= _SAVE_EVERY_BYTES:
                if saving:
                    saving.result()
                saving = writer.submit(store.write, layout, unsaved, **notes)
                unsaved, unsaved_bytes = {}, 0
        if saving:
            saving.result()


def packed(vectors: Tensor, layout: RowLayout) -> np.ndarray:
    """Rows of a store, from vectors by layer, row and dimension."""
    largest = torch.maximum(vectors.amax(2), -vectors.amin(2)).cpu()
    exponents = (torch.frexp(largest).exponent - _LARGEST_STORED_EXPONENT).clamp(min=0).to(vectors.device)
    if exponents.any():
        vectors = vectors * torch.exp2(-exponents.float())[:, :, None]
    stored = vectors.new_empty(vectors.shape[1], layout.width, dtype=torch.float16)
    stored[:, layout.values].unflatten(1, (layout.layers, -1)).copy_(vectors.transpose(0, 1))
    stored[:, layout.values.stop :] = 0
    stored[:, layout.exponents] = exponents.T
    return stored.cpu().numpy()
