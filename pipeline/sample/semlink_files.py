"""The sample's maps and instances, in the formats of SemLink 1.2.2c."""

from collections.abc import Sequence

from lxml import etree

from pipeline.sample import lexicon
from pipeline.sample.english import Event
from pipeline.sample.lexicon import Sense
from pipeline.sample.trees import Word
from semlink.lexicon.spellings import NO_FRAME, UNDECIDED_FRAME


def terminal(words: list[Word], word: Word) -> int:
    """A word's number in the Treebank, which counts traces and does not split at hyphens."""
    return sum(earlier.terminals for earlier in words[: words.index(word)])


def instance_line(document: int, number: int, words: list[Word], event: Event, sense: Sense, frame: str) -> str:
    verb = terminal(words, event.word) + event.terminal_error
    labels = {verb: "0-rel"}
    for word, role in event.roles:
        if role.startswith("AM"):
            labels[terminal(words, word)] = f"1-ARG{role[1:]}"
    for word, slot in event.slots:
        element = f";{slot.fn}" if frame not in (NO_FRAME, UNDECIDED_FRAME) else ""
        labels[terminal(words, word)] = f"1-ARG{slot.number}={slot.vn}{element}"
    arguments = " ".join(f"{at}:{labels[at]}" for at in sorted(labels))
    place = f"nw/wsj/{document // 100}/wsj_{document}.parse {number} {verb}"
    return f"{place} gold {sense.base}-v {sense.vn_class} {frame} {sense.roleset} null ----- {arguments} "


def maps(senses: Sequence[Sense]) -> dict[str, bytes]:
    """The three XML maps by their file names."""
    framed = [sense for sense in senses if sense.frame not in (NO_FRAME, UNDECIDED_FRAME)]
    roots = {"vnpbMappings": _rolesets(senses), "VNC-FNF.s": _frames(framed), "VN-FNRoleMapping.txt": _elements(framed)}
    return {name: etree.tostring(root, pretty_print=True) for name, root in roots.items()}


def _rolesets(senses: Sequence[Sense]) -> etree._Element:
    root = etree.Element("pbvn-typemap")
    lemmas = sorted({sense.base for sense in senses})
    predicates = {lemma: etree.SubElement(root, "predicate", lemma=lemma) for lemma in lemmas}
    for sense in senses:
        names = {"pb-roleset": sense.roleset, "vn-class": sense.vn_class}
        argmap = etree.SubElement(predicates[sense.base], "argmap", names)
        for slot in sense.slots:
            role = lexicon.DISPUTED.get((sense.roleset, slot.number), slot.vn)
            etree.SubElement(argmap, "role", {"pb-arg": str(slot.number), "vn-theta": role})
    return root


def _frames(senses: Sequence[Sense]) -> etree._Element:
    root = etree.Element("verbnet-framenet_MappingData")
    for sense in senses:
        etree.SubElement(root, "vncls", {"class": sense.vn_class, "vnmember": sense.base, "fnframe": sense.frame})
    return root


def _elements(senses: Sequence[Sense]) -> etree._Element:
    root = etree.Element("verbnetRoles-framenetFEs_RoleMappingData")
    classes = {(sense.vn_class.partition("-")[0], sense.frame): sense.slots for sense in senses}
    for (vn_class, frame), slots in classes.items():
        roles = etree.SubElement(etree.SubElement(root, "vncls", {"class": vn_class, "fnframe": frame}), "roles")
        for slot in slots:
            etree.SubElement(roles, "role", fnrole=slot.fn or "", vnrole=slot.vn)
    return root
