"""The values that Kuznetsov and Gurevych (2020) publish, by language, as they print them."""

from collections.abc import Collection, Mapping

from probing.overview import CorpusInfo
from probing.stats.names import PROTO_ROLES, WORD_TASKS
from probing.stats.results import Results
from tasks.comparisons import BUILT_IN_COMPARISONS

Published = Mapping[str, Mapping[str, str]]

COMPARISON = "roles"
ROLE_TASKS = BUILT_IN_COMPARISONS[COMPARISON].tasks
LEXICONS = {
    task: (key,)
    for comparison in BUILT_IN_COMPARISONS.values()
    for task, key in zip(comparison.tasks, ("palmer-2005", "schuler-2005", "baker-1998"), strict=True)
}
CORPORA = {"en": "CoNLL-2009 with SemLink", "de": "SR3de"}


def _column(keys: tuple[str, ...], values: str) -> dict[str, str]:
    return dict(zip(keys, values.split(), strict=True))


_SIZES = ("words", "sentences", "predicates", "arguments")
_TASKS = (*WORD_TASKS, *ROLE_TASKS)

SIZES = {"en": _column(_SIZES, "312.2K 11.3K 13.3K 23.9K"), "de": _column(_SIZES, "62.6K 2.8K 2.9K 5.5K")}
EXAMPLES = {
    "en": _column((*_TASKS, "nli"), "208.9K 177.2K 187.6K 312.2K 300.9K 23.9K 23.9K 23.9K 2.5K")
    | dict.fromkeys(PROTO_ROLES, "9.7K"),
    "de": _column((*_TASKS, "nli"), "46.9K 34.0K 35.7K 62.6K 59.8K 5.5K 5.5K 5.5K 2.5K"),
}
LABELS = {"en": _column(tuple(ROLE_TASKS), "5 23 189"), "de": _column(tuple(ROLE_TASKS), "10 29 300")}
SCORES = {
    "en": _column(_TASKS, "1.71 1.00 1.00 0.97 0.95 0.96 0.94 0.92")
    | _column(tuple(PROTO_ROLES), "1.12 0.87 0.79 0.47 0.66 1.29 0.87 0.61 0.83 1.24 0.77"),
    "de": _column(_TASKS, "2.48 1.00 1.00 0.97 0.95 0.71 0.73 0.59"),
}


def applies(results: Results, corpus: CorpusInfo | None = None) -> bool:
    """Whether the study, or that corpus of it, has any of the role tasks that the paper is about."""
    corpora = [corpus] if corpus else results.overview.corpora
    return any(task in ROLE_TASKS or task in PROTO_ROLES for each in corpora for task in results.tasks(each.name))


def numbered(results: Results, number: str, title: str) -> str:
    """A title, with its number in the paper where that applies."""
    return f"{number}. {title}" if applies(results) else title


def comparable(results: Results) -> tuple[CorpusInfo, ...]:
    """The corpora that have the paper's values beside theirs."""
    return tuple(each for each in results.overview.corpora if each.language in CORPORA and applies(results, each))


def heading(corpus: CorpusInfo) -> str:
    return f"paper, {corpus.language}" + ("" if corpus.is_papers else "†")


def beside(results: Results, corpus: CorpusInfo, ours: object, published: Published, key: str) -> dict[str, object]:
    """Our cell, and the paper's for this corpus's language."""
    if corpus not in comparable(results):
        return {corpus.name: ours}
    return {f"ours, {corpus.name}": ours, heading(corpus): published[str(corpus.language)].get(key)}


def footnote(results: Results, corpora: Collection[CorpusInfo]) -> str:
    """The end of a caption: whose values those are, and which come from another corpus."""
    shown = [corpus for corpus in comparable(results) if corpus in corpora]
    others = dict.fromkeys(CORPORA[str(corpus.language)] for corpus in shown if not corpus.is_papers)
    source = " The paper is Kuznetsov and Gurevych (2020)." if shown else ""
    return source + (f" †From another corpus ({'; '.join(others)}), so not directly comparable." if others else "")
