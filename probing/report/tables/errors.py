"""Confusions between labels, and how the labellings of a comparison line up."""

from collections.abc import Iterator

from probing.overview import CorpusInfo
from probing.report.parts import Skipped, Table, table_of
from probing.report.wording import number, percent
from probing.stats.names import slug
from probing.stats.results import Results, on_split, where
from tasks.comparisons import Comparison

_SAMPLE = 500  # rows
_CONFUSIONS, _LABELS, _COUNTERPARTS = 5, 6, 4  # how many to show; the Parquet tables have all


def _would_quote(results: Results, corpus: CorpusInfo, comparison: Comparison) -> bool:
    """Whether a task's labels are mostly made of its words or lemmas, in a corpus that may not be quoted."""

    def has_words(task: str) -> bool:
        rows = results.dataset(corpus.name, task, "label", "src_word", "tgt_word", "src_lemma", "tgt_lemma")
        folded = rows.head(_SAMPLE).astype("str").fillna("\0").map(str.casefold).to_numpy()
        return 2 * sum(label.startswith(tuple(words)) for label, *words in folded) > len(folded)

    return not corpus.quote and any(map(has_words, comparison.tasks))


def confusions(results: Results) -> Iterator[Table | Skipped]:
    for case in results.cases:
        rows = on_split(case.table("confusions"), "dev", "test")
        if rows.empty or _would_quote(results, case.corpus, case.comparison):
            continue
        wrong = rows[rows.label != rows.prediction].sort_values("arguments", ascending=False, kind="stable")
        records = [
            {
                case.comparison.noun: case.comparison.name_of(task),
                "label": row.label,
                "taken for": row.prediction,
                "rows": number(row.arguments, 1),
                "of that label": percent(row.share),
            }
            for task in case.comparison.tasks
            for row in where(wrong, task=task).head(_CONFUSIONS).itertuples()
        ]
        split, title = rows.split.iloc[0], f"Commonest confusions: {case.place}"
        caption = f"Errors on {split}, as means over seeds."
        yield table_of(case.stem("confusions"), title, caption, records, f"the probes made no error on {split}")


def overlaps(results: Results) -> Iterator[Table | Skipped]:
    records = []
    for case in results.cases:
        for row in on_split(case.table("overlaps"), "dev", "test").itertuples():
            shares = {"both": row.both, "first only": row.baseline_only, "second only": row.task_only}
            pair = ", ".join(map(case.comparison.name_of, (row.baseline, row.task)))
            records.append(
                {"corpus": case.place, "pair": pair, "split": row.split}
                | {label: percent(share) for label, share in (shares | {"neither": row.neither}).items()}
            )
    if records:
        caption = "The share of items that each of two probes labels correctly."
        yield table_of("overlaps", "Do the probes fail together?", caption, records)


def correspondences(results: Results) -> Iterator[Table | Skipped]:
    for info in results.overview.corpora:
        corpus, comparisons, records = info.name, results.comparisons[info.name], []
        for name, comparison in comparisons.items():
            for task, baseline in () if _would_quote(results, info, comparison) else comparison.pairs:
                rows = results.table("correspondences", corpus=corpus, comparison=name, task=task, baseline=baseline)
                for label, total in rows.groupby("baseline_label").arguments.sum().nlargest(_LABELS).items():
                    common = where(rows, baseline_label=label).nlargest(_COUNTERPARTS, "arguments").itertuples()
                    records.append(
                        {
                            "comparison": name if len(comparisons) > 1 else None,
                            "pair": f"{comparison.name_of(baseline)} → {comparison.name_of(task)}",
                            "label": label,
                            "rows": int(total),
                            "commonest counterparts": ", ".join(f"{r.label} {r.arguments / total:.0%}" for r in common),
                        }
                    )
        if records:
            caption = "Gold labels of the same items, over all splits."
            yield table_of(slug("correspondences", corpus), f"How the labels line up: {corpus}", caption, records)


def predictability(results: Results) -> Iterator[Table | Skipped]:
    records = []
    for row in results.table("predictability").itertuples():
        name_of = results.comparisons[row.corpus][row.comparison].name_of
        records.append(
            {
                "corpus": row.corpus,
                "comparison": row.comparison,
                "labels of": name_of(row.task),
                "looked up by": "lexicon entry and " * row.with_entry + f"{name_of(row.baseline)} label",
                "all rows": percent(row.share),
                "held out": percent(row.held_out),
            }
        )
    if records:
        caption = (
            "The share of labels that are the commonest for their key, with no encoder and no context. Held-out rows "
            "are looked up in training, and a key that training lacks counts as wrong."
        )
        yield table_of("predictability", "How far the reference's labels give the others away", caption, records)
