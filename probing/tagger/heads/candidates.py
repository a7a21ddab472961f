"""The words that may be a predicate's arguments, chosen from the shape of the tree alone."""

from typing import NamedTuple

from probing.tagger.facts import REACH
from semlink.records import ROOT, Syntax

ANCESTORS = 3
_PUNCTUATION = {"punct", "P", "PUNC"}
_VERB_CHAIN = {"VC", "IM", "OC"}  # where auxiliaries are heads, a verb hangs far below its subject


class Head(NamedTuple):
    position: int
    climb: tuple[int, ...]  # from the predicate up to the candidate, or to the candidate's head


def dependents_near(syntax: Syntax, predicate: int) -> list[list[int]]:
    """For each word, those within `REACH` of the predicate, in order and without punctuation."""
    dependents: list[list[int]] = [[] for _ in syntax.heads]
    for position in range(max(predicate - REACH, 0), min(predicate + REACH + 1, len(dependents))):
        if (head := syntax.heads[position]) != ROOT and syntax.deprels[position] not in _PUNCTUATION:
            dependents[head].append(position)
    return dependents


def select_candidates(syntax: Syntax, dependents: list[list[int]], predicate: int) -> list[Head]:
    """The predicate's nearest ancestors, and their and its own dependents, in the order of the sentence."""
    climb, steps = [predicate], 0
    while steps < ANCESTORS and (head := syntax.heads[climb[-1]]) != ROOT and head not in climb:
        steps += syntax.deprels[climb[-1]] not in _VERB_CHAIN
        climb.append(head)
    found = []
    for height, ancestor in enumerate(climb):
        words = [word for word in dependents[ancestor] if word not in climb] + [ancestor] * (height > 0)
        found += [Head(word, tuple(climb[: height + 1])) for word in words]
    return sorted(found)
