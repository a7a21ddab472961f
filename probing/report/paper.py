"""The values that Kuznetsov and Gurevych (2020) publish, by language, as they print them."""

from collections.abc import Mapping

from probing.overview import CorpusInfo
from probing.stats.names import PROTO_ROLES, ROLE_TASKS, WORD_TASKS

Published = Mapping[str, Mapping[str, str]]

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


def ours(corpus: CorpusInfo) -> str:
    return f"ours, {corpus.name}"


def heading(corpus: CorpusInfo) -> str:
    return f"paper, {corpus.language}" + ("" if corpus.is_papers else "†")


def beside(corpus: CorpusInfo, published: Published, key: str) -> dict[str, str | None]:
    """The paper's cell for this corpus's language."""
    return {heading(corpus): published.get(corpus.language or "", {}).get(key)}


def footnote(corpora: tuple[CorpusInfo, ...]) -> str:
    """The end of a caption: whose values those are, and which come from another corpus."""
    shown = [corpus for corpus in corpora if corpus.language in CORPORA]
    others = dict.fromkeys(CORPORA[str(corpus.language)] for corpus in shown if not corpus.is_papers)
    source = " The paper is Kuznetsov and Gurevych (2020)." if shown else ""
    return source + (f" †From another corpus ({'; '.join(others)}), so not directly comparable." if others else "")
