"""Confusions between roles and between formalisms."""

from collections.abc import Iterator

from probing.report.parts import Skipped, Table, table_of
from probing.report.wording import number
from probing.stats.names import ROLE_NAMES, ROLE_PAIRS, slug
from probing.stats.results import Results, where

_CONFUSIONS, _LABELS, _COUNTERPARTS = 5, 6, 4  # how many to show; the Parquet tables have all


def confusions(results: Results) -> Iterator[Table | Skipped]:
    for encoder, corpus in results.pairs():
        rows = results.table("confusions", encoder=encoder, corpus=corpus.name, split="dev")
        wrong = rows[rows.label != rows.prediction].sort_values("arguments", ascending=False, kind="stable")
        records = [
            {
                "formalism": formalism,
                "role": row.label,
                "taken for": row.prediction,
                "arguments": number(row.arguments, 1),
                "of that role": f"{row.share:.1%}",
            }
            for task, formalism in ROLE_NAMES.items()
            for row in where(wrong, task=task).head(_CONFUSIONS).itertuples()
        ]
        name = slug("confusions", results.encoder_names[encoder], corpus.name)
        title = f"Commonest confusions: {results.describe(encoder, corpus.name)}"
        reason = "the role probes made no error on dev" if len(rows) else "no role probe was scored"
        yield table_of(name, title, "Errors of the role probes on dev, as means over seeds.", records, reason)


def overlaps(results: Results) -> Iterator[Table | Skipped]:
    records = []
    for encoder, corpus in results.pairs():
        rows = results.table("overlaps", encoder=encoder, corpus=corpus.name, split="dev")
        for row in rows.itertuples():
            shares = {"both": row.both, "first only": row.baseline_only, "second only": row.task_only}
            records.append(
                {
                    "corpus": results.describe(encoder, corpus.name),
                    "formalisms": f"{ROLE_NAMES[row.baseline]}, {ROLE_NAMES[row.task]}",
                    **{label: f"{share:.1%}" for label, share in (shares | {"neither": row.neither}).items()},
                }
            )
    caption = "The share of dev arguments that each of two probes labels correctly."
    yield table_of("overlaps", "Do the formalisms fail together?", caption, records, "it needs two role tasks")


def correspondences(results: Results) -> Iterator[Table | Skipped]:
    for corpus in (info.name for info in results.overview.corpora):
        records = []
        for task, baseline in ROLE_PAIRS:
            rows = results.table("correspondences", corpus=corpus, task=task, baseline=baseline)
            for label, total in rows.groupby("baseline_label").arguments.sum().nlargest(_LABELS).items():
                common = where(rows, baseline_label=label).nlargest(_COUNTERPARTS, "arguments").itertuples()
                records.append(
                    {
                        "formalisms": f"{ROLE_NAMES[baseline]} → {ROLE_NAMES[task]}",
                        "label": label,
                        "arguments": int(total),
                        "commonest counterparts": ", ".join(f"{r.label} {r.arguments / total:.0%}" for r in common),
                    }
                )
        if records:
            caption = "Gold labels of the same arguments in two formalisms, over all splits."
            yield table_of(slug("correspondences", corpus), f"How the labels line up: {corpus}", caption, records)
