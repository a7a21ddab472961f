"""A published claim, tested on our data."""

from collections.abc import Iterable
from dataclasses import dataclass

from probing.report.parts import Skipped, Table, table_of

HOLDS, FAILS, UNCLEAR, UNTESTABLE = "holds", "does not hold", "unclear", "cannot be tested on this corpus"


@dataclass(frozen=True)
class Claim:
    text: str  # in our words
    measure: str  # what decides it
    value: str | None  # that measure, or for an untestable claim what is lacking
    verdict: str


def above(low: float, high: float, bound: float = 0) -> str:
    """The verdict on "it is above `bound`", from the ends of an interval. No interval leaves it unclear."""
    return HOLDS if low > bound else FAILS if high <= bound else UNCLEAR


def every(verdicts: Iterable[str]) -> str:
    """The verdict on a claim that has several parts."""
    found = set(verdicts)
    return next((verdict for verdict in (FAILS, UNCLEAR, HOLDS) if verdict in found), UNTESTABLE)


def claim_table(name: str, title: str, caption: str, claims: Iterable[Claim]) -> Table | Skipped:
    records = ({"claim": c.text, "verdict": c.verdict, "measure": c.measure, "here": c.value} for c in claims)
    return table_of(name, title, caption, records, "none of them could be tested")
