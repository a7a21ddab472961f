"""What a report is made of. Each part is plain data: drawing and typesetting come later, and see nothing else."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from io import BytesIO
from itertools import chain, count
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from probing.report.wording import MISSING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Conclusion = Literal["effect", "none", "open"]
_NUMERIC = re.compile(rf"{MISSING}|[-−+]?\d[\d,.]*(K|%)?( ?[\[±(].*)?")


@dataclass(frozen=True)
class Skipped:
    """A part that the study asked for and the data could not give. What does not apply is simply left out."""

    title: str
    reason: str


@dataclass(frozen=True, eq=False)
class Plot:
    name: str  # the stem of its three files; see `probing.stats.names.slug`
    title: str
    caption: str  # plots that follow each other with one caption are shown side by side
    data: pd.DataFrame
    draw: Callable[[pd.DataFrame], "Figure"]

    def figure(self) -> "Figure":
        """Drawn in the report's style, whatever the caller's matplotlib settings say."""
        from probing.report.figures.style import styled
        from probing.report.fonts import add_fallbacks

        with styled():
            return add_fallbacks(self.draw(self.data))

    def png(self) -> bytes:
        from probing.report.figures.style import styled

        with styled(), BytesIO() as file:
            self.figure().savefig(file, format="png")
            return file.getvalue()

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.png(), {"width": 460}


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


@dataclass(frozen=True)
class Answer:
    """One short answer in the report's opening."""

    place: str  # what it is about: a corpus, an encoder
    conclusion: Conclusion
    headline: str
    paragraphs: list[str] = field(default_factory=list)  # a few sentences, always shown
    details: list[str] = field(default_factory=list)  # folded
    caveats: list[str] = field(default_factory=list)
    plot: str | None = None  # the name of the one figure to show beside it


@dataclass(frozen=True)
class Question:
    title: str
    answers: list[Answer]
    tables: list[Table] = field(default_factory=list)
    folded: list[Answer] = field(default_factory=list)  # those that the tables sum up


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


def named_apart(item: Any, taken: set[str]) -> Any:
    """Number a figure or table whose file name is taken, as happens with the corpora `en.a` and `en-a`."""
    if not isinstance(item, Plot | Table):
        return item
    names = chain([item.name], (f"{item.name}-{number}" for number in count(2)))
    name = next(name for name in names if name not in taken)
    taken.add(name)
    return replace(item, name=name)
