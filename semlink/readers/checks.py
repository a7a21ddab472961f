"""What must hold of a corpus whichever reader made it."""

from collections.abc import Sequence
from itertools import combinations

from semlink.io.errors import InputError
from semlink.readers.files import SplitFiles
from semlink.records import ROOT, Sentence

MAX_SENTENCE_WORDS = 5_000
TOO_LONG = f"the sentence is longer than the limit of {MAX_SENTENCE_WORDS:,} words"


def find_bad_head(heads: Sequence[int]) -> tuple[int, str] | None:
    """The first word whose head is outside the sentence or leads back to it, and which of the two."""
    length = len(heads)
    for position, head in enumerate(heads):
        if not ROOT <= head < length:
            return position, f"is out of range in a sentence of {length} words"
    reached_from = [-1] * length
    for start in range(length):
        word = start
        while word != ROOT and reached_from[word] < 0:
            reached_from[word] = start
            word = heads[word]
        if word != ROOT and reached_from[word] == start:
            return word, "makes a cycle, which never reaches a root"
    return None


def check_sentences(sentences: Sequence[Sentence], files: SplitFiles) -> None:
    seen = set()
    for sentence in sentences:
        if sentence.id in seen:
            remedy = "Give each sentence of a split its own id."
            raise InputError(f"two sentences have the id {sentence.id!r}", remedy, files.path)
        seen.add(sentence.id)
        if problem := _fault(sentence, files.split):
            raise InputError(f"in {sentence.id!r}, {problem}", "Correct the file, or its reader.", files.path)


def check_splits_differ(parts: Sequence[tuple[SplitFiles, Sequence[Sentence]]]) -> None:
    for (first, firsts), (second, seconds) in combinations(parts, 2):
        if len(firsts) == len(seconds) and sorted(s.words for s in firsts) == sorted(s.words for s in seconds):
            problem = f"the {second.split} split has the same sentences as the {first.split} split ({first.path})"
            raise InputError(problem, "Name a different file for each split.", second.path)
        if first.source_ids and second.source_ids:
            words = {sentence.id: sentence.words for sentence in firsts}
            for sentence in seconds:
                if words.get(sentence.id, sentence.words) != sentence.words:
                    problem = f"the id {sentence.id!r} names another sentence in {first.source_ids}"
                    raise InputError(problem, "Give each split its own list of ids.", second.source_ids)


def _fault(sentence: Sentence, split: str) -> str | None:
    length = len(sentence.words)
    if sentence.split != split:
        return f"the split is {sentence.split!r} and not {split!r}"
    if not length or not all(sentence.words):
        return "a word is empty or there is none"
    if length > MAX_SENTENCE_WORDS:
        return TOO_LONG
    for syntax in filter(None, (sentence.gold, sentence.predicted)):
        columns = (syntax.lemmas, syntax.tags, syntax.features, syntax.heads, syntax.deprels)
        if any(len(column) != length for column in columns):
            return "the syntax does not have one value for each word"
        if bad := find_bad_head(syntax.heads):
            return f"the head of the word at position {bad[0]} {bad[1]} (positions count from 0, and a root has {ROOT})"
    if len({predicate.position for predicate in sentence.predicates}) != len(sentence.predicates):
        return "two predicates are on one word"
    for predicate in sentence.predicates:
        for position in (predicate.position, *(argument.position for argument in predicate.arguments)):
            if not 0 <= position < length:
                return f"a predicate or an argument is at position {position}, outside the {length} words"
    return None
