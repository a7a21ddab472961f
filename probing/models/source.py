"""An encoder's vectors: where they are kept, and making those that are missing."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from probing.fingerprint import fingerprint, sha256_of
from probing.models.needs import Entry, Reading, entries_for, joined, not_among
from probing.models.origin import Digest, EncoderLike, origin_of
from probing.models.store import RowLayout, Store
from probing.models.text import Text
from probing.models.view import TRAINED, ModelFacts, View
from probing.settings import Encoding

VECTORS_VERSION = 2  # raise it when the same model and text would give other vectors

Datasets = Iterable[Reading] | Mapping[str, Reading]


class Source:
    """The model is loaded only when vectors are missing, and holds no device between calls."""

    def __init__(
        self,
        encoder: EncoderLike,
        settings: Encoding,
        stores_folder: Path,
        device: str = "auto",
        digest: Digest = sha256_of,
    ) -> None:
        self.origin = origin_of(encoder, settings, device, digest)
        self._pooling, self._stores_folder = settings.pooling, stores_folder
        self._stores: dict[View, Store] = {}

    @property
    def name(self) -> str:
        return self.origin.name

    @property
    def identity(self) -> str:
        """Names the weights, the configuration and the tokenizer by their content."""
        return self.origin.identity

    @property
    def precision(self) -> str:
        """What the setting comes to for this checkpoint and device."""
        return self.origin.precision

    @property
    def pooling(self) -> str:
        return self.facts.pooling(self._pooling)

    @property
    def noted_facts(self) -> ModelFacts | None:
        """Those that were found when vectors were last stored."""
        noted = self.store().notes.get("facts")
        return ModelFacts(*noted) if noted else None

    @cached_property
    def facts(self) -> ModelFacts:
        if noted := self.noted_facts:
            return noted
        with self.origin.running() as encoder:
            return encoder.facts

    def description(self) -> dict[str, Any]:
        """The columns of `encoders.parquet` that the model decides."""
        return {
            "digest": self.identity,
            "layers": self.facts.layers - 1,
            "hidden_size": self.facts.hidden_size,
            "pooling": self.pooling,
            "device": self.store().notes.get("device"),
            "precision": self.precision,
            "causal": self.facts.causal,
            "parameters": self.facts.parameters,
        }

    def store(self, view: View = TRAINED) -> Store:
        """The same object each time."""
        if view not in self._stores:
            key = fingerprint(VECTORS_VERSION, self.origin.vectors_key, self._pooling, self.precision, view)
            self._stores[view] = Store(self._stores_folder / key)
        return self._stores[view]

    def entries(self, datasets: Datasets, view: View = TRAINED) -> dict[Text, list[Entry]]:
        """The entries of the view's store that the datasets use, present or not."""
        reads = joined(datasets.values() if isinstance(datasets, Mapping) else datasets)
        store = self.store(view)
        store.refresh()
        return entries_for(reads, view, RowLayout(self.facts.layers, self.facts.hidden_size), store.entries)

    def fill(self, datasets: Datasets, view: View = TRAINED, again: bool = False, label: str = "Encoding") -> int:
        """Store what the datasets read, and return how many texts had to be encoded. `again` encodes all of them."""
        store = self.store(view)
        if missing := not_among(self.entries(datasets, view), () if again else store.entries):
            from probing.models.fill import fill

            with self.origin.running(view.random_seed) as encoder:
                fill(encoder, missing, store, view.twice, label, {"facts": self.facts, "device": encoder.device.type})
        return len(missing)
