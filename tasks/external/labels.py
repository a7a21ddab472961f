"""Whether a dataset's labels are classes or values, decided only where its cells leave no doubt."""

import re
import unicodedata
from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

from semlink.io.errors import InputError
from tasks.external.cells import NOTHING, Cells

LABEL_COLUMNS = ("label", "class", "value")  # the first that is there holds the labels
MOST_NUMBERED_CLASSES = 20
_SAY_WHICH = "Name the column `class` if its labels are classes, or `value` if they are quantities to predict."
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_WHOLE = re.compile(r"[-+]?\d+")
_LIKE_A_NUMBER = re.compile(r"[-+−(]?[$€£]?[\d.,'’\s]*\d([eE][-+]?\d+)?\s?[%$€£)-]?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_SECTION = re.compile(r"[1-9]\d{0,2}\.\d\d?")  # as VerbNet numbers its classes
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")


def label_column(cells: Cells) -> str:
    if name := next((name for name in LABEL_COLUMNS if name in cells.table.column_names), None):
        return name
    remedy = f"Give the column with the labels that name. Its columns are: {', '.join(cells.table.column_names)}."
    raise InputError("it needs one column named 'label'", remedy, cells.place.name)


def read_labels(cells: Cells) -> pa.Array:
    """Floats for a regression, else strings."""
    name = label_column(cells)
    column = cells.table[name]
    if name == "value" or (name == "label" and _are_values(cells)):
        if pa.types.is_floating(column.type):
            return column.cast(pa.float64()).combine_chunks()
        return pa.array(_values(cells, name), pa.float64())
    texts = cells.texts(name)
    if broken := next((text for text in dict.fromkeys(texts) if text and _SPREADSHEET_ERROR.fullmatch(text)), None):
        raise cells.place.error(texts.index(broken), f"the label is {broken}", "Mend the formula, or empty the cell.")
    return pc.utf8_normalize(pa.array(texts, pa.string()), "NFC")


def _values(cells: Cells, name: str) -> list[float | None]:
    texts = cells.texts(name)
    separated = [text for text in texts if text and ("," in text or (cells.has_decimal_commas and "." in text))]
    commas = any("," in text for text in separated)
    # A separator before three digits may group thousands, unless other cells show that it is the decimal one.
    deciding = [text for text in separated if ("," in text) == commas]
    if all(map(_THOUSANDS.fullmatch, deciding)) and deciding:
        problem = f"the label {deciding[0]} may have a decimal or a thousands separator"
        raise cells.place.error(texts.index(deciding[0]), problem, "Save it as .xlsx, or as CSV with decimal points.")

    def parse(text: str) -> float:
        number = text.replace("−", "-").replace(",", ".")
        if not _NUMBER.fullmatch(number) or (commas and "." in text):
            raise ValueError(text)
        return float(number)

    return cells.parsed(name, parse, "a plain number that is written like the others, or empty")


def _are_values(cells: Cells) -> bool:
    column = cells.table["label"]
    if cells.is_typed:
        is_float = pa.types.is_floating(column.type) or pa.types.is_decimal(column.type)
        is_in_memory = isinstance(cells.place.name, str)
        if is_float and is_in_memory and column.null_count and pc.all(pc.equal(pc.floor(column), column)).as_py():
            problem = "the labels are whole numbers, which pandas turns into floats where some are missing"
            raise InputError(problem, _SAY_WHICH, cells.place.name)
        return is_float
    texts = cells.texts("label")
    counts = Counter(filter(None, texts))
    numeric = [text for text in counts if _LIKE_A_NUMBER.fullmatch(text)]
    meant = sum(count for text, count in counts.items() if text.lower() not in NOTHING)
    are_numbers = 2 * sum(counts[text] for text in numeric) > meant
    if doubt := _doubt_of_numbers(cells, counts, numeric) if are_numbers else _doubt_of_names(counts):
        raise cells.place.error(texts.index(doubt[0]), f"the label {doubt[0]!r} {doubt[1]}", _SAY_WHICH)
    return are_numbers and not all(map(_WHOLE.fullmatch, counts))


def _doubt_of_names(counts: Counter[str]) -> tuple[str, str] | None:
    spellings: dict[str, str] = {}
    for text, _ in counts.most_common():
        plain = re.sub(r"(?<=\w)\.$", "", unicodedata.normalize("NFKC", text).casefold())
        usual = spellings.setdefault(plain, text)
        if unicodedata.normalize("NFC", usual) != unicodedata.normalize("NFC", text):
            return text, f"is almost {usual!r}, which may be a slip"
    return None


def _doubt_of_numbers(cells: Cells, counts: Counter[str], numeric: list[str]) -> tuple[str, str] | None:
    as_points = {text: text.replace(",", ".") if cells.has_decimal_commas else text for text in counts}
    if odd := next((text for text in counts if not _NUMBER.fullmatch(as_points[text].replace("−", "-"))), None):
        return odd, "is no plain number, though most labels look like numbers (a missing label is an empty cell)"
    numbers = {text: float(as_points[text].replace("−", "-")) for text in counts}
    spellings: dict[float, str] = {}
    for text, number in numbers.items():
        if (other := spellings.setdefault(number, text)) != text and number:
            return text, f"is the same number as {other!r}, but not the same class"
    if all(map(_WHOLE.fullmatch, counts)):
        is_many = len(counts) > MOST_NUMBERED_CLASSES
        return (numeric[0], f"is one of {len(counts)} whole numbers, which is many for classes") if is_many else None
    if all(number.is_integer() for number in numbers.values()) and (len(counts) == 2 or counts.total() < len(cells)):
        return numeric[0], "and the others are whole numbers that are written with decimals"
    sections = [text for text in counts if _SECTION.fullmatch(as_points[text])]
    if all(text in sections or _WHOLE.fullmatch(text) for text in counts):
        has_padding = any(re.search(r"[1-9]0$", text) for text in sections) and any(t[-2] in ".," for t in sections)
        if has_padding or (min(numbers.values()) >= 9 and 2 * len(counts) <= counts.total()):
            return sections[0], "and the others may be numbered classes, such as VerbNet's"
    return None
