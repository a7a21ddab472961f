"""Corpora and lexicons: typed records, readers, the maps, alignment and review."""

from importlib import import_module
from typing import Any

# Imported on first use, so that `import semlink` costs nothing.
_HOMES = {
    "InputError": "io.errors",
    "Lexicon": "lexicon.lookup",
    "MapFiles": "lexicon.files",
    "SplitFiles": "readers",
    "label_corpus": "align.label_corpus",
    "load_corpus": "corpus.tables",
    "read_corpus": "readers",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'semlink' has no attribute {name!r}")
    return getattr(import_module(f"semlink.{_HOMES[name]}"), name)
