"""The tagger's part of the report. No word of a corpus appears in it."""

from probing.report.rolesets.answer import answers, details
from probing.report.rolesets.figure import plots
from probing.report.rolesets.result_tables import tables

__all__ = ["answers", "details", "plots", "tables"]
