"""Scores: the paper's Tables 5 and 6, every split and metric, contrasts, and the controls' scores."""

from collections.abc import Iterator
from itertools import product

import pandas as pd

from probing.controls import MAIN, variants
from probing.report import paper
from probing.report.parts import Skipped, Table, table_of
from probing.report.scoring import quoted
from probing.report.wording import METRIC_NAMES, estimate
from probing.stats.metrics import MAIN_METRICS
from probing.stats.names import PROTO_ROLES, in_order, property_name, slug
from probing.stats.results import Results, where
from semlink.records import SPLITS

_INTERVALS = "Means over seeds at the best dev epoch, with 95% intervals over sentences."
_DEV_CHOSE = "The epoch was chosen on dev, so dev scores are a little optimistic."


def _estimates(rows: pd.DataFrame, *keys: str) -> dict[tuple[str, ...], str]:
    """Each row's value and interval as text. Differences carry their sign."""
    signed = "difference" in rows
    columns = [*keys, "difference" if signed else "value", "low", "high"]
    return {
        tuple(key): estimate(value, low, high, signed=signed) for *key, value, low, high in rows[columns].to_numpy()
    }


def dev_scores(results: Results) -> Iterator[Table | Skipped]:
    yield from _beside_paper(
        results, "table5-scores", paper.numbered(results, "Table 5", "Best dev scores"), proto_roles=False
    )


def proto_role_errors(results: Results) -> Iterator[Table | Skipped]:
    yield from _beside_paper(results, "table6-proto-roles", "Table 6. Best dev MSE for proto-roles", proto_roles=True)


def _beside_paper(results: Results, name: str, title: str, proto_roles: bool) -> Iterator[Table | Skipped]:
    for encoder, short in results.encoder_names.items():
        rows = results.table("intervals", encoder=encoder, variant=MAIN, split="dev")
        rows = rows[rows.metric.isin(MAIN_METRICS) & (rows.task.isin(PROTO_ROLES) == proto_roles)]
        corpora = tuple(corpus for corpus in results.overview.corpora if corpus.name in set(rows.corpus))
        cells, records = _estimates(rows, "task", "metric", "corpus"), []
        for task, metric in product(in_order(rows.task), MAIN_METRICS):
            if not any((task, metric, corpus.name) in cells for corpus in corpora):
                continue
            record: dict[str, object] = (
                {"property": property_name(task)} if proto_roles else {"task": task, "metric": METRIC_NAMES[metric]}
            )
            for corpus in corpora:
                record |= paper.beside(results, corpus, cells.get((task, metric, corpus.name)), paper.SCORES, task)
            records.append(record)
        caption = _INTERVALS + (" A is Proto-Agent and P is Proto-Patient." if proto_roles else "")
        if footnote := paper.footnote(results, corpora):
            caption += f"{footnote} The paper's scores are one run of multilingual BERT."
        if records:
            yield table_of(slug(name, short), f"{title}: {short}", caption, records)


def all_scores(results: Results) -> Iterator[Table | Skipped]:
    for encoder, corpus in results.pairs():
        rows = results.table("intervals", encoder=encoder, corpus=corpus.name, variant=MAIN)
        cells = _estimates(rows, "task", "metric", "split")
        records = [
            {"task": task, "metric": label, **{split: cells.get((task, metric, split)) for split in SPLITS}}
            for task, (metric, label) in product(in_order(rows.task), METRIC_NAMES.items())
            if any((task, metric, split) in cells for split in SPLITS)
        ]
        name = slug("scores", results.encoder_names[encoder], corpus.name)
        title = f"Every split and metric: {results.describe(encoder, corpus.name)}"
        caption = f"{_INTERVALS} {_DEV_CHOSE}"
        if "ood" in set(rows.split):
            caption += " ood is the out-of-domain split."
            caption += " Its VerbNet and FrameNet labels come from the maps." * (corpus.roles == "instances")
        if records:
            yield table_of(name, title, caption, records)


def contrasts(results: Results) -> Iterator[Table | Skipped]:
    records = []
    for case in results.cases:
        cells = _estimates(case.table("contrasts", variant=MAIN), "task", "baseline", "split", "metric")
        for split, pair in product(SPLITS, case.comparison.pairs):
            if found := {
                name: cells[*pair, split, m] for m, name in METRIC_NAMES.items() if (*pair, split, m) in cells
            }:
                contrast = " − ".join(map(case.comparison.name_of, pair))
                records.append({"corpus": case.place, "split": split, "contrast": contrast, **found})
    caption = (
        "Differences on the same items, with 95% intervals from resampling the same sentences for both probes. "
        "Labellings may differ in their number of labels, so a lower score need not mean less knowledge."
    )
    caption += " Between numbers in different units, only R² compares." * any("MSE" in record for record in records)
    if records:
        yield table_of("contrasts", "Score contrasts between the labellings", caption, records)


def control_scores(results: Results) -> Iterator[Table | Skipped]:
    for encoder, corpus in results.pairs():
        scores = results.table("intervals", encoder=encoder, corpus=corpus.name)
        scores = scores[scores.metric.isin(MAIN_METRICS)]
        leads = results.table("contrasts", encoder=encoder, corpus=corpus.name, variant=MAIN)
        cells, records = _estimates(scores, "task", "variant", "split"), []
        for task in in_order(scores.task[scores.variant != MAIN]):
            rows = quoted(where(scores, task=task))
            split, metric = rows.split.iloc[0], rows.metric.iloc[0]
            margins = _estimates(where(leads, task=task, baseline=task, split=split, metric=metric), "baseline_variant")
            records += [
                {"task": f"{task} ({METRIC_NAMES[metric]})", "variant": title}
                | {split: cells.get((task, variant, split)) for split in SPLITS}
                | {f"probe − variant, {split}": margins.get((variant,))}
                for variant, (title, _) in variants().items()
                if (task, variant, split) in cells
            ]
        name = slug("control-scores", results.encoder_names[encoder], corpus.name)
        title = f"Scores of controls and baselines: {results.describe(encoder, corpus.name)}"
        if records:
            yield table_of(name, title, f"{_INTERVALS} Differences are paired.", records)
