"""Phrase-structure trees and spans for the English sentences, read off their dependencies, as a PropBank skeleton."""

from collections.abc import Iterator

from semlink.corpus.spans import bracket_column
from semlink.readers.brackets import BLANK, TOP
from semlink.records import Predicate, Sentence, Span

_PHRASES = {"IN": "PP", "TO": "PP", "RB": "ADVP", "WP": "WHNP"}


def skeleton_lines(sentence: Sentence) -> Iterator[str]:
    tree, length = _Tree(sentence), len(sentence.words)
    document, _, number = sentence.id.partition(".mrg:")
    rolesets = {predicate.position: predicate.roleset or "" for predicate in sentence.predicates}
    parse = bracket_column([Span(0, length, TOP), *(s for word in range(length) for s in tree.phrases(word))], length)
    columns = [bracket_column(tree.spans(predicate), length) for predicate in sentence.predicates]
    for word, cells in enumerate(zip(sentence.gold.tags, parse, *columns, strict=True)):
        roleset = rolesets.get(word, BLANK)
        yield " ".join([document, number, str(word), "[WORD]", *cells[:2], roleset.split(".")[0], roleset, *cells[2:]])
    yield ""


class _Tree:
    def __init__(self, sentence: Sentence) -> None:
        self.heads, self.tags, self.deprels = sentence.gold.heads, sentence.gold.tags, sentence.gold.deprels

    def dependents(self, word: int, *deprels: str) -> list[int]:
        return [n for n, head in enumerate(self.heads) if head == word and (not deprels or self.deprels[n] in deprels)]

    def extent(self, word: int, dependents: list[int] | None = None) -> tuple[int, int]:
        """Of the word with `dependents` (by default all) and everything below them."""
        below = map(self.extent, self.dependents(word) if dependents is None else dependents)
        starts, ends = zip((word, word + 1), *below, strict=True)
        return min(starts), max(ends)

    def phrases(self, word: int) -> Iterator[Span]:
        """Those that the word heads, the largest first."""
        tag, (start, end) = self.tags[word], self.extent(word)
        if tag == "NN":
            yield Span(start, end, "NP")
            if self.tags[end - 1] != "POS" and end > word + 1:  # a relative clause follows
                yield Span(start, word + 1, "NP")
        elif tag.startswith(("V", "MD")):
            yield from self._verb_phrases(word)
        elif tag in _PHRASES:
            yield Span(start, end, "SBAR" if self.dependents(word, "SUB") else _PHRASES[tag])
        elif self.dependents(word, "HMOD") and tag == "JJ":
            yield Span(start, end, "ADJP")

    def spans(self, predicate: Predicate) -> Iterator[Span]:
        yield Span(predicate.position, predicate.position + 1, "V")
        for argument in predicate.arguments:
            word, (start, end) = argument.position, self.extent(argument.position)
            if start <= predicate.position < end:  # a modal, or the noun before a relative clause
                start, end = word if self.tags[word] == "MD" else start, word + 1
            yield Span(start, end, (argument.pb or "").replace("A", "ARG", 1))

    def _verb_phrases(self, word: int) -> Iterator[Span]:
        start, end = self.extent(word)
        inside = [n for n in self.dependents(word) if self.deprels[n] not in ("COORD", "P")]
        verb_phrase = self.extent(word, [n for n in inside if n > word or self.deprels[n] == "MNR"])
        for subject in self.dependents(word, "SBJ"):
            is_relative = self.tags[subject] == "WP"
            yield Span(start, end, "SBAR" if is_relative else "S")
            if is_relative:
                yield Span(start + 1, end, "S")
        for link in self.dependents(word, "COORD"):
            if self.dependents(self.dependents(link)[0], "SBJ"):
                yield Span(start, verb_phrase[1], "S")
            else:
                yield Span(verb_phrase[0], self.extent(link)[1], "VP")
        yield Span(*verb_phrase, "VP")
