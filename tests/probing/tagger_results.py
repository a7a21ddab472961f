"""Running the tagger on a small corpus, and reading its tables and its part of the report."""

import pandas as pd

from probing.overview import CorpusInfo, Overview
from probing.report import rolesets
from probing.stats.results import Results, where
from probing.tagger.settings import SETTINGS, TaggerSettings
from probing.tagger.study import compare_role_sets
from semlink.parquet import write_tables


def compare(sentences, *settings, folder=None, **options):
    chosen = TaggerSettings(settings=list(settings or SETTINGS), draws=2, **options)
    return compare_role_sets("toy", sentences, None, chosen, props_folder=folder)


def row(tables, table="rolesets", **equal):
    defaults = {"comparison": "pb-vn"} | ({} if table.endswith("notes") else {"split": "test", "scope": "all"})
    (found,) = where(tables[table], **defaults | equal).to_dict("records")
    return found


class Reported:
    def __init__(self, tables, folder):
        write_tables(tables, folder / "results")
        write_tables({"comparisons": pd.DataFrame({"comparison": []})}, folder / "corpora" / "toy")
        self.results = Results(folder, Overview("study", False, (CorpusInfo("toy"),), (), ()))
        (self.answer,) = rolesets.answers(self.results)
        self.opening = " ".join([self.answer.headline, *self.answer.paragraphs])

    @property
    def details(self):
        return " ".join(rolesets.details(self.results))

    @property
    def tables(self):
        return {table.name: table for table in rolesets.tables(self.results)}


def column(table, heading):
    return [cells[table.header.index(heading)] for cells in table.rows]
