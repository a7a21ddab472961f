"""A person's decisions, from a sheet as spreadsheets save it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from semlink.io.errors import InputError
from semlink.io.sheets import RESAVE, read_sheet
from semlink.review.decisions import SYNTAX, Decision, Name, split_items

_COLUMNS = ("case", "decision")
_CANDIDATE = re.compile(r"candidate[_ ]([0-9]+)")


@dataclass
class Overrides:
    """Decisions by case, in lower case. An instance's case has an `@`, and a roleset's has none."""

    path: Path | None = None
    decisions: dict[str, Decision] = field(default_factory=dict)
    names: dict[Name, int] = field(default_factory=dict)  # each that a decision uses, with its first row
    vouched: set[Name] = field(default_factory=set)  # marked as new, or offered by the sheet itself
    is_unmarked: bool = False  # a review file of release 0.1.0, which had no mark for new names

    def get(self, case: str | None) -> Decision | None:
        return self.decisions.get(case.lower()) if case and self.decisions else None

    def fault(self, row: int, problem: str, remedy: str = "Correct the row, or delete it.") -> InputError:
        return InputError(f"row {row}: {problem}", remedy, self.path, row)

    def add(self, row: int, case: str, text: str, candidates: Mapping[str, str]) -> None:
        """A number stands for the candidate in the row itself, so it means the same whatever the maps now offer."""
        if not case:
            raise self.fault(row, f"the decision {text!r} has no case")
        items = split_items(text)
        if lacking := [item for item in items if item.isdecimal() and not candidates.get(item)]:
            remedy = "Keep the review file's candidate columns in this sheet, or write the decision out."
            raise self.fault(row, f"the row has no candidate_{lacking[0]}", remedy)
        text, alone = " ".join(candidates.get(item, item) for item in items), Decision()
        try:
            alone.add(text)
        except ValueError as error:
            raise self.fault(row, str(error), SYNTAX) from None
        decision = self.decisions.setdefault(case.lower(), Decision(row))
        try:
            decision.add(text)
        except ValueError as error:
            problem = f"{case} is also decided in row {decision.row}, and {error}"
            raise self.fault(row, problem, "Keep one of the two rows.") from None
        for name in alone.names:
            self.names.setdefault(name, row)
        self.vouched |= alone.new_names
        for candidate in candidates.values():
            with suppress(ValueError):
                (offered := Decision()).add(candidate)
                self.vouched.update(offered.names)


def read_overrides(path: Path) -> Overrides:
    """Rows without a decision are passed over. Several rows may decide one case if they agree."""
    sheet = read_sheet(path, _COLUMNS, short_rows=True, remedy="Keep the review file's header.")
    overrides = Overrides(path, is_unmarked="unlocks" in sheet.header and "confirms" not in sheet.header)
    case, decision = map(sheet.header.index, _COLUMNS)
    numbered = {match[1]: sheet.index(name) or 0 for name in sheet.header if (match := _CANDIDATE.fullmatch(name))}
    for row, cells in sheet.rows:
        # Unquoted, the semicolon of A0=Agent;Donor pushes the rest of its row one column along.
        if sheet.delimiter == ";" and len(cells) > len(sheet.titles) and cells[decision] and cells[decision + 1]:
            raise InputError(f"row {row} seems to hold an unquoted ';'", RESAVE, path, row)
        if text := cells[decision].removeprefix("'"):
            candidates = {number: cells[column] for number, column in numbered.items()}
            overrides.add(row, cells[case].removeprefix("'"), text, candidates)
    return overrides
