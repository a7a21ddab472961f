"""One comparison's results as a reader meets them: the split to quote, and what the tagger was given."""

from typing import Any

import pandas as pd

from probing.report.wording import estimate
from probing.stats.names import slug
from probing.stats.results import Results, where
from probing.tagger.role_sets import COMPARISONS, REFERENCE, THEMATIC
from probing.tagger.tables import COLUMNS, PREFIXES, table_name

# The settings that decide which role set is the more robust.
LOSSES = {
    "no-sense": "without the sense",
    "no-filter": "without the filter",
    "no-verb": "without the verb",
    "unseen-verbs": "on unseen verbs",
    "ood": "out of domain",
}


class Findings:
    """For one kind of argument. Scores are from the test split, or from dev where a corpus has none."""

    def __init__(self, results: Results, corpus: str, kind: str, comparison: str) -> None:
        self.corpus, self.kind, self.comparison = corpus, kind, comparison
        self.formalisms = COMPARISONS[comparison]
        scores, differences, self.draws, self.notes = (
            results.table(table_name(kind, table), corpus=corpus, comparison=comparison) for table in COLUMNS
        )
        tested = where(self.notes, topic="propositions", subject="used", split="test")["count"].sum()
        self.split = "test" if tested else "dev"
        self.scores, self.differences = (
            table[table.split != "dev"] if tested else table for table in (scores, differences)
        )
        self._scores = {(row.setting, row.formalism, row.scope): row for row in self.scores.itertuples()}

    def score(self, setting: str, formalism: str, scope: str = "all") -> Any:
        return self._scores.get((setting, formalism, scope))

    def difference(self, kind: str, setting: str, formalism: str = THEMATIC, scope: str = "all") -> Any:
        return _first(where(self.differences, kind=kind, setting=setting, formalism=formalism, scope=scope))

    def share(self, topic: str, **equal: str) -> float | None:
        note = _first(where(self.notes, **{"topic": topic, "split": self.split} | equal))
        return float(note["count"] / note.total) if note is not None and note.total else None

    def text(self, topic: str, **equal: str) -> str | None:
        note = _first(where(self.notes, topic=topic, **equal))
        return None if note is None else note.text

    def file_stem(self, *parts: str) -> str:
        return slug(*PREFIXES[self.kind].split("_"), *parts)

    @property
    def place(self) -> str:
        return f"the {self.kind} of {self.corpus}"

    @property
    def trees(self) -> str:
        names = {"gold": "gold trees", "predicted": "predicted trees", "unstated": "trees of unstated origin"}
        used = {note.split: names[note.text] for note in where(self.notes, topic="syntax").itertuples()}
        if len(set(used.values())) == 1:
            return used["train"]
        return ", ".join(f"{origin} in {split}" for split, origin in used.items())

    @property
    def conditions(self) -> str:
        return "" if self.scores.empty else f"Scored on the {self.kind} of {self.split}, with {self.trees}."

    @property
    def domain_shift(self) -> str:
        """What `ood` was tested on and how that was labelled. Empty if it was not run."""
        if self.score("ood", REFERENCE) is None:
            return ""
        if genre := self.text("held-out-genre"):
            return f"Out of domain is the genre {genre}, left out of training and labelled like the rest."
        mapped = self.share("map-labelled", split="ood")
        source = "come from the maps, not from annotated instances" if mapped else "are not derived from the maps"
        labels = f", whose VerbNet labels {source}" if THEMATIC in self.formalisms else ""
        return f"Out of domain is the corpus's ood split{labels}."


def _first(rows: pd.DataFrame) -> Any:
    return None if rows.empty else rows.iloc[0]


def all_findings(results: Results) -> list[Findings]:
    """Every corpus, kind and comparison, skipped ones included. Spans come first, since the paper scores those."""
    kinds = [kind for kind in reversed(PREFIXES) if results.has(table_name(kind, "notes"))]
    keys = [
        (corpus, kind, comparison)
        for kind in kinds
        for corpus, comparison in results.table(table_name(kind, "notes"))[["corpus", "comparison"]]
        .drop_duplicates()
        .to_numpy()
    ]
    corpora = [corpus.name for corpus in results.overview.corpora]
    return [Findings(results, *key) for corpus in corpora for key in keys if key[0] == corpus]


def signed(difference: Any) -> str | None:
    return None if difference is None else estimate(difference.difference, difference.low, difference.high, signed=True)


def direction(difference: Any) -> int:
    """1 or -1 if the interval lies to one side of zero, else 0."""
    return int(difference.low > 0) - int(difference.high < 0)
