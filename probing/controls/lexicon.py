"""A lexicon that is as hard to learn as the true one, and means nothing."""

import numpy as np
import pandas as pd

from probing.probes.labels import draws_by_key

LEAST_CHANGE = 0.05  # of the labels; a shuffle that changes fewer is the true lexicon again
UNCHANGED = "shuffling the lexicon changes next to no label"
_NEIGHBOURS = 5  # entries next to each other in frequency, which exchange among themselves


def donors(entries: pd.Series, numbers: pd.Series, seed: int) -> dict[str, str]:
    """Whose labels each entry (a roleset) gets, given each argument's entry and its number in that entry.

    The donor has the same numbers and a similar frequency. An entry keeps its labels only if no other has its numbers.
    """
    arguments = pd.DataFrame({"entry": np.asarray(entries, object), "number": np.asarray(numbers, object)})
    table = arguments.groupby("entry").number.agg(numbers=lambda found: "\t".join(sorted(set(found))), frequency="size")
    names = table.index.to_series()
    table = table.assign(tie=draws_by_key(names, f"tie {seed}"), turn=draws_by_key(names, f"lexicon {seed}"))
    found: dict[str, str] = {}
    for _, alike in table.sort_values(["frequency", "tie"], ascending=False).groupby("numbers"):
        for places in np.array_split(np.arange(len(alike)), max(1, len(alike) // _NEIGHBOURS)):
            ring = alike.index[places[np.argsort(alike.turn.to_numpy()[places])]]
            found |= dict(zip(ring, np.roll(ring, 1), strict=True))
    return found


def shuffle_lexicon(entries: pd.Series, numbers: pd.Series, labels: pd.Series, seed: int) -> pd.Series:
    """Each argument's label if its entry were its donor's: the donor's commonest label for that number."""
    columns = {"entry": entries, "number": numbers, "label": labels}
    arguments = pd.DataFrame({name: np.asarray(column, object) for name, column in columns.items()})
    counts = arguments.groupby(list(columns)).size().sort_values(ascending=False, kind="stable").reset_index()
    lexicon = counts.drop_duplicates(["entry", "number"]).set_index(["entry", "number"]).label
    donor = arguments.entry.map(donors(entries, numbers, seed))
    return lexicon.reindex(pd.MultiIndex.from_arrays([donor, arguments.number])).reset_index(drop=True)
