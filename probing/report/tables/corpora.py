"""What was probed: the paper's Tables 1 to 3, where the labels come from, and what was left out."""

from collections.abc import Iterator

import pyarrow.parquet as pq

from probing.report import paper
from probing.report.parts import Skipped, Table, table_of
from probing.stats.names import in_order, slug
from probing.stats.results import Results, where
from semlink.records import SPLITS
from tasks.registry import select

_NO_DATASET = "no task has a dataset"


def _with_roles(results: Results) -> list[str]:
    """The corpora that have predicates."""
    return [
        corpus.name
        for corpus in results.overview.corpora
        if corpus.has_treebank and len(results.corpus_table(corpus.name, "predicates"))
    ]


def sizes(results: Results) -> Iterator[Table | Skipped]:
    records: list[dict[str, object]] = []
    for corpus in (corpus for corpus in results.overview.corpora if corpus.has_treebank):
        tokens = results.corpus_table(corpus.name, "tokens")
        lengths = tokens.groupby(["split", "sentence_id"]).size()
        counts = {name: len(results.corpus_table(corpus.name, name)) or None for name in ("predicates", "arguments")}
        records.append({"corpus": f"{corpus.name}, as read", "words": len(tokens), "sentences": len(lengths), **counts})
        if task := next((task for task in paper.ROLE_TASKS if task in results.tasks(corpus.name)), None):
            rows = results.dataset(corpus.name, task, "split", "sentence_id", "src")
            probed = lengths.loc[rows.groupby(["split", "sentence_id"]).size().index]
            counts = {"predicates": len(rows.drop_duplicates()), "arguments": len(rows)}
            name = f"{corpus.name}, in the role tasks"
            records.append({"corpus": name, "words": int(probed.sum()), "sentences": len(probed), **counts})
        if corpus in paper.comparable(results):
            records.append({"corpus": paper.heading(corpus), **paper.SIZES[str(corpus.language)]})
    caption = "All splits together." + " The role tasks, like the paper, count core arguments only." * paper.applies(
        results
    )
    caption += paper.footnote(results, results.overview.corpora)
    if records:
        yield table_of("table1-corpora", paper.numbered(results, "Table 1", "Corpus statistics"), caption, records)


def task_sizes(results: Results) -> Iterator[Table | Skipped]:
    corpora = results.overview.corpora
    records = []
    for task in in_order(task for corpus in corpora for task in results.tasks(corpus.name)):
        record: dict[str, object] = {"task": task}
        for corpus in corpora:
            is_built = task in results.tasks(corpus.name)
            size = pq.read_metadata(results.dataset_path(corpus.name, task)).num_rows if is_built else None
            record |= paper.beside(results, corpus, size, paper.EXAMPLES, task)
        records.append(record)
    caption = "Examples in each task, all splits together." + paper.footnote(results, corpora)
    title = paper.numbered(results, "Table 2", "Probing task statistics")
    yield table_of("table2-tasks", title, caption, records, _NO_DATASET)


def label_counts(results: Results) -> Iterator[Table | Skipped]:
    corpora = results.overview.corpora
    names = {task: case.comparison.name_of(task) for case in results.cases for task in case.comparison.tasks}
    records = []
    for task, name in names.items():
        record: dict[str, object] = {"labelling": name, "task": task}
        for corpus in corpora:
            count = None
            if task in results.tasks(corpus.name):
                rows = results.dataset(corpus.name, task, "split", "label")
                count = f"{rows.label.nunique()} ({where(rows, split='train').label.nunique()})"
            record |= paper.beside(results, corpus, count, paper.LABELS, task)
        records.append(record)
    caption = "Distinct labels in all splits, and in brackets those seen in training."
    if records:
        title = paper.numbered(results, "Table 3", "Labels of the compared tasks")
        yield table_of("table3-labels", title, caption + paper.footnote(results, corpora), records)


def joins(results: Results) -> Iterator[Table | Skipped]:
    records = []
    for corpus in (info.name for info in results.overview.corpora if results.has_corpus_table(info.name, "joins")):
        counts = results.corpus_table(corpus, "joins").groupby(["source", "unit", "reason"], sort=False)["count"].sum()
        records += [
            {"corpus": corpus, "source": source, "unit": unit, "outcome": reason.replace("-", " "), "count": int(count)}
            for (source, unit, reason), count in counts.items()
        ]
    if records:
        yield table_of("joins", "Further annotation of the same sentences", "What was joined, or why not.", records)


def ledgers(results: Results) -> Iterator[Table | Skipped]:
    for corpus in _with_roles(results):
        ledger = results.corpus_table(corpus, "ledger")
        splits = [split for split in SPLITS if split in set(ledger.split)]
        records: list[dict[str, object]] = []
        for unit in ("predicate", "argument"):
            rows = where(ledger, unit=unit)
            reasons = sorted(rows.groupby("reason"), key=lambda group: (group[0] != "probed", -group[1]["count"].sum()))
            for reason, part in [*reasons, ("total", rows)] if reasons else []:
                counts = {split: int(where(part, split=split)["count"].sum()) for split in splits}
                records.append(
                    {"unit": unit, "outcome": reason.replace("-", " "), **counts, "all": sum(counts.values())}
                )
        caption = (
            "Every predicate and argument that was read, counted once: probed, or the first reason why not. The role "
            "tasks take the numbered arguments of a verb when each has a label in every formalism of the corpus."
        )
        yield table_of(slug("ledger", corpus), f"Coverage ledger: {corpus}", caption, records, "it has no predicates")


def label_sources(results: Results) -> Iterator[Table | Skipped]:
    records = []
    for corpus in _with_roles(results):
        arguments = results.corpus_table(corpus, "arguments")
        verbnet, framenet = arguments.source[arguments.vn.notna()], arguments.fn_source[arguments.fn.notna()]
        for source in sorted({*verbnet.dropna().unique(), *framenet.dropna().unique()}):
            counts = {"VerbNet roles": int(verbnet.eq(source).sum()), "frame elements": int(framenet.eq(source).sum())}
            records.append({"corpus": corpus, "source": source, **counts})
    caption = "Where each argument's labels came from, whether or not it was probed."
    if records:
        yield table_of("label-sources", "Sources of the labels", caption, records)


def omissions(results: Results) -> Iterator[Table | Skipped]:
    found: dict[tuple[str, str, str], list[str]] = {}
    for corpus in (info.name for info in results.overview.corpora):
        skipped = results.corpus_table(corpus, "tasks").dropna(subset="skipped")
        if corpus not in _with_roles(results):  # nobody expects roles of it
            skipped = skipped[~skipped.task.isin(select(skipped.task, ["role.*", "span.*", "spr.*"]))]
        for row in skipped.itertuples():
            found.setdefault((corpus, "the task", row.skipped), []).append(row.task)
        for task, reason, count in results.corpus_table(corpus, "dropped")[["task", "reason", "count"]].to_numpy():
            found.setdefault((corpus, f"{count:,} examples", reason), []).append(task)
        for row in results.table("controls_skipped", corpus=corpus).itertuples():
            found.setdefault((corpus, f"control {row.variant}", row.reason), []).append(row.task)
    records = [
        {"corpus": corpus, "tasks": ", ".join(in_order(tasks)), "left out": what, "reason": reason}
        for (corpus, what, reason), tasks in found.items()
    ]
    if records:
        caption = "Tasks, examples and controls that the data could not support. Counts are for each task."
        yield table_of("left-out", "Left out", caption, records)
