"""One comparison's results as a reader meets them: the split to quote, the caveats, and the paper's claims tested."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from probing.report.wording import estimate, listed
from probing.stats.names import FORMALISM_NAMES
from probing.stats.results import where
from probing.tagger.differences import DROPS
from probing.tagger.role_sets import COMPARISONS

MARGIN = 0.01  # of F1: a way of tagging that is at most this much worse is as effective


class Findings:
    """Scores are from the test split, or from dev where a corpus has none."""

    def __init__(self, results: Mapping[str, pd.DataFrame], corpus: str, comparison: str) -> None:
        self.corpus, self.comparison = corpus, comparison
        scores, differences, self.draws, self.notes = (
            where(results[f"rolesets{table}"], corpus=corpus, comparison=comparison)
            for table in ("", "_differences", "_draws", "_notes")
        )
        tested = where(self.notes, topic="propositions", subject="used", split="test")["count"].sum()
        self.split = "test" if tested else "dev"
        self.scores, self.differences = (
            table[table.split != "dev"] if tested else table for table in (scores, differences)
        )

    def score(self, setting: str, formalism: str, scope: str = "all") -> Any:
        return _first(where(self.scores, setting=setting, formalism=formalism, scope=scope))

    def difference(self, kind: str, setting: str, formalism: str = "vn", scope: str = "all") -> Any:
        return _first(where(self.differences, kind=kind, setting=setting, formalism=formalism, scope=scope))

    def share(self, topic: str, **equal: str) -> float | None:
        note = _first(where(self.notes, **{"topic": topic, "split": self.split} | equal))
        return float(note["count"] / note.total) if note is not None and note.total else None

    def text(self, topic: str, **equal: str) -> str | None:
        note = _first(where(self.notes, topic=topic, **equal))
        return None if note is None else note.text

    @property
    def syntax(self) -> str:
        used = {note.split: note.text for note in where(self.notes, topic="syntax").itertuples()}
        if len(set(used.values())) == 1:
            return f"{used['train']} syntax"
        return ", ".join(f"{kind} syntax in {split}" for split, kind in used.items())

    @property
    def domain_shift(self) -> str:
        """What `ood` was tested on and how that was labelled. Empty if it was not run."""
        if self.score("ood", "pb") is None:
            return ""
        if genre := self.text("held-out-genre"):
            return f"Out of domain is the genre {genre}, left out of training and labelled like the rest."
        mapped = self.share("map-labelled", split="ood")
        source = "come from the maps, not from annotated instances" if mapped else "are not derived from the maps"
        return f"Out of domain is the corpus's ood split, whose VerbNet labels {source}."


def _first(rows: pd.DataFrame) -> Any:
    return None if rows.empty else rows.iloc[0]


def all_findings(results: Mapping[str, pd.DataFrame]) -> list[Findings]:
    """Every corpus and comparison, skipped ones included."""
    keys = results["rolesets_notes"][["corpus", "comparison"]].drop_duplicates().query("comparison != 'pb'")
    return [Findings(results, *key) for key in keys.itertuples(index=False)]


def signed(difference: Any) -> str | None:
    return None if difference is None else estimate(difference.difference, difference.low, difference.high, signed=True)


def direction(difference: Any) -> int:
    """1 or -1 if the interval lies to one side of zero, else 0."""
    return int(difference.low > 0) - int(difference.high < 0)


class Claim(NamedTuple):
    text: str
    measure: str
    kind: str
    setting: str
    expected: int  # the difference's sign; 0 is "no worse than `MARGIN`"
    scope: str = "all"

    def verdict(self, difference: Any) -> str:
        if self.expected:
            return {1: "holds", 0: "undecided", -1: "reversed"}[direction(difference) * self.expected]
        return "holds" if difference.low >= -MARGIN else "fails" if difference.high < -MARGIN else "undecided"


_GAP, _EXTRA, _GAIN = "VerbNet less PropBank", "VerbNet's drop less PropBank's", "mapped less direct"
_LOSSES = {
    "no-sense": "without the sense",
    "no-filter": "without the filter",
    "no-verb": "without the verb",
    "unseen-verbs": "on unseen verbs",
    "papers-unseen-verbs": "on its verbs",
    "ood": "out of domain",
}
CLAIMS = (
    Claim("PropBank is easier to tag", _GAP, "gap", "no-sense", -1),
    *(Claim(f"VerbNet loses more {_LOSSES[setting]}", _EXTRA, "extra-drop", setting, 1) for setting in DROPS),
    Claim("PropBank is better on rare verbs", _GAP, "gap", "no-sense", -1, "0-49"),
    Claim("Mapping by the annotated class is as effective as direct tagging", _GAIN, "gain", "mapped-gold", 0),
    Claim("Mapping by the commonest class is as effective as direct tagging", _GAIN, "gain", "mapped-frequent", 0),
    Claim("Mapping is better out of domain", _GAIN, "gain", "mapped-ood", 1),
    Claim("Grouping the roles helps", "grouped less ungrouped", "gain", "grouped", 1),
    Claim("Mapping is as effective as tagging groups directly", _GAIN, "gain", "mapped-grouped", 0),
)


def answer(everything: Sequence[Findings]) -> list[str]:
    """One sentence for each corpus on which PropBank and VerbNet were compared. If none was, why not."""
    main = [findings for findings in everything if findings.comparison == "pb-vn"]
    return [_verdict(findings) for findings in [one for one in main if not one.scores.empty] or main]


def details(findings: Findings) -> list[str]:
    """What lies behind the answer. The comparison with FrameNet speaks only if it has something to add."""
    if findings.comparison != "pb-vn":
        return list(_robustness(findings, f"the verbs of {findings.corpus} that FrameNet covers too"))
    return [*_levels(findings), *_robustness(findings, findings.corpus), *_mapping(findings)]


def _extra_drops(findings: Findings) -> dict[int, list[Any]]:
    """How much more than PropBank the comparison's last role set loses in each setting, by its clear sign."""
    found: dict[int, list[Any]] = {1: [], -1: [], 0: []}
    for setting in DROPS:
        if (extra := findings.difference("extra-drop", setting, COMPARISONS[findings.comparison][-1])) is not None:
            found[direction(extra)].append(extra)
    return found


def _winner(drops: Mapping[int, list[Any]], name: str) -> str:
    if bool(drops[1]) == bool(drops[-1]):
        return "neither is shown to be the more robust"
    return f"{'PropBank' if drops[1] else name} is the more robust"


def _verdict(findings: Findings) -> str:
    if findings.scores.empty:
        return f"On {findings.corpus}, role sets could not be compared: {findings.text('skipped')}."
    drops = _extra_drops(findings)
    if not (total := sum(map(len, drops.values()))):
        return f"On {findings.corpus}, the tagger's settings give no answer: most are measured against no-sense."
    parts = []
    for sign, loser, other in ((1, "VerbNet", "PropBank"), (-1, "PropBank", "VerbNet")):
        if drops[sign]:
            most = max(drops[sign], key=lambda extra: abs(extra.difference))
            size = estimate(sign * most.difference, *sorted([sign * most.low, sign * most.high]))
            share = f"in {len(drops[sign])} of {total} settings, most " if total > 1 else ""
            parts.append(f"{loser} loses more F1 than {other} {share}{_LOSSES[most.setting]}, by {size}")
    reason = "; ".join(parts) or "in no setting do the losses of PropBank and VerbNet clearly differ"
    return f"On {findings.corpus}, {_winner(drops, 'VerbNet')}: {reason}."


def _levels(findings: Findings) -> Iterator[str]:
    if (gap := findings.difference("gap", "no-sense")) is not None:
        pb, vn = (findings.score("no-sense", formalism).f1 for formalism in ("pb", "vn"))
        yield (
            f"On {findings.corpus} ({findings.split}, {findings.syntax}), a tagger that is not given the verb's sense "
            f"reaches an F1 of {pb:.3f} with PropBank and {vn:.3f} with VerbNet, "
            f"{'a' if direction(gap) else 'no'} clear difference ({signed(gap)})."
        )


def _robustness(findings: Findings, place: str) -> Iterator[str]:
    name, drops = FORMALISM_NAMES[COMPARISONS[findings.comparison][-1]], _extra_drops(findings)
    more, less = (
        listed([f"{_LOSSES[extra.setting]} (by {abs(extra.difference):.3f})" for extra in drops[sign]])
        for sign in (1, -1)
    )
    alike = listed([_LOSSES[extra.setting] for extra in drops[0]])
    parts = [
        more and f"{name} loses more F1 than PropBank {more}",
        less and f"PropBank loses more F1 than {name} {less}",
        alike and f"the losses of PropBank and {name} do not clearly differ {alike}",
    ]
    if any(parts):
        yield f"On {place}, {_winner(drops, name)}: {'; '.join(filter(None, parts))}."


def _mapping(findings: Findings) -> Iterator[str]:
    parts, given = [], ""
    for setting, condition in (("mapped-frequent", "in domain"), ("mapped-ood", _LOSSES["ood"])):
        if (gain := findings.difference("gain", setting)) is not None:
            verdict = {1: "better", 0: "not clearly different", -1: "worse"}[direction(gain)]
            parts.append(f"{verdict} {condition} ({signed(gain)})")
            if findings.score(setting, "vn").by_construction:
                given = given or condition
    if parts:
        labels = "the gold VerbNet labels" if given == "in domain" else "the gold VerbNet labels out of domain"
        caveat = f"; {labels} come from the maps too, so the mapping is right by construction" if given else ""
        yield (
            f"Against tagging VerbNet directly on {findings.corpus}, tagging PropBank and mapping by the verb's "
            f"commonest class is {listed(parts)}{caveat}."
        )
