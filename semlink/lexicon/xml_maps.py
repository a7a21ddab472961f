"""The XML sources: SemLink's three maps and PropBank's frame files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from lxml import etree

from semlink.io.errors import InputError
from semlink.lexicon.files import frame_files_in
from semlink.lexicon.links import (
    FRAME_FILES,
    SEMLINK_1,
    Description,
    DirectLink,
    ElementLink,
    FrameLink,
    RoleLink,
    Roleset,
)
from semlink.lexicon.spellings import (
    frame_element,
    frame_name,
    propbank_label,
    roleset_lemma,
    verbnet_class,
    verbnet_role,
)
from semlink.text import open_source, read_members

_BLANKS_BEFORE_DECLARATION = re.compile(rb"\A(?:\xef\xbb\xbf)?(\s+)(<\?xml[^>]*>)")


@dataclass(frozen=True)
class _Document:
    root: etree._Element
    name: Path | str
    remedy: str

    def entries(self, tag: str) -> list[etree._Element]:
        found = list(self.root.iter(tag))
        if not found:
            raise InputError(f"there is no <{tag}> element", self.remedy, self.name)
        return found

    def fault(self, element: etree._Element, problem: str) -> InputError:
        return InputError(f"<{element.tag}> {problem}", self.remedy, self.name, element.sourceline)  # type: ignore[arg-type]

    def get(self, element: etree._Element, attribute: str) -> str:
        value = element.get(attribute)
        if value is None:
            raise self.fault(element, f"has no {attribute!r} attribute")
        return value.strip()

    def get_class(self, element: etree._Element, attribute: str) -> str:
        raw = self.get(element, attribute)
        if (vn_class := verbnet_class(raw)) is None:
            raise self.fault(element, f"has {raw!r} for a VerbNet class, which should read like 13.1-1")
        return vn_class


def _parse(content: bytes, name: Path | str, what: str) -> _Document:
    parser = etree.XMLParser(resolve_entities="internal", load_dtd=False, no_network=True, remove_comments=True)  # type: ignore[arg-type]
    try:
        # XML forbids blank lines above its declaration. Moving them below it keeps the line numbers.
        root = etree.fromstring(_BLANKS_BEFORE_DECLARATION.sub(rb"\2\1", content), parser)
    except etree.XMLSyntaxError as error:
        remedy = f"Mend it, or download {what} again. Entities in other files are never read."
        raise InputError(f"malformed XML ({error.msg})", remedy, name, error.lineno or None) from None
    return _Document(root, name, f"Check that this is {what}.")


def _read(path: Path, what: str) -> _Document:
    with open_source(path) as file:
        return _parse(file.read(), path, what)


def read_pb_vn(path: Path) -> Iterator[RoleLink]:
    document = _read(path, "SemLink's PropBank-VerbNet map (vnpbMappings)")
    for predicate in document.entries("predicate"):
        lemma = document.get(predicate, "lemma")
        for argmap in predicate.iter("argmap"):
            entry = (SEMLINK_1, lemma, document.get(argmap, "pb-roleset"), document.get_class(argmap, "vn-class"))
            yield from [
                RoleLink(
                    *entry,
                    propbank_label("A" + document.get(role, "pb-arg")),
                    verbnet_role(document.get(role, "vn-theta")),
                )
                for role in argmap.iter("role")
            ] or [RoleLink(*entry, None, None)]


def read_vn_fn(path: Path) -> Iterator[FrameLink]:
    document = _read(path, "SemLink's VerbNet-FrameNet map (VNC-FNF.s)")
    for entry in document.entries("vncls"):
        lemma, frame = document.get(entry, "vnmember"), frame_name(document.get(entry, "fnframe"))
        yield FrameLink(SEMLINK_1, document.get_class(entry, "class"), lemma, frame)


def read_vn_fn_roles(path: Path) -> Iterator[ElementLink]:
    document = _read(path, "SemLink's role map (VN-FNRoleMapping.txt)")
    for number, entry in enumerate(document.entries("vncls")):
        if entry.get("vnmember") is not None:
            raise document.fault(entry, "maps a verb, not roles")
        key = (number, document.get_class(entry, "class"), frame_name(document.get(entry, "fnframe")))
        yield from [
            ElementLink(*key, verbnet_role(document.get(role, "vnrole")), frame_element(document.get(role, "fnrole")))
            for role in entry.iter("role")
        ] or [ElementLink(*key, None, None)]


@dataclass
class Frames:
    rolesets: list[Roleset] = field(default_factory=list)
    descriptions: list[Description] = field(default_factory=list)
    role_links: list[RoleLink] = field(default_factory=list)
    direct_links: list[DirectLink] = field(default_factory=list)


def read_frame_files(source: Path) -> Frames:
    """From PropBank's archive, or from a folder of its XML files."""
    frames = Frames()
    for name, place, content in _frame_files(source):
        document = _parse(content, place, "PropBank's frame archive")
        for element in document.root.iter("roleset"):
            roleset = document.get(element, "id")
            frames.rolesets.append(Roleset(name, roleset, element.get("name")))
            for role in element.iterfind("roles/role[@n]"):
                _add_role(frames, document, roleset, role)
    remedy = "Name PropBank's frame archive, version 3.1 or later, or its folder `frames`."
    if not frames.rolesets:
        raise InputError("there are no rolesets in its XML files", remedy, source)
    if not frames.role_links and not frames.direct_links:
        raise InputError("no roleset in it links an argument to VerbNet or FrameNet", remedy, source)
    return frames


def _frame_files(source: Path) -> Iterator[tuple[str, Path | str, bytes]]:
    if source.is_dir():
        for path in frame_files_in(source):
            with open_source(path) as file:
                yield path.name, path, file.read()
        return
    members = [(PurePosixPath(member), content) for member, content in read_members(source, "*.xml")]
    # The published archive holds other XML files beside the folder `frames`.
    for member, content in [item for item in members if item[0].parent.name == "frames"] or members:
        yield member.name, f"{source} ({member})", content


def _add_role(frames: Frames, document: _Document, roleset: str, role: etree._Element) -> None:
    pb = propbank_label("A" + document.get(role, "n"))
    if description := role.get("descr"):
        frames.descriptions.append(Description(roleset, pb, description))
    for link in role.iter("rolelink", "vnrole"):
        if link.tag == "vnrole":  # as version 3.1 has it
            resource, target, label = "verbnet", document.get(link, "vncls"), document.get(link, "vntheta")
        else:
            resource, target, label = document.get(link, "resource"), document.get(link, "class"), link.text or ""
        if resource.lower() == "verbnet":
            entry = (FRAME_FILES, roleset_lemma(roleset), roleset, verbnet_class(target))
            frames.role_links.append(RoleLink(*entry, pb, verbnet_role(label), link.get("version")))
        elif resource.lower() == "framenet" and (fn := frame_element(label)):
            frames.direct_links.append(DirectLink(roleset, frame_name(target), pb, fn))
