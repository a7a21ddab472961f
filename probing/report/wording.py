"""How numbers and lists are written in tables and sentences."""

from collections.abc import Sequence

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
