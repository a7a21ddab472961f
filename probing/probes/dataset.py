"""A dataset file as the arrays that probes need."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from probing.fingerprint import fingerprint
from probing.models.needs import Reads
from probing.models.store import Store
from probing.models.text import Extent, Text
from probing.probes.probe import Examples
from semlink.parquet import read_table
from semlink.records import SPLITS
from tasks.rows import SIDES

_STRINGS = ("split", "sentence_id", "text", "text_b", "src_word", "tgt_word", "src_lemma", "tgt_lemma", "label")
_LISTS = ("words", "spaces")


@dataclass(frozen=True, eq=False)
class Dataset:
    task: str
    rows: pd.DataFrame  # every column but `words` and `spaces`, which are in `texts`; the usual strings are categorical
    texts: list[Text]
    text_of_row: np.ndarray

    @classmethod
    def read(cls, task: str, path: Path) -> "Dataset":
        return cls.from_table(task, read_table(path, dictionary=_STRINGS))

    @classmethod
    def from_table(cls, task: str, table: pa.Table) -> "Dataset":
        """From a table with the columns of a dataset file."""
        lists = [name for name in _LISTS if name in table.column_names]
        strings = [field.name for field in table.schema if field.name in _STRINGS and field.type == pa.string()]
        rows = table.drop_columns(lists).unify_dictionaries().to_pandas(categories=strings)
        rows = rows.assign(**{f"{side}_lemma": _lemmas(rows, side) for side in SIDES if f"{side}_lemma" in rows})
        text_of_row = rows.groupby(["split", "pool_index"], sort=False, observed=True).ngroup().to_numpy()
        firsts = table.select(["text", "text_b", *lists]).take(np.unique(text_of_row, return_index=True)[1])
        return cls(task, rows, [_text(**columns) for columns in firsts.to_pylist()], text_of_row)

    def sentences(self) -> list[tuple[str, Text]]:
        """Each of `texts` with its id."""
        return list(
            zip(
                self.rows["sentence_id"].iloc[np.unique(self.text_of_row, return_index=True)[1]],
                self.texts,
                strict=True,
            )
        )

    def has(self, column: str) -> bool:
        """With a value in every row."""
        return column in self.rows and bool(self.rows[column].notna().all())

    @property
    def is_regression(self) -> bool:
        return pd.api.types.is_float_dtype(self.rows["label"])

    @cached_property
    def sides(self) -> list[str]:
        """The sides that name a word or a span: none where a whole text has the label."""
        return [side for side in SIDES if self.rows[side].notna().any()]

    @cached_property
    def split(self) -> np.ndarray:
        return pd.Categorical(self.rows["split"], categories=SPLITS).codes

    @cached_property
    def sentence(self) -> np.ndarray:
        """The number of each row's sentence in its split's pool."""
        return self.rows["pool_index"].to_numpy(np.int64)

    @cached_property
    def pool_sizes(self) -> tuple[int, ...]:
        sizes = np.zeros(len(SPLITS), np.int64)
        sizes[self.split] = self.rows["pool_size"]
        return tuple(sizes.tolist())

    @cached_property
    def extents(self) -> np.ndarray:
        """By first word or end, side and row. A whole text has one side, with the extent of a summary."""
        extents = np.zeros((2, len(self.sides) or 1, len(self.rows)), np.int64)
        for number, side in enumerate(self.sides):
            for bound, name in enumerate((f"{side}_start", f"{side}_end")):
                word = self.rows[side] + bound
                extents[bound, number] = self.rows[name].astype(float).fillna(word) if name in self.rows else word
        return extents

    @cached_property
    def reads(self) -> Reads:
        """The vectors that the rows need."""
        by_number: list[set[Extent]] = [set() for _ in self.texts]
        numbers = self.text_of_row.tolist()
        for firsts, ends in zip(*self.extents.tolist(), strict=True):
            for number, first, end in zip(numbers, firsts, ends, strict=True):
                by_number[number].add((first, end))
        reads: dict[Text, set[Extent]] = {}
        for text, extents in zip(self.texts, by_number, strict=True):
            reads.setdefault(text, set()).update(extents)
        return reads

    def examples(self, store: Store) -> Examples:
        firsts, ends = self.extents
        numbers = np.tile(self.text_of_row, len(firsts))
        store_rows = store.locate(self.texts, numbers, firsts.ravel(), ends.ravel()).reshape(firsts.shape)
        content = fingerprint(b"".join(text.key for text in self.texts), self.text_of_row, self.extents)
        return Examples(store_rows, self.split, self.sentence, self.pool_sizes, content)


def _lemmas(rows: pd.DataFrame, side: str) -> pd.Series:
    """The word stands in for a lemma that the corpus lacks."""
    lemmas = rows[f"{side}_lemma"]
    if not (is_blank := lemmas == "_").any():
        return lemmas
    return lemmas.astype("str").mask(is_blank, rows[f"{side}_word"].str.lower()).astype("category")


def _text(text: str, text_b: str | None, words: list[str] | None = None, spaces: list[bool] | None = None) -> Text:
    if text_b is not None:
        return Text(tuple(text.split()), tuple(text_b.split()))
    return Text.of(words or text.split(" "), spaces)
