"""A task's labels as numbers, and the invented labels of the controls."""

import hashlib
from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class Labels:
    targets: np.ndarray  # values, or indices into `names`
    names: list[str]  # the training split's labels in sorted order, then the others; empty for regression
    classes: int  # how many of `names` occur in training

    @classmethod
    def of(cls, column: pd.Series, in_training: np.ndarray) -> "Labels":
        if pd.api.types.is_float_dtype(column):
            return cls(column.to_numpy(), [], 0)
        seen = sorted(column[in_training].unique())
        names = seen + sorted(set(column.unique()) - set(seen))
        return cls(pd.Index(names).get_indexer(column).astype(np.int64), names, len(seen))


def draws_by_key(keys: pd.Series, salt: str) -> np.ndarray:
    """A number in [0, 1) for each row that depends on its key and the salt alone."""
    codes, distinct = pd.factorize(keys, use_na_sentinel=False)
    digests = b"".join(hashlib.blake2b(f"{salt}\t{key}".encode(), digest_size=4).digest() for key in distinct)
    return (np.frombuffer(digests, "<u4") / 2**32)[codes]


def label_by_type(labels: pd.Series, words: pd.Series, in_training: np.ndarray, seed: int) -> pd.Series:
    """A control task (Hewitt and Liang 2019): each word type gets one label, drawn from the training distribution."""
    pool = labels[in_training]
    return pool.iloc[(draws_by_key(words, f"type {seed}") * len(pool)).astype(int)].reset_index(drop=True)


def split_roles(roles: pd.Series, keys: pd.Series, in_training: np.ndarray, count: int, seed: int) -> pd.Series | None:
    """Split roles by random groups of `keys` into exactly `count` training labels; None if that cannot be done.

    Keys lie in one random order. Each role cuts that order into groups with equally many of its training keys, and
    commoner roles get more groups.
    """
    rows = pd.DataFrame({"role": roles.astype(str), "draw": draws_by_key(keys, f"group {seed}")})
    training = rows[in_training].groupby("role")["draw"]
    frequency, distinct = training.size(), training.nunique()
    if not len(frequency) < count <= distinct.sum():
        return None
    groups = np.ones(len(frequency), int)
    for _ in range(count - len(frequency)):
        groups[np.argmax(np.where(groups < distinct.to_numpy(), frequency.to_numpy() / (groups + 1), 0))] += 1
    group = np.zeros(len(rows), int)
    for (role, draws), parts in zip(training, groups, strict=True):
        cuts = [part[0] for part in np.array_split(np.unique(draws), parts)[1:]]
        chosen = (rows["role"] == role).to_numpy()
        group[chosen] = np.searchsorted(cuts, rows["draw"][chosen], side="right")
    return rows["role"] + "/" + pd.Series(group + 1).astype(str)
