"""How numbers and lists are written in tables and sentences."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

MISSING = "–"
METRIC_NAMES = {"accuracy": "accuracy", "macro_f1": "macro F1", "mse": "MSE", "r2": "R²"}


def number(value: float, digits: int = 3, signed: bool = False) -> str:
    return MISSING if pd.isna(value) else f"{value:{'+' if signed else ''}z.{digits}f}".replace("-", "−")


def estimate(value: float, low: float, high: float, digits: int = 3, signed: bool = False) -> str:
    point, start, end = (number(part, digits, signed) for part in (value, low, high))
    return point if pd.isna(low) else f"{point} [{start}, {end}]"


def spread(mean: float, deviation: float, digits: int = 2) -> str:
    return number(mean, digits) + ("" if pd.isna(deviation) else f" ± {number(deviation, digits)}")


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def percent(share: float) -> str:
    """Only all is 100%."""
    return "99.9%" if 0.999 < share < 1 else f"{share:.1%}"


def difference(row: Any, digits: int = 3) -> str:
    """Of a row that has `difference`, `low` and `high`."""
    return estimate(row.difference, row.low, row.high, digits, signed=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def gathered(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """For each distinct first item, its second ones as a list in words."""
    groups: dict[str, list[str]] = {}
    for key, item in pairs:
        groups.setdefault(key, []).append(item)
    return {key: listed(items) for key, items in groups.items()}
