"""A dataset file as the arrays that probes need."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from probing.fingerprint import fingerprint
from probing.models.text import Text
from probing.probes.probe import Examples
from semlink.parquet import read_table
from semlink.records import SPLITS

_STRINGS = ("split", "sentence_id", "text", "text_b", "src_word", "tgt_word", "src_lemma", "tgt_lemma", "label")


@dataclass(frozen=True, eq=False)
class Dataset:
    task: str
    rows: pd.DataFrame  # strings are categorical
    texts: list[Text]
    text_of_row: np.ndarray

    @classmethod
    def read(cls, task: str, path: Path) -> "Dataset":
        table = read_table(path, dictionary=_STRINGS).unify_dictionaries()
        rows = table.drop_columns("words").to_pandas()
        text_of_row = rows.groupby(["split", "pool_index"], sort=False, observed=True).ngroup().to_numpy()
        firsts = table.take(np.unique(text_of_row, return_index=True)[1])
        columns = (pc.cast(firsts[name], pa.string()).to_pylist() for name in ("text", "text_b"))
        texts = [
            Text(tuple(words or text.split(" ")))
            if second is None
            else Text(tuple(text.split()), tuple(second.split()))
            for words, text, second in zip(firsts["words"].to_pylist(), *columns, strict=True)
        ]
        return cls(task, rows, texts, text_of_row)

    def sentences(self) -> list[tuple[str, Text]]:
        """Each of `texts` with its id."""
        return list(
            zip(
                self.rows["sentence_id"].iloc[np.unique(self.text_of_row, return_index=True)[1]],
                self.texts,
                strict=True,
            )
        )

    @property
    def is_regression(self) -> bool:
        return pd.api.types.is_float_dtype(self.rows["label"])

    @cached_property
    def sides(self) -> list[str]:
        """The sides that name a word: none for sentence pairs."""
        return [side for side in ("src", "tgt") if self.rows[side].notna().any()]

    @cached_property
    def split(self) -> np.ndarray:
        return pd.Categorical(self.rows["split"], categories=SPLITS).codes

    def examples(self, starts: np.ndarray) -> Examples:
        """Given the first store row of each of `texts`."""
        positions = (
            self.rows[self.sides].to_numpy(np.int64).T if self.sides else np.zeros((1, len(self.rows)), np.int64)
        )
        pool_sizes = np.zeros(len(SPLITS), np.int64)
        pool_sizes[self.split] = self.rows["pool_size"]
        content = fingerprint(b"".join(text.key for text in self.texts), self.text_of_row, positions)
        sentence = self.rows["pool_index"].to_numpy(np.int64)
        return Examples(starts[self.text_of_row] + positions, self.split, sentence, tuple(pool_sizes.tolist()), content)
