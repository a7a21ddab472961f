"""An encoder's vectors: where they are kept, and making those that are missing."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from probing.fingerprint import fingerprint
from probing.models import model_files
from probing.models.needs import Entry, Reading, entries_for, joined
from probing.models.store import RowLayout, Store
from probing.models.text import Text
from probing.models.view import TRAINED, ModelFacts, View
from probing.settings import Encoding

if TYPE_CHECKING:
    from probing.models.encoder import Encoder

VECTORS_VERSION = 2  # raise it when the same model and text would give other vectors

EncoderLike = str | Path | tuple[Any, Any]  # a hub name, a folder, or a loaded model with its tokenizer
Datasets = Iterable[Reading] | Mapping[str, Reading]


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Source:
    """The model is loaded only when vectors are missing, and holds no device between calls."""

    def __init__(
        self,
        encoder: EncoderLike,
        settings: Encoding,
        stores_folder: Path,
        device: str = "auto",
        digest: Callable[[Path], str | None] = _sha256,
    ) -> None:
        self._encoder, self._settings, self._stores_folder, self._device = encoder, settings, stores_folder, device
        self._digest = digest
        self._stores: dict[View, Store] = {}
        self.name = str(encoder)

    @cached_property
    def folder(self) -> Path:
        if Path(self.name).is_dir():
            return Path(self.name)
        if not model_files.cached_snapshot(self.name):
            model_files.download(self.name)
        return model_files.cached_snapshot(self.name)

    @cached_property
    def identity(self) -> str:
        """Names the weights, the configuration and the tokenizer by their content."""
        return fingerprint({path.name: self._digest(path) for path in model_files.model_files(self.folder)})

    @cached_property
    def precision(self) -> str:
        return "float32" if self._settings.precision == "auto" else self._settings.precision

    @cached_property
    def facts(self) -> ModelFacts:
        if noted := self.store().notes.get("facts"):
            return ModelFacts(*noted)
        with self.loaded() as encoder:
            return encoder.facts

    @property
    def pooling(self) -> str:
        return self.facts.pooling(self._settings.pooling)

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
            key = fingerprint(VECTORS_VERSION, self.identity, self._settings.pooling, self.precision, view)
            self._stores[view] = Store(self._stores_folder / key)
        return self._stores[view]

    def entries(self, datasets: Datasets, view: View = TRAINED) -> dict[Text, list[Entry]]:
        """The entries of the view's store that the datasets use, present or not."""
        reads = joined(dataset.reads for dataset in (datasets.values() if isinstance(datasets, Mapping) else datasets))
        store = self.store(view)
        store.refresh()
        return entries_for(reads, view, RowLayout(self.facts.layers, self.facts.hidden_size), store.entries)

    def fill(self, datasets: Datasets, view: View = TRAINED, again: bool = False, label: str = "Encoding") -> int:
        """Store what the datasets read, and return how many texts had to be encoded. `again` encodes all of them."""
        store = self.store(view)
        missing = {
            text: new
            for text, entries in self.entries(datasets, view).items()
            if (new := [entry for entry in entries if again or entry.key not in store.entries])
        }
        if missing:
            from probing.models.fill import fill

            with self.loaded(view.random_seed) as encoder:
                fill(encoder, missing, store, view.twice, label, {"facts": self.facts, "device": encoder.device.type})
        return len(missing)

    @contextmanager
    def loaded(self, random_seed: int | None = None) -> Iterator["Encoder"]:
        from probing.hardware.device import reserve_device
        from probing.hardware.matmul import speed_up_linear_layers, uses_onednn
        from probing.models.encoder import Encoder, Reader
        from probing.models.loading import load_model, load_tokenizer

        with reserve_device(self._device) as device:
            model = load_model(self.folder, self.precision, random_seed).to(device)
            reader = Reader(model, load_tokenizer(self.folder), device, self.name)
            if uses_onednn(device):
                speed_up_linear_layers(model)
            yield Encoder(model, reader, device, self._settings.pooling, self.name)
