"""The review file as a workbook, with a drop-down of each case's candidates."""

import io
import math
import zipfile
from collections.abc import Sequence
from datetime import datetime
from functools import partial

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter

from semlink.review.cases import Case
from semlink.review.sheet import review_rows

# In characters. The other columns are hidden: they feed the drop-downs, and say what a candidate's number means.
_WIDTHS = {
    "rank": 8, "case": 20, "decision": 24, "unlocks": 11, "confirms": 12, "gloss": 16, "arguments": 24,
    "sentence": 32, "reason": 28, "candidates": 64,
}  # fmt: skip
_NUMBERS = ("rank", "unlocks", "confirms")
_LINE_POINTS, _MOST_POINTS = 15, 409
_NO_DATE = datetime(1980, 1, 1)  # so that equal cases give equal bytes
_HELP = (
    "Pick a candidate, or type its number: 1, or 1 3 for a class and a frame. Or write your own, as in A0=Agent;Donor."
)


def render_workbook(cases: Sequence[Case]) -> bytes:
    """It starts with the text file's columns, so that rows can be copied from one to the other."""
    book = Workbook()
    _add_styles(book)
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "review", "D2"
    header, *rows = review_rows(cases)
    first_choice = len(header) + 2
    most_choices = max((len(case.candidates) for case in cases), default=0) + 1
    header += ["candidates", *(f"choice_{number}" for number in range(1, most_choices + 1))]
    for column, name in enumerate(header, start=1):
        sheet.cell(1, column, name).style = "heading"
        dimension = sheet.column_dimensions[get_column_letter(column)]
        dimension.width, dimension.hidden = _WIDTHS.get(name, 12), name not in _WIDTHS
    for number, (case, row) in enumerate(zip(cases, rows, strict=True), start=2):
        listed = "\n".join(f"{n}. {c.decision}  ({c.evidence})" for n, c in enumerate(case.candidates, start=1))
        choices = [*(candidate.decision for candidate in case.candidates), "reject"]
        _write_row(sheet, number, dict(zip(header, [*row, listed, *choices], strict=False)))
        start, end = (get_column_letter(first_choice + offset) for offset in (0, len(choices) - 1))
        drop_down = DataValidation("list", f"${start}{number}:${end}{number}", allow_blank=True, showErrorMessage=False)
        drop_down.showInputMessage, drop_down.prompt = number == 2, _HELP if number == 2 else None
        drop_down.add(sheet.cell(number, header.index("decision") + 1))
        sheet.add_data_validation(drop_down)
    sheet.auto_filter.ref = sheet.dimensions  # so that sorting takes the hidden cells along
    return _save(book)


def _add_styles(book: Workbook) -> None:
    rule = Side("thin", color="C8C8C8")
    plain = partial(NamedStyle, font=Font("Calibri", 11), border=Border(rule, rule, rule, rule))
    text = partial(plain, alignment=Alignment(vertical="top", wrap_text=True), number_format="@")
    book.add_named_style(plain("heading", font=Font("Calibri", 11, bold=True)))
    book.add_named_style(plain("count", alignment=Alignment(vertical="top", horizontal="center")))
    book.add_named_style(text("text"))
    book.add_named_style(text("decision", fill=PatternFill("solid", fgColor="FFF8DC")))


def _write_row(sheet: Worksheet, number: int, texts: dict[str, str]) -> None:
    for column, (name, text) in enumerate(texts.items(), start=1):
        if name in _NUMBERS:
            sheet.cell(number, column, int(text)).style = "count"
        elif name == "decision":
            sheet.cell(number, column).style = "decision"
        elif text:
            cell = sheet.cell(number, column, ILLEGAL_CHARACTERS_RE.sub("\ufffd", text))
            cell.data_type, cell.style = "s", "text"  # never a formula
    lines = max(
        sum(math.ceil(1.1 * len(line) / width) for line in texts[name].split("\n")) for name, width in _WIDTHS.items()
    )
    sheet.row_dimensions[number].height = min(lines * _LINE_POINTS + 4, _MOST_POINTS)


def _save(book: Workbook) -> bytes:
    book.properties.created = book.properties.modified = _NO_DATE
    dated, undated = io.BytesIO(), io.BytesIO()
    ExcelWriter(book, zipfile.ZipFile(dated, "w")).save()
    with zipfile.ZipFile(dated) as source, zipfile.ZipFile(undated, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return undated.getvalue()
