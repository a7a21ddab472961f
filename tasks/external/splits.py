"""Splits, ids and spaces for sentences that come without them, the same in all datasets that are compared."""

from collections import ChainMap, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain

from semlink.records import SPLITS
from tasks.rows import Passage

HELD_OUT_SHARE = 0.1  # of the sentences, for dev and again for test


def fill_splits(
    datasets: Sequence[Sequence[Passage]], known: Sequence[Passage], links: Iterable[tuple[Hashable, Passage]]
) -> list[list[Passage]]:
    """Fill in the splits that are "". A dataset without a dev split gives some of its training sentences to one.

    A sentence takes the split that it has in another of the datasets or among `known`. So do those that share a link.
    """
    units, datasets = _Units(links), _with_splits_of_namesakes(datasets, known)
    is_open = []
    settled = {units.of(passage): passage.split for passage in reversed(known)}
    for passages in datasets:
        unsettled = ("",) if any(passage.split == "dev" for passage in passages) else ("", "train")
        is_open.append([passage.split in unsettled for passage in passages])
        settled = {units.of(p): p.split for p in reversed(passages) if p.split not in unsettled} | settled
    waiting = [p for passages, flags in zip(datasets, is_open, strict=True) for p in _where(passages, flags)]
    free = sorted({units.of(passage) for passage in waiting} - settled.keys())
    held_out = max(round(len(free) * HELD_OUT_SHARE), len(free) > 2)
    # Whoever gave some splits has decided what the test split is.
    last = "train" if any(passage.split for passages in datasets for passage in passages) else "test"
    order = ["dev"] * held_out + ["train"] * (len(free) - 2 * held_out) + [last] * held_out
    settled |= zip(free, order, strict=True)

    def placed(passage: Passage) -> Passage:
        split = settled[units.of(passage)]
        return passage if passage.split and split in SPLITS[2:] else passage._replace(split=split)

    return [
        [placed(passage) if flag else passage for passage, flag in zip(passages, flags, strict=True)]
        for passages, flags in zip(datasets, is_open, strict=True)
    ]


def fill_ids(datasets: Sequence[Sequence[Passage]], known: Sequence[Passage]) -> list[list[Passage]]:
    """Fill in the ids that are "", with the one that the sentence has elsewhere or else with a digest of it."""
    every = [*known, *(passage for passages in datasets for passage in passages)]
    if all(passage.id for passage in every):
        return list(map(list, datasets))
    ids = {(p.split, *p.content): p.id for p in reversed(every) if p.id}
    return [
        [p if p.id else p._replace(id=ids.get((p.split, *p.content), p.digest)) for p in passages]
        for passages in datasets
    ]


def fill_spaces(datasets: Sequence[Sequence[Passage]], known: Sequence[Passage]) -> list[list[Passage]]:
    """Words that come without their spacing take the one that they have elsewhere, so that all tasks read one text."""
    spaced = [{p.content: p.spaces for p in reversed(passages) if p.spaces} for passages in (known, *datasets)]
    elsewhere = ChainMap(*spaced)
    return [
        [p if p.content in here else p._replace(spaces=elsewhere.get(p.content)) for p in passages]
        for passages, here in zip(datasets, spaced[1:], strict=True)
    ]


def _with_splits_of_namesakes(datasets: Sequence[Sequence[Passage]], known: Sequence[Passage]) -> list[list[Passage]]:
    """A corpus can have one wording in several splits, and then only the id tells which is meant."""
    splits = defaultdict(set)
    for passage in chain(known, *datasets):
        if passage.id and passage.split:
            splits[passage.id, passage.content].add(passage.split)
    sure = {name: split for name, (split, *others) in splits.items() if not others}
    return [[p._replace(split=p.split or sure.get((p.id, p.content), "")) for p in passages] for passages in datasets]


def _where(passages: Sequence[Passage], flags: Sequence[bool]) -> list[Passage]:
    return [passage for passage, flag in zip(passages, flags, strict=True) if flag]


class _Units:
    """Sentences that must stay together, each group named by its lowest lot."""

    def __init__(self, links: Iterable[tuple[Hashable, Passage]]) -> None:
        self.lower: dict[bytes, bytes] = {}
        firsts: dict[Hashable, Passage] = {}
        for link, passage in links:
            low, high = sorted((self.of(passage), self.of(firsts.setdefault(link, passage))))
            if low != high:
                self.lower[high] = low

    def of(self, passage: Passage) -> bytes:
        lot = passage.lot
        while lot in self.lower:
            lot = self.lower[lot]
        return lot
