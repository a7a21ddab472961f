"""Give a corpus VerbNet roles and frame elements. Nothing is dropped: every predicate ends with a status."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa

from semlink.align.label_predicate import Labeller
from semlink.align.place_instances import check_source_ids, outcome_table, place_instances, set_aside_misaligned
from semlink.align.verbs import find_verbs, without_labels
from semlink.io.errors import InputError
from semlink.io.memory import many_records
from semlink.lexicon.lookup import Lexicon
from semlink.records import Sentence
from semlink.review.cases import Case, list_cases
from semlink.review.fit import check_decisions
from semlink.review.forecast import Forecast
from semlink.review.names import check_names
from semlink.review.overrides import Overrides, read_overrides

ROLE_SOURCES = ("instances", "maps", "instances+maps", "none", "given")


@dataclass(frozen=True)
class Labelled:
    sentences: list[Sentence]
    tables: dict[str, pa.Table] = field(default_factory=dict)
    cases: list[Case] = field(default_factory=list)


@many_records()
def label_corpus(
    sentences: Sequence[Sentence],
    lexicon: Lexicon | None,
    roles: str,
    overrides: Path | None = None,
    id_files: Mapping[str, Path] | None = None,
    provisional: bool = True,
) -> Labelled:
    """`sentences` are left as they are. The `ood` split has no instances, so it is always labelled from the maps.

    `id_files` are the source id files by split, for naming one that looks shifted. `provisional` says whether
    the role tasks take provisional labels, which decides whether a review case adds rows or confirms them.
    """
    if roles not in ROLE_SOURCES:
        raise InputError(f"{roles!r} is not a source of roles", f"Use one of: {', '.join(ROLE_SOURCES)}.")
    decided = read_overrides(overrides) if overrides else Overrides()
    if roles in ("none", "given"):
        for decision in decided.decisions.values():
            problem = "this corpus takes no labels from SemLink, so there is nothing to decide"
            raise decided.fault(decision.row, problem, "Remove `overrides` from the study, or change `roles`.")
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
    placed = set_aside_misaligned(placed)
    labeller, verbs = Labeller(lexicon), list(find_verbs(corpus, placed, roles, decided))
    for verb in verbs:
        verb.label(labeller)
    check_decisions(decided, corpus, placed, lexicon)
    check_names(decided, lexicon)
    tables = {"instances": outcome_table(lexicon.annotations, placed)} if roles != "maps" else {}
    return Labelled(corpus, tables, list_cases(verbs, placed, lexicon, Forecast(labeller, provisional)))


def _without_labels(sentence: Sentence) -> Sentence:
    return replace(sentence, predicates=list(map(without_labels, sentence.predicates)))
