"""A table as people read it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import pandas as pd

from probing.report.figures.style import Skipped
from probing.report.wording import MISSING

METRIC_NAMES = {"accuracy": "accuracy", "macro_f1": "macro F1", "mse": "MSE", "r2": "R²"}
_NUMERIC = re.compile(rf"{MISSING}|[-−+]?\d[\d,.]*(K|%)?( ?[\[±(].*)?")


@dataclass(frozen=True)
class Table:
    name: str  # the stem of its LaTeX file
    title: str
    caption: str
    header: list[str]
    rows: list[list[str]]

    @property
    def numeric(self) -> list[bool]:
        """Which columns to align on the right."""
        return [all(_NUMERIC.fullmatch(cell) for cell in column) for column in zip(*self.rows, strict=True)]


def table_of(
    name: str, title: str, caption: str, records: Iterable[Mapping[str, object]], otherwise: str = "it has no rows"
) -> Table | Skipped:
    """Columns come in the order first seen, and empty ones are left out. `otherwise` says why there is no row."""
    records = list(records)
    if not records:
        return Skipped(title, otherwise)
    columns = dict.fromkeys(column for record in records for column in record)
    header = [column for column in columns if any(_cell(record.get(column)) != MISSING for record in records)]
    return Table(name, title, caption, header, [[_cell(record.get(key)) for key in header] for record in records])


def _cell(value: object) -> str:
    return MISSING if pd.isna(value) else f"{value:,}" if isinstance(value, int) else str(value)
