"""How a tokenizer spells one word, and what it puts around a text. All of it is found by trying the tokenizer."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

Piece = tuple[int, int]  # its id and its segment

_ANCHORS = ("0", "a", ".", "\n", "|")  # of different classes, so that one of them does not merge with a given word
_SPACE_MARK = "\u2581"


class Spelling(NamedTuple):
    ids: list[int]
    readable: list[int]  # the places in `ids` that hold a character of the word, unlike a bare mark for a space


class Template(NamedTuple):
    """The special pieces that a tokenizer puts around its input."""

    before: list[Piece]
    between: list[Piece]
    after: list[Piece]
    segments: tuple[int, int]


def backend_of(tokenizer: Any) -> Any:
    """The fast tokenizer inside, or None for one that is written in Python."""
    return getattr(tokenizer, "backend_tokenizer", None)


@contextmanager
def reading_plain_text(tokenizer: Any) -> Iterator[None]:
    """Inside, nothing is cut, padded or taken for a special token. The tokenizer is left as it was."""
    backend = backend_of(tokenizer)
    if backend is None:
        yield
        return
    truncation, padding, splits = backend.truncation, backend.padding, backend.encode_special_tokens
    backend.no_truncation()
    backend.no_padding()
    backend.encode_special_tokens = True
    try:
        yield
    finally:
        backend.encode_special_tokens = splits
        if truncation:
            backend.enable_truncation(**truncation)
        if padding:
            backend.enable_padding(**padding)


class Speller:
    """Each word is spelled by itself, so no piece belongs to two. Use it inside `reading_plain_text`."""

    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        self._backend = backend_of(tokenizer)
        added = self._backend.get_added_tokens_decoder() if self._backend else {}
        marked = [piece for piece, token in added.items() if token.special]
        roles = {tokenizer.bos_token_id, tokenizer.eos_token_id}
        unknown = None if tokenizer.unk_token_id in roles else tokenizer.unk_token_id
        self._specials = {*tokenizer.all_special_ids, *marked} - {unknown}
        self._stand_in = self.ids("?") if unknown is None else [unknown]
        # A byte-level vocabulary needs the space before a word, SentencePiece adds it, and WordPiece ignores it.
        self._space = "" if self.ids("a a") == 2 * self.ids("a") else " "
        self._sees_spaces = self.ids("a .") != self.ids("a.")
        self._known: dict[tuple[str, bool | None], Spelling] = {}
        self._blank: dict[int, bool] = {}

    def spell(self, word: str, after_space: bool | None) -> Spelling:
        """`after_space` is None at the very start of a text."""
        if (word, after_space) not in self._known:
            ids = self._ids_in_place(word, after_space)
            if self._specials.intersection(ids):
                # A unigram vocabulary lists its special tokens as ordinary pieces, so spell such a word out.
                ids = [piece for letter in word for piece in self.ids(letter) if piece not in self._specials]
            if not (readable := self._readable(ids)):
                ids = ids + self._stand_in
                readable = [len(ids) - 1]
            self._known[word, after_space] = Spelling(ids, readable)
        return self._known[word, after_space]

    def ids(self, string: str) -> list[int]:
        if self._backend is None:
            return self.tokenizer.encode(string, add_special_tokens=False)
        return self._backend.encode(string, add_special_tokens=False).ids

    def template(self, *sentences: str) -> Template:
        """What surrounds one sentence, or two."""
        if self._backend is None:
            given = self.tokenizer(*sentences, return_special_tokens_mask=True)
            ids, mask = given["input_ids"], given["special_tokens_mask"]
            segments = given.get("token_type_ids", [0] * len(ids))
        else:
            encoding = self._backend.encode(*sentences)
            ids, segments, mask = encoding.ids, encoding.type_ids, encoding.special_tokens_mask
        pieces = list(zip(ids, segments, strict=True))
        plain = [place for place, special in enumerate(mask) if not special]
        between = [pieces[place] for place in range(plain[0], plain[-1]) if mask[place]]
        return Template(pieces[: plain[0]], between, pieces[plain[-1] + 1 :], (segments[plain[0]], segments[plain[-1]]))

    def _ids_in_place(self, word: str, after_space: bool | None) -> list[int]:
        if after_space:
            return self.ids(self._space + word)
        if after_space is not None and self._sees_spaces:
            # Behind other text, a tokenizer adds no space of its own.
            for anchor in _ANCHORS:
                start, joined = self.ids(anchor), self.ids(anchor + word)
                if self._readable(start) and len(joined) > len(start) and joined[: len(start)] == start:
                    return joined[len(start) :]
        return self.ids(word)

    def _readable(self, ids: list[int]) -> list[int]:
        for piece in ids:
            if piece not in self._blank:
                tokenizer = self._backend or self.tokenizer
                shown = tokenizer.decode([piece], skip_special_tokens=False)
                if not shown and self._backend is None:  # a lone byte of a character, or a mark that was stripped
                    shown = repr(tokenizer.convert_ids_to_tokens(piece))[1:-1]
                self._blank[piece] = not shown.replace(_SPACE_MARK, " ").strip()
        return [place for place, piece in enumerate(ids) if not self._blank[piece]]
