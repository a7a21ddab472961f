"""All that the report quotes from a dataset: the paper's Table 4, and example errors."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from probing.report.parts import Skipped, Table, table_of
from probing.stats.names import ROLE_NAMES, in_order, slug
from probing.stats.results import Results, where

NOT_QUOTED = "the corpus may not be quoted (set quote = true in the study file if its licence allows)"
_COLUMNS = ("split", "sentence_id", "text", "words", "text_b", "src", "tgt", "label")
_ERRORS_PER_TASK = 3
_GOOD_LENGTH = 35  # characters: enough to be a sentence, and short enough for a table


@dataclass(frozen=True)
class Mistake:
    formalism: str
    sentence_id: str
    words: list[tuple[str, str | None]]  # each with its side, src or tgt, if it has one
    label: str
    prediction: str
    seeds: int


@dataclass(frozen=True)
class Mistakes:
    title: str
    items: list[Mistake]


def _dataset(results: Results, corpus: str, task: str) -> pd.DataFrame:
    rows = results.dataset(corpus, task, *_COLUMNS)
    return rows.assign(awkwardness=(rows.text.str.len() - _GOOD_LENGTH).abs())


def _marked_words(row: Any) -> list[tuple[str, str | None]]:
    words = row.text.split(" ") if row.words is None else row.words
    sides = {int(position): side for side, position in (("tgt", row.tgt), ("src", row.src)) if pd.notna(position)}
    return [(word, sides.get(position)) for position, word in enumerate(words)]


def task_examples(results: Results) -> Iterator[Table | Skipped]:
    for corpus in results.overview.corpora:
        title = f"Table 4. Task examples: {corpus.name}"
        if not corpus.quote:
            yield Skipped(title, NOT_QUOTED)
            continue
        tasks = in_order(results.tasks(corpus.name))
        shown = [task for task in tasks if not task.startswith("spr.")]
        shown += [task for task in tasks if task.startswith("spr.")][:1]  # they differ only in the rating
        chosen: dict[str, pd.Series] = {}
        # A role example comes first, and the other tasks use its sentence and words where they can.
        for task in sorted(shown, key=lambda task: task not in ROLE_NAMES):
            rows = _dataset(results, corpus.name, task)
            for first in list(chosen.values())[:1]:
                for column in ("text", "src", "tgt"):
                    same = rows[rows[column] == first[column]]
                    rows = same if len(same) else rows
            chosen[task] = rows.loc[rows.awkwardness.idxmin()]
        records = [_example(task, chosen[task]) for task in in_order(chosen)]
        caption = "The probe sees the vectors of the marked words. For nli it sees one vector for the pair."
        yield table_of(slug("table4-examples", corpus.name), title, caption, records, "no task has a dataset")


def _example(task: str, row: pd.Series) -> dict[str, str]:
    text = " ".join(f"[{word}]{side}" if side else word for word, side in _marked_words(row))
    return {
        "task": task,
        "input": text if pd.isna(row.text_b) else f"{text} / {row.text_b}",
        "label": row.label if isinstance(row.label, str) else f"{row.label:.3g}",
    }


def mistakes(results: Results) -> Iterator[Mistakes | Skipped]:
    for encoder, corpus in results.pairs():
        title = f"Example errors: {results.describe(encoder, corpus.name)}"
        errors = results.table("errors", encoder=encoder, corpus=corpus.name, split="dev")
        if errors.empty:
            scored = len(results.table("confusions", encoder=encoder, corpus=corpus.name, split="dev"))
            yield Skipped(title, "no role probe made an error on dev" if scored else "no role probe was scored")
        elif not corpus.quote:
            yield Skipped(title, NOT_QUOTED)
        else:
            tasks = [task for task in ROLE_NAMES if task in set(errors.task)]
            yield Mistakes(title, [item for task in tasks for item in _typical(results, where(errors, task=task))])


def _typical(results: Results, errors: pd.DataFrame) -> Iterator[Mistake]:
    """One example of each of the commonest confusions: one that most seeds share, in a short sentence."""
    corpus, task = errors.corpus.iloc[0], errors.task.iloc[0]
    rows = errors.join(_dataset(results, corpus, task).drop(columns=["split", "label"]), on="row")
    rows["frequency"] = rows.groupby(["label", "prediction"]).seeds.transform("sum")
    rows = rows.sort_values(["frequency", "seeds", "awkwardness", "row"], ascending=[False, False, True, True])
    for row in rows.drop_duplicates(["label", "prediction"]).head(_ERRORS_PER_TASK).itertuples():
        yield Mistake(ROLE_NAMES[task], row.sentence_id, _marked_words(row), row.label, row.prediction, row.seeds)
