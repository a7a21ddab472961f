"""Does the model know the formalism? Only verbs that the probe never saw can tell."""

from collections.abc import Iterator
from typing import Any

from probing.controls import MAIN
from probing.knowledge.variants import SCORES, TESTS, UNSEEN_VERBS, VERB_CLASS
from probing.report.opening.shift import place
from probing.report.parts import Answer, Conclusion, Question
from probing.report.tables.knowledge import overall, tested_cases
from probing.report.wording import capital, estimate, gathered, listed, number
from probing.stats.results import Case, Results, first, where

_BARELY = 0.05  # of accuracy
_KNOWN = {VERB_CLASS: "their classes", UNSEEN_VERBS: "their roles"}


def question(results: Results) -> Question:
    """With several encoders, the headlines are shown and the rest is folded."""
    cases = tested_cases(results)
    title = f"Does the model know the {cases[0].comparison.noun if cases else ''}?"
    tested = [case for case in cases if (case.table("knowledge_verdicts").finding != "untested").any()]
    answers = [_answer(case) for case in tested or cases]
    if len(results.overview.encoders) > 1:
        answers = [Answer(a.place, a.conclusion, a.headline, details=[*a.paragraphs, *a.details]) for a in answers]
    return Question(title, answers)


def _answer(case: Case) -> Answer:
    verdicts, name_of = case.table("knowledge_verdicts"), case.comparison.name_of
    by_test = {test: case.by_task(where(verdicts, test=test)) for test in TESTS}
    details = [
        f"{test}, {name_of(row.task)}: {row.finding}, as {row.reason}." for test in TESTS for row in by_test[test]
    ]
    found = set(verdicts.finding) - {"untested"}
    if not found:
        return Answer(place(case), "open", "Not tested on this corpus.", details=details)
    start = (
        "Yes" if found == {"yes"} else "In part" if "yes" in found else "Not shown" if found == {"no"} else "Unclear"
    )
    passed = {test: listed([name_of(r.task) for r in rows if r.finding == "yes"]) for test, rows in by_test.items()}
    known = [f"{what} for {names}" for names, what in gathered((passed[t], _KNOWN[t]) for t in TESTS).items() if names]
    headline = f"{start}: on verbs that the probe never saw, the encoder "
    headline += f"knows something of {', and of '.join(known)}." if known else "does not clearly beat every null."
    sentences = (_classes(case, by_test[VERB_CLASS]), _roles(case, by_test[UNSEEN_VERBS]))
    paragraphs = list(filter(None, map(" ".join, sentences)))
    conclusion: Conclusion = "effect" if "yes" in found else "none" if found == {"no"} else "open"
    return Answer(place(case), conclusion, headline, paragraphs, details, plot=case.stem("knowledge"))


def _row(case: Case, test: str, task: str, variant: str) -> Any:
    return first(where(overall(case, test), task=task, variant=variant))


def _lead(row: Any) -> str:
    return estimate(row.value, row.low, row.high, 2, signed=True)


def _exceptions(case: Case, verdicts: list[Any]) -> Iterator[str]:
    others = (
        (f"{row.finding}: {row.reason}", case.comparison.name_of(row.task)) for row in verdicts if row.finding != "yes"
    )
    return (f"For {names} the finding is {outcome}." for outcome, names in gathered(others).items())


def _classes(case: Case, verdicts: list[Any]) -> Iterator[str]:
    scores, context = [], []
    for verdict in (row for row in verdicts if row.finding != "untested"):
        name, rows = case.comparison.name_of(verdict.task), where(overall(case, VERB_CLASS), task=verdict.task)
        nulls = rows[rows.variant.isin(SCORES[VERB_CLASS]) & (rows.variant != MAIN)].value.max()
        best = _row(case, VERB_CLASS, verdict.task, MAIN).value
        scores.append(f"{best:.0%} of verbs for {name} (nulls: {nulls:.0%} at most)")
        if added := _row(case, VERB_CLASS, verdict.task, "context"):
            context.append(("adds" if added.low > 0 else "does not clearly add", f"{name} ({_lead(added)})"))
    if scores:
        yield f"Its best layer gives the class of {listed(scores)}."
    yield from (f"Context {adds} to the embeddings for {names}." for adds, names in gathered(context).items())
    yield from _exceptions(case, verdicts)


def _against_look_up(lead: Any) -> str:
    if lead.high < 0:
        return "is behind"
    if lead.low > 0:
        return "barely beats" if lead.value < _BARELY else "beats"
    return "barely beats, if at all," if 0 < lead.value < _BARELY else "does not clearly beat"


def _roles(case: Case, verdicts: list[Any]) -> Iterator[str]:
    scores, reference = [], case.comparison.name_of(case.comparison.reference)
    look_ups: list[str] = []
    for verdict in (row for row in verdicts if row.finding != "untested"):
        name = case.comparison.name_of(verdict.task)
        true, shuffled = (_row(case, UNSEEN_VERBS, verdict.task, variant) for variant in list(SCORES[UNSEEN_VERBS])[:2])
        scores.append(f"{number(true.value, 2)} for {name} (shuffled lexicons: {number(shuffled.value, 2)})")
        if lead := _row(case, UNSEEN_VERBS, verdict.task, "over-look-up"):
            rival = "it" if look_ups else f"a look-up from the gold {reference} label"
            look_ups.append(f"the {name} probe {_against_look_up(lead)} {rival} ({_lead(lead)})")
    if scores:
        yield f"On unseen verbs, the role probe scores {listed(scores)}."
    if look_ups:
        yield capital("; ".join(look_ups)) + "."
    yield from _exceptions(case, verdicts)
