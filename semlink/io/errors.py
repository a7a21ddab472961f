"""The error that a user can mend, as opposed to a bug."""

from pathlib import Path


class InputError(Exception):
    """Says what is wrong, where, and what to do. The pipeline shows it without a traceback."""

    def __init__(self, problem: str, remedy: str, path: Path | str | None = None, line: int | None = None) -> None:
        super().__init__(problem, remedy, path, line)
        self.problem, self.remedy, self.path, self.line = problem, remedy, path, line

    def __str__(self) -> str:
        place = "" if self.path is None else f"{self.path}: " if self.line is None else f"{self.path}:{self.line}: "
        return f"{place}{self.problem.rstrip('.')}. {self.remedy}"
