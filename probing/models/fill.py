"""Filling a store: each text once, in batches of similar length, saved as it goes."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import accumulate

import numpy as np

from probing.models.encoder import Encoder
from probing.models.pieces import Window
from probing.models.store import Store
from probing.models.text import Text
from semlink.io.progress import progress

_SAVE_EVERY_BYTES = 64 << 20  # about what an interrupted run encodes again

_Split = tuple[Text, list[Window]]


def encode(encoder: Encoder, texts: Iterable[Text], store: Store, label: str = "Encoding") -> None:
    """Encode all of `texts`. Pass `store.missing(texts)` to skip what is there."""
    texts = list(dict.fromkeys(texts))
    store.require_space(sum(text.rows for text in store.missing(texts)), encoder.layout)
    # Longest first, so that a lack of memory shows at once.
    split = sorted(((text, encoder.splitter.windows(text)) for text in texts), key=lambda item: -len(item[1][0].pieces))
    total = sum(len(window.pieces) for _, windows in split for window in windows)
    unsaved: dict[Text, np.ndarray] = {}
    saving: Future[None] | None = None
    with ThreadPoolExecutor(1) as writer, progress(label, total, "piece") as bar:
        for batch in _batches(split, encoder):
            starts = [0, *accumulate(text.rows for text, _ in batch)]
            windows = [window for _, own in batch for window in own]
            first_rows = [start for start, (_, own) in zip(starts[:-1], batch, strict=True) for _ in own]
            rows = encoder.encode(windows, first_rows, starts[-1])
            unsaved.update(zip((text for text, _ in batch), np.split(rows, starts[1:-1]), strict=True))
            bar.update(sum(len(window.pieces) for window in windows))
            if batch[-1] is split[-1] or sum(part.nbytes for part in unsaved.values()) >= _SAVE_EVERY_BYTES:
                if saving:
                    saving.result()
                saving = writer.submit(
                    store.write, encoder.layout, unsaved, pooling=encoder.pooling, device=encoder.device.type
                )
                unsaved = {}
        if saving:
            saving.result()


def _batches(longest_first: list[_Split], encoder: Encoder) -> Iterator[list[_Split]]:
    batch: list[_Split] = []
    count = 0
    for item in longest_first:
        windows = item[1]
        # The budget is read each time because the encoder lowers it when memory runs out.
        if batch and (count + len(windows)) * len(batch[0][1][0].pieces) > encoder.token_budget:
            yield batch
            batch, count = [], 0
        batch.append(item)
        count += len(windows)
    if batch:
        yield batch
