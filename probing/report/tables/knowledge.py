"""The tests on verbs that the probe never saw."""

from collections.abc import Iterator

import pandas as pd

from probing.knowledge.variants import DIFFERENCES, REQUIRED, SCORES, TESTS
from probing.report.parts import Skipped, Table, table_of
from probing.report.wording import estimate, number
from probing.stats.results import Case, Results, where


def tested_cases(results: Results) -> list[Case]:
    """The comparisons with a task that the tests were asked about, and that no earlier comparison has."""
    found, seen = [], set[tuple[str, str, str]]()
    for case in results.cases if results.has("knowledge_verdicts") else ():
        if new := {(case.encoder, case.corpus.name, task) for task in case.table("knowledge_verdicts").task} - seen:
            found.append(case)
            seen |= new
    return found


def overall(case: Case, test: str) -> pd.DataFrame:
    """A test's rows that are of no one layer."""
    rows = case.table("knowledge", test=test)
    return rows[rows.layer.isna()]


def verdicts(results: Results) -> Iterator[Table | Skipped]:
    records = [
        {"corpus": case.place, "test": test, case.comparison.noun: case.comparison.name_of(row.task)}
        | {"finding": row.finding, "reason": row.reason}
        | {column: None if pd.isna(value := getattr(row, column)) else int(value) for column in ("verbs", "labels")}
        for case in tested_cases(results)
        for test in TESTS
        for row in case.by_task(case.table("knowledge_verdicts", test=test))
    ]
    if records:
        tests = "; ".join(f"{test} predicts {words}" for test, words in TESTS.items())
        caption = f"A finding is yes only if the encoder beats every null of its test: {tests}."
        yield table_of("knowledge", "Findings on unseen verbs", caption, records)


def scores(results: Results) -> Iterator[Table | Skipped]:
    for case in tested_cases(results):
        for test, words in TESTS.items():
            rows, records = overall(case, test), []
            for variant, name in (SCORES[test] | DIFFERENCES[test]).items():
                record = {"measure": name + "*" * (variant in REQUIRED[test])}
                for row in case.by_task(where(rows, variant=variant)):
                    task = case.comparison.name_of(row.task)
                    record[task] = estimate(row.value, row.low, row.high, signed=variant in DIFFERENCES[test])
                    record[f"p, {task}"] = "< 0.001" if row.p < 0.001 else number(row.p)
                records += [record] * (len(record) > 1)
            caption = (
                "Accuracy as a mean over verbs, at the best layer where each is tried, with 95% intervals over verbs. "
                "p is one-sided. *A yes needs a small p here."
            )
            if records:
                yield table_of(case.stem(test), f"Predicting {words}: {case.place}", caption, records)
