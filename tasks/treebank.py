"""The examples that tasks find in an annotated corpus, or the reason why it cannot support them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from semlink.io.errors import InputError
from semlink.records import Sentence
from tasks.draft import Draft
from tasks.example import Example, Phrase
from tasks.protoroles import RatedSentences
from tasks.registry import NLI, SPR_TASKS, TASKS, Task, check_name, task_names, tree_tasks
from tasks.rows import COLUMNS, Passage, Pool, find_fault, make_rows

Skipped = str  # the reason
_BATCH = 2000  # sentences whose examples are held as Python objects at a time


class Treebank:
    """`ratings` comes from `place_ratings` and `pairs` from `read_pairs`. Without sentences, it has no other task."""

    def __init__(
        self,
        sentences: Sequence[Sentence] | None,
        has_roles: bool,
        provisional: bool,
        ratings: pa.Table | None,
        pairs: pa.Table | None,
    ) -> None:
        self.has_roles, self.pairs = has_roles, pairs
        is_annotated, sentences = sentences is not None, sentences or []
        self.rated = None if ratings is None else RatedSentences(ratings, sentences)
        trees = list(dict.fromkeys(tree for sentence in sentences for tree in sentence.trees))
        for name in tree_tasks(trees):
            check_name(name, taken=task_names())
        self.tasks = {**TASKS, **tree_tasks(trees)} if is_annotated else {}
        self.names = task_names(trees) if is_annotated else [] if pairs is None else [NLI]
        self.whole, self.for_roles = [], []
        for sentence in sentences:
            probed = [p for p in sentence.predicates if p.is_probed(has_roles=has_roles, provisional=provisional)]
            if probed or not has_roles:
                self.whole.append(sentence)
                self.for_roles.append(replace(sentence, predicates=probed))
        self.pool = Pool([Passage(s.split, s.id, s.words, s.gold.lemmas, s.spaces) for s in self.whole])

    def draft(self, name: str) -> Draft | Skipped:
        if name in SPR_TASKS:
            return self._of_property(SPR_TASKS[name])
        return self._of_pairs() if name == NLI else self._of_sentences(name, self.tasks[name])

    def _of_sentences(self, name: str, task: Task) -> Draft | Skipped:
        sentences = self.for_roles if task.formalism else self.whole
        if task.formalism not in (None, "pb") and not self.has_roles:
            return 'the corpus has PropBank roles only (roles = "none")'
        if not sentences:
            return 'no verb has its roles in all three formalisms (roles = "none" probes every sentence)'
        if task.formalism and not any(sentence.predicates for sentence in sentences):
            return "the corpus has no verb predicate with a numbered argument"
        if obstacle := task.obstacle(sentences):
            return obstacle
        try:
            rows = pa.concat_tables(_batches(task, sentences), promote_options="permissive").combine_chunks()
        except (TypeError, ValueError, OverflowError) as error:
            remedy = "Yield Example(src, label) or Example(src, label, tgt), with a number as a regression's label."
            raise InputError(f"the task {name!r} failed to give examples ({error})", remedy) from error
        if fault := find_fault(self.pool, rows):
            sentence = self.whole[rows["passage"][fault[0]].as_py()]
            raise InputError(f"in the task {name!r}, on {sentence.id!r}, {fault[1]}", "Correct the task's function.")
        if rows["key"].null_count < len(rows):
            keys = pc.binary_join_element_wise(self.pool.ids.take(rows["passage"]), rows["key"], ":")
            rows = rows.set_column(rows.schema.get_field_index("key"), "key", keys)
        draft = Draft.of(self.pool, rows, unlabelled=task.unlabelled)
        return draft if task.max_labels is None else draft.with_commonest_labels(task.max_labels)

    def _of_property(self, name: str) -> Draft | Skipped:
        if self.rated is None:
            return "the corpus has no proto-role ratings (the key `spr`)"
        rows, unplaced = self.rated.rows(name)
        if not len(rows) and not unplaced:
            return f"the ratings do not include the property {name}"
        if not len(rows):
            return f"none of its {sum(unplaced.values()):,} ratings falls on the corpus (SPR1 needs its `source_ids`)"
        return Draft.of(self.rated.pool, rows, dropped=unplaced)

    def _of_pairs(self) -> Draft | Skipped:
        if self.pairs is None:
            return "the corpus has no sentence pairs (the key `nli`)"
        labelled = self.pairs.filter(self.pairs["label"].is_valid())
        passages = []
        for pair in labelled.to_pylist():
            words = pair["premise"].split(" ")
            passages.append(Passage(pair["split"], pair["sentence_id"], words, words, None, pair["hypothesis"]))
        rows = make_rows(range(len(passages)), labelled["label"])
        draft = Draft.of(Pool(passages), rows, dropped={"no label": len(self.pairs) - len(labelled)})
        return replace(draft, needs=("train",))


def _batches(task: Task, sentences: Sequence[Sentence]) -> Iterator[pa.Table]:
    kind, arrow = (float, pa.float64()) if task.regression else (str, pa.string())
    for first in range(0, len(sentences), _BATCH):
        passages: list[int] = []
        fields: list[list] = [[] for _ in Example._fields]
        for number, sentence in enumerate(sentences[first : first + _BATCH], first):
            if examples := list(task.examples(sentence)):
                passages += [number] * len(examples)
                for field, values in zip(fields, zip(*examples, strict=True), strict=True):
                    field += values
        src, labels, tgt, provisional, keys, given = fields
        columns = _side("src", src) | _side("tgt", tgt) | {"provisional": provisional, "key": _as(str, keys)}
        names = dict.fromkeys(chain.from_iterable(filter(None, given)))
        if taken := names.keys() & COLUMNS:
            raise ValueError(f"every dataset has a column {min(taken)!r} already")
        further = {name: pa.array([row.get(name) if row else None for row in given]) for name in names}
        yield make_rows(passages, pa.array(_as(kind, labels), arrow), columns, further)


def _as(kind: type, values: Iterable[Any]) -> list[Any]:
    return [None if value is None else kind(value) for value in values]


def _side(name: str, sides: Sequence[Any]) -> dict[str, Sequence[int | None]]:
    if not any(issubclass(kind, tuple) for kind in set(map(type, sides))):
        return {name: sides}
    # A record's `Span` has a label where a `Phrase` has a head.
    parts = [s if isinstance(s, Phrase) else (*s[:2], None) if isinstance(s, tuple) else (None, None, s) for s in sides]
    return dict(zip((f"{name}_start", f"{name}_end", name), zip(*parts, strict=True), strict=True))
