"""SemLink's instance file: one annotated verb a line."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from semlink.io.errors import InputError
from semlink.lexicon.links import rows_to_table, table_to_rows
from semlink.lexicon.spellings import NO_FRAME, UNDECIDED_FRAME, frame_element, frame_name, verbnet_class, verbnet_role
from semlink.text import read_lines

_NUMBER = re.compile(r"[0-9]{1,9}")
_POINTER = re.compile(r"\d+:\d+(?:[*,;]\d+:\d+)*")
_LABEL = re.compile(r"(?:rel|LINK-[^=]+|ARGM(?:-[^=]+)?|ARG([0-9A])(?:-([^=]+))?)(?:=([\w-]*)(?:;([\w/-]*))?)?", re.I)
_REMEDY = "A line reads: document sentence terminal gold lemma-v class frame roleset sense inflection arguments."


class Instance(NamedTuple):
    line: int
    sentence_id: str
    terminal: int
    lemma: str
    roleset: str
    vn_class: str
    frame: str  # a name, `NO_FRAME` or `UNDECIDED_FRAME`

    @property
    def case(self) -> str:
        """The stable name by which a person's decision refers to it."""
        return f"{self.sentence_id}@{self.terminal}"

    @property
    def chosen_frame(self) -> str | None:
        return None if self.frame in (NO_FRAME, UNDECIDED_FRAME) else self.frame


class InstanceArgument(NamedTuple):
    """A numbered or ARGA argument of the instance on `line`."""

    line: int
    pb: str
    tag: str | None
    vn: str | None
    fn: str | None


class Annotation(NamedTuple):
    """A verb's roles by argument number. The file repeats some verbs: later lines only add to the first."""

    instance: Instance
    vn: dict[str, str | None]  # has every argument
    fn: dict[str, str]
    repeats: list[Instance]


def read_instances(path: Path) -> dict[str, pa.Table]:
    instances, arguments = [], []
    for number, line in read_lines(path):
        if fields := line.split():
            try:
                instances.append(_parse_instance(number, fields))
                arguments += [InstanceArgument(number, *role) for role in map(_parse_argument, fields[10:]) if role]
            except ValueError as error:
                raise InputError(str(error), _REMEDY, path, number) from None
    spelling = _commonest_spellings(argument.fn for argument in arguments if argument.fn)
    arguments = [a._replace(fn=spelling[a.fn]) if a.fn and spelling[a.fn] != a.fn else a for a in arguments]
    return {
        "instances": rows_to_table(Instance, instances),
        "instance_arguments": rows_to_table(InstanceArgument, arguments),
    }


def load_annotations(tables: Mapping[str, pa.Table]) -> list[Annotation]:
    """One for each distinct verb, in the file's order."""
    verbs: dict[tuple[str, int], Annotation] = {}
    by_line = {}
    for instance in table_to_rows(Instance, tables["instances"]):
        annotation = verbs.setdefault((instance.sentence_id, instance.terminal), Annotation(instance, {}, {}, []))
        first = annotation.instance
        if first is not instance:
            annotation.repeats.append(instance)
        if (first.roleset, first.vn_class, first.frame) == (instance.roleset, instance.vn_class, instance.frame):
            by_line[instance.line] = annotation
    for line, pb, _, vn, fn in table_to_rows(InstanceArgument, tables["instance_arguments"]):
        if line in by_line:
            annotation = by_line[line]
            annotation.vn[pb] = annotation.vn.get(pb) or vn
            if fn:
                annotation.fn.setdefault(pb, fn)
    return list(verbs.values())


def _parse_instance(number: int, fields: Sequence[str]) -> Instance:
    if len(fields) < 11:
        raise ValueError(f"the line has {len(fields)} fields, and an instance has at least 11")
    document, sentence, terminal, _, lemma, raw_class, frame, roleset = fields[:8]
    if not (_NUMBER.fullmatch(sentence) and _NUMBER.fullmatch(terminal)):
        raise ValueError(f"the sentence and terminal are {sentence!r} and {terminal!r}, not two numbers")
    if (vn_class := verbnet_class(raw_class)) is None:
        raise ValueError(f"{raw_class!r} is not a VerbNet class such as 13.1-1")
    if "." not in roleset or _POINTER.match(fields[9]):
        raise ValueError("a field is missing before the arguments")
    # `nw/wsj/00/wsj_0001.parse` and `wsj/00/wsj_0001.mrg` are one document, which source ids call `wsj_0001.mrg`.
    name = document.rpartition("/")[2]
    sentence_id = f"{name.removesuffix('.parse') + '.mrg' if name.endswith('.parse') else name}:{int(sentence)}"
    return Instance(number, sentence_id, int(terminal), lemma.removesuffix("-v"), roleset, vn_class, frame_name(frame))


def _parse_argument(field: str) -> tuple[str, str | None, str | None, str | None] | None:
    pointer, _, label = field.partition("-")
    if not _POINTER.fullmatch(pointer):
        raise ValueError(f"{field!r} is not an argument such as 0:1-ARG0=Agent;Donor")
    return _parse_label(label)


@lru_cache(maxsize=4096)
def _parse_label(label: str) -> tuple[str, str | None, str | None, str | None] | None:
    if (match := _LABEL.fullmatch(label)) is None:
        raise ValueError(f"{label!r} is not a label such as rel, ARGM-TMP or ARG0=Agent;Donor")
    number, tag, vn, fn = match.groups()
    if number is None:
        return None
    return f"A{number.upper()}", tag, verbnet_role(vn or ""), fn if frame_element(fn or "") else None


def _commonest_spellings(elements: Iterable[str]) -> dict[str, str | None]:
    """Keep SemLink's own spelling of an element, but only one of `Area/Goal` and `Goal/Area`."""
    counts = Counter(elements)
    chosen: dict[str | None, str | None] = {}
    for raw, _ in counts.most_common():
        chosen.setdefault(frame_element(raw), frame_element(raw) if raw.islower() else raw)
    return {raw: chosen[frame_element(raw)] for raw in counts}
