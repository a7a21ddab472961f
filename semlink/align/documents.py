"""Find documents whose sentences are numbered otherwise than in the source that refers to them.

There a common verb such as "say" would still find a namesake, and give it the labels of another sentence's verb.
"""

import re
from collections import defaultdict
from collections.abc import Iterable

from semlink.align.monotone import NO_CANDIDATE, Placement
from semlink.records import Sentence

MISALIGNED = "document-misaligned"

# In a run of mentions, each one whose verb its sentence lacks counts for a shift and each other one against it.
_LACKING, _FOUND, _SHIFTED = 3, -2, 12
_SHIFTED_TO_THE_END = 4  # a shift that is never undone leaves less evidence the later it starts


def document_of(sentence: Sentence) -> str:
    return sentence.id.rpartition(":")[0] or sentence.id


def find_misaligned(mentions: Iterable[tuple[Sentence, str, Placement]]) -> set[str]:
    """From each mention's sentence, lemma and placement, in corpus order."""
    lacking = defaultdict(list)
    for sentence, lemma, placement in mentions:
        if sentence.predicates:  # some corpora give lemmas only where they annotate
            is_lacking = placement.status == NO_CANDIDATE and not _has_word(sentence, lemma.lower())
            lacking[document_of(sentence)].append(is_lacking)
    return {document for document, marks in lacking.items() if _is_shifted(marks)}


def _has_word(sentence: Sentence, lemma: str) -> bool:
    """Whether the verb is there without being a predicate, perhaps with no lemma or inside a compound."""
    stem = re.compile(rf"\b{re.escape(lemma[:-1] if len(lemma) > 3 and lemma[-1] in 'ey' else lemma)}", re.IGNORECASE)
    return lemma in map(str.lower, sentence.gold.lemmas) or stem.search(" ".join(sentence.words)) is not None


def _is_shifted(lacking: list[bool]) -> bool:
    score = 0
    for is_lacking in lacking:
        score = max(0, score + (_LACKING if is_lacking else _FOUND))
        if score >= _SHIFTED:
            return True
    return score >= _SHIFTED_TO_THE_END
