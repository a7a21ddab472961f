"""The report's opening: does the formalism change what the probe finds, and how far can that be trusted?"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from probing.overview import CorpusInfo
from probing.report.tables import repeats
from probing.report.tables.corpora import LABEL_KINDS
from probing.report.tables.mixes import shift_text
from probing.report.wording import estimate, listed, number
from probing.stats.mixes import NEGLIGIBLE
from probing.stats.names import ROLE_NAMES, in_order
from probing.stats.results import Results, where
from probing.stats.verdicts import CONTROLS, EFFECTS, predicate_shifts

_UNTRAINED = 0.05  # a mix that has moved less of its weight than this has had no chance to differ from another


@dataclass(frozen=True)
class Answer:
    place: str
    conclusion: str  # effect, none or open
    headline: str
    paragraphs: list[str]
    controls: list[tuple[str, str]]  # each one's name, and what becomes of the shift under it
    caveats: list[str]


def answers(results: Results) -> list[Answer]:
    """One for each encoder and corpus. Those that conclude something come first."""
    found = [_answer(results, encoder, corpus) for encoder, corpus in results.pairs()]
    return sorted(found, key=lambda answer: (answer.conclusion == "open", not answer.paragraphs))


def _answer(results: Results, encoder: str, corpus: CorpusInfo) -> Answer:
    def table(name: str, **equal: object) -> pd.DataFrame:
        return results.table(name, encoder=encoder, corpus=corpus.name, **equal)

    place = f"{corpus.name} · {results.encoder_names[encoder]}" + " · synthetic" * results.overview.synthetic
    caveats = [*repeats.warnings(results, corpus.name), LABEL_KINDS[corpus.roles], *filter(None, [corpus.note])]
    shifts = _by_task(predicate_shifts(table("shifts", variant="main")))
    if not shifts:
        headline = "No conclusion: the question needs role.pb and at least one other role task."
        return Answer(place, "open", headline, [], [], caveats)

    tasks = ["role.pb", *(row.task for row in shifts)]
    leads = table("contrasts", split="dev", variant="main", baseline_variant="majority", metric="accuracy")
    unlearned = in_order(leads.task[leads.task.isin(tasks) & ~(leads.low > 0)])
    centres = table("centres", variant="main", side="src", checkpoint="last")
    moved = centres.moved[centres.task.isin(tasks)].max()
    conclusion, headline = _conclude(shifts, unlearned, moved)

    arguments = _by_task(table("shifts", variant="main", side="tgt", checkpoint="last", baseline="role.pb"))
    paragraphs = [_sizes(shifts, arguments)]
    controls = []
    if conclusion == "effect":
        verdicts = table("verdicts").dropna(subset="share")
        headline += _qualification(verdicts)
        controls = list(_controls(verdicts))
    scores = {"variant": "main", "split": "dev", "metric": "accuracy"}
    gaps = _by_task(table("contrasts", baseline="role.pb", baseline_variant="main", **scores))
    if gaps:
        paragraphs.append(_accuracy(table("intervals", task="role.pb", **scores).value.iloc[0], gaps))
    return Answer(place, conclusion, headline, paragraphs, controls, caveats)


def _by_task(rows: pd.DataFrame) -> list[Any]:
    return [row for task in ROLE_NAMES for row in where(rows, task=task).itertuples()]


def _names(shifts: list[Any], finding: str) -> list[str]:
    return [ROLE_NAMES[row.task] for row in shifts if row.finding == finding]


def _conclude(shifts: list[Any], unlearned: list[str], moved: float) -> tuple[str, str]:
    if _names(shifts, "untested"):
        return "open", "No conclusion: one seed gives no interval. Run three or more."
    if unlearned:
        weak = listed([ROLE_NAMES[task] for task in unlearned])
        return "open", f"No conclusion: for {weak}, the probe does not clearly beat the majority label."
    effects = [f"from {way} layers for {listed(names)}" for way in EFFECTS if (names := _names(shifts, way))]
    if effects:
        return "effect", f"Yes: the probe reads the predicate {' and '.join(effects)} than for PropBank."
    if moved < _UNTRAINED:
        return "open", "No conclusion: the mixes have barely left their uniform start. They need more data or epochs."
    if names := _names(shifts, "unclear"):
        return "open", f"No conclusion: for {listed(names)}, the interval allows both a real shift and none."
    names = _names(shifts, "negligible")
    return "none", f"No: the predicate's mix is centred on the same layers for {listed(['PropBank', *names])}."


def _sizes(shifts: list[Any], arguments: list[Any]) -> str:
    def each(rows: list[Any]) -> str:
        return listed([f"{shift_text(row)} for {ROLE_NAMES[row.task]}" for row in rows])

    seeds, layers = shifts[0].seeds, shifts[0].layers
    basis = f"95% intervals over {seeds} seeds" if seeds > 1 else "one seed"
    text = f"Against PropBank, the centre of the predicate's mix moves by {each(shifts)}, in layers out of {layers} "
    text += f"(last epoch; {basis}; less than {number(NEGLIGIBLE * layers, 2)} is negligible)."
    if any(row.finding in EFFECTS for row in shifts):
        text += "".join(f" For {ROLE_NAMES[r.task]} it is {r.finding}." for r in shifts if r.finding not in EFFECTS)
    return text + (f" The argument's mix moves by {each(arguments)}." if arguments else "")


def _qualification(verdicts: pd.DataFrame) -> str:
    is_rival = verdicts.variant.isin([variant for variant, control in CONTROLS.items() if control.explanation])
    rivals, checks = set(verdicts.verdict[is_rival]), set(verdicts.verdict[~is_rival])
    text = ""
    if "reproduced" in rivals:
        text = " But a control does the same, so this alone does not show that the encoder knows the formalism."
    elif "partly reproduced" in rivals:
        text = " A control accounts for part of that."
    elif not rivals:
        text = " No control was run that could explain it."
    elif "unclear" in rivals:
        text = " Its cause is open."
    return text + (" The shift does not pass every check of robustness." if checks - {"reproduced"} else "")


def _controls(verdicts: pd.DataFrame) -> Iterator[tuple[str, str]]:
    for variant, control in CONTROLS.items():
        by_verdict: dict[str, list[str]] = {}
        for row in _by_task(where(verdicts, variant=variant)):
            size = number(row.difference, 2, signed=True)
            by_verdict.setdefault(row.verdict, []).append(f"{ROLE_NAMES[row.task]} ({size})")
        if by_verdict:
            parts = {verdict: f"{verdict} for {listed(names)}" for verdict, names in by_verdict.items()}
            if control.explanation and "reproduced" in parts:
                parts["reproduced"] += f", so {control.explanation}"
            yield control.name.capitalize(), "; ".join(parts.values()) + "."


def _accuracy(propbank: float, gaps: list[Any]) -> str:
    each = [f"{estimate(row.difference, row.low, row.high, signed=True)} for {ROLE_NAMES[row.task]}" for row in gaps]
    text = f"Dev accuracy is {number(propbank)} for PropBank and differs by {listed(each)}"
    text += " (paired 95% intervals over sentences)."
    if level := [ROLE_NAMES[row.task] for row in gaps if not (row.low > 0 or row.high < 0)]:
        text += f" For {listed(level)}, the data do not show a difference."
    return text
