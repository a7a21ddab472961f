"""What the maps say, as typed records. Each kind is also one table."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar, get_type_hints

import pyarrow as pa

from semlink.corpus.tables import to_list

# Where a label comes from. The maps are consulted in this order.
INSTANCE = "instance"
OVERRIDE = "override"
USAGE = "map-instances"  # what the instances of the same roleset use most
SEMLINK_1 = "map-1.2.2c"
SEMLINK_2 = "map-semlink2"
FRAME_FILES = "map-frames"
PROVISIONAL = "map-provisional"


class RoleLink(NamedTuple):
    """A PropBank argument's role in a VerbNet class. An entry without roles is one row whose `pb` is None."""

    source: str
    lemma: str
    roleset: str
    vn_class: str | None
    pb: str | None
    vn: str | None
    version: str | None = None  # of VerbNet, where the source says


class FrameLink(NamedTuple):
    """A frame that a member of a VerbNet class can evoke."""

    source: str
    vn_class: str
    lemma: str
    frame: str


class ElementLink(NamedTuple):
    """A VerbNet role's element in a frame. An entry without roles is one row whose `vn` and `fn` are None."""

    entry: int
    vn_class: str
    frame: str
    vn: str | None
    fn: str | None


class DirectLink(NamedTuple):
    """A PropBank argument's element in a frame, from the frame files."""

    roleset: str
    frame: str
    pb: str
    fn: str


class Roleset(NamedTuple):
    file: str
    roleset: str
    name: str | None


class Description(NamedTuple):
    """What the frame files say that a roleset's argument is."""

    roleset: str
    pb: str
    description: str


Row = TypeVar("Row", bound=tuple)


def rows_to_table(kind: type[Row], rows: Sequence[Row]) -> pa.Table:
    """Every column is text, so class 9.10 stays 9.10, apart from those declared as integers."""
    types: dict[Any, pa.DataType] = {int: pa.int32(), int | None: pa.int32()}
    return pa.table(
        {
            name: pa.array([row[index] for row in rows], types.get(hint, pa.string()))
            for index, (name, hint) in enumerate(get_type_hints(kind).items())
        }
    )


def table_to_rows(kind: type[Row], table: pa.Table) -> list[Row]:
    return list(map(kind, *(to_list(table[name]) for name in get_type_hints(kind))))
