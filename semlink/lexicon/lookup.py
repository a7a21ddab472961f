"""From a PropBank roleset to VerbNet roles and frame elements, and back, with the evidence."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pyarrow as pa

from semlink.lexicon.evidence import Evidence, Statement
from semlink.lexicon.files import MapFiles
from semlink.lexicon.instances import Annotation, load_annotations
from semlink.lexicon.links import FRAME_FILES, SEMLINK_1, USAGE, Description, Roleset, table_to_rows
from semlink.lexicon.spellings import NO_FRAME, class_lineage, frame_element, frame_name, roleset_lemma, verbnet_role
from semlink.lexicon.tables import parse_maps


@dataclass(frozen=True)
class Choice:
    """A class with its roles, or a frame with its elements, and the source of each."""

    name: str | None
    labels: Mapping[str, str]
    sources: Mapping[str, str]
    doubtful: frozenset[str]  # the arguments whose role is disputed, or whose frame no annotator chose


@dataclass(frozen=True)
class Entry:
    """What `roles = "maps"` gives a roleset, and everything that the sources say about it."""

    roleset: str
    vn_class: str | None
    roles: Mapping[str, str]
    frame: str | None
    elements: Mapping[str, str]
    provisional: bool
    class_evidence: Sequence[Statement]
    frame_evidence: Sequence[Statement]


class Lexicon(Mapping[str, Entry]):
    """The entry of every roleset that some source maps."""

    def __init__(self, tables: Mapping[str, pa.Table], annotations: Sequence[Annotation]) -> None:
        self.tables = tables
        self.annotations = annotations

    @classmethod
    def from_tables(cls, tables: Mapping[str, pa.Table]) -> "Lexicon":
        """From what `parse_maps` returns."""
        return cls(tables, load_annotations(tables))

    @classmethod
    def load(cls, source: MapFiles | Path | str) -> "Lexicon":
        """From the files named, or from a data folder. In a folder, the newer sources may be absent."""
        files = source if isinstance(source, MapFiles) else MapFiles.in_folder(Path(source)).without_absent_extras()
        return cls.from_tables(parse_maps(files))

    def __getitem__(self, roleset: str) -> Entry:
        if roleset not in self:
            raise KeyError(f"no source maps {roleset!r}; a roleset reads like 'give.01'")
        roles = self.choose_roles(roleset)
        elements = self.choose_elements(roleset, roles.name, roles.labels)
        return Entry(
            roleset,
            roles.name,
            roles.labels,
            elements.name,
            elements.labels,
            bool(roles.doubtful or elements.doubtful),
            self.class_statements(roleset),
            self.frame_statements(roleset, roles.name, roles.labels),
        )

    def __contains__(self, roleset: object) -> bool:
        return roleset in self._rolesets

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._rolesets))

    def __len__(self) -> int:
        return len(self._rolesets)

    def find(
        self, vn_class: str | None = None, role: str | None = None, frame: str | None = None, element: str | None = None
    ) -> list[tuple[Entry, str]]:
        """The way back: each entry and PropBank argument that has all that is named. A class covers subclasses."""
        return [
            (entry, pb)
            for entry in self._entries
            if (vn_class is None or vn_class in class_lineage(entry.vn_class or ""))
            and (frame is None or frame_name(frame) == entry.frame)
            for pb in sorted({*entry.roles, *entry.elements})
            if (role is None or verbnet_role(role) == entry.roles.get(pb))
            and (element is None or _alternatives(element) <= _alternatives(entry.elements.get(pb, "")))
        ]

    def role_of(self, roleset: str, vn_class: str, pb: str) -> str | None:
        """The VerbNet role that the maps give. No instance is consulted, so none can leak into a test."""
        statements = _in_class(
            (statement for statement in self.class_statements(roleset) if statement.source != USAGE), vn_class
        )
        return next((statement.labels[pb] for statement in statements if pb in statement.labels), None)

    def class_statements(self, roleset: str) -> list[Statement]:
        return list(self._evidence.classes.get(roleset, ()))

    def frame_statements(self, roleset: str, vn_class: str | None, roles: Mapping[str, str]) -> list[Statement]:
        """The frames that instances chose, then those that the maps offer for the class, then the frame files'."""
        known = self._evidence.frames.get(roleset, ())
        through_class = []
        if vn_class:
            for link in self._evidence.member_frames.get((class_lineage(vn_class)[-1], roleset_lemma(roleset)), ()):
                found = self._through_roles(vn_class, link.frame, roles)
                through_class.append(Statement(link.source, link.frame, {pb: fn for pb, (fn, _) in found.items()}))
        direct = [
            Statement(statement.source, statement.name, {pb: self.spell(fn) for pb, fn in statement.labels.items()})
            for statement in known
            if statement.source != USAGE
        ]
        return [*(statement for statement in known if statement.source == USAGE), *through_class, *direct]

    def choose_roles(self, roleset: str, vn_class: str | None = None) -> Choice:
        """The roles under `vn_class`. Without one, under the roleset's commonest class, completed from its others."""
        statements = self.class_statements(roleset)
        # Instances often give a class without roles, which the maps then supply.
        usable = (
            statement.name
            for statement in statements
            if any(other.labels for other in _in_class(statements, statement.name))
        )
        name = vn_class or next(usable, None)
        if name is None:
            return Choice(None, {}, {}, frozenset())
        in_class = _in_class(statements, name)
        labels: dict[str, str] = {}
        sources: dict[str, str] = {}
        for statement in in_class if vn_class else in_class + statements:
            # Sources can number a class's roles differently, and merging them must not give one role twice.
            taken = {vn for pb, vn in labels.items() if statement.labels.get(pb) != vn}
            for pb, vn in statement.labels.items():
                if pb not in labels and vn not in taken:
                    labels[pb], sources[pb] = vn, statement.source
        disputed = frozenset(
            pb for pb, vn in labels.items() if _is_disputed(in_class if vn_class else statements, pb, vn)
        )
        return Choice(name, dict(sorted(labels.items())), sources, disputed)

    def choose_elements(
        self, roleset: str, vn_class: str | None, roles: Mapping[str, str], frame: str | None = None
    ) -> Choice:
        """The elements under `frame`. Without one, under the roleset's commonest frame, or else the best on offer."""
        statements = self.frame_statements(roleset, vn_class, roles)
        chosen = [statement.name for statement in statements if statement.source == USAGE]
        names = [frame] if frame else chosen or list(dict.fromkeys(statement.name for statement in statements))
        usual = self.choose_roles(roleset).labels
        options = []
        for name in names if frame != NO_FRAME else ():
            in_frame = [statement for statement in statements if statement.name == name]
            found = {
                pb: (fn, statement.source)
                for statement in in_frame
                if statement.source == FRAME_FILES
                for pb, fn in statement.labels.items()
            }
            through_roles = self._through_roles(vn_class, name, roles) if vn_class else {}
            found |= through_roles
            found |= {
                pb: (fn, USAGE)
                for statement in in_frame
                if statement.source == USAGE
                for pb, fn in statement.labels.items()
            }
            # The instances' element went with the usual role, so it yields where the role is another.
            found |= {pb: label for pb, label in through_roles.items() if roles[pb] != usual.get(pb)}
            labels, sources = ({pb: found[pb][part] for pb in sorted(found)} for part in (0, 1))
            if labels:
                options.append(Choice(name, labels, sources, frozenset(() if frame or chosen else labels)))
        if not chosen:
            options.sort(key=lambda option: -len(option.labels.keys() & roles))
        return options[0] if options else Choice(None, {}, {}, frozenset())

    def describe(self, roleset: str) -> tuple[str, dict[str, str]]:
        """The frame files' gloss of the roleset, and what they say of each argument."""
        return self._glosses.get(roleset, ("", {}))

    def spell(self, element: str) -> str:
        """A normalised frame element as the instances spell it."""
        return self._spellings.get(element, element)

    def _through_roles(self, vn_class: str, frame: str, roles: Mapping[str, str]) -> dict[str, tuple[str, str]]:
        """Each role's element in the frame, and its source."""
        found = {}
        for pb, vn in roles.items():
            if used := self._evidence.used_element(vn_class, frame, vn):
                found[pb] = used, USAGE
            elif mapped := self._evidence.mapped_element(vn_class, frame, vn):
                found[pb] = self.spell(mapped), SEMLINK_1
        return found

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self.tables, self.annotations)

    @cached_property
    def _glosses(self) -> dict[str, tuple[str, dict[str, str]]]:
        glosses: dict[str, tuple[str, dict[str, str]]] = {
            row.roleset: (row.name or "", {}) for row in table_to_rows(Roleset, self.tables["rolesets"])
        }
        if "descriptions" in self.tables:  # the tables of release 0.1.0 lack it
            for roleset, pb, description in table_to_rows(Description, self.tables["descriptions"]):
                glosses[roleset][1][pb] = description
        return glosses

    @cached_property
    def _entries(self) -> list[Entry]:
        return list(self.values())

    @cached_property
    def _rolesets(self) -> set[str]:
        return {*self._evidence.classes, *self._evidence.frames}

    @cached_property
    def _spellings(self) -> dict[str | None, str]:
        return {
            frame_element(fn): fn for fn in self.tables["instance_arguments"]["fn"].drop_null().unique().to_pylist()
        }


def _in_class(statements: Iterable[Statement], vn_class: str) -> list[Statement]:
    """The statements about a class and its relatives. Within each source, those about the class itself come first."""
    top = class_lineage(vn_class)[-1]
    related = [statement for statement in statements if class_lineage(statement.name)[-1] == top]
    order = [statement.source for statement in related]
    return sorted(related, key=lambda statement: (order.index(statement.source), statement.name != vn_class))


def _is_disputed(statements: Sequence[Statement], pb: str, vn: str) -> bool:
    """A source never gives the argument this role, or the best source gives several and has no counts to choose by."""
    offered: dict[str, set[str]] = {}
    for statement in statements:
        if pb in statement.labels:
            offered.setdefault(statement.source, set()).add(statement.labels[pb])
    best, roles = next(iter(offered.items()))
    return (best != USAGE and len(roles) > 1) or any(vn not in roles for roles in offered.values())


def _alternatives(element: str) -> set[str]:
    return set((frame_element(element) or "").split("/"))
