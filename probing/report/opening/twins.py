"""Two comparisons of the same labellings that read other things, such as an argument's head and its span."""

from probing.report.opening.shift import UNDECIDED, findings, headline_shifts, place
from probing.report.parts import Answer
from probing.report.wording import difference, listed
from probing.stats.results import Case, Results


def _names(case: Case) -> list[str]:
    return [case.comparison.name_of(task) for task in case.comparison.tasks]


def original(case: Case) -> Case | None:
    """An earlier comparison whose reference and some other task have the same names, and one of whose sides has not."""
    reference, *others = _names(case)
    for other in case.results.cases[: case.results.cases.index(case)]:
        is_beside = (other.encoder, other.corpus, other.side) == (case.encoder, case.corpus, case.side)
        is_alike = _names(other)[0] == reference and set(others) & set(_names(other))
        if is_beside and is_alike and other.sides.keys() == case.sides.keys() and other.sides != case.sides:
            return other
    return None


def answers(results: Results) -> list[Answer]:
    return [_answer(case, other) for case in results.cases if (other := original(case))]


def _answer(case: Case, other: Case) -> Answer:
    changed = [side for side in case.sides if case.sides[side] != other.sides[side]]
    new, old = (listed([each.sides[side] for side in changed]) for each in (case, other))
    here, there = findings(case), findings(other)
    names = [name for name in here if name in there]
    undecided = [name for name in names if UNDECIDED in (here[name], there[name])]
    differing = [name for name in names if name not in undecided and here[name] != there[name]]
    old += "'s head" * new.startswith(old)
    sizes = []
    for each, read in ((case, new), (other, old)):
        shifts = {each.comparison.name_of(row.task): difference(row, 2) for row in headline_shifts(each)}
        found = findings(each)
        sizes.append(f"With the {read}, the shift is {listed([f'{shifts[n]} for {n} ({found[n]})' for n in names])}.")
    subject = f"the {new} in place of the {old}"
    paragraphs = [" ".join(sizes)] * bool(names)
    if differing:
        return Answer(
            place(case), "effect", f"Reading {subject} changes the answer for {listed(differing)}.", paragraphs
        )
    if undecided or not names:
        return Answer(
            place(case), "open", f"The data do not say whether reading {subject} changes the answer.", paragraphs
        )
    return Answer(place(case), "none", f"Reading {subject} does not change the answer.", paragraphs)
