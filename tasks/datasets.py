"""Build the datasets of one corpus, with the reason for each task that it cannot support."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from semlink.io.errors import InputError
from semlink.records import Sentence
from tasks.external import read_dataset
from tasks.protoroles import RatedSentences
from tasks.registry import NLI, SPR_TASKS, TASKS, Task, check_name, select, task_names
from tasks.rows import Passage, Pool, Rows, filter_rows, find_fault, make_rows


@dataclass(frozen=True)
class Built:
    task: str
    table: pa.Table | None
    skipped: str | None = None  # why there is no table
    dropped: dict[str, int] = field(default_factory=dict)  # rows left out, by reason


def build_datasets(
    sentences: Sequence[Sentence],
    *,
    has_roles: bool,
    ratings: pa.Table | None = None,
    pairs: pa.Table | None = None,
    wanted: Sequence[str] | None = None,
    provisional: bool = True,
    external: Mapping[str, Path] = {},
) -> Iterator[Built]:
    """One result for each wanted task, made when it is asked for.

    `ratings` comes from `place_ratings` and `pairs` from `read_pairs`. `external` names users' own Parquet files.
    """
    for name in external:
        check_name(name, taken=task_names())
    corpus = _ProbedCorpus(sentences, has_roles, provisional)
    rated = None if ratings is None else RatedSentences(ratings, sentences)
    for name in select([*task_names(), *external], wanted):
        if name in TASKS:
            yield corpus.build(name, TASKS[name])
        elif name in SPR_TASKS:
            yield _build_property(name, rated)
        elif name == NLI:
            yield _build_nli(pairs)
        else:
            yield _finish(name, *read_dataset(external[name]))


class _ProbedCorpus:
    """The sentences that the word and role tasks share."""

    def __init__(self, sentences: Sequence[Sentence], has_roles: bool, provisional: bool) -> None:
        self.has_roles = has_roles
        self.whole, self.for_roles = [], []
        for sentence in sentences:
            probed = [p for p in sentence.predicates if p.is_probed(has_roles=has_roles, provisional=provisional)]
            if probed or not has_roles:
                self.whole.append(sentence)
                self.for_roles.append(replace(sentence, predicates=probed))
        self.pool = Pool([Passage(s.split, s.id, s.words, s.gold.lemmas) for s in self.whole])

    def build(self, name: str, task: Task) -> Built:
        if task.formalism not in (None, "pb") and not self.has_roles:
            return Built(name, None, 'the corpus has PropBank roles only (roles = "none")')
        if not self.whole:
            reason = 'no verb has its roles in all three formalisms (roles = "none" probes every sentence)'
            return Built(name, None, reason)
        if task.formalism and not any(sentence.predicates for sentence in self.for_roles):
            return Built(name, None, "the corpus has no verb predicate with a numbered argument")
        rows = self._collect(name, task)
        if fault := find_fault(self.pool, rows):
            sentence = self.whole[rows.passage[fault[0]].as_py()]
            raise InputError(f"in the task {name!r}, on {sentence.id!r}, {fault[1]}", "Correct the task's function.")
        return _finish(name, self.pool, rows, max_labels=task.max_labels)

    def _collect(self, name: str, task: Task) -> Rows:
        passages: list[int] = []
        columns: list[list] = [[], [], [], []]
        try:
            for number, sentence in enumerate(self.for_roles if task.formalism else self.whole):
                if examples := list(task.examples(sentence)):
                    passages += [number] * len(examples)
                    for column, values in zip(columns, zip(*examples, strict=True), strict=True):
                        column += values
            src, labels, tgt, provisional = columns
            kind, arrow = (float, pa.float64()) if task.regression else (str, pa.string())
            label = pa.array([None if label is None else kind(label) for label in labels], arrow)
            return make_rows(passages, src, tgt, label, provisional)
        except (TypeError, ValueError, OverflowError) as error:
            remedy = "Yield Example(src, label) or Example(src, label, tgt), with a number as a regression's label."
            raise InputError(f"the task {name!r} failed to give examples ({error})", remedy) from error


def _build_property(name: str, rated: RatedSentences | None) -> Built:
    if rated is None:
        return Built(name, None, "the corpus has no proto-role ratings (the key `spr`)")
    rows, unplaced = rated.rows(SPR_TASKS[name])
    if not len(rows.label) and not unplaced:
        return Built(name, None, f"the ratings do not include the property {SPR_TASKS[name]}")
    if not len(rows.label):
        return Built(name, None, "no rating falls on the corpus (SPR1 needs its `source_ids`)", dict(unplaced))
    return _finish(name, rated.pool, rows, dropped=unplaced)


def _build_nli(pairs: pa.Table | None) -> Built:
    if pairs is None:
        return Built(NLI, None, "the corpus has no sentence pairs (the key `nli`)")
    labelled = pairs.filter(pairs["label"].is_valid())
    passages = []
    for pair in labelled.to_pylist():
        words = pair["premise"].split(" ")
        passages.append(Passage(pair["split"], pair["sentence_id"], words, words, pair["hypothesis"]))
    nowhere = [None] * len(passages)
    rows = make_rows(range(len(passages)), nowhere, nowhere, labelled["label"].combine_chunks())
    dropped = {"no label": len(pairs) - len(labelled)}
    return _finish(NLI, Pool(passages), rows, dropped=dropped, needs=("train",))


def _finish(
    name: str,
    pool: Pool,
    rows: Rows,
    *,
    max_labels: int | None = None,
    dropped: Mapping[str, int] = {},
    needs: Sequence[str] = ("train", "dev"),
) -> Built:
    """Leave out the rows without a usable label, and see whether a probe could learn from the rest."""
    counts = Counter(dropped)
    counts["no label"] += rows.label.null_count
    rows = filter_rows(rows, rows.label.is_valid())
    training = rows.label.filter(pc.equal(pool.splits.take(rows.passage), "train"))
    frequencies = [(-item["counts"], item["values"]) for item in pc.value_counts(training).to_pylist()]
    if max_labels is not None:
        frequencies = sorted(frequencies)[:max_labels]
        keep = pc.is_in(rows.label, pa.array([label for _, label in frequencies], rows.label.type))
        counts[f"outside the {max_labels} commonest training labels"] = keep.false_count
        rows = filter_rows(rows, keep)
    splits = pc.unique(pool.splits.take(rows.passage)).to_pylist()
    if empty := [split for split in needs if split not in splits]:
        return Built(name, None, f"the {empty[0]} split has no example", dict(+counts))
    if len(frequencies) == 1:
        return Built(name, None, "the train split has only one label", dict(+counts))
    return Built(name, pool.table(rows), None, dict(+counts))
