"""Rows for the `spr.*` tasks, which keep the ratings' own splits."""

from collections import Counter
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from semlink.align.place_ratings import PLACED
from semlink.corpus.tables import to_list
from semlink.records import SPLITS, Sentence
from tasks.rows import Passage, Pool, make_rows


class RatedSentences:
    """The sentences with a placed rating. One whose arguments lie in several splits is in the pool of each."""

    def __init__(self, ratings: pa.Table, sentences: Sequence[Sentence]) -> None:
        is_placed = pc.equal(ratings["status"], PLACED)
        self.unplaced = ratings.filter(pc.invert(is_placed))
        placed = ratings.filter(is_placed)
        numbers = {(sentence.split, sentence.id): number for number, sentence in enumerate(sentences)}
        keys = list(zip(*(to_list(placed[name]) for name in ("split", "corpus_split", "sentence_id")), strict=True))
        first_rows: dict[tuple[str, str, str], int] = {}
        for row, key in enumerate(keys):
            first_rows.setdefault(key, row)
        # Sorting is stable, so ratings that bring their own sentences stay in their file's order.
        ordered = sorted(first_rows, key=lambda key: (SPLITS.index(key[0]), numbers.get(key[1:], 0)))
        passages = []
        for key in ordered:
            if words := placed["words"][first_rows[key]].as_py():
                passages.append(Passage(key[0], key[2], words, words))
            else:
                sentence = sentences[numbers[key[1:]]]
                passages.append(Passage(key[0], sentence.id, sentence.words, sentence.gold.lemmas, sentence.spaces))
        self.pool = Pool(passages)
        places = {key: number for number, key in enumerate(ordered)}
        self.placed = (
            placed.select(["predicate", "position", "property", "value"])
            .append_column("passage", pa.array([places[key] for key in keys], pa.int32()))
            .sort_by([(name, "ascending") for name in ("passage", "predicate", "position")])
        )

    def rows(self, name: str) -> tuple[pa.Table, dict[str, int]]:
        """One property's rows, and the number of its ratings that were not placed, by status."""
        rated = self.placed.filter(pc.field("property") == name)
        passage, src, tgt = (to_list(rated[column]) for column in ("passage", "predicate", "position"))
        unplaced = Counter(to_list(self.unplaced.filter(pc.field("property") == name)["status"]))
        return make_rows(passage, rated["value"], {"src": src, "tgt": tgt}), unplaced
