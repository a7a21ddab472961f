"""The report's opening: does the formalism change what the probe finds, and how far can that be trusted?"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from probing.analysis.mixes import NEGLIGIBLE
from probing.analysis.names import ROLE_NAMES, in_order
from probing.analysis.results import Results, where
from probing.analysis.verdicts import CONTROLS, EFFECTS, predicate_shifts
from probing.overview import CorpusInfo
from probing.report.corpus_tables import LABEL_KINDS
from probing.report.mix_tables import shift_text
from probing.report.table import estimate, listed, number

_UNTRAINED = 0.05  # a mix that has moved less of its weight than this has had no chance to differ from another

# What the shift does under each verdict: for a rival explanation, and for a check of robustness.
_PHRASES = {
    "reproduced": ("also appears with", "holds with"),
    "partly reproduced": ("appears, but smaller, with", "shrinks with"),
    "absent": ("does not appear with", "disappears with"),
    "reversed": ("goes the other way with", "reverses with"),
    "unclear": ("is uncertain with", "is uncertain with"),
}


@dataclass(frozen=True)
class Answer:
    place: str
    conclusion: str  # effect, none or open
    headline: str
    paragraphs: list[str]
    caveats: list[str]


def answers(results: Results) -> list[Answer]:
    """One for each encoder and corpus. Those that conclude something come first."""
    found = [_answer(results, encoder, corpus) for encoder, corpus in results.pairs()]
    return sorted(found, key=lambda answer: (answer.conclusion == "open", not answer.paragraphs))


def _answer(results: Results, encoder: str, corpus: CorpusInfo) -> Answer:
    def table(name: str, **equal: object) -> pd.DataFrame:
        return results.table(name, encoder=encoder, corpus=corpus.name, **equal)

    place = f"{corpus.name} · {results.encoder_names[encoder]}" + " · synthetic" * results.overview.synthetic
    caveats = [LABEL_KINDS[corpus.roles], *([corpus.note] if corpus.note else [])]
    shifts = _by_task(predicate_shifts(table("shifts", variant="main")))
    if not shifts:
        headline = "No conclusion: the question needs role.pb and at least one other role task."
        return Answer(place, "open", headline, [], caveats)

    tasks = ["role.pb", *(row.task for row in shifts)]
    leads = table("contrasts", split="dev", variant="main", baseline_variant="majority", metric="accuracy")
    unlearned = in_order(leads.task[leads.task.isin(tasks) & ~(leads.low > 0)])
    centres = table("centres", variant="main", side="src", checkpoint="last")
    moved = centres.moved[centres.task.isin(tasks)].max()
    conclusion, headline = _conclude(shifts, unlearned, moved)

    arguments = _by_task(table("shifts", variant="main", side="tgt", checkpoint="last", baseline="role.pb"))
    paragraphs = [_sizes(shifts, arguments)]
    if conclusion == "effect":
        verdicts = table("verdicts").dropna(subset="share")
        headline += _qualification(verdicts)
        paragraphs.append(" ".join(_controls(verdicts, sum(row.finding in EFFECTS for row in shifts))))
    scores = {"variant": "main", "split": "dev", "metric": "accuracy"}
    gaps = _by_task(table("contrasts", baseline="role.pb", baseline_variant="main", **scores))
    if gaps:
        paragraphs.append(_accuracy(table("intervals", task="role.pb", **scores).value.iloc[0], gaps))
    return Answer(place, conclusion, headline, paragraphs, caveats)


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


def _is_rival(verdicts: pd.DataFrame) -> pd.Series:
    return verdicts.variant.isin([variant for variant, control in CONTROLS.items() if control.explanation])


def _qualification(verdicts: pd.DataFrame) -> str:
    rivals, checks = set(verdicts.verdict[_is_rival(verdicts)]), set(verdicts.verdict[~_is_rival(verdicts)])
    text = ""
    if "reproduced" in rivals:
        text = " But a control does the same, so this alone does not show that the encoder knows the formalism."
    elif "partly reproduced" in rivals:
        text = " A control accounts for part of that."
    elif not rivals or "unclear" in rivals:
        text = " Its cause is open."
    return text + (" It does not survive every check." if checks & {"absent", "reversed"} else "")


def _controls(verdicts: pd.DataFrame, effects: int) -> Iterator[str]:
    rival, subject = _is_rival(verdicts), "The shift"
    for kind, rows in enumerate((verdicts[rival], verdicts[~rival])):
        for verdict, phrases in _PHRASES.items():
            names, explanations = [], []
            for variant, control in CONTROLS.items():
                if tasks := in_order(where(rows, verdict=verdict, variant=variant).task):
                    names.append(control.name + ("" if len(tasks) == effects else f" (for {ROLE_NAMES[tasks[0]]})"))
                    explanations += [control.explanation] if control.explanation and verdict == "reproduced" else []
            if names:
                inference = f", so {listed(explanations)}" if explanations else ""
                yield f"{subject} {phrases[kind]} {listed(names, 'or' if verdict == 'absent' else 'and')}{inference}."
                subject = "It"
    if not rival.any():
        yield "No control was run that could explain the shift."


def _accuracy(propbank: float, gaps: list[Any]) -> str:
    each = [f"{estimate(row.difference, row.low, row.high, signed=True)} for {ROLE_NAMES[row.task]}" for row in gaps]
    text = f"Dev accuracy is {number(propbank)} for PropBank and differs by {listed(each)}"
    text += " (paired 95% intervals over sentences)."
    if level := [ROLE_NAMES[row.task] for row in gaps if not (row.low > 0 or row.high < 0)]:
        text += f" For {listed(level)}, the data do not show a difference."
    return text
