"""The two kinds of argument. All else in the tagger is the same for both."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from probing.tagger.constituents import facts as constituent_facts
from probing.tagger.constituents import templates as constituent_templates
from probing.tagger.facts import Candidate, Facts
from probing.tagger.heads import facts as head_facts
from probing.tagger.heads import templates as head_templates
from probing.tagger.propositions import Proposition, Tagging
from probing.tagger.scoring import join_continuations
from semlink.corpus.role_sets import heads_in
from semlink.corpus.spans import spans_in
from semlink.records import Predicate, Sentence, Span


@dataclass(frozen=True)
class Kind:
    name: str  # a key of `tables.PREFIXES`
    has_tree: Callable[[Sentence], bool]
    arguments_in: Callable[[Predicate, str], list[Span] | None]
    describe: Callable[[Proposition], tuple[Facts, Sequence[Candidate]]]  # candidates in order, outer before inner
    templates: Sequence[tuple[str, ...]]
    least_count: int  # of a feature among the training arguments, for it to help label them
    as_scored: Callable[[Tagging], Tagging]


HEADS = Kind(
    "heads",
    lambda sentence: set((sentence.predicted or sentence.gold).deprels) != {"_"},
    heads_in,
    head_facts.describe,
    head_templates.TEMPLATES,
    2,
    list,
)
SPANS = Kind(
    "spans",
    lambda sentence: sentence.constituents is not None,
    spans_in,
    constituent_facts.describe,
    constituent_templates.TEMPLATES,
    1,
    join_continuations,
)
