"""Which scores the report quotes, and what it calls them."""

import pandas as pd

from probing.report.wording import METRIC_NAMES
from probing.stats.metrics import MAIN_METRICS
from probing.stats.results import on_split, where


def quoted(rows: pd.DataFrame) -> pd.DataFrame:
    """Each task's main metric, on test where there is one, since dev chose the epoch."""
    return on_split(rows[rows.metric.isin(MAIN_METRICS)], "test", "dev", "ood")


def unitless(rows: pd.DataFrame) -> pd.DataFrame:
    """Like `quoted`, with R² for MSE, since other labels may be numbers in other units."""
    return on_split(rows[rows.metric.isin(["accuracy", "r2"])], "test", "dev", "ood")


def one_metric(rows: pd.DataFrame) -> pd.DataFrame:
    """For one axis: accuracy, unless every task is a regression."""
    return where(rows, metric=min(set(rows.metric) & set(MAIN_METRICS), default=None, key=MAIN_METRICS.index))


def score_name(rows: pd.DataFrame) -> str:
    """Such as "test accuracy", for rows of one split."""
    return f"{rows.split.iloc[0]} {' or '.join(METRIC_NAMES[metric] for metric in sorted(set(rows.metric)))}"


def as_leads(rows: pd.DataFrame) -> pd.DataFrame:
    """Contrasts, turned where less is better, so that above zero is ahead."""
    turned = rows.assign(difference=-rows.difference, low=-rows.high, high=-rows.low)
    return turned.where(rows.metric == "mse", rows)
