"""Centres of gravity, their shifts between formalisms, and what the controls say about those."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from probing.report.parts import Skipped, Table, table_of
from probing.report.wording import estimate, spread
from probing.stats.mixes import NEGLIGIBLE
from probing.stats.names import ROLE_NAMES, ROLE_PAIRS, mix_names, slug
from probing.stats.results import Results, where
from probing.stats.verdicts import CONTROLS, FULL_SHARE, VARIANT_NAMES, predicate_shifts

_SIDES = {"src": "predicate", "tgt": "argument"}


def centres(results: Results) -> Iterator[Table | Skipped]:
    for encoder, short in results.encoder_names.items():
        rows = results.table("centres", encoder=encoder, variant="main")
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
        yield table_of(slug("centres", short), f"Centres of gravity: {short}", caption, records, "no probe was trained")


def shifts(results: Results) -> Iterator[Table | Skipped]:
    records = []
    for encoder, corpus in results.pairs():
        rows = results.table("shifts", encoder=encoder, corpus=corpus.name, variant="main")
        found = {(row.task, row.baseline, row.side, row.checkpoint): row for row in rows.itertuples()}
        for side, (task, baseline) in product(_SIDES, ROLE_PAIRS):
            if last := found.get((task, baseline, side, "last")):
                best = found.get((task, baseline, side, "best"))
                record = {
                    "corpus": results.describe(encoder, corpus.name),
                    "mix": _SIDES[side],
                    "contrast": f"{ROLE_NAMES[task]} − {ROLE_NAMES[baseline]}",
                    "last epoch": shift_text(last),
                    "finding": last.finding,
                    "best epoch": best and shift_text(best),
                }
                records.append(record)
    caption = (
        "Differences between centres of gravity, in layers, paired by seed. The 95% intervals cover seeds, not the "
        f"choice of corpus. A finding is lower or higher when its interval excludes zero and it is {NEGLIGIBLE:.0%} of "
        "the depth or more, and negligible when its whole interval is smaller than that."
    )
    yield table_of("shifts", "Shifts between formalisms", caption, records, "it needs two role tasks")


def verdicts(results: Results) -> Iterator[Table | Skipped]:
    for encoder, corpus in results.pairs():
        rows = where(predicate_shifts(results.table("shifts")), encoder=encoder, corpus=corpus.name)
        judged = results.table("verdicts", encoder=encoder, corpus=corpus.name)
        if judged.empty:
            continue  # the figure beside it gives the reason
        found = {(row.task, row.variant): row for row in rows.itertuples()}
        said = {(row.task, row.variant): row.verdict for row in judged.itertuples()}
        records = []
        for variant in ("main", *(variant for variant in CONTROLS if variant in set(judged.variant))):
            question = CONTROLS[variant].question if variant in CONTROLS else "Does the mix move?"
            record: dict[str, object] = {"variant": VARIANT_NAMES[variant], "question": question}
            for task, name in ROLE_NAMES.items():
                row = found.get((task, variant))
                record[f"{name} shift"] = row and shift_text(row)
                record[f"{name} verdict"] = row and said.get((task, variant), row.finding)
            records.append(record)
        caption = (
            "The predicate's centre less PropBank's at the last epoch, with 95% intervals over seeds. A control "
            f"reproduces the shift when its own is clearly in the same direction and at least {FULL_SHARE:.0%} "
            "as large. The shift is absent when the interval rules that out and little of it remains."
        )
        name = slug("verdicts", results.encoder_names[encoder], corpus.name)
        yield table_of(name, f"What the controls say: {results.describe(encoder, corpus.name)}", caption, records)


def shift_text(row: Any) -> str:
    return estimate(row.difference, row.low, row.high, digits=2, signed=True)
