"""Does the labelling change what the probe finds, and how far can that be trusted?"""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from probing.controls import MAIN, variants
from probing.report.parts import Answer, Conclusion
from probing.report.scoring import as_leads, score_name, unitless
from probing.report.wording import capital, difference, gathered, listed, number
from probing.stats.metrics import MAIN_METRICS
from probing.stats.results import Case, first, on_split, where
from probing.stats.shifts import EFFECTS, NEGLIGIBLE, best_founded, in_question

UNDECIDED = "undecided"
UNTRAINED = 0.05  # a mix that has moved less of its weight than this has had no chance to differ from another


def place(case: Case) -> str:
    results = case.results
    parts = [case.corpus.name, *[case.name] * (len(results.comparisons[case.corpus.name]) > 1)]
    return " · ".join([*parts, results.encoder_names[case.encoder], *["synthetic"] * results.overview.synthetic])


def headline_shifts(case: Case) -> list[Any]:
    return case.by_task(best_founded(in_question(case)))


def findings(case: Case) -> dict[str, str]:
    """For each labelling's name, lower, higher or negligible where the data allow it, or else undecided."""
    is_barred, is_untrained = _bar(case) is not None, _is_untrained(case)

    def found(row: Any) -> str:
        is_settled = row.finding == "negligible" and not row.growing and not is_untrained
        return row.finding if not is_barred and (row.finding in EFFECTS or is_settled) else UNDECIDED

    return {case.comparison.name_of(row.task): found(row) for row in headline_shifts(case)}


def answer(case: Case) -> Answer:
    shifts = headline_shifts(case)
    if not shifts:
        return Answer(place(case), "open", "No conclusion: no probes were trained that could be compared.")
    conclusion, headline = _conclude(case, shifts)
    paragraphs, details = [_sizes(case, shifts)], [*_other_side(case), *_scores(case)]
    if conclusion == "effect":
        verdicts = case.table("verdicts").dropna(subset="share")
        qualification, causes = _qualification(case, verdicts)
        headline += qualification
        paragraphs += causes
        details = [*_controls(case, verdicts), *details]
    return Answer(place(case), conclusion, headline, paragraphs, details, plot=case.stem("shifts"))


def _bar(case: Case) -> str | None:
    """What forbids any conclusion."""
    if any(row.finding == "untested" for row in headline_shifts(case)):
        return "one seed gives no interval. Run three or more."
    for variant, (title, control) in variants().items():
        if control.purpose == "floor":
            leads = case.results.table("contrasts", encoder=case.encoder, corpus=case.corpus.name, variant=MAIN)
            leads = where(leads[leads.task.isin(case.comparison.tasks)], baseline_variant=variant)
            leads = as_leads(on_split(leads[leads.metric.isin(MAIN_METRICS)], "dev", "test"))
            if weak := [case.comparison.name_of(row.task) for row in case.by_task(leads[~(leads.low > 0)])]:
                return f"for {listed(weak)}, the probe does not clearly beat the {title}."
    return None


def _is_untrained(case: Case) -> bool:
    return case.table("centres", variant=MAIN, side=case.side, checkpoint="last").moved.max() < UNTRAINED


def _conclude(case: Case, shifts: list[Any]) -> tuple[Conclusion, str]:
    name_of, side = case.comparison.name_of, case.sides[case.side]
    names, reference = gathered((row.finding, name_of(row.task)) for row in shifts), name_of(case.comparison.reference)
    if reason := _bar(case):
        return "open", f"No conclusion: {reason}"
    if effects := [f"from {way} layers for {names[way]}" for way in EFFECTS if way in names]:
        return "effect", f"Yes: the probe reads the {side} {' and '.join(effects)} than for {reference}."
    if _is_untrained(case):
        return "open", "No conclusion: the mixes have barely left their uniform start. They need more data or epochs."
    if "unclear" in names:
        return "open", f"No conclusion: for {names['unclear']}, the interval allows both a real shift and none."
    if growing := [name_of(row.task) for row in shifts if row.growing]:
        reason = f"the shift is negligible so far, but for {listed(growing)} it is still growing"
        return "open", f"No conclusion: {reason}. Train for more epochs."
    everyone = listed([reference, *(name_of(row.task) for row in shifts)])
    return "none", f"No: the shift is negligible. The probe reads the {side} from the same layers for {everyone}."


def _each(case: Case, rows: list[Any], digits: int = 2) -> str:
    return listed([f"{difference(row, digits)} for {case.comparison.name_of(row.task)}" for row in rows])


def basis(row: Any) -> str:
    """What a shift's interval covers."""
    if row.interval == "draws":
        return f"95% intervals over {row.seeds} draws of {variants()[row.variant][0]}"
    return f"95% intervals over {row.seeds} seeds alone" if row.seeds > 1 else "one seed"


def _finding(row: Any) -> str:
    return row.finding + " so far, but still growing" * (row.growing and row.finding == "negligible")


def _sizes(case: Case, shifts: list[Any]) -> str:
    name_of, layers = case.comparison.name_of, shifts[0].layers
    text = (
        f"Against {name_of(case.comparison.reference)}, the centre of the {case.sides[case.side]}'s mix moves by "
        f"{_each(case, shifts)}, in layers out of {layers} ({' or '.join(dict.fromkeys(map(basis, shifts)))}; less "
        f"than {number(NEGLIGIBLE * layers, 2)} is negligible)."
    )
    if any(row.finding in EFFECTS for row in shifts):
        rest = gathered((_finding(row), name_of(row.task)) for row in shifts if row.finding not in EFFECTS)
        text += "".join(f" For {names} it is {finding}." for finding, names in rest.items())
        if growing := [name_of(row.task) for row in shifts if row.growing and row.finding in EFFECTS]:
            text += f" For {listed(growing)} it was still growing at the last epoch."
    return text


def _qualification(case: Case, verdicts: pd.DataFrame) -> tuple[str, list[str]]:
    """The end of the headline, and a paragraph with what the controls that reproduce the shift mean."""
    controls = variants()
    is_rival = verdicts.variant.isin([variant for variant, (_, control) in controls.items() if control.kind == "rival"])
    rivals, checks = set(verdicts.verdict[is_rival]), set(verdicts.verdict[~is_rival])
    text = ""
    if "reproduced" in rivals:
        text = " But a control does the same."
    elif "partly reproduced" in rivals:
        text = " A control accounts for part of that."
    elif not rivals:
        text = " No control was run that could explain it."
    elif "unclear" in rivals:
        text = " Its cause is open."
    text += " The shift does not pass every check of robustness." * bool(checks - {"reproduced"})
    causes = []
    for variant, rows in where(verdicts[is_rival], verdict="reproduced").groupby("variant", sort=False):
        title, control = controls[variant]
        names = listed([case.comparison.name_of(task) for task in rows.task])
        cause = f"“{title}”" + f" for {names}" * (len(rows) < verdicts.task.nunique())
        causes.append(f"{cause}, so {control.explanation}" if control.explanation else cause)
    paragraph = (
        f"It also arises with the control {'; and with '.join(causes)}. The shift alone is therefore no evidence "
        f"that the encoder knows the {case.comparison.noun}."
    )
    return text, [paragraph] * bool(causes)


def _controls(case: Case, verdicts: pd.DataFrame) -> Iterator[str]:
    for variant, (title, _) in variants().items():
        parts = gathered(
            (row.verdict, f"{case.comparison.name_of(row.task)} ({number(row.difference, 2, signed=True)})")
            for row in case.by_task(where(verdicts, variant=variant))
        )
        if parts:
            yield f"{capital(title)}: {'; '.join(f'{verdict} for {names}' for verdict, names in parts.items())}."


def _other_side(case: Case) -> Iterator[str]:
    for side in case.sides.keys() - {case.side}:
        rows = best_founded(case.table("shifts", side=side, checkpoint="last", baseline=case.comparison.reference))
        if len(rows):
            names = gathered((_finding(row), case.comparison.name_of(row.task)) for row in case.by_task(rows))
            found = "; ".join(f"{finding} for {who}" if len(names) > 1 else finding for finding, who in names.items())
            yield f"The {case.sides[side]}'s mix moves by {_each(case, case.by_task(rows))}: {found}."


def _scores(case: Case) -> Iterator[str]:
    reference, name_of = case.comparison.reference, case.comparison.name_of
    gaps = unitless(case.table("contrasts", variant=MAIN, baseline=reference))
    if gap := first(gaps):
        score = first(case.table("intervals", task=reference, variant=MAIN, split=gap.split, metric=gap.metric))
        text = (
            f"{capital(score_name(gaps))} is {number(score.value)} for {name_of(reference)} and differs by "
            f"{_each(case, case.by_task(gaps), 3)} (paired 95% intervals over sentences)."
        )
        level = [name_of(row.task) for row in case.by_task(gaps) if not (row.low > 0 or row.high < 0)]
        yield text + f" For {listed(level)}, the data do not show a difference." * bool(level)
