"""Head words for Penn Treebank phrases. As in CoNLL-2009, prepositions, auxiliaries and first conjuncts are heads."""

from collections.abc import Sequence
from functools import lru_cache

from semlink.records import ROOT, Span, Syntax

PUNCTUATION = frozenset({",", ".", ":", "``", "''", "-LRB-", "-RRB-", "(", ")", "HYPH", "NFP"})

_VERBS = "VB VBD VBG VBN VBP VBZ MD AUX AUXG"
_NOUNS = "NN NNS NNP NNPS NX NML PRP EX ADD"
_FIRST, _LAST = 1, -1
# For each phrase, searches among its children in turn: which of the matches to take, and the labels that match.
_SEARCHES = {
    "S SINV SQ": [(_FIRST, _VERBS), (_FIRST, "VP"), (_FIRST, "S SINV SQ SBARQ"), (_LAST, "ADJP NP PP UCP SBAR FRAG")],
    "SBARQ": [(_FIRST, "SQ S SINV SBARQ FRAG")],
    "SBAR": [(_LAST, "IN"), (_FIRST, "S SQ SINV SBAR FRAG")],
    "VP": [(_FIRST, f"TO {_VERBS}"), (_FIRST, "VP"), (_FIRST, "JJ NN NNS NNP POS IN ADJP NP")],
    "NP NX NML NAC WHNP": [
        (_LAST, _NOUNS),
        (_FIRST, "NP WHNP"),
        (_LAST, "$ #"),
        (_LAST, "CD QP"),
        (_LAST, "JJ JJR JJS ADJP VBG VBN FW"),
        (_LAST, "DT WDT WP WP$ RB RBR"),
    ],
    "PP WHPP": [(_FIRST, "IN TO"), (_FIRST, "VBG VBN RP"), (_FIRST, "PP")],
    "ADJP WHADJP JJP": [
        (_LAST, "JJ JJR JJS VBN VBG"),
        (_FIRST, "ADJP"),
        (_LAST, "$ # NN NNS"),
        (_LAST, "QP CD RB RBR"),
    ],
    "ADVP WHADVP": [(_LAST, "RB RBR RBS WRB"), (_FIRST, "ADVP"), (_LAST, "IN RP JJ JJR JJS")],
    "QP": [(_FIRST, "$ #"), (_LAST, "CD"), (_LAST, "NN NNS")],
    "PRN RRC FRAG": [(_FIRST, "S SINV VP"), (_FIRST, "NP ADJP PP SBAR")],
    "CONJP": [(_FIRST, "CC"), (_LAST, "RB IN")],
}
_RULES = {
    phrase: [(direction, frozenset(labels.split())) for direction, labels in searches]
    for phrases, searches in _SEARCHES.items()
    for phrase in phrases.split()
}


def find_heads(tags: Sequence[str], constituents: Sequence[Span]) -> list[int]:
    """Each word's head. `constituents` are in the order of `Sentence.constituents`, and the first has every word."""
    heads = [ROOT] * len(tags)
    # By first word: the label, head word and end of the largest phrase so far.
    built = [(tag, position, position + 1) for position, tag in enumerate(tags)]
    for start, end, label in reversed(constituents):
        labels, words, position = [], [], start
        while position < end:
            child, word, position = built[position]
            labels.append(child)
            words.append(word)
        head = words[head_child(label, tuple(labels))]
        for word in words:
            heads[word] = head
        heads[head] = ROOT
        built[start] = label, head, end
    return heads


@lru_cache(maxsize=65536)
def head_child(phrase: str, children: tuple[str, ...]) -> int:
    """Which of a phrase's children, given by their labels or tags, is its head."""
    first_conjunct = next((n for n, child in enumerate(children) if n and child in ("CC", "CONJP")), len(children))
    if children[-1].startswith("NN") and first_conjunct < len(children) - 2:  # "the oil and gas fields"
        first_conjunct = len(children)
    for limit in (first_conjunct, len(children)):
        for direction, labels in _RULES.get(phrase, ()):
            for n in range(limit)[::direction]:
                if children[n] in labels:
                    return n
    return next((n for n, child in enumerate(children) if child not in PUNCTUATION), 0)


def span_head(syntax: Syntax, start: int, end: int) -> int:
    """The word whose head is outside the span. A span that is no phrase has several, and this takes the main one."""
    heads, tags = syntax.heads, syntax.tags
    tops = [word for word in range(start, end) if not start <= heads[word] < end]
    if len(tops) == 1:
        return tops[0]
    tops = [word for word in tops if tags[word] not in PUNCTUATION and tags[word] != "CC"] or tops
    # Words before a noun, as in "the new [selling] point", lean on the last of them.
    return tops[-1] if heads[tops[0]] >= end and tags[heads[tops[0]]].startswith("N") else tops[0]
