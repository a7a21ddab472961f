"""What an encoder reads."""

import hashlib
import json
from typing import NamedTuple

KEY_BYTES = 16


class Text(NamedTuple):
    """A sentence, which gets a vector for each word, or a pair of sentences, which gets one in all."""

    words: tuple[str, ...]
    second: tuple[str, ...] | None = None

    @property
    def rows(self) -> int:
        return len(self.words) if self.second is None else 1

    @property
    def key(self) -> bytes:
        return hashlib.blake2b(json.dumps(self).encode(), digest_size=KEY_BYTES).digest()
