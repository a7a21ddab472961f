"""Finding a model's files in a folder, without loading it."""

import json
from collections.abc import Collection
from fnmatch import fnmatchcase
from pathlib import Path

from semlink.io.errors import InputError

_SETTINGS = ("config.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json")
_VOCABULARIES = ("tokenizer.json", "tekken.json", "vocab.*", "merges.txt", "bpe.codes", "*.model")
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")  # in the order that transformers prefers
_INDEX_SUFFIX = ".index.json"  # after one of those names, the list of its shards


def small_files(names: Collection[str]) -> list[str]:
    """Those of `names` that describe the model, its tokenizer and its shards."""
    patterns = (*_SETTINGS, *_VOCABULARIES, *(name + _INDEX_SUFFIX for name in _WEIGHTS))
    return sorted(name for name in names if any(fnmatchcase(name, pattern) for pattern in patterns))


def weight_files(names: Collection[str], folder: Path) -> list[str]:
    """The files that transformers would read, given the `names` on offer and the `folder` with the small ones."""
    for name in _WEIGHTS:
        if name in names:
            return [name]
        if name + _INDEX_SUFFIX in names:
            return sorted(set(_read_json(folder / (name + _INDEX_SUFFIX)).get("weight_map", {}).values()))
    return []


def lacking(folder: Path) -> str | None:
    """What keeps `folder` from being a whole model."""
    names = _names(folder)
    if "config.json" not in names:
        return "config.json"
    if not any(fnmatchcase(name, pattern) for name in names for pattern in (*_VOCABULARIES, "tokenizer_config.json")):
        return "a tokenizer"
    return next((name for name in weight_files(names, folder) or _WEIGHTS[:1] if name not in names), None)


def model_files(folder: Path) -> list[Path]:
    """The files that decide a model's vectors; none if one is lacking."""
    names = _names(folder)
    return [] if lacking(folder) else [folder / name for name in (*small_files(names), *weight_files(names, folder))]


def saved_precision(folder: Path) -> str:
    """That of the checkpoint, where it is one of the two of half size."""
    config = _read_json(folder / "config.json")
    stated = config.get("dtype") or config.get("torch_dtype")
    return stated if stated in ("bfloat16", "float16") else "float32"


def _names(folder: Path) -> set[str]:
    return {path.name for path in folder.glob("*") if path.is_file()}


def _read_json(path: Path) -> dict:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"this is not JSON ({error})", "Save or download the model again.", path) from error
