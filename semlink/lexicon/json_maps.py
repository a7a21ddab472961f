"""The two JSON maps of SemLink 2."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unicodedata import normalize

from semlink.io.errors import InputError
from semlink.lexicon.links import SEMLINK_2, FrameLink, RoleLink
from semlink.lexicon.spellings import frame_name, propbank_label, roleset_lemma, verbnet_class, verbnet_role
from semlink.text import open_source

_MEMBER = re.compile(r"(\d+(?:\.\d+)*(?:-\d+)*)-(.+)")  # class and lemma can both hold hyphens
_ARGUMENT = re.compile(r"A[0-9AM](-.+)?")
_REMEDY = "Check that this is the right file of SemLink 2, or download it again."


def read_pb_vn2(path: Path) -> Iterator[RoleLink]:
    for roleset, classes in _read_object(path).items():
        if not isinstance(classes, dict) or not all(
            verbnet_class(name) and isinstance(roles, dict) and all(isinstance(role, str) for role in roles.values())
            for name, roles in classes.items()
        ):
            raise InputError(f'the entry {roleset!r} is not like {{"13.1": {{"ARG0": "agent"}}}}', _REMEDY, path)
        for name, roles in classes.items():
            if stray := [key for key in roles if not _ARGUMENT.fullmatch(propbank_label(key))]:
                problem = f"the entry {roleset!r} has the key {stray[0]!r}, which is no argument such as ARG0"
                raise InputError(problem, "Correct it, or delete it.", path)
            entry = (SEMLINK_2, roleset_lemma(roleset), roleset, verbnet_class(name))
            links = [RoleLink(*entry, propbank_label(pb), verbnet_role(vn)) for pb, vn in roles.items()]
            yield from links or [RoleLink(*entry, None, None)]


def read_vn_fn2(path: Path) -> Iterator[FrameLink]:
    for key, frames in _read_object(path).items():
        member = _MEMBER.fullmatch(key)
        if not member or not isinstance(frames, list) or not all(isinstance(frame, str) for frame in frames):
            raise InputError(f'the entry {key!r} is not like "13.1-give": ["Giving"]', _REMEDY, path)
        for frame in frames:
            yield FrameLink(SEMLINK_2, member[1], member[2], frame_name(frame))


def _plain_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Full-width letters become the usual ones, which an editor shows much alike."""

    def plain(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(plain, value))
        return normalize("NFKC", value).strip() if isinstance(value, str) else value

    content: dict[str, Any] = {}
    for key, value in pairs:
        if content.setdefault(plain(key), plain(value)) != plain(value):
            raise ValueError(f"the key {key!r} is given twice")
    return content


def _read_object(path: Path) -> dict[str, Any]:
    with open_source(path) as file:
        try:
            content = json.load(file, object_pairs_hook=_plain_object)
            json.dumps(content, ensure_ascii=False).encode()  # an escape can spell half a character
        except (ValueError, RecursionError) as error:
            raise InputError(f"malformed JSON ({error})", _REMEDY, path, getattr(error, "lineno", None)) from None
    if not isinstance(content, dict):
        raise InputError("the file is not one JSON object", _REMEDY, path)
    return content
