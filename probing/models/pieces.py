"""From a text to the wordpiece sequences that a model reads, and where each wanted vector then lies."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from probing.models.spelling import Piece, Speller, Spelling, Template
from probing.models.text import SUMMARY, Extent, Text

_POOLED = {"first": slice(1), "last": slice(-1, None), "mean": slice(None)}


@dataclass
class Window:
    """One model input. A read (row, position, weight) adds `weight * state[position]` to a row of the text."""

    pieces: list[Piece]
    reads: list[tuple[int, int, float]] = field(default_factory=list)


class Splitter:
    def __init__(self, speller: Speller, max_length: int, causal: bool, start: int | None) -> None:
        """`start` goes before every input of a causal model whose tokenizer puts nothing there."""
        self.speller, self._max_length, self._causal = speller, max_length, causal
        self._start = speller.ids(".")[-1] if start is None else start
        self._single = self._with_start(speller.template("a"))
        summary = getattr(speller.tokenizer, "cls_token_id", None)
        self._summary_is_first = summary in [piece for piece, _ in self._single.before[:1]]

    def windows(self, text: Text, extents: Sequence[Extent], pooling: str, twice: bool = False) -> list[Window]:
        """One window, or for a long text several of one length that overlap by half. Rows count `extents`."""
        template = self._single if text.second is None else self._pair
        words = self._spell(text.words, text.spaces, twice)
        body = _in_segment(words, template.segments[0])
        if text.second is not None:
            body += template.between + _in_segment(self._spell(text.second, None, twice), template.segments[1])
        copies = 2 if twice else 1
        room = min(len(body), (self._max_length - len(template.before) - len(template.after)) // copies)
        starts = [*range(0, len(body) - room, max(1, room // 2)), len(body) - room]
        windows = [Window(template.before + body[start : start + room] * copies + template.after) for start in starts]

        skipped = len(template.before) + room * (copies - 1)
        firsts = [0, *accumulate(len(word.ids) for word in words)]
        pooled, left_only = _POOLED[pooling], self._causal and not twice
        for row, (first, end) in enumerate(extents):
            if (first, end) == SUMMARY:
                self._read_summary(windows, row)
            for word in range(first, end):
                chosen = words[word].readable[pooled]
                for place in chosen:
                    piece = firsts[word] + place
                    best = _best_window(piece, starts, room, left_only) if len(starts) > 1 else 0
                    windows[best].reads.append((row, skipped + piece - starts[best], 1 / (len(chosen) * (end - first))))
        return [window for window in windows if window.reads]

    @cached_property
    def _pair(self) -> Template:
        try:
            return self._with_start(self.speller.template("a", "a"))
        except ValueError:  # the tokenizer knows no pairs, so the second sentence just follows the first
            return self._single

    def _with_start(self, template: Template) -> Template:
        # The first position of a causal model soaks up attention, and its states say little of the piece there.
        if self._causal and not template.before:
            return template._replace(before=[(self._start, template.segments[0])])
        return template

    def _spell(self, words: Sequence[str], spaces: Sequence[bool] | None, twice: bool) -> list[Spelling]:
        after_space = [True] * len(words) if spaces is None else [True if twice else None, *spaces]
        return list(map(self.speller.spell, words, after_space))

    def _read_summary(self, windows: list[Window], row: int) -> None:
        for window in windows:
            everywhere = range(len(window.pieces))
            chosen = everywhere[-1:] if self._causal else everywhere[:1] if self._summary_is_first else everywhere
            window.reads += [(row, position, 1 / (len(chosen) * len(windows))) for position in chosen]


def _best_window(piece: int, starts: list[int], room: int, left_only: bool) -> int:
    """The one in which the piece sees most."""

    def context(index: int) -> int:
        left, right = piece - starts[index], starts[index] + room - 1 - piece
        return left if left_only and right >= 0 else min(left, right)

    return max(range(len(starts)), key=context)


def _in_segment(words: Sequence[Spelling], segment: int) -> list[Piece]:
    return [(piece, segment) for word in words for piece in word.ids]
