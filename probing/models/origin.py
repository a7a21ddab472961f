"""Where an encoder comes from: a folder, the hub, or the caller's memory. Importing this loads no torch."""

import hashlib
import uuid
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from probing.fingerprint import fingerprint, sha256_of
from probing.models import hub
from probing.models.model_files import lacking, model_files, saved_precision
from probing.models.text import Text
from probing.settings import Encoding
from semlink.io.errors import InputError

if TYPE_CHECKING:
    from probing.models.encoder import Encoder

EncoderLike = str | Path | tuple[Any, Any]  # a hub name, a folder, or a loaded model with its tokenizer
Digest = Callable[[Path], str | None]

_TRIAL = Text(("The", "dog", "gave", "Mary", "2", "books", ",", "and", "she", "saw", "it", "."))


def origin_of(encoder: EncoderLike, settings: Encoding, device: str, digest: Digest = sha256_of) -> "Saved | Loaded":
    if isinstance(encoder, str | Path):
        return Saved(encoder, settings, device, digest)
    if not (isinstance(encoder, tuple | list) and len(encoder) == 2 and hasattr(encoder[0], "base_model")):
        remedy = "Give a hub name, a folder, or the pair `(model, tokenizer)` from transformers."
        raise InputError(f"a {type(encoder).__name__} is not an encoder", remedy)
    return Loaded(*encoder, settings)


class Saved:
    def __init__(self, name: str | Path, settings: Encoding, device: str, digest: Digest) -> None:
        self.name, self.settings, self.device, self._digest = str(name), settings, device, digest
        path = Path(name).expanduser()
        is_folder = isinstance(name, Path) or path.is_dir() or self.name.startswith((".", "/", "~"))
        self._local = path if is_folder else hub.cached_snapshot(self.name)
        if self._local and (absent := lacking(self._local)):
            problem = f"the model's folder lacks {absent}" if path.is_dir() else "there is no such folder"
            raise InputError(problem, "Save both the model and its tokenizer there with `save_pretrained`.", path)

    @property
    def is_here(self) -> bool:
        return self._local is not None

    @property
    def folder(self) -> Path:
        """Downloads the model if need be."""
        self._local = self._local or hub.download(self.name)
        return self._local

    @cached_property
    def described(self) -> tuple[Path, dict[str, int]]:
        """A folder with all but perhaps the weights, and the bytes of each file that is still to be downloaded."""
        return (self._local, {}) if self._local else hub.fetch_description(self.name)

    @cached_property
    def identity(self) -> str:
        return fingerprint({path.name: self._digest(path) for path in model_files(self.folder)})

    @property
    def vectors_key(self) -> str:
        return self.identity

    @cached_property
    def precision(self) -> str:
        if self.settings.precision != "auto":
            return self.settings.precision
        if (saved := saved_precision(self.described[0])) == "float32":
            return saved
        from probing.hardware.device import runs_fast, usable_device

        return saved if runs_fast(usable_device(self.device), saved) else "float32"

    def running(self, random_seed: int | None = None) -> AbstractContextManager["Encoder"]:
        from probing.models.running import from_folder

        return from_folder(self.folder, self.name, self.settings, self.precision, self.device, random_seed)


class Loaded:
    def __init__(self, model: Any, tokenizer: Any, settings: Encoding) -> None:
        self._model, self._tokenizer, self._settings = model, tokenizer, settings
        self.name = model.config.name_or_path or type(model).__name__
        its_precision = str(model.dtype).removeprefix("torch.")
        self.precision = its_precision if settings.precision == "auto" else settings.precision

    @cached_property
    def identity(self) -> str:
        """Of the weights as they are now, since the caller may have trained them."""
        import torch
        from accelerate.utils import align_module_device

        from probing.models.loading import text_model
        from probing.models.spelling import backend_of, reading_plain_text

        weights = hashlib.sha256()
        for name, module in text_model(self._model).named_modules():
            with align_module_device(module):  # brings back what is offloaded
                for weight in () if "pooler" in name else module.parameters(recurse=False):
                    weights.update(weight.detach().cpu().flatten().view(torch.uint8).numpy())
        incidental = ("_name_or_path", "architectures", "dtype", "transformers_version", "use_cache")
        config = {key: str(value) for key, value in self._model.config.to_dict().items() if key not in incidental}
        backend = backend_of(self._tokenizer)
        with reading_plain_text(self._tokenizer):
            vocabulary = backend.to_str() if backend else self._tokenizer.get_vocab()
        return fingerprint(weights.digest(), config, vocabulary)

    @cached_property
    def vectors_key(self) -> str:
        """A buffer or an adapter's switch changes no weight, so the model is tried. A caller's hook may do anything."""
        modules = self._model.modules()
        hooks = [
            hook for each in modules for hook in (*each._forward_pre_hooks.values(), *each._forward_hooks.values())
        ]
        if any(not getattr(hook, "__module__", "").startswith("transformers.") for hook in hooks):
            return uuid.uuid4().hex
        with self.running() as encoder:
            (batch,) = encoder.read({_TRIAL: _TRIAL.extents})
        return fingerprint(self.identity, batch.vectors.cpu().numpy(), self._tokenizer.model_max_length)

    def running(self, random_seed: int | None = None) -> AbstractContextManager["Encoder"]:
        from probing.models.running import from_memory

        return from_memory(self._model, self._tokenizer, self.name, self._settings, self.precision, random_seed)
