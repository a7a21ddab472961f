import bz2
import csv
import gzip
import io
import lzma

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semlink import InputError, text
from semlink.io.sheets import read_sheet

CSV = "My items;;\n;;\nLabel;TEXT;note\n9.10;NA;\n\n007;Fluß;null\n"
ROWS = [(4, ["NA", "9.10"]), (6, ["Fluß", "007"])]


def rows(path, **options):
    return list(read_sheet(path, ["text", "label"], **options).select("text", "label"))


def workbook(path, **worksheets):
    book = openpyxl.Workbook()
    for name, content in worksheets.items():
        worksheet = book.create_sheet(name)
        for row in content:
            worksheet.append(row)
    book.save(path)
    return book


@pytest.mark.parametrize(
    ("ending", "pack"), [("", bytes), (".gz", gzip.compress), (".bz2", bz2.compress), (".xz", lzma.compress)]
)
def test_cells_stay_text_in_plain_and_compressed_files(tmp_path, ending, pack):
    (path := tmp_path / f"items.csv{ending}").write_bytes(pack(CSV.encode("utf-8-sig")))
    assert rows(path) == ROWS


def test_a_compressed_file_that_is_cut_or_too_large_is_refused(tmp_path, monkeypatch):
    (path := tmp_path / "items.csv.gz").write_bytes(gzip.compress(CSV.encode())[:-6])
    with pytest.raises(InputError, match="not a whole"):
        rows(path)
    path.write_bytes(gzip.compress(CSV.encode()))
    monkeypatch.setattr(text, "MAX_UNPACKED_BYTES", 10)
    with pytest.raises(InputError, match="limit of 10 bytes"):
        rows(path)


def test_a_workbook_gives_the_rows_of_its_text(tmp_path):
    workbook(path := tmp_path / "items.XLSX", about=[["notes"]], items=[line.split(";") for line in CSV.splitlines()])
    assert rows(path) == ROWS


def test_a_workbooks_numbers_are_read_as_shown_but_never_rounded(tmp_path):
    book = workbook(path := tmp_path / "items.xlsx", items=[["text", "label"], [3.0, 9.1], [True, 0.125]])
    book["items"]["B2"].number_format = book["items"]["B3"].number_format = "0.00"
    book.save(path)
    assert rows(path) == [(2, ["3", "9.10"]), (3, ["TRUE", "0.125"])]


def test_no_worksheet_is_passed_over_and_a_damaged_workbook_is_named(tmp_path):
    workbook(path := tmp_path / "items.xlsx", train=[["text", "label"]], dev=[["label", "text"]])
    with pytest.raises(InputError, match="'train' and 'dev'"):
        rows(path)
    path.write_text(CSV)
    with pytest.raises(InputError, match="not a whole"):
        rows(path)


@pytest.mark.parametrize(
    ("encoding", "cause"), [("cp1252", ":6: .*cp1252"), ("utf-16", "UTF-16"), ("utf-16-be", "UTF-16")]
)
def test_another_encoding_is_named(tmp_path, encoding, cause):
    (path := tmp_path / "items.csv").write_text(CSV, encoding=encoding)
    with pytest.raises(InputError, match=f"{cause}.*Save it as UTF-8"):
        rows(path)


def test_two_stray_quotes_do_not_swallow_a_row(tmp_path):
    (path := tmp_path / "items.tsv").write_text('id\ttext\tlabel\n1\t"so\ta\n2\tno"\tb\n')
    assert rows(path, quoted=False) == [(2, ['"so', "a"]), (3, ['no"', "b"])]
    with pytest.raises(InputError, match=r":2: .*quotation mark"):
        rows(path)


_cells = st.text("\",;'9.é ", min_size=1, max_size=5).map(str.strip).filter(bool) | st.just("two\nlines")


@given(st.lists(st.lists(_cells, min_size=2, max_size=2), max_size=4), st.sampled_from("\t,;"))
def test_what_the_csv_module_writes_reads_back(tmp_path_factory, cells, delimiter):
    cells = [row for row in cells if "\n" not in "".join(row) or delimiter not in "".join(row)]
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter).writerows([["Text", "Label"], *cells])
    (path := tmp_path_factory.getbasetemp() / "sheet").write_bytes(written.getvalue().encode())
    assert [row for _, row in rows(path)] == cells
