"""What was probed: the paper's Tables 1 to 3, where the labels come from, and what was left out."""

from collections.abc import Iterator

import pyarrow.parquet as pq

from probing.report import paper
from probing.report.parts import Skipped, Table, table_of
from probing.stats.names import ROLE_NAMES, in_order, slug
from probing.stats.results import Results, where
from semlink.records import SPLITS

_MAP_BIAS = "A label from the maps is a function of the roleset, which may favour lexical layers by itself."
LABEL_KINDS = {
    "instances": "VerbNet and FrameNet labels come from instances, which annotate each occurrence of a verb.",
    "maps": f"VerbNet and FrameNet labels are derived from maps, not annotated in context. {_MAP_BIAS}",
    "instances+maps": f"VerbNet and FrameNet labels come from instances, and from maps where those end. {_MAP_BIAS}",
    "given": "The corpus itself gives the labels of all three formalisms.",
    "none": "The corpus has PropBank roles only.",
}
_NO_DATASET = "no task has a dataset"


def sizes(results: Results) -> Iterator[Table | Skipped]:
    records: list[dict[str, object]] = []
    for corpus in results.overview.corpora:
        tokens = results.corpus_table(corpus.name, "tokens")
        lengths = tokens.groupby(["split", "sentence_id"]).size()
        counts = {name: len(results.corpus_table(corpus.name, name)) for name in ("predicates", "arguments")}
        records.append({"corpus": f"{corpus.name}, as read", "words": len(tokens), "sentences": len(lengths), **counts})
        if task := next((task for task in ROLE_NAMES if task in results.tasks(corpus.name)), None):
            rows = results.dataset(corpus.name, task, "split", "sentence_id", "src")
            probed = lengths.loc[rows.groupby(["split", "sentence_id"]).size().index]
            counts = {"predicates": len(rows.drop_duplicates()), "arguments": len(rows)}
            name = f"{corpus.name}, in the role tasks"
            records.append({"corpus": name, "words": int(probed.sum()), "sentences": len(probed), **counts})
        if corpus.language in paper.SIZES:
            records.append({"corpus": paper.heading(corpus), **paper.SIZES[corpus.language]})
    caption = "All splits together. The role tasks, like the paper, count core arguments only."
    caption += paper.footnote(results.overview.corpora)
    yield table_of("table1-corpora", "Table 1. Corpus statistics", caption, records, "the study has no corpus")


def task_sizes(results: Results) -> Iterator[Table | Skipped]:
    corpora = results.overview.corpora
    records = []
    for task in in_order(task for corpus in corpora for task in results.tasks(corpus.name)):
        record: dict[str, object] = {"task": task}
        for corpus in corpora:
            built = task in results.tasks(corpus.name)
            record[paper.ours(corpus)] = (
                pq.read_metadata(results.dataset_path(corpus.name, task)).num_rows if built else None
            )
            record |= paper.beside(corpus, paper.EXAMPLES, task)
        records.append(record)
    caption = "Examples in each task, all splits together." + paper.footnote(corpora)
    yield table_of("table2-tasks", "Table 2. Probing task statistics", caption, records, _NO_DATASET)


def label_counts(results: Results) -> Iterator[Table | Skipped]:
    corpora = results.overview.corpora
    records = []
    for task, formalism in ROLE_NAMES.items():
        record: dict[str, object] = {"formalism": formalism}
        for corpus in corpora:
            record[paper.ours(corpus)] = None
            if task in results.tasks(corpus.name):
                rows = results.dataset(corpus.name, task, "split", "label")
                record[paper.ours(corpus)] = f"{rows.label.nunique()} ({where(rows, split='train').label.nunique()})"
            record |= paper.beside(corpus, paper.LABELS, task)
        if any(record[paper.ours(corpus)] for corpus in corpora):
            records.append(record)
    caption = "Distinct labels in all splits, and in brackets those seen in training." + paper.footnote(corpora)
    yield table_of("table3-labels", "Table 3. Role labels by formalism", caption, records, "the study has no role task")


def ledgers(results: Results) -> Iterator[Table | Skipped]:
    for corpus in (info.name for info in results.overview.corpora):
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
    for corpus in (info.name for info in results.overview.corpora):
        arguments = results.corpus_table(corpus, "arguments")
        verbnet, framenet = arguments.source[arguments.vn.notna()], arguments.fn_source[arguments.fn.notna()]
        for source in sorted({*verbnet.dropna().unique(), *framenet.dropna().unique()}):
            counts = {"VerbNet roles": int(verbnet.eq(source).sum()), "frame elements": int(framenet.eq(source).sum())}
            records.append({"corpus": corpus, "source": source, **counts})
    caption = "Where each argument's labels came from, whether or not it was probed."
    yield table_of("label-sources", "Sources of the labels", caption, records, "no corpus has labels beyond PropBank's")


def omissions(results: Results) -> Iterator[Table | Skipped]:
    found: dict[tuple[str, str, str], list[str]] = {}
    for corpus in (info.name for info in results.overview.corpora):
        for row in results.corpus_table(corpus, "tasks").dropna(subset="skipped").itertuples():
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
