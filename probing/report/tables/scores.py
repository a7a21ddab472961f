"""Scores: the paper's Tables 5 and 6, every split and metric, contrasts, and the controls' scores."""

from collections.abc import Iterator
from itertools import product

import pandas as pd

from probing.report import paper
from probing.report.parts import Skipped, Table, table_of
from probing.report.wording import METRIC_NAMES, estimate, spread
from probing.stats.names import ROLE_NAMES, ROLE_PAIRS, in_order, property_name, slug
from probing.stats.results import Results, where
from probing.stats.verdicts import VARIANT_NAMES
from semlink.records import SPLITS

_INTERVALS = "Means over seeds at the best dev epoch, with 95% intervals over sentences."
_DEV_CHOSE = "The epoch was chosen on dev, so dev scores are a little optimistic."
_HEADLINE_METRICS = ("accuracy", "mse")


def _estimates(rows: pd.DataFrame, *keys: str) -> dict[tuple[str, ...], str]:
    """Each row's value and interval as text. Differences carry their sign."""
    signed = "difference" in rows
    columns = [*keys, "difference" if signed else "value", "low", "high"]
    return {
        tuple(key): estimate(value, low, high, signed=signed) for *key, value, low, high in rows[columns].to_numpy()
    }


def dev_scores(results: Results) -> Iterator[Table | Skipped]:
    yield from _beside_paper(results, "table5-scores", "Table 5. Best dev scores", proto_roles=False)


def proto_role_errors(results: Results) -> Iterator[Table | Skipped]:
    yield from _beside_paper(results, "table6-proto-roles", "Table 6. Best dev MSE for proto-roles", proto_roles=True)


def _beside_paper(results: Results, name: str, title: str, proto_roles: bool) -> Iterator[Table | Skipped]:
    for encoder, short in results.encoder_names.items():
        rows = results.table("intervals", encoder=encoder, variant="main", split="dev")
        rows = rows[rows.metric.isin(_HEADLINE_METRICS) & (rows.task.str.startswith("spr.") == proto_roles)]
        corpora = tuple(corpus for corpus in results.overview.corpora if corpus.name in set(rows.corpus))
        cells, records = _estimates(rows, "task", "metric", "corpus"), []
        for task, metric in product(in_order(rows.task), _HEADLINE_METRICS):
            if not any((task, metric, corpus.name) in cells for corpus in corpora):
                continue
            record: dict[str, str | None] = (
                {"property": property_name(task)} if proto_roles else {"task": task, "metric": METRIC_NAMES[metric]}
            )
            for corpus in corpora:
                record[paper.ours(corpus)] = cells.get((task, metric, corpus.name))
                record |= paper.beside(corpus, paper.SCORES, task)
            records.append(record)
        caption = _INTERVALS + (" A is Proto-Agent and P is Proto-Patient." if proto_roles else "")
        if footnote := paper.footnote(corpora):
            caption += f"{footnote} The paper's scores are one run of multilingual BERT."
        yield table_of(slug(name, short), f"{title}: {short}", caption, records, "no such task was scored on dev")


def all_scores(results: Results) -> Iterator[Table | Skipped]:
    for encoder, corpus in results.pairs():
        rows = results.table("intervals", encoder=encoder, corpus=corpus.name, variant="main")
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
        yield table_of(name, title, caption, records, "no probe was scored")


def contrasts(results: Results) -> Iterator[Table | Skipped]:
    records = []
    for encoder, corpus in results.pairs():
        rows = results.table("contrasts", encoder=encoder, corpus=corpus.name, variant="main", baseline_variant="main")
        cells = _estimates(rows, "task", "baseline", "split", "metric")
        records += [
            {
                "corpus": results.describe(encoder, corpus.name),
                "split": split,
                "contrast": f"{ROLE_NAMES[task]} − {ROLE_NAMES[baseline]}",
                **{label: cells.get((task, baseline, split, metric)) for metric, label in METRIC_NAMES.items()},
            }
            for split, (task, baseline) in product(SPLITS, ROLE_PAIRS)
            if (task, baseline, split, "accuracy") in cells
        ]
    caption = (
        "Differences on the same arguments, with 95% intervals from resampling the same sentences for both probes. "
        "The formalisms differ in their number of labels, so a lower score need not mean less knowledge."
    )
    yield table_of("contrasts", "Score contrasts between formalisms", caption, records, "it needs two role tasks")


def control_scores(results: Results) -> Iterator[Table | Skipped]:
    for encoder, corpus in results.pairs():
        scores = results.table("intervals", encoder=encoder, corpus=corpus.name)
        scores = scores[scores.metric.isin(_HEADLINE_METRICS)]
        leads = results.table("contrasts", encoder=encoder, corpus=corpus.name, variant="main", split="dev")
        leads = leads[leads.metric.isin(_HEADLINE_METRICS) & (leads.task == leads.baseline)]
        cells, margins = _estimates(scores, "task", "variant", "split"), _estimates(leads, "task", "baseline_variant")
        metrics = dict(zip(scores.task, scores.metric, strict=True))
        records = [
            {
                "task": f"{task} ({METRIC_NAMES[metrics[task]]})",
                "variant": label,
                **{split: cells.get((task, variant, split)) for split in SPLITS},
                "probe − variant, dev": margins.get((task, variant)),
            }
            for task in in_order(scores.task[scores.variant != "main"])
            for variant, label in VARIANT_NAMES.items()
            if (task, variant, "dev") in cells
        ]
        name = slug("control-scores", results.encoder_names[encoder], corpus.name)
        title = f"Scores of controls and baselines: {results.describe(encoder, corpus.name)}"
        caption = f"{_INTERVALS} Differences are paired. The probe's lead over the control task is its selectivity."
        if records:
            yield table_of(name, title, caption, records)


def layer_summaries(results: Results) -> Iterator[Table | Skipped]:
    measures = {  # variant, metric, unit, digits
        "best single layer": ("single-layer", "best_layer", 1, 1),
        "expected layer": ("cumulative", "expected_layer", 1, 2),
        "online code, kbit": ("online-code", "codelength_bits", 1000, 2),
        "uniform code, kbit": ("online-code", "uniform_bits", 1000, 2),
        "compression": ("online-code", "compression", 1, 2),
    }
    records = []
    for encoder, corpus in results.pairs():
        scores = results.table("scores", encoder=encoder, corpus=corpus.name)
        scores = scores[scores.split.isin(["dev", "online"]) & scores.metric.isin(m[1] for m in measures.values())]
        for task in in_order(scores.task):
            record = {"corpus": results.describe(encoder, corpus.name), "task": task}
            for label, (variant, metric, unit, digits) in measures.items():
                values = where(scores, task=task, variant=variant, metric=metric).value / unit
                record[label] = spread(values.mean(skipna=False), values.std(skipna=False), digits)
            records.append(record)
    caption = (
        "Mean ± standard deviation over seeds. The expected layer (Tenney et al. 2019) weights each layer by the dev "
        "score that it adds. The online code (Voita and Titov 2020) is the cost of sending the training labels, and "
        "compression is the uniform code over it."
    )
    reason = "the single-layer, cumulative and online-code controls were not run"
    yield table_of("layers-and-code-length", "Best layer, expected layer and code length", caption, records, reason)
