"""The sentences of a user's dataset, and what each of its rows points at."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semlink.io.errors import InputError
from semlink.readers.checks import MAX_SENTENCE_WORDS, TOO_LONG
from semlink.records import SPLITS
from tasks.external.cells import SPLIT_NAMES, Cells
from tasks.external.labels import LABEL_COLUMNS
from tasks.external.marks import HOW_TO_MARK, MARK, Marked, cut_words, read_marks
from tasks.rows import SIDES, SPAN_COLUMNS, Passage

HOW_TO_POINT = (
    f"{HOW_TO_MARK[:-1]}. Or give `src` and `tgt` as positions among the words of `text`, counted from 0, "
    "with single spaces between the words."
)
_POSITIONS = (*SIDES, *SPAN_COLUMNS)
_LIKE_A_POSITION = re.compile(r"(.*_)?(position|scr|(word|token|src|target)[ _]?(index|idx|ix|id|pos))")


class GivenExamples:
    """Read in two steps, because marks in other rows and datasets also decide where a sentence's words end."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells = _row_for_each_word(cells)
        self.error = cells.place.error
        self.positions = {name: cells.positions(name) for name in _POSITIONS}
        self.is_counted = any(cells.has(name) for name in _POSITIONS)
        self.names_sides = self.is_counted or "src" in cells.table.column_names or cells.has("src_word")
        self.word_lists = cells.lists("words")
        self.texts = self._texts()
        self.marked = self._marks()  # by text
        self.passage_of_row: list[int] = []
        self._check_what_is_counted()

    def passages(self, cuts: Mapping[str, set[int]]) -> list[Passage]:
        """The distinct sentences, with "" for a split or id that is not given. Completes `positions`."""
        cells = self.cells
        numbers: dict[tuple, int] = {}
        passages: list[Passage] = []
        given = zip(self._splits(), cells.texts("sentence_id"), self.texts, cells.texts("text_b"), strict=True)
        seen: list[tuple[str, str | None]] = []
        for row, (split, name, text, text_b) in enumerate(given):
            plain = self.marked[text].text if text in self.marked else text
            number = numbers.setdefault((split, name) if name else (split, None, plain, text_b), len(passages))
            if number == len(passages):
                words, spaces = cut_words(plain, cuts[plain])[:2] if text in self.marked else self._words(row)
                if len(words) > MAX_SENTENCE_WORDS:
                    raise self.error(row, TOO_LONG, "Split it, or take it out.")
                passages.append(Passage(split, name or "", words, list(words), spaces, text_b))
                seen.append((plain, text_b))
            if seen[number] != (plain, text_b):
                raise self.error(row, f"{name!r} has another text than before", "Give each sentence its own id.")
            self.passage_of_row.append(number)
        self._place_marks(cuts)
        for side in SIDES:
            self._read_words_of(side, passages)
        for row, number in enumerate(self.passage_of_row):
            if passages[number].text_b and any(self.positions[name][row] is not None for name in _POSITIONS):
                remedy = "Leave out `text_b` to probe words, or leave `src` and `tgt` empty to probe the pair."
                raise self.error(row, "a pair of sentences has one vector, so it has no word positions", remedy)
        return passages

    def check_whole_sentences(self, labels: pa.Array) -> None:
        """Refuse a dataset that points at no word and yet seems meant to."""
        cells = self.cells
        if self.marked or self.names_sides:
            return
        found = defaultdict(set)
        items = list(zip(self.texts, cells.texts("text_b"), strict=True))
        for item, label in zip(items, labels.to_pylist(), strict=True):
            found[item].add(label)
        signs: dict[str, object] = {
            f"it has a column {name!r}": _LIKE_A_POSITION.fullmatch(name) for name in cells.table.column_names
        }
        for name in filter(cells.has, ("word", "token", "target", "target_word", "target word")):
            inside = sum(bool(word and word in text) for word, text in zip(cells.texts(name), self.texts, strict=True))
            signs[f"its column {name!r} holds words of the sentences, as `src_word` would"] = 2 * inside > len(cells)
        bracketed = sum(bool(re.search(r"\[[^]]*[^\]A-Z][^]]*\]", text)) for text in self.texts)  # but for [MASK]
        signs["most sentences have words in brackets"] = 2 * bracketed > len(cells)
        signs["most sentences have several labels"] = 2 * sum(len(found[i]) > 1 for i in items) > len(cells)
        if sign := next((sign for sign, holds in signs.items() if holds), None):
            remedy = f"{HOW_TO_POINT} If the labels are of whole sentences, say so with an empty column `src`."
            raise InputError(f"no row points at a word, though {sign}", remedy, cells.place.name)

    def _check_what_is_counted(self) -> None:
        """Positions count the words of `text`, which a further column `tokens` may show not to be meant."""
        if not self.is_counted or self.word_lists or self.cells.has("src_word"):
            return
        tokens = self.cells.with_word_lists("tokens").lists("tokens")
        if tokens and pa.types.is_string(tokens.type.value_type):
            for row, count in enumerate(pc.list_value_length(tokens).fill_null(0).to_pylist()):
                if count > 1 and count != len(self.texts[row].split()):  # one may be just their number
                    remedy = "Name that column `words` if the positions count it, and else anything but `tokens`."
                    raise self.error(row, "`tokens` is cut otherwise than `text` is at its spaces", remedy)

    def _texts(self) -> list[str]:
        cells = self.cells
        if not {"text", "words"}.intersection(cells.table.column_names):
            remedy = f"Give the column with the sentences that name. There are: {', '.join(cells.table.column_names)}."
            raise InputError("it needs one column named 'text' or 'words'", remedy, cells.place.name)
        texts = cells.texts("text")
        for row in (row for row, text in enumerate(texts) if text is None):
            words = self.word_lists[row].as_py() if self.word_lists else None
            if not words:
                raise self.error(row, "`text` is missing", "Give it in every row.")
            texts[row] = " ".join(map(str, words))
        return texts  # type: ignore[return-value]

    def _marks(self) -> dict[str, Marked]:
        marked = {}
        for text in filter(MARK.search if self.names_sides else None, dict.fromkeys(self.texts)):
            try:
                marked[text] = read_marks(text)
            except ValueError as error:
                raise self.error(self.texts.index(text), str(error), HOW_TO_MARK) from None
        return {text: found for text, found in marked.items() if found.sides}

    def _splits(self) -> list[str]:
        texts = self.cells.texts("split")
        names: dict[str | None, str] = {None: ""}
        for text in filter(None, dict.fromkeys(texts)):
            if text.lower() not in SPLIT_NAMES:
                raise self.error(texts.index(text), f"the split is {text!r}", f"Use one of: {', '.join(SPLITS)}.")
            names[text] = SPLIT_NAMES[text.lower()]
        # A blank below "train" may mean "as above".
        if None in texts and (set(SPLITS[:2]) & set(names.values()) or self._is_filled_down(texts)):
            remedy = "Give it in every row, in none, or in just the rows that are held out as test or ood."
            raise self.error(texts.index(None), "the split is missing", remedy)
        return [names[text] for text in texts]

    @staticmethod
    def _is_filled_down(splits: list[str | None]) -> bool:
        given = list(filter(None, splits))
        return bool(given) and len(given) == len(set(given)) and splits[-1] is None

    def _words(self, row: int) -> tuple[list[str], list[bool] | None]:
        text = self.texts[row]
        words = (self.word_lists and self.word_lists[row].as_py()) or text.split(" " if self.is_counted else None)
        if self.is_counted and not (self.cells.is_typed or self.word_lists) and re.search(r"[^\S ]", text):
            raise self.error(
                row, "`text` has a tab, a line break or a special space, so words cannot be counted", HOW_TO_POINT
            )
        spaces = (lists := self.cells.lists("spaces")) and lists[row].as_py()
        if not all(isinstance(word, str) and word.strip() for word in words):
            raise self.error(row, "`text` has a stray space, or `words` something that is no word", HOW_TO_POINT)
        if "".join("".join(words).split()) != "".join(text.split()):
            raise self.error(row, "`text` differs from `words`", "Correct it, or give only one of them.")
        if spaces and (len(spaces) != len(words) or None in spaces):
            raise self.error(row, "`spaces` has not one flag for each word", "Correct it, or leave it out.")
        return words, spaces or _spaces_in(text, words)

    def _place_marks(self, cuts: Mapping[str, set[int]]) -> None:
        for row, text in ((row, text) for row, text in enumerate(self.texts) if text in self.marked):
            if any(self.positions[name][row] is not None for name in _POSITIONS):
                raise self.error(row, "words are both marked and counted", "Keep one of the two.")
            plain, sides = self.marked[text]
            position_at = cut_words(plain, cuts[plain]).position_at
            for side, (first, last) in sides.items():
                start, end = position_at[first], position_at[last]
                self.positions[side][row] = start
                if end - start > 1:
                    self.positions[f"{side}_start"][row], self.positions[f"{side}_end"][row] = start, end

    def _read_words_of(self, side: str, passages: list[Passage]) -> None:
        """`SIDE_word` is checked against the position, or stands for it. `SIDE_lemma` replaces the word as lemma."""
        places, starts, ends = (self.positions[name] for name in (side, f"{side}_start", f"{side}_end"))
        given = zip(self.passage_of_row, *(self.cells.texts(f"{side}_{n}") for n in ("word", "lemma")), strict=True)
        stands_for_it = all(place is None for place in (*places, *starts))
        for row, (number, word, lemma) in enumerate(given):
            words = passages[number].words
            place = starts[row] if places[row] is None else places[row]
            if word and stands_for_it and not passages[number].text_b:
                if words.count(word) != 1:
                    problem = f"`{side}_word` is {word!r}, which is {words.count(word)} of the sentence's words"
                    raise self.error(row, problem, HOW_TO_POINT)
                place = places[row] = words.index(word)
            if place is None or not 0 <= place < len(words):
                continue
            if word and word not in (words[place].strip(), " ".join(words[starts[row] or 0 : ends[row] or 0])):
                problem = f"`{side}_word` is {word!r}, but `{side}` points at {words[place]!r}"
                raise self.error(row, problem, HOW_TO_POINT)
            if lemma:
                passages[number].lemmas[place] = lemma


def _spaces_in(text: str, words: list[str]) -> list[bool] | None:
    """Whether a space follows each word in the text that they were cut from. None if one always does."""
    if " ".join(words) == " ".join(text.split()):
        return None
    ends = set(np.cumsum([len(part) for part in text.split()]).tolist())
    spaces = [end in ends for end in np.cumsum([len("".join(word.split())) for word in words]).tolist()]
    return None if all(spaces) else spaces


def _row_for_each_word(cells: Cells) -> Cells:
    """Where `words` and the labels are lists of one length, as in datasets for tagging."""
    name = next((name for name in LABEL_COLUMNS if name in cells.table.column_names), "label")
    words, labels = cells.lists("words"), cells.lists(name)
    if words is None or labels is None or any(cells.has(column) for column in _POSITIONS):
        return cells
    lengths = pc.list_value_length(labels).fill_null(0).to_numpy()
    if len(wrong := np.flatnonzero(lengths != pc.list_value_length(words).fill_null(0).to_numpy())):
        raise cells.place.error(wrong[0], "there is not one label for each word", "Give both lists one length.")
    rows = np.repeat(np.arange(len(cells)), lengths)
    columns: dict[str, Any] = {column: cells.table[column].take(rows) for column in cells.table.column_names}
    columns |= {name: pc.list_flatten(labels), "src": np.arange(len(rows)) - (np.cumsum(lengths) - lengths)[rows]}
    place = cells.place
    lines = np.asarray(range(len(cells)) if place.lines is None else place.lines)[rows].tolist()
    return replace(cells, table=pa.table(columns), place=replace(place, lines=lines))
