"""What an encoder reads, and the parts of it that get a vector."""

import hashlib
import json
from collections.abc import Sequence
from typing import NamedTuple

KEY_BYTES = 16

Extent = tuple[int, int]  # the first word and the one after the last; its vector is the mean of its words'
SUMMARY: Extent = (0, 0)  # the one vector that stands for a whole text


def _digest(content: bytes) -> bytes:
    return hashlib.blake2b(content, digest_size=KEY_BYTES).digest()


class Text(NamedTuple):
    """A sentence, or a pair of sentences, which has only a summary."""

    words: tuple[str, ...]
    second: tuple[str, ...] | None = None
    spaces: tuple[bool, ...] | None = None  # between each two of `words`; None where the corpus does not say

    @classmethod
    def of(cls, words: Sequence[str], spaces_after: Sequence[bool] | None = None) -> "Text":
        return cls(
            tuple(words), None, None if spaces_after is None else tuple(map(bool, spaces_after[: len(words) - 1]))
        )

    @property
    def key(self) -> bytes:
        return _digest(json.dumps(self).encode())

    @property
    def extents(self) -> list[Extent]:
        """Each word by itself."""
        return [(word, word + 1) for word in range(len(self.words))]


class Part(NamedTuple):
    """One vector of a text, kept apart from the others."""

    text_key: bytes
    extent: Extent

    @property
    def key(self) -> bytes:
        return _digest(b"%b%d-%d" % (self.text_key, *self.extent))
