"""Finding a model's files, on disk or in the Hugging Face cache, without loading it."""

import json
from pathlib import Path

from semlink.io.errors import InputError

_SETTINGS = ("config.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json")
_VOCABULARIES = ("tokenizer.json", "vocab.*", "merges.txt", "*.model")
_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")  # in the order that transformers prefers


def model_files(folder: Path) -> list[Path]:
    """The files that decide a model's vectors; none if the folder lacks a configuration, a vocabulary or weights."""
    weights = next((found for pattern in _WEIGHTS if (found := sorted(folder.glob(pattern)))), [])
    vocabularies = sorted(path for pattern in _VOCABULARIES for path in folder.glob(pattern))
    settings = [folder / name for name in _SETTINGS if (folder / name).is_file()]
    if not (weights and vocabularies and folder / "config.json" in settings):
        return []
    for index in folder.glob(f"*{weights[0].suffix}.index.json"):
        if not set(json.loads(index.read_bytes())["weight_map"].values()) <= {path.name for path in weights}:
            return []
    return [*settings, *vocabularies, *weights]


def cached_snapshot(name: str) -> Path | None:
    """The folder, named after its revision, that holds the hub model `name` or `name@revision`."""
    from huggingface_hub import try_to_load_from_cache

    repository, _, revision = name.partition("@")
    try:
        config = try_to_load_from_cache(repository, "config.json", revision=revision or None)
    except ValueError as error:
        raise InputError(f"the encoder {name!r} is no folder and no hub name", "Correct `encoders`.") from error
    return Path(config).parent if isinstance(config, str) and model_files(Path(config).parent) else None


def download(name: str) -> None:
    """Bring a hub model into the cache. transformers knows which of a repository's files it needs."""
    from probing.models.loading import load_model, load_tokenizer

    repository, _, revision = name.partition("@")
    load_model(repository, revision=revision or "main")
    load_tokenizer(repository, revision=revision or "main")
