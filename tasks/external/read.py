"""Users' datasets as drafts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from tasks.draft import Draft
from tasks.external.cells import read_cells
from tasks.external.examples import HOW_TO_POINT, GivenExamples
from tasks.external.labels import label_column, read_labels
from tasks.external.splits import fill_ids, fill_spaces, fill_splits
from tasks.rows import COLUMNS, Passage, Pool, find_fault, make_rows


def read_datasets(sources: Mapping[str, Any], known: Sequence[Passage] = ()) -> dict[str, Draft]:
    """Datasets that are compared with each other, and with tasks on the `known` sentences, so must agree on splits."""
    given = [GivenExamples(read_cells(source, name)) for name, source in sources.items()]
    labels = [read_labels(examples.cells) for examples in given]
    datasets = _passages(given)
    links = [
        (key, passages[number])
        for examples, passages in zip(given, datasets, strict=True)
        for key, number in zip(examples.cells.texts("key"), examples.passage_of_row, strict=True)
        if key and len(given) > 1
    ]
    datasets = fill_ids(fill_spaces(fill_splits(datasets, known, links), known), known)
    drafts = {}
    for name, examples, passages, label in zip(sources, given, datasets, labels, strict=True):
        examples.check_whole_sentences(label)
        drafts[name] = _draft(examples, passages, label, label_column(examples.cells))
    return drafts


def read_unlabelled(source: Any) -> pa.Table:
    """A dataset with a row for each of the source's, to predict on. Its split is test, and a label may be ""."""
    cells = read_cells(source, "to predict on")
    examples = GivenExamples(cells.without("split", "sentence_id"))
    [passages] = fill_ids([[passage._replace(split="test") for passage in _passages([examples])[0]]], ())
    labels = pa.array(examples.cells.texts("label"), pa.string()).fill_null("")
    draft = _draft(examples, passages, labels, "label")
    return draft.pool.table(draft.rows)


def _passages(given: Sequence[GivenExamples]) -> list[list[Passage]]:
    cuts: dict[str, set[int]] = defaultdict(set)
    for text, sides in (marked for examples in given for marked in examples.marked.values()):
        cuts[text].update(*sides.values())
    return [examples.passages(cuts) for examples in given]


def _draft(examples: GivenExamples, passages: list[Passage], labels: pa.Array, label_name: str) -> Draft:
    cells = examples.cells
    # Made splits and ids can bring rows together that the file kept apart.
    numbers: dict[tuple, int] = {}
    distinct: list[Passage] = []
    places = []
    for number, passage in enumerate(passages):
        places.append(numbers.setdefault((passage.split, passage.id), len(distinct)))
        if places[-1] == len(distinct):
            distinct.append(passage)
        elif distinct[places[-1]].content != passage.content:
            row = examples.passage_of_row.index(number)
            raise examples.error(row, f"{passage.id!r} has another text than before", "Give each sentence its own id.")
    columns = examples.positions | {"provisional": cells.flags("provisional"), "key": cells.texts("key")}
    further = {name: cells.table[name] for name in cells.table.column_names if name not in (*COLUMNS, label_name)}
    pool = Pool(distinct)
    rows = make_rows([places[number] for number in examples.passage_of_row], labels, columns, further)
    if fault := find_fault(pool, rows):
        raise examples.error(*fault, HOW_TO_POINT)
    return Draft.of(pool, rows, place=cells.place)
