"""What each source says about each roleset, indexed for look-up. Nothing is decided here."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import pyarrow as pa

from semlink.lexicon.instances import Annotation
from semlink.lexicon.links import FRAME_FILES, USAGE, DirectLink, ElementLink, FrameLink, RoleLink, table_to_rows
from semlink.lexicon.spellings import class_lineage, frame_element


@dataclass(frozen=True)
class Statement:
    """One source's roles for a roleset in a VerbNet class, or its elements in a frame."""

    source: str
    name: str  # of the class or frame
    labels: Mapping[str, str]  # by PropBank argument
    instances: int = 0  # how many annotated verbs stand behind it


class Evidence:
    """Each list has the instances' statements first, the commonest first, and then the maps' in their order."""

    def __init__(self, tables: Mapping[str, pa.Table], annotations: Iterable[Annotation]) -> None:
        self.classes: dict[str, list[Statement]] = defaultdict(list)
        self.frames: dict[str, list[Statement]] = defaultdict(list)
        self.member_frames: dict[tuple[str, str], list[FrameLink]] = defaultdict(list)  # by top-level class and lemma
        self._elements: dict[tuple[str, str, str], list[str]] = defaultdict(list)
        self._used_elements: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
        self._add_instances(annotations)
        self._add_maps(tables)

    def used_element(self, vn_class: str, frame: str, vn: str) -> str | None:
        """The element that instances of any verb in the class give to the role."""
        counts = self._used_elements.get((class_lineage(vn_class)[-1], frame, vn))
        return counts.most_common(1)[0][0] if counts else None

    def mapped_element(self, vn_class: str, frame: str, vn: str) -> str | None:
        """The role map's element, from the nearest class that has one. Several make one label of alternatives."""
        for name in class_lineage(vn_class):
            if elements := self._elements.get((name, frame, vn)):
                return frame_element("/".join(elements))
        return None

    def _add_instances(self, annotations: Iterable[Annotation]) -> None:
        # Most verbs repeat an earlier one's labels, so equal ones are counted together.
        patterns = Counter(
            (instance.roleset, instance.vn_class, instance.chosen_frame, tuple(vn.items()), tuple(fn.items()))
            for instance, vn, fn, _ in annotations
        )
        classes, frames = _Tally(), _Tally()
        for (roleset, vn_class, frame, roles, elements), count in patterns.items():
            classes.add(roleset, vn_class, roles, count)
            if frame:
                frames.add(roleset, frame, elements, count)
                for pb, fn in elements:
                    if vn := dict(roles)[pb]:
                        self._used_elements[class_lineage(vn_class)[-1], frame, vn][fn] += count
        classes.append_statements(self.classes)
        frames.append_statements(self.frames)

    def _add_maps(self, tables: Mapping[str, pa.Table]) -> None:
        entries: dict[tuple[str, str, str, str | None], dict[str, str]] = defaultdict(dict)
        for link in table_to_rows(RoleLink, tables["pb_vn"]):
            if link.vn_class and link.pb and link.vn and link.pb[1:].isdigit():
                entries[link.roleset, link.source, link.vn_class, link.version].setdefault(link.pb, link.vn)
        for (roleset, source, vn_class, _), labels in entries.items():
            if (statement := Statement(source, vn_class, labels)) not in self.classes[roleset]:
                self.classes[roleset].append(statement)
        direct: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for roleset, frame, pb, fn in table_to_rows(DirectLink, tables["pb_fn"]):
            if pb[1:].isdigit():
                direct[roleset, frame].setdefault(pb, fn)
        for (roleset, frame), labels in direct.items():
            self.frames[roleset].append(Statement(FRAME_FILES, frame, labels))
        for member in table_to_rows(FrameLink, tables["vn_fn"]):
            self.member_frames[class_lineage(member.vn_class)[-1], member.lemma.lower()].append(member)
        for element in table_to_rows(ElementLink, tables["vn_fn_roles"]):
            if element.vn and element.fn:
                self._elements[element.vn_class, element.frame, element.vn].append(element.fn)


class _Tally:
    """How often the instances of each roleset use each class or frame, and each label under it."""

    def __init__(self) -> None:
        self.verbs: Counter[tuple[str, str]] = Counter()
        self.labels: dict[tuple[str, str], dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))

    def add(self, roleset: str, name: str, labels: Iterable[tuple[str, str | None]], count: int) -> None:
        self.verbs[roleset, name] += count
        for pb, label in labels:
            if label:
                self.labels[roleset, name][pb][label] += count

    def append_statements(self, statements: dict[str, list[Statement]]) -> None:
        for (roleset, name), count in self.verbs.most_common():
            labels = {pb: used.most_common(1)[0][0] for pb, used in sorted(self.labels[roleset, name].items())}
            statements[roleset].append(Statement(USAGE, name, labels, count))
