"""Put verbs that another annotation of a sentence mentions on the sentence's own predicates.

The two count words differently, so a mention's terminal is only a hint. Each possible pair gets a score, and the
order-keeping pairing with the highest total wins. A mention is placed only if every pairing that treats it otherwise
is worse by `MARGIN`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from semlink.lexicon.spellings import is_verb_tag, roleset_lemma, without_particle
from semlink.records import Predicate, Sentence

ALIGNED = "aligned"
AMBIGUOUS = "ambiguous"  # another pairing is about as good
DISPLACED = "displaced"  # its candidates fit other mentions better, or lie out of order
WEAK = "weak-evidence"  # a predicate has its lemma, and too little else speaks for it
NO_CANDIDATE = "no-candidate"

# Scores are in words: each word between a terminal and a position costs one.
SAME_LEMMA = 40
SAME_ROLESET = 12
LABEL_DIFFERS = 4
NOT_A_VERB = 44
MARGIN = 3


@dataclass(frozen=True, slots=True)
class Mention:
    terminal: int
    roleset: str
    lemma: str
    labels: frozenset[str]  # numbered arguments, such as "A0"
    all_labels: bool = False  # True if `labels` lists every numbered argument, so that a further one is evidence


@dataclass(frozen=True, slots=True)
class Placement:
    position: int | None
    status: str
    candidates: tuple[int, ...] = ()  # the predicates that have the mention's lemma, best first


def pair_score(mention: Mention, predicate: Predicate, lemma: str) -> int | None:
    """The evidence that `mention` is `predicate`, whose word has `lemma`. None if they are different words."""
    roleset = predicate.roleset or ""
    names = (lemma.lower(), roleset_lemma(roleset))
    if mention.lemma.lower() not in names and roleset_lemma(mention.roleset) not in names:
        return None
    labels = {argument.pb for argument in predicate.numbered}
    differing = mention.labels ^ labels if mention.all_labels else mention.labels - labels
    return (
        SAME_LEMMA
        + SAME_ROLESET * (without_particle(roleset) == without_particle(mention.roleset))
        - LABEL_DIFFERS * len(differing)
        - NOT_A_VERB * (not predicate.is_verb)
        - abs(mention.terminal - predicate.position)
    )


def place(mentions: Sequence[Mention], sentence: Sentence) -> list[Placement]:
    """One placement for each mention, in the order given."""
    order = sorted(range(len(mentions)), key=lambda index: mentions[index].terminal)
    found = [_scores(mentions[index], sentence) for index in order]
    placements = dict(zip(order, choose(found), strict=True))
    return [placements[index] for index in range(len(mentions))]


def choose(scores: Sequence[dict[int, int]]) -> list[Placement]:
    """Decide for mentions in sentence order, each given as the scores of its candidate positions."""
    positions = sorted({position for row in scores for position in row})
    before = _best_totals(scores, positions)
    after = [row[::-1] for row in _best_totals(scores[::-1], positions[::-1])[::-1]]
    placements = []
    for i, row in enumerate(scores):
        candidates = tuple(sorted(row, key=lambda position: -row[position]))
        left_out = max(a + b for a, b in zip(before[i], after[i + 1], strict=True))
        totals = sorted(
            ((before[i][j] + row[p] + after[i + 1][j + 1], p) for j, p in enumerate(positions) if p in row),
            reverse=True,
        )
        if not row:
            status = NO_CANDIDATE
        elif row[candidates[0]] < MARGIN:
            status = WEAK
        elif left_out - totals[0][0] >= MARGIN:
            status = DISPLACED
        elif totals[0][0] - max([left_out, *(total for total, _ in totals[1:])]) < MARGIN:
            status = AMBIGUOUS
        else:
            status = ALIGNED
        placements.append(Placement(totals[0][1] if status == ALIGNED else None, status, candidates))
    return placements


def _scores(mention: Mention, sentence: Sentence) -> dict[int, int]:
    scores = {}
    nouns = []
    for predicate in sentence.predicates:
        score = pair_score(mention, predicate, sentence.gold.lemmas[predicate.position])
        if score is not None:
            scores[predicate.position] = score
            if not predicate.is_verb:
                nouns.append(predicate.position)
    if nouns and _has_unmarked_verb(sentence, mention.lemma):
        scores |= {position: min(scores[position], 0) for position in nouns}
    return scores


def _has_unmarked_verb(sentence: Sentence, lemma: str) -> bool:
    """Whether a verb that the corpus did not mark as a predicate explains the mention better than a wrong tag does."""
    marked = {predicate.position for predicate in sentence.predicates}
    return any(
        is_verb_tag(tag) and word_lemma.lower() == lemma.lower() and position not in marked
        for position, (word_lemma, tag) in enumerate(zip(sentence.gold.lemmas, sentence.gold.tags, strict=True))
    )


def _best_totals(scores: Sequence[dict[int, int]], positions: Sequence[int]) -> list[list[int]]:
    """`[i][j]` is the best total that the first i mentions reach on the first j positions."""
    table = [[0] * (len(positions) + 1)]
    for row in scores:
        above, totals = table[-1], [0]
        for j, position in enumerate(positions):
            totals.append(max(totals[j], above[j + 1], above[j] + row.get(position, 0)))
        table.append(totals)
    return table
