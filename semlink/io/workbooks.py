"""The cells of an .xlsx workbook, as text."""

import io
import re
import warnings
import zipfile
from datetime import datetime
from pathlib import Path
from typing import Any

from semlink.io.errors import InputError
from semlink.text import MAX_UNPACKED_BYTES, check_unpacked_size, open_source

_FIXED_DECIMALS = re.compile(r"0\.(0+)")


def is_workbook(path: Path) -> bool:
    return any(suffix.lower() in (".xlsx", ".xlsm") for suffix in path.suffixes[-2:])


def read_worksheets(path: Path) -> dict[str, list[list[str]]]:
    """Each worksheet's rows from the first on. A formula gives the value that was saved with it."""
    import openpyxl  # slow to import, and most runs read no workbook

    with open_source(path) as file:
        content = io.BytesIO(file.read(MAX_UNPACKED_BYTES))
    try:
        check_unpacked_size(sum(entry.file_size for entry in zipfile.ZipFile(content).infolist()), path)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no cells
            worksheets = openpyxl.load_workbook(content, read_only=True, data_only=True).worksheets
            for worksheet in worksheets:
                worksheet.reset_dimensions()  # some programs record too few rows
            return {worksheet.title: [list(map(_text, row)) for row in worksheet.rows] for worksheet in worksheets}
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged file
        problem = f"this is not a whole, readable .xlsx workbook ({error})"
        raise InputError(problem, "Save it again as .xlsx, without a password.", path) from None


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, int | float):
        # 9.1 that is shown as 9.10 means 9.10, but a format never rounds a value.
        decimals = _FIXED_DECIMALS.fullmatch(cell.number_format or "")
        if decimals and float(shown := f"{value:.{len(decimals[1])}f}") == value:
            return shown
        return str(value).removesuffix(".0")
    return "" if value is None else str(value)
