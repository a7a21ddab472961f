"""Further annotation of a corpus's sentences, from files of its own. What does not join is counted."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from unicodedata import normalize

from semlink.io.errors import InputError
from semlink.readers import conllu
from semlink.readers.brackets import Grid, read_grids
from semlink.readers.files import SplitFiles
from semlink.records import Predicate, Sentence, Span
from semlink.text import decode_lines, read_lines, read_members

JOINED = "joined"
NOT_IN_SOURCE = "not-in-source"
NOT_IN_CORPUS = "not-in-corpus"
WORDS_DIFFER = "words-differ"
PREDICATE_DIFFERS = "predicate-differs"

_SKELETON_SUFFIX = ".gold_skel"
_PARSE, _ROLESET, _FIRST_PREDICATE = 5, 7, 8
_SKELETON_REMEDY = (
    "Use PropBank's own files: propbank-skel has the columns document, sentence, number, [WORD], tag, parse, "
    "frame file, roleset, and one for each predicate."
)


class Outcome(NamedTuple):
    split: str | None  # None for what only the joined files have
    unit: str
    reason: str


def join_trees(sentences: Sequence[Sentence], name: str, paths: Sequence[Path]) -> Counter[Outcome]:
    """Give each sentence `trees[name]` from the CoNLL-U files, if they have its sent_id with the same words."""
    trees = {}
    for path in paths:
        for other in conllu.read(SplitFiles(str(path), path)):  # so that a sentence without an id matches none
            if (key := _key(other)) in trees:
                remedy = f"Name files for the trees `{name}` that hold each sentence once."
                raise InputError(f"there is a second tree for {other.id!r}", remedy, path)
            trees[key] = other.gold
    their_ids, our_ids = {key[0] for key in trees}, {sentence.id for sentence in sentences}
    counts = Counter(Outcome(None, "sentence", NOT_IN_CORPUS) for key in trees if key[0] not in our_ids)
    for sentence in sentences:
        if tree := trees.get(_key(sentence)):
            sentence.trees[name] = tree
        reason = JOINED if tree else WORDS_DIFFER if sentence.id in their_ids else NOT_IN_SOURCE
        counts[Outcome(sentence.split, "sentence", reason)] += 1
    _check_some_join(
        counts, sentences, paths[0], "Name CoNLL-U files with the corpus's own `# sent_id` lines and words."
    )
    return counts


def join_spans(sentences: Sequence[Sentence], paths: Sequence[Path]) -> Counter[Outcome]:
    """Give sentences their trees and spans from PropBank's skeletons, which have no words. Heads and labels stay."""
    our_ids = {sentence.id for sentence in sentences}
    skeletons = {}
    counts: Counter[Outcome] = Counter()
    for grid in _read_skeletons(paths):
        grid.require_width(_FIRST_PREDICATE)
        if (name := _sent_id(grid)) in skeletons:
            raise grid.error(f"there is a second skeleton for {name!r}", remedy="Name each file once.")
        if name in our_ids:
            spans = grid.propositions(_ROLESET, _FIRST_PREDICATE)
            skeletons[name] = grid.tree(_PARSE), {(at, grid.rows[at][_ROLESET]): spans[at] for at in spans}
        else:
            counts[Outcome(None, "sentence", NOT_IN_CORPUS)] += 1
    for sentence in sentences:
        tree, propositions = skeletons.get(sentence.id, (None, {}))
        reason = _fit(sentence, tree, propositions.keys())
        counts[Outcome(sentence.split, "sentence", reason)] += 1
        if reason != JOINED:
            counts[Outcome(sentence.split, "predicate", reason)] += len(sentence.predicates)
            continue
        sentence.constituents = tree
        for predicate in sentence.predicates:
            if (found := propositions.get((predicate.position, predicate.roleset or ""))) is not None:
                _give_spans(predicate, found)
            counts[Outcome(sentence.split, "predicate", PREDICATE_DIFFERS if found is None else JOINED)] += 1
        joined = sum(predicate.spans is not None for predicate in sentence.predicates)
        counts[Outcome(None, "predicate", NOT_IN_CORPUS)] += len(propositions) - joined
    _check_some_join(
        counts, sentences, paths[0], "Name this corpus's skeletons, and keep its `# sent_id` lines or source ids."
    )
    return +counts


def skeletons_in(folder: Path) -> list[Path]:
    return sorted(folder.rglob(f"[!.]*{_SKELETON_SUFFIX}"))


def _key(sentence: Sentence) -> tuple[str, str]:
    return sentence.id, normalize("NFC", "\t".join(sentence.words))


def _check_some_join(counts: Counter[Outcome], sentences: Sequence[Sentence], path: Path, remedy: str) -> None:
    if not any(outcome.reason == JOINED for outcome in counts):
        problem = f"no sentence here has the id and the words of one in the corpus, whose first is {sentences[0].id!r}"
        raise InputError(problem, remedy, path)


def _read_skeletons(paths: Sequence[Path]) -> Iterator[Grid]:
    for path in paths:
        if path.suffix == _SKELETON_SUFFIX:
            yield from read_grids(read_lines(path), path, _SKELETON_REMEDY)
            continue
        # PropBank's archive has other corpora with the same suffix.
        for member, content in read_members(path, f"*ewt/*{_SKELETON_SUFFIX}"):
            name = f"{path}/{member}"
            yield from read_grids(decode_lines(BytesIO(content), name), name, _SKELETON_REMEDY)


def _sent_id(grid: Grid) -> str:
    """Sentence 0 of google/ewt/GENRE/00/NAME.xml is GENRE-NAME-0001, and that of nw/wsj/00/NAME is NAME.mrg:0."""
    document, number = PurePosixPath(grid.rows[0][0]), grid.rows[0][1]
    if not (number.isdecimal() and len(number) < 10):
        raise grid.error(f"column 2 holds {number[:40]!r}, which is not a sentence's number")
    if "ewt" not in document.parts:
        return f"{document.name}.mrg:{int(number)}"
    return f"{document.parent.parent.name}-{document.name.removesuffix('.xml')}-{int(number) + 1:04d}"


def _fit(sentence: Sentence, tree: list[Span] | None, predicates: Set[tuple[int, str]]) -> str:
    """Without words, only its length and its predicates show that a skeleton is this sentence's."""
    if tree is None:
        return NOT_IN_SOURCE
    if tree[0].end != len(sentence.words):
        return WORDS_DIFFER
    ours = {(predicate.position, predicate.roleset) for predicate in sentence.predicates}
    return PREDICATE_DIFFERS if ours and ours.isdisjoint(predicates) else JOINED


def _give_spans(predicate: Predicate, spans: list[Span]) -> None:
    predicate.spans = spans
    for argument in predicate.arguments:
        around = (
            span[:2] for span in spans if span.label == argument.pb and span.start <= argument.position < span.end
        )
        argument.span = next(around, None)
