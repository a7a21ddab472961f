"""Centres of gravity, their shifts within a comparison, and what the controls say about those."""

from collections.abc import Iterator
from itertools import product

from probing.controls import MAIN, variants
from probing.report.parts import Skipped, Table, table_of
from probing.report.wording import difference, spread
from probing.stats.names import mix_names, slug
from probing.stats.results import Results
from probing.stats.shifts import NEGLIGIBLE, best_founded, in_question
from probing.stats.verdicts import FULL_SHARE


def centres(results: Results) -> Iterator[Table | Skipped]:
    for encoder, short in results.encoder_names.items():
        rows = results.table("centres", encoder=encoder, variant=MAIN)
        cells = {
            (row.task, row.side, row.corpus, row.checkpoint): spread(row.centre, row.sd) for row in rows.itertuples()
        }
        columns = list(product((corpus.name for corpus in results.overview.corpora), ("best", "last")))
        records = [
            {"mix": name, **{f"{corpus}, {epoch}": cells.get((*mix, corpus, epoch)) for corpus, epoch in columns}}
            for mix, name in mix_names(rows.task, rows.side).items()
        ]
        caption = (
            "Mean ± standard deviation over seeds, at the best dev epoch and at the last. A mix keeps moving after the "
            "score peaks, and tasks peak at different epochs, so compare tasks at the last."
        )
        if records:
            yield table_of(slug("centres", short), f"Centres of gravity: {short}", caption, records)


def shifts(results: Results) -> Iterator[Table | Skipped]:
    records = []
    for case in results.cases:
        rows = best_founded(case.table("shifts"))
        found = {(row.task, row.baseline, row.side, row.checkpoint): row for row in rows.itertuples()}
        for side, (task, baseline) in product(case.sides, case.comparison.pairs):
            if last := found.get((task, baseline, side, "last")):
                best = found.get((task, baseline, side, "best"))
                record = {
                    "corpus": case.place,
                    "mix": case.sides[side],
                    "contrast": " − ".join(map(case.comparison.name_of, (task, baseline))),
                    "last epoch": difference(last, 2),
                    "over": last.interval,
                    "finding": last.finding + ", growing" * last.growing,
                    "best epoch": best and difference(best, 2),
                }
                records.append(record)
    caption = (
        "Differences between centres of gravity, in layers, with 95% intervals. These are over draws "
        "of the training data where those were run, and otherwise over seeds. A finding is lower or higher when its "
        f"interval excludes zero and it is {NEGLIGIBLE:.0%} of the depth or more, and negligible when its whole "
        "interval is smaller than that."
    )
    if records:
        yield table_of("shifts", "Shifts between the labellings", caption, records)


def verdicts(results: Results) -> Iterator[Table | Skipped]:
    for case in results.cases:
        found = {(row.task, row.variant): row for row in in_question(case).itertuples()}
        said = {(row.task, row.variant): row.verdict for row in case.table("verdicts").itertuples()}
        records = []
        for variant, (title, control) in variants().items() if said else ():
            record: dict[str, object] = {"variant": title, "question": control.question}
            for task in case.comparison.tasks:
                if row := found.get((task, variant)):
                    record[f"{case.comparison.name_of(task)} shift"] = difference(row, 2)
                    record[f"{case.comparison.name_of(task)} verdict"] = said.get((task, variant), row.finding)
            records += [record] * (len(record) > 2)
        caption = (
            f"The {case.sides[case.side]}'s centre less {case.comparison.name_of(case.comparison.reference)}'s at the "
            "last epoch, with 95% intervals over seeds or over a control's draws. A control reproduces the shift when "
            f"its own is clearly in the same direction and at least {FULL_SHARE:.0%} as large. The shift is absent "
            "when the interval rules that out and little of it remains."
        )
        if records:
            yield table_of(case.stem("verdicts"), f"What the controls say: {case.place}", caption, records)
