"""All that the report quotes from a dataset: the paper's Table 4, and example errors."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import pandas as pd

from probing.report import paper
from probing.report.parts import Skipped, Table, table_of
from probing.stats.names import PROTO_ROLES, in_order, slug
from probing.stats.results import Case, Results, on_split, where

NOT_QUOTED = "the corpus may not be quoted (set quote = true in the study file if its licence allows)"
_SIDES = ("tgt", "src")  # src is marked where they overlap
_PLACES = [f"{side}{end}" for side in _SIDES for end in ("", "_start", "_end")]
_ERRORS_PER_TASK = 3
_GOOD_LENGTH = 35  # characters: enough to be a sentence, and short enough for a table


@dataclass(frozen=True)
class Mistake:
    labelling: str
    sentence_id: str
    pieces: list[tuple[str, str | None]]  # runs of words, each with its side, src or tgt, if it has one
    label: str
    prediction: str
    seeds: int


@dataclass(frozen=True)
class Mistakes:
    title: str
    sides: dict[str, str]  # what the marks stand for
    items: list[Mistake]


def _dataset(results: Results, corpus: str, task: str) -> pd.DataFrame:
    rows = results.dataset(corpus, task, "split", "sentence_id", "text", "words", "text_b", "label", *_PLACES)
    return rows.assign(awkwardness=(rows.text.str.len() - _GOOD_LENGTH).abs())


def _pieces(row: pd.Series) -> list[tuple[str, str | None]]:
    words = row.text.split(" ") if row.words is None else row.words
    sides: dict[int, str] = {}
    for side in _SIDES:
        if pd.notna(row[f"{side}_start"]):
            sides |= dict.fromkeys(range(int(row[f"{side}_start"]), int(row[f"{side}_end"])), side)
        elif pd.notna(row[side]):
            sides[int(row[side])] = side
    runs = groupby(range(len(words)), sides.get)
    pieces = [(" ".join(words[position] for position in run), side) for side, run in runs]
    return pieces if pd.isna(row.text_b) else [*pieces, (f"/ {row.text_b}", None)]


def task_examples(results: Results) -> Iterator[Table | Skipped]:
    for corpus in results.overview.corpora:
        title = paper.numbered(results, "Table 4", f"Task examples: {corpus.name}")
        if not corpus.quote:
            yield Skipped(title, NOT_QUOTED)
            continue
        tasks = in_order(results.tasks(corpus.name))
        shown = [task for task in tasks if task not in PROTO_ROLES]
        shown += [task for task in tasks if task in PROTO_ROLES][:1]  # they differ only in the rating
        chosen: dict[str, pd.Series] = {}
        # A compared task comes first, and the others use its sentence and words where they can.
        for task in sorted(shown, key=lambda task: not results.comparison_of(corpus.name, task)):
            rows = _dataset(results, corpus.name, task)
            for first in list(chosen.values())[:1]:
                for column in ("text", "tgt", "src"):
                    same = rows[rows[column] == first[column]]
                    rows = same if len(same) else rows
            chosen[task] = rows.loc[rows.awkwardness.idxmin()]
        records = [_example(task, chosen[task]) for task in in_order(chosen)]
        caption = "The probe sees the vectors of the marked words, or one vector for the text where none is marked."
        yield table_of(slug("table4-examples", corpus.name), title, caption, records, "no task has a dataset")


def _example(task: str, row: pd.Series) -> dict[str, str]:
    return {
        "task": task,
        "input": " ".join(f"[{words}]{side}" if side else words for words, side in _pieces(row)),
        "label": row.label if isinstance(row.label, str) else f"{row.label:.3g}",
    }


def mistakes(results: Results) -> Iterator[Mistakes | Skipped]:
    for case in results.cases:
        title, errors = f"Example errors: {case.place}", on_split(case.table("errors"), "dev", "test")
        if len(errors) and not case.corpus.quote:
            yield Skipped(title, NOT_QUOTED)
        elif len(errors):
            tasks = [task for task in case.comparison.tasks if task in set(errors.task)]
            items = [item for task in tasks for item in _typical(case, task, where(errors, task=task))]
            is_marked = any(side for item in items for _, side in item.pieces)
            yield Mistakes(title, case.sides if is_marked else {}, items)


def _typical(case: Case, task: str, errors: pd.DataFrame) -> Iterator[Mistake]:
    """One example of each of the commonest confusions: one that most seeds share, in a short sentence."""
    rows = errors.join(_dataset(case.results, case.corpus.name, task).drop(columns=["split", "label"]), on="row")
    rows["frequency"] = rows.groupby(["label", "prediction"]).seeds.transform("sum")
    rows = rows.sort_values(["frequency", "seeds", "awkwardness", "row"], ascending=[False, False, True, True])
    for _, row in rows.drop_duplicates(["label", "prediction"]).head(_ERRORS_PER_TASK).iterrows():
        yield Mistake(
            case.comparison.name_of(task), row.sentence_id, _pieces(row), row.label, row.prediction, row.seeds
        )
