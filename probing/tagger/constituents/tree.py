"""A phrase-structure tree as linked nodes, and the constituents in it that may be a predicate's arguments."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from probing.tagger.facts import REACH
from semlink.corpus.heads import PUNCTUATION, head_child
from semlink.records import Span

_OPENED_BESIDE_THE_VERB = {"NP", "S"}  # for the noun of a light verb, and the two halves of a small clause


@dataclass(slots=True, eq=False)
class Node:
    start: int
    end: int
    label: str  # a word's is its tag
    head: int  # a word
    children: list["Node"] = field(default_factory=list)  # without punctuation; a word has none
    parent: "Node | None" = None
    index: int = 0  # among its parent's children


class Constituent(NamedTuple):
    node: Node
    sister: Node  # of the verb or of an ancestor: the node itself, or the phrase that it is part of
    height: int  # of that ancestor above the verb


def build_tree(tags: list[str], constituents: list[Span], predicate: int) -> Node:
    """The predicate's node. It always has one tag, so that the tree's heads do not tell its true one."""
    words = [Node(word, word + 1, "VB" if word == predicate else tag, word) for word, tag in enumerate(tags)]
    largest = list(words)  # by first word
    for start, end, label in reversed(constituents):
        children = [largest[start]]
        while children[-1].end < end:
            children.append(largest[children[-1].end])
        children = [child for child in children if child.label not in PUNCTUATION] or children
        head = children[head_child(label, tuple(child.label for child in children))].head
        largest[start] = parent = Node(start, end, label, head, children)
        for index, child in enumerate(children):
            child.parent, child.index = parent, index
    return words[predicate]


def ancestors(node: Node) -> list[Node]:
    """The node itself first."""
    found = [node]
    while parent := found[-1].parent:
        found.append(parent)
    return found


def select_candidates(climb: list[Node]) -> list[Constituent]:
    """The sisters of the verb and of its ancestors, and the children of some. In order, each before those inside it."""
    found = [one for one in _reachable(climb) if abs(one.node.head - climb[0].start) <= REACH]
    return sorted(found, key=lambda one: (one.node.start, -one.node.end))


def _reachable(climb: list[Node]) -> Iterator[Constituent]:
    for height, parent in enumerate(climb[1:]):
        for sister in parent.children:
            if sister is not climb[height]:
                yield Constituent(sister, sister, height)
                if sister.label == "PP" or (not height and sister.label in _OPENED_BESIDE_THE_VERB):
                    yield from (Constituent(part, sister, height) for part in _parts(sister))


def _parts(phrase: Node) -> Iterator[Node]:
    """The children that can be an argument without the rest, and a noun phrase's noun even where it lies deeper."""
    for child in phrase.children if phrase.children[1:] else ():
        if child.children or child.label.startswith("NN"):
            yield child
        if phrase.label == child.label == "NP" and child.head == phrase.head and child.children[1:]:
            yield from (word for word in child.children if word.head == child.head and not word.children)
