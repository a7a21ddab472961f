"""The review file: the open cases as a sheet that is safe to open in a spreadsheet."""

from collections.abc import Sequence

from semlink.review.cases import Case

_FORMULA_STARTS = ("=", "+", "-", "@")


def review_rows(cases: Sequence[Case]) -> list[list[str]]:
    """The header, and a row of the same length for each case."""
    width = max((len(case.candidates) for case in cases), default=0)
    header = ["rank", "case", "decision", "kind", "unlocks", "confirms", "gloss", "arguments", "sentence", "reason"]
    header += [f"{name}_{number}" for number in range(1, width + 1) for name in ("candidate", "evidence")]
    rows = [header]
    for rank, case in enumerate(cases, start=1):
        row = [str(rank), case.case, "", case.kind, str(case.unlocks), str(case.confirms)]
        row += [case.gloss, case.arguments, case.sentence, case.reason]
        row += [cell for candidate in case.candidates for cell in (candidate.decision, candidate.evidence)]
        rows.append(row + [""] * (len(header) - len(row)))
    return rows


def render_review(cases: Sequence[Case]) -> bytes:
    """Tab-separated text. Excel reads it as UTF-8 only if it starts with a byte-order mark."""
    return "".join("\t".join(map(_cell, row)) + "\n" for row in review_rows(cases)).encode("utf-8-sig")


def _cell(text: str) -> str:
    text = " ".join(text.replace("\n", "; ").split())
    if text.lstrip('"').startswith(_FORMULA_STARTS):
        text = "'" + text
    # An import dialog may also split at commas and semicolons, which could leave a formula at the start of a cell.
    return '"' + text.replace('"', '""') + '"' if any(mark in text for mark in '",;') else text
