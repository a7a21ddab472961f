"""The names and columns of the tagger's tables."""

from collections.abc import Iterable

import pandas as pd

PREFIXES = {"heads": "rolesets", "spans": "rolesets_spans"}


def _columns(**names: str) -> dict[str, str]:
    return {column: dtype for dtype, columns in names.items() for column in columns.split()}


# Every table starts with `corpus` and `comparison`.
COLUMNS = {
    "scores": _columns(
        str="setting formalism split scope",
        int64="correct excess missed",
        float64="precision recall f1 f1_low f1_high",
        bool="by_construction",
    )
    | _columns(str="scope_kind"),
    "differences": _columns(str="kind setting reference formalism split scope", float64="difference low high"),
    "draws": _columns(
        int64="draw training_size test_size training_verb_count test_verb_count",
        str="training_verbs test_verbs formalism",
        float64="f1",
    ),
    "notes": _columns(str="topic subject split", Int64="count total") | _columns(str="text"),
}


def table_name(kind: str, table: str) -> str:
    return PREFIXES[kind] if table == "scores" else f"{PREFIXES[kind]}_{table}"


def frame_of(table: str, rows: Iterable[tuple]) -> pd.DataFrame:
    types = _columns(str="corpus comparison") | COLUMNS[table]
    return pd.DataFrame(list(rows), columns=list(types)).astype(types)
