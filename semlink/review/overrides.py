"""A person's decisions, from a sheet as spreadsheets save it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from semlink.io.errors import InputError
from semlink.io.sheets import RESAVE, read_sheet
from semlink.review.decisions import SYNTAX, Decision

_COLUMNS = ("case", "decision")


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
    sheet = read_sheet(path, _COLUMNS, short_rows=True, remedy="Keep the review file's header.")
    case, decision = map(sheet.header.index, _COLUMNS)
    for row, cells in sheet.rows:
        # Unquoted, the semicolon of A0=Agent;Donor pushes the rest of its row one column along.
        if sheet.delimiter == ";" and len(cells) > len(sheet.titles) and cells[decision] and cells[decision + 1]:
            raise InputError(f"row {row} seems to hold an unquoted ';'", RESAVE, path, row)
        yield row, cells[case].removeprefix("'"), cells[decision].removeprefix("'")
