"""Several encoders: which is best, does word order explain it, and do they agree on the shift?"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from probing.controls import MAIN, variants
from probing.report.figures.encoders import checkpoint_series, compared_groups
from probing.report.opening.shift import UNDECIDED, basis, findings, headline_shifts
from probing.report.parts import Answer, Conclusion, Table, table_of
from probing.report.scoring import as_leads, quoted, score_name
from probing.report.wording import difference, estimate, gathered, listed, number
from probing.stats.names import slug
from probing.stats.results import Case, Results, first, where

_MOST_SHOWN = 3
_ORDER = "order"  # the slice that says whether tgt comes before or after src


@dataclass(frozen=True)
class _Race:
    """The encoders on one task."""

    results: Results
    corpus: str
    task: str
    name: str

    @cached_property
    def scores(self) -> pd.DataFrame:
        return quoted(self.results.table("intervals", corpus=self.corpus, task=self.task, variant=MAIN))

    @cached_property
    def best(self) -> str:
        values = self.scores.value.where(self.scores.metric != "mse", -self.scores.value)
        return self.scores.encoder[values.idxmax()]

    def table(self, name: str, **equal: object) -> pd.DataFrame:
        row = first(self.scores)
        return self.results.table(name, corpus=self.corpus, task=self.task, split=row.split, metric=row.metric, **equal)

    def lead(self, encoder: str, variant: str = MAIN) -> Any:
        """Over the best encoder."""
        rows = as_leads(self.table("encoder_contrasts", variant=variant))
        if row := first(where(rows, encoder=encoder, baseline_encoder=self.best)):
            return row
        row = first(where(rows, encoder=self.best, baseline_encoder=encoder, baseline_variant=variant))
        return row and row._replace(difference=-row.difference, low=-row.high, high=-row.low)

    @property
    def is_decided(self) -> bool:
        return all(self.lead(encoder).high < 0 for encoder in self.scores.encoder if encoder != self.best)


def _groups(results: Results) -> Iterator[tuple[str, str, list[_Race], list[Case]]]:
    for corpus in (info.name for info in results.overview.corpora):
        for group, tasks in compared_groups(results, corpus).items():
            cases = [case for case in results.cases if (case.corpus.name, case.name) == (corpus, group)]
            races = [_Race(results, corpus, t, cases[0].comparison.name_of(t) if cases else t) for t in tasks]
            yield corpus, group, races, cases


def _rereading() -> dict[str, str]:
    return {variant: title for variant, (title, control) in variants().items() if control.purpose == "word order"}


def table(results: Results) -> Table | None:
    groups, records = list(_groups(results)), []
    bases: dict[str, None] = {}
    for corpus, group, races, cases in groups:
        shifts = {(case.encoder, row.task): row for case in cases for row in headline_shifts(case)}
        found = {case.encoder: findings(case) for case in cases}
        place = f"{corpus}, {group}" if len(results.comparisons[corpus]) > 1 else corpus
        for race in races:
            for score in race.scores.itertuples():
                record = {"on": place if len(groups) > 1 else None}
                record |= {"task": race.name, "encoder": results.encoder_names[score.encoder]} | _score_cells(
                    race, score
                )
                if shift := shifts.get((score.encoder, race.task)):
                    size, low, high = (100 * end / shift.layers for end in (shift.difference, shift.low, shift.high))
                    record["shift, % of depth"] = estimate(size, low, high, digits=1, signed=True)
                    record["finding"] = found[score.encoder][race.name] + ", growing" * shift.growing
                    bases[basis(shift)] = None
                records.append(record)
    caption = "A lead is over the encoder at the task's top, with paired 95% intervals over sentences."
    if any(column.startswith(f"{_ORDER}:") for record in records for column in record):
        caption += (
            " Order is whether tgt comes before or after src. A causal model reads a word without those after it."
        )
    if bases:
        caption += f" A shift is from the first task's centre ({listed(list(bases))})."
    made = table_of("encoders-compared", "The encoders compared", caption, _shifts_last(records))
    return made if isinstance(made, Table) else None


def _shifts_last(records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    columns = dict.fromkeys(column for record in records for column in record)
    ranked = sorted(columns, key=lambda name: (name.startswith(("shift", "finding")), name.startswith(f"{_ORDER}:")))
    return [{column: record.get(column) for column in ranked} for record in records]


def _score_cells(race: _Race, score: Any) -> dict[str, str | None]:
    cells: dict[str, str | None] = {score_name(race.scores): number(score.value)}
    cells["lead"] = "top" if score.encoder == race.best else difference(race.lead(score.encoder))
    for variant, title in _rereading().items():
        if again := first(race.table("intervals", encoder=score.encoder, variant=variant)):
            lead = race.lead(score.encoder, variant)
            cells |= {title: number(again.value), f"lead, {title}": lead and difference(lead)}
    for row in race.table("slices", encoder=score.encoder, variant=MAIN, by=_ORDER).itertuples():
        cells[f"{_ORDER}: {row.group}"] = number(row.value)
    return cells


def answers(results: Results) -> list[Answer]:
    found, series = [], checkpoint_series(results)
    for corpus, group, races, cases in _groups(results):
        agreement, conclusion = _agreement(cases)
        headline = f"{agreement} {_winners(races)}".strip()
        plot = slug("encoders", corpus, group)
        if series and len(series[0]) == len(results.overview.encoders):
            plot = slug("checkpoints", series[0][0], corpus, group)
        paragraphs = [*_shift_findings(cases), *_word_order(results, races)]
        shown, folded = paragraphs[:_MOST_SHOWN], paragraphs[_MOST_SHOWN:]
        found.append(Answer(f"{corpus} · {group}", conclusion, headline, shown, folded, plot=plot))
    return found


def _winners(races: list[_Race]) -> str:
    names = races[0].results.encoder_names
    winners = gathered((names[race.best] if race.is_decided else "", race.name) for race in races)
    level = winners.pop("", None)
    parts = [f"{encoder} scores best for {tasks}" for encoder, tasks in winners.items()]
    if parts:
        return "; ".join(parts + [f"no encoder is clearly best for {level}"] * bool(level)) + "."
    behind = [
        short
        for encoder, short in names.items()
        if all((lead := race.lead(encoder)) and lead.high < 0 for race in races)
    ]
    ending = f", but {listed(behind)} {'are' if len(behind) > 1 else 'is'} behind on every task" * bool(behind)
    return f"No encoder is clearly best{ending}."


def _agreement(cases: list[Case]) -> tuple[str, Conclusion]:
    if not cases:
        return "", "open"
    by_name = pd.DataFrame([findings(case) for case in cases])
    decided = [set(column.dropna()) - {UNDECIDED} for _, column in by_name.items()]
    if any(len(ways) > 1 for ways in decided):
        return "The encoders disagree on the shift.", "open"
    if by_name.empty or (by_name == UNDECIDED).any(axis=None):
        return "Not every encoder allows a conclusion on the shift.", "open"
    if set().union(*decided) == {"negligible"}:
        return "No: the shift is negligible in every encoder.", "none"
    return "Yes: the encoders agree on the shift." + " But a control does the same." * any(_rivals(cases)), "effect"


def _rivals(cases: list[Case]) -> Iterator[str]:
    for variant, (title, control) in variants().items():
        found = (case for case in cases if len(case.table("verdicts", variant=variant, verdict="reproduced")))
        if control.kind == "rival" and (who := [case.results.encoder_names[case.encoder] for case in found]):
            yield f" The control “{title}” reproduces a shift in {listed(who)}."


def _shift_findings(cases: list[Case]) -> Iterator[str]:
    if not cases:
        return
    comparison, short = cases[0].comparison, cases[0].results.encoder_names
    words = {"lower": "lower", "higher": "higher", "negligible": "on the same layers", UNDECIDED: UNDECIDED}
    found = {case.encoder: findings(case) for case in cases}
    by_name = []
    for name in found[cases[0].encoder]:
        ways = gathered((words[each[name]], short[encoder]) for encoder, each in found.items())
        by_name.append(
            ("; ".join(f"{way} in {who if len(ways) > 1 else 'every encoder'}" for way, who in ways.items()), name)
        )
    start = f"Against {comparison.name_of(comparison.reference)}, the {cases[0].sides[cases[0].side]}'s mix"
    parts = [f"for {names} is {ways}." for ways, names in gathered(by_name).items()]
    text = " ".join(f"{start if index == 0 else 'That'} {part}" for index, part in enumerate(parts))
    yield text + "".join(_rivals(cases))


def _word_order(results: Results, races: list[_Race]) -> Iterator[str]:
    for encoder in results.table("encoders", causal=True).encoder:
        short = results.encoder_names[encoder]
        behind = [race for race in races if (lead := race.lead(encoder)) and lead.high < 0]
        outcomes = gathered(
            (outcome, race.name)
            for race in behind
            for variant in _rereading()
            if (outcome := _explained(race, encoder, variant))
        )
        if outcomes:
            parts = [f"For {names}, {outcome}." for outcome, names in outcomes.items()]
            yield f"Does word order explain why {short} is behind? {' '.join(parts)}"
        elif behind:
            yield f"{short} reads left to right, and whether that explains why it is behind was not tested."


def _explained(race: _Race, encoder: str, variant: str) -> str | None:
    """From what reading the sentence again gains, and the gap to the best encoder that it leaves."""
    loss = first(as_leads(race.table("contrasts", encoder=encoder, variant=MAIN, baseline_variant=variant)))
    lead = race.lead(encoder, variant)
    if not loss or not lead:
        return None
    if not loss.high < 0:
        return "nothing shows it: a second reading brings no clear gain"
    if lead.high < 0:
        return "in part: a second reading helps but leaves a gap"
    return "it may: a second reading helps and leaves no clear gap"
