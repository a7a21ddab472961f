"""Give a corpus VerbNet roles and frame elements. Nothing is dropped: every predicate ends with a status."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa

from semlink.align.label_predicate import Labeller, combine
from semlink.align.monotone import AMBIGUOUS
from semlink.align.place_instances import REJECTED, Placed, check_source_ids, outcome_table, place_instances
from semlink.io.errors import InputError
from semlink.lexicon.links import OVERRIDE
from semlink.lexicon.lookup import Lexicon
from semlink.lexicon.spellings import NO_FRAME
from semlink.records import Argument, Predicate, Sentence
from semlink.review.cases import Case, list_cases
from semlink.review.overrides import Overrides, read_overrides
from semlink.review.stale import check_decisions

ROLE_SOURCES = ("instances", "maps", "instances+maps", "none", "given")

# A predicate's status, beside ALIGNED, AMBIGUOUS, OVERRIDE and REJECTED.
MAPPED = "mapped"
NOT_A_VERB = "not-a-verb"
NO_INSTANCE = "no-instance"
NO_MAP = "no-map"


@dataclass(frozen=True)
class Labelled:
    sentences: list[Sentence]
    tables: dict[str, pa.Table] = field(default_factory=dict)
    cases: list[Case] = field(default_factory=list)


def label_corpus(
    sentences: Sequence[Sentence],
    lexicon: Lexicon | None,
    roles: str,
    overrides: Path | None = None,
    id_files: Mapping[str, Path] | None = None,
) -> Labelled:
    """`sentences` are left as they are. The `ood` split has no instances, so it is always labelled from the maps.

    `id_files` are the source id files by split, for naming one that looks shifted.
    """
    if roles not in ROLE_SOURCES:
        raise InputError(f"{roles!r} is not a source of roles", f"Use one of: {', '.join(ROLE_SOURCES)}.")
    decided = read_overrides(overrides) if overrides else Overrides()
    if roles in ("none", "given"):
        for decision in decided.decisions.values():
            problem = "this corpus takes no labels from SemLink, so there is nothing to decide"
            raise decided.fault(decision, problem, "Remove `overrides` from the study, or change `roles`.")
        return Labelled(list(sentences) if roles == "given" else [_without_labels(s) for s in sentences])
    if lexicon is None:
        raise InputError(f'roles = "{roles}" needs SemLink', "Pass a Lexicon.")
    if roles != "maps" and not lexicon.annotations:
        remedy = 'Name a whole one as `instances` under [semlink], or set roles = "maps" to do without.'
        raise InputError(f'SemLink\'s instance file is empty, and roles = "{roles}" needs it', remedy)
    corpus = [_without_labels(sentence) for sentence in sentences]
    placed = place_instances(corpus, lexicon.annotations, decided) if roles != "maps" else []
    check_source_ids(placed, id_files or {})
    if roles != "maps" and not placed and any(p.is_verb for s in corpus if s.split != "ood" for p in s.predicates):
        raise InputError(
            f"no SemLink instance is about a sentence of this corpus, whose first id is {corpus[0].id!r}",
            'Give `source_ids` that read like wsj_0001.mrg:0, or set roles = "maps".',
        )
    _label_predicates(corpus, placed, Labeller(lexicon), roles, decided)
    check_decisions(decided, corpus, placed, lexicon)
    tables = {"instances": outcome_table(lexicon.annotations, placed)} if roles != "maps" else {}
    return Labelled(corpus, tables, list_cases(corpus, placed, lexicon))


def _without_labels(sentence: Sentence) -> Sentence:
    predicates = [
        Predicate(
            p.position, p.roleset, p.is_verb, [Argument(argument.position, argument.pb) for argument in p.arguments]
        )
        for p in sentence.predicates
    ]
    return replace(sentence, predicates=predicates)


def _label_predicates(
    corpus: Sequence[Sentence], placed: Sequence[Placed], labeller: Labeller, roles: str, decided: Overrides
) -> None:
    owners = {(item.sentence.split, item.sentence.id, item.placement.position): item for item in placed}
    suitors = defaultdict(list)
    for item in placed:
        for position in item.placement.candidates if item.placement.status == AMBIGUOUS else ():
            suitors[item.sentence.split, item.sentence.id, position].append(item.annotation.instance)
    for sentence in corpus:
        use_maps = roles != "instances" or sentence.split == "ood"
        for predicate in sentence.predicates:
            key = (sentence.split, sentence.id, predicate.position)
            owner = owners.get(key)
            if owner:
                predicate.is_verb = True  # SemLink annotates verbs only, so any other tag is wrong
                predicate.semlink_terminal = owner.annotation.instance.terminal
            elif not predicate.is_verb:
                predicate.status = NOT_A_VERB
                continue
            decision = combine(
                decided.get(predicate.roleset), decided.get(owner.annotation.instance.case) if owner else None
            )
            if decision.reject:
                predicate.status = REJECTED
                continue
            no_frame = any(instance.frame == NO_FRAME for instance in suitors.get(key, ()))
            labeller.label(predicate, owner.annotation if owner else None, use_maps, decision, no_frame)
            if decision.gives_labels:
                predicate.status = OVERRIDE
            elif owner:
                predicate.status = owner.placement.status
            elif use_maps:
                predicate.status = MAPPED if predicate.vn_class or predicate.fn_frame else NO_MAP
            else:
                predicate.status = AMBIGUOUS if key in suitors else NO_INSTANCE
