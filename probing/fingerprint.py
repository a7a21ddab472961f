"""Short names for content, and the versions of the software that made it."""

import hashlib
import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

_SOFTWARE = ("roleprobe", "torch", "transformers", "scikit-learn", "scipy", "numpy", "pandas", "pyarrow")


def software() -> dict[str, str]:
    return {name: version(name) for name in _SOFTWARE}


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fingerprint(*parts: Any) -> str:
    """Parts are bytes, arrays, or anything that JSON can hold."""
    digest = hashlib.sha256()
    for part in parts:
        if hasattr(part, "tobytes"):
            part = part.tobytes()
        elif not isinstance(part, bytes):
            part = json.dumps(part, sort_keys=True).encode()
        digest.update(len(part).to_bytes(8, "little"))
        digest.update(part)
    return digest.hexdigest()[:24]
