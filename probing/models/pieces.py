"""From words to the wordpiece sequences that a model reads, and where each word's vector then lies."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from probing.models.text import Text

Piece = tuple[int, int]  # its id and its segment


@dataclass
class Window:
    """One model input. A read (row, position, weight) adds `weight * state[position]` to a row of the text."""

    pieces: list[Piece]
    reads: list[tuple[int, int, float]] = field(default_factory=list)


@dataclass(frozen=True)
class _Template:
    """The special pieces that a tokenizer puts around its input."""

    before: list[Piece]
    between: list[Piece]
    after: list[Piece]
    segments: tuple[int, int]

    @classmethod
    def of(cls, tokenizer: Any, *sentences: str) -> "_Template":
        encoding = tokenizer.backend_tokenizer.encode(*sentences)
        pieces = list(zip(encoding.ids, encoding.type_ids, strict=True))
        own = [i for i, special in enumerate(encoding.special_tokens_mask) if not special]
        between = [pieces[i] for i in range(own[0], own[-1]) if i not in own]
        return cls(pieces[: own[0]], between, pieces[own[-1] + 1 :], (pieces[own[0]][1], pieces[own[-1]][1]))


class Splitter:
    def __init__(self, tokenizer: Any, max_length: int, pooling: str, causal: bool) -> None:
        self._backend = tokenizer.backend_tokenizer
        self._backend.no_truncation()
        self._backend.no_padding()
        self._backend.encode_special_tokens = True
        self._max_length, self._pooling, self._causal = max_length, pooling, causal
        self._single, self._pair = _Template.of(tokenizer, "a"), _Template.of(tokenizer, "a", "a")
        self._summary_is_first = tokenizer.cls_token_id in [piece for piece, _ in self._pair.before[:1]]
        self._specials = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
        # Byte-level vocabularies keep the space before a word in its first piece.
        alone, running = self._ids("a"), self._ids("a a")
        self._space = "" if running == alone + alone else " "
        self._stand_in = self._ids(self._space + "?") if tokenizer.unk_token_id is None else [tokenizer.unk_token_id]
        self._known: dict[str, list[int]] = {}

    def windows(self, text: Text) -> list[Window]:
        """One window, or for a long text several that overlap by half. Each piece is read where it sees most."""
        template = self._single if text.second is None else self._pair
        words = [self._word(word) for word in text.words]
        body = _in_segment(words, template.segments[0])
        if text.second is not None:
            body += template.between + _in_segment(map(self._word, text.second), template.segments[1])
        room = self._max_length - len(template.before) - len(template.after)
        starts = [*range(0, len(body) - room, max(1, room // 2)), max(0, len(body) - room)]
        windows = [Window(template.before + body[start : start + room] + template.after) for start in starts]
        if text.second is not None:
            self._read_summary(windows)
            return windows
        for row, (word, end) in enumerate(zip(words, accumulate(map(len, words)), strict=True)):
            span = range(end - len(word), end)
            chosen = {"first": span[:1], "last": span[-1:], "mean": span}[self._pooling]
            for piece in chosen:
                best = self._best_window(piece, starts, room) if len(starts) > 1 else 0
                windows[best].reads.append((row, len(template.before) + piece - starts[best], 1 / len(chosen)))
        return [window for window in windows if window.reads]

    def _best_window(self, piece: int, starts: list[int], room: int) -> int:
        def context(index: int) -> int:
            left, right = piece - starts[index], starts[index] + room - 1 - piece
            return left if self._causal and right >= 0 else min(left, right)

        return max(range(len(starts)), key=context)

    def _read_summary(self, windows: list[Window]) -> None:
        for window in windows:
            everywhere = range(len(window.pieces))
            chosen = everywhere[-1:] if self._causal else everywhere[:1] if self._summary_is_first else everywhere
            window.reads = [(0, position, 1 / (len(chosen) * len(windows))) for position in chosen]

    def _word(self, word: str) -> list[int]:
        if word not in self._known:
            ids = self._ids(self._space + word)
            if self._specials.intersection(ids):
                # A unigram vocabulary lists its special tokens as ordinary pieces, so spell such a word out.
                ids = [piece for letter in word for piece in self._ids(letter) if piece not in self._specials]
            self._known[word] = ids or self._stand_in
        return self._known[word]

    def _ids(self, string: str) -> list[int]:
        return self._backend.encode(string, add_special_tokens=False).ids


def _in_segment(words: Iterable[list[int]], segment: int) -> list[Piece]:
    return [(piece, segment) for word in words for piece in word]
