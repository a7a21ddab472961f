"""A pilot: a few sentences of each split, drawn at random and the same each time."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from tasks.draft import Draft
from tasks.rows import Pool


def cut_to_pilot(drafts: Sequence[Draft], max_sentences: int | None) -> list[Draft]:
    """Paired drafts, or one by itself. The first decides, so that paired rows stay paired."""
    if max_sentences is None:
        return list(drafts)
    first = drafts[0]
    order = first.pool.drawn_order
    if any(draft.place for draft in drafts):  # a user's dataset may cover little of a corpus, and a draw would miss it
        used = set(first.rows["passage"].to_numpy().tolist())
        order = [number for number in order if number in used]
    counts: Counter[str] = Counter()
    is_drawn = np.zeros(len(first.pool.passages), bool)
    for number in order:
        split = first.pool.passages[number].split
        counts[split] += 1
        is_drawn[number] = counts[split] <= max_sentences
    passages = first.rows["passage"].to_numpy()
    kept, places = is_drawn[passages], np.cumsum(is_drawn) - 1
    reason = f"outside the pilot (max_sentences = {max_sentences})"
    return [
        draft.keep(kept, reason).on(
            Pool([draft.pool.passages[number] for number in np.flatnonzero(is_drawn).tolist()]), places[passages[kept]]
        )
        for draft in drafts
    ]
