"""Which entries of a store hold what a study reads: whole sentences where they are small, else single vectors."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from probing.models.store import RowLayout
from probing.models.text import Extent, Part, Text
from probing.models.view import TRAINED, View

Entry = Text | Part  # a text stands for all of its words
Reads = Mapping[Text, Collection[Extent]]

_SMALL_ROW_BYTES = 32 << 10  # BERT-base takes 20 KB a word
_SMALL_STORE_BYTES = 1 << 30


class Reading(Protocol):
    @property
    def reads(self) -> Reads: ...


class AllWords(NamedTuple):
    """Stands in for a dataset that reads every word of some sentences."""

    texts: Sequence[Text]

    @property
    def reads(self) -> Reads:
        return {text: text.extents for text in self.texts}


def joined(datasets: Iterable[Reading]) -> Reads:
    union: dict[Text, set[Extent]] = defaultdict(set)
    for dataset in datasets:
        for text, extents in dataset.reads.items():
            union[text].update(extents)
    return union


def extents_of(entry: Entry) -> list[Extent]:
    return entry.extents if isinstance(entry, Text) else [entry.extent]


def not_among(entries: Mapping[Text, list[Entry]], stored: Container[bytes]) -> dict[Text, list[Entry]]:
    return {text: new for text, parts in entries.items() if (new := [part for part in parts if part.key not in stored])}


def row_count(entries: Mapping[Text, list[Entry]]) -> int:
    return sum(len(entry.words) if isinstance(entry, Text) else 1 for parts in entries.values() for entry in parts)


def entries_for(reads: Reads, view: View, layout: RowLayout, stored: Container[bytes]) -> dict[Text, list[Entry]]:
    """The entries that `reads` will use, whether they are among those `stored` or still to be made.

    A sentence that is kept whole spares a later task from encoding it again.
    """
    whole_bytes = layout.row_bytes * sum(len(text.words) for text in reads if text.second is None)
    are_small = view == TRAINED and layout.row_bytes <= _SMALL_ROW_BYTES and whole_bytes <= _SMALL_STORE_BYTES
    entries: dict[Text, list[Entry]] = {}
    for text, extents in reads.items():
        key = text.key
        words = [Part(key, extent) for extent in sorted(extents) if extent[1] - extent[0] == 1]
        others = [Part(key, extent) for extent in sorted(extents) if extent[1] - extent[0] != 1]
        pays = are_small or len(words) == len(text.words)
        if words and (key in stored or (pays and any(word.key not in stored for word in words))):
            entries[text] = [text, *others]
        else:
            entries[text] = [*words, *others]
    return entries
