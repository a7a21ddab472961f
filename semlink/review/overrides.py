"""A person's decisions, from a sheet as spreadsheets save it."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from semlink.io.errors import InputError
from semlink.review.decisions import SYNTAX, Decision
from semlink.text import read_lines

_COLUMNS = ("case", "decision")
_RESAVE = "Save the sheet from a spreadsheet, or put the cell in double quotes and double those inside it."


@dataclass
class Overrides:
    """Decisions by case, in lower case. An instance's case has an `@`, and a roleset's has none."""

    path: Path | None = None
    decisions: dict[str, Decision] = field(default_factory=dict)

    def get(self, case: str | None) -> Decision | None:
        return self.decisions.get(case.lower()) if case and self.decisions else None

    def fault(self, decision: Decision, problem: str, remedy: str = "Correct the row, or delete it.") -> InputError:
        return InputError(f"row {decision.row}: {problem}", remedy, self.path, decision.row)


def read_overrides(path: Path) -> Overrides:
    """Rows without a decision are passed over. Several rows may decide one case if they agree."""
    overrides = Overrides(path)
    for row, case, text in _read_cells(path):
        if not text:
            continue
        if not case:
            raise overrides.fault(Decision(row), f"the decision {text!r} has no case")
        decision = overrides.decisions.setdefault(case.lower(), Decision(row))
        try:
            Decision().add(text)
        except ValueError as error:
            raise overrides.fault(Decision(row), str(error), SYNTAX) from None
        try:
            decision.add(text)
        except ValueError as error:
            problem = f"{case} is also decided in row {decision.row}, and {error}"
            raise overrides.fault(Decision(row), problem, "Keep one of the two rows.") from None
    return overrides


def _read_cells(path: Path) -> Iterator[tuple[int, str, str]]:
    lines = [line for _, line in read_lines(path)]
    start, delimiter, header = _find_header(lines, path)
    case, decision = (header.index(name) for name in _COLUMNS)
    reader = csv.reader(
        (line + "\n" for line in lines[start:]), delimiter=delimiter, strict=True, skipinitialspace=True
    )
    row = start + 1
    try:
        for cells in reader:
            if any(part.count(delimiter) >= len(header) - 1 for cell in cells for part in cell.split("\n")[1:]):
                raise csv.Error("a cell runs over the next rows")
            padded = [cell.strip() for cell in cells] + [""] * len(header)
            # Unquoted, the semicolon of A0=Agent;Donor pushes the rest of its row one column along.
            split_label = delimiter == ";" and len(cells) > len(header) and padded[decision] and padded[decision + 1]
            if split_label or any(padded[len(header) :]):
                problem = f"row {row} has more cells than the header, so one of them may hold an unquoted {delimiter!r}"
                raise InputError(problem, _RESAVE, path, row)
            if (padded[case].lower(), padded[decision].lower()) != _COLUMNS:  # two sheets pasted together
                yield row, padded[case].removeprefix("'"), padded[decision].removeprefix("'")
            row = start + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"row {row} has a quotation mark that is not closed properly ({error})", _RESAVE, path, row
        ) from None


def _find_header(lines: Sequence[str], path: Path) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines, start=1):
        for delimiter in "\t,;|":
            names = [re.sub(r'[\s"]', "", name).lower() for name in line.split(delimiter)]
            if all(name in names for name in _COLUMNS):
                cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True))
                header = [cell.strip().lower() for cell in cells]
                if any(header.count(name) != 1 for name in _COLUMNS):
                    problem = "the header must name `case` and `decision` once each"
                    raise InputError(problem, "Rename or delete the other column.", path, number)
                return number, delimiter, header
    remedy = "Keep the review file's header, and save the sheet as text separated by tabs, commas or semicolons."
    raise InputError("no row names the columns `case` and `decision`", remedy, path)
