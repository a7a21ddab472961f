"""All lexical sources as tables that a person can query."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import pyarrow as pa

from semlink.corpus.tables import to_list
from semlink.io.errors import InputError
from semlink.io.memory import many_records
from semlink.lexicon.files import MapFiles
from semlink.lexicon.instances import read_instances
from semlink.lexicon.json_maps import read_pb_vn2, read_vn_fn2
from semlink.lexicon.links import (
    SEMLINK_1,
    Description,
    DirectLink,
    ElementLink,
    FrameLink,
    RoleLink,
    Roleset,
    Row,
    rows_to_table,
)
from semlink.lexicon.xml_maps import Frames, read_frame_files, read_pb_vn, read_vn_fn, read_vn_fn_roles

TABLES = ("pb_vn", "vn_fn", "vn_fn_roles", "pb_fn", "rolesets", "descriptions", "instances", "instance_arguments")


@many_records()
def parse_maps(files: MapFiles) -> dict[str, pa.Table]:
    """Always all of `TABLES`. A source that `files` leaves out adds no rows."""
    role_links = _read(read_pb_vn, files.pb_vn) + _read(read_pb_vn2, files.pb_vn2)
    frames = read_frame_files(files.frames) if files.frames else Frames()
    return {
        "pb_vn": rows_to_table(RoleLink, role_links + frames.role_links),
        "vn_fn": rows_to_table(FrameLink, _read(read_vn_fn, files.vn_fn) + _read(read_vn_fn2, files.vn_fn2)),
        "vn_fn_roles": rows_to_table(ElementLink, _read(read_vn_fn_roles, files.vn_fn_roles)),
        "pb_fn": rows_to_table(DirectLink, frames.direct_links),
        "rolesets": rows_to_table(Roleset, frames.rolesets),
        "descriptions": rows_to_table(Description, frames.descriptions),
        **read_instances(files.instances),
    }


def without_newer_maps(tables: Mapping[str, pa.Table]) -> dict[str, pa.Table]:
    """Only SemLink 1.2.2c's links. The frame files' words about rolesets stay, since they give no label."""
    older = {"pb_fn": tables["pb_fn"].slice(0, 0)}
    for name in ("pb_vn", "vn_fn"):
        older[name] = tables[name].slice(0, to_list(tables[name]["source"]).count(SEMLINK_1))  # its rows come first
    return {**tables, **older}


def _read(reader: Callable[[Path], Iterable[Row]], path: Path | None) -> list[Row]:
    links = list(reader(path)) if path else []
    if path and not any(getattr(link, "vn", True) for link in links):  # an entry without roles links nothing
        raise InputError("the map holds no link", "Check that this is the right file, or download it again.", path)
    return links
