"""Short names for content."""

import hashlib
import json
from typing import Any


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
