"""All lexical sources as tables that a person can query."""

import pyarrow as pa

from semlink.lexicon.files import MapFiles
from semlink.lexicon.instances import read_instances
from semlink.lexicon.json_maps import read_pb_vn2, read_vn_fn2
from semlink.lexicon.links import DirectLink, ElementLink, FrameLink, RoleLink, Roleset, rows_to_table
from semlink.lexicon.xml_maps import read_frame_files, read_pb_vn, read_vn_fn, read_vn_fn_roles


def parse_maps(files: MapFiles) -> dict[str, pa.Table]:
    """Always the same tables. A source that `files` leaves out adds no rows."""
    role_links = [*read_pb_vn(files.pb_vn), *(read_pb_vn2(files.pb_vn2) if files.pb_vn2 else ())]
    frame_links = [*read_vn_fn(files.vn_fn), *(read_vn_fn2(files.vn_fn2) if files.vn_fn2 else ())]
    rolesets, frame_file_links, direct_links = read_frame_files(files.frames) if files.frames else ([], [], [])
    return {
        "pb_vn": rows_to_table(RoleLink, role_links + frame_file_links),
        "vn_fn": rows_to_table(FrameLink, frame_links),
        "vn_fn_roles": rows_to_table(ElementLink, list(read_vn_fn_roles(files.vn_fn_roles))),
        "pb_fn": rows_to_table(DirectLink, direct_links),
        "rolesets": rows_to_table(Roleset, rolesets),
        **read_instances(files.instances),
    }
