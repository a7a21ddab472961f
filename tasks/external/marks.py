"""Words that are marked in the text, as in `[Dogs]tgt [chase]src cars`."""

import re
from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

MARK = re.compile(r"\](src|tgt)", re.IGNORECASE)
HOW_TO_MARK = "Mark words as in: [Dogs]tgt [chase]src cars."
_BRACKET = re.compile(r"\[|\](src|tgt)?", re.IGNORECASE)
_NEAR_MISS = re.compile(r"\](scr|trg|tg|sr|tar|source|target)\b|(\][\s_:-]+|[)}>])(src|tgt)\b", re.IGNORECASE)


class Marked(NamedTuple):
    text: str  # without the marks, and with single spaces
    sides: dict[str, tuple[int, int]]  # where each begins and ends, counting the characters that are no spaces


def read_marks(text: str) -> Marked:
    """Marks may nest, and other brackets are text. Raises ValueError with what is wrong."""
    if slip := _NEAR_MISS.search(text):
        raise ValueError(f"{slip[0]!r} is no mark")
    if not MARK.search(text):
        return Marked(" ".join(text.split()), {})
    opened: list[int] = []
    marks: dict[str, tuple[int, int]] = {}
    is_text = [True] * len(text)
    for bracket in _BRACKET.finditer(text):
        if bracket[0] == "[":
            opened.append(bracket.start())
        elif not bracket[1]:
            del opened[-1:]
        elif not opened:
            raise ValueError(f"{bracket[0]!r} has no opening bracket")
        elif (side := bracket[1].lower()) in marks:
            raise ValueError(f"`{side}` is marked twice, and a row is one example")
        else:
            marks[side] = opened.pop(), bracket.start()
            is_text[marks[side][0]] = False
            is_text[bracket.start() : bracket.end()] = [False] * len(bracket[0])

    def before(place: int) -> str:
        return "".join(letter for letter, kept in zip(text[:place], is_text, strict=False) if kept)

    sides = {side: (_letters(before(start)), _letters(before(end))) for side, (start, end) in marks.items()}
    if empty := [side for side, (start, end) in sides.items() if start == end]:
        raise ValueError(f"the mark `{empty[0]}` holds no word")
    return Marked(" ".join(before(len(text)).split()), sides)


class Words(NamedTuple):
    words: list[str]
    spaces: list[bool] | None  # None if every word has one after it
    position_at: dict[int, int]  # by the number of letters before it


def cut_words(text: str, cuts: Collection[int]) -> Words:
    """Words end at spaces and at `cuts`, so that a marked word does not take in the punctuation beside it."""
    letters, at_spaces = text.replace(" ", ""), [0]
    for word in text.split(" "):
        at_spaces.append(at_spaces[-1] + len(word))
    bounds = sorted({*at_spaces, *cuts})
    spaced = set(at_spaces)
    spaces = None if len(bounds) == len(spaced) else [end in spaced for end in bounds[1:]]
    return Words([letters[start:end] for start, end in pairwise(bounds)], spaces, {b: n for n, b in enumerate(bounds)})


def _letters(text: str) -> int:
    return len("".join(text.split()))
