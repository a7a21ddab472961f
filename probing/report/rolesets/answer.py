"""Which role set is more robust, in words: a short answer for each corpus, and what lies behind it."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from probing.report.parts import Answer
from probing.report.rolesets.findings import LOSSES, Findings, all_findings, direction, signed
from probing.report.wording import estimate, listed
from probing.stats.results import Results
from probing.tagger.role_sets import MAIN_COMPARISON, NAMES, REFERENCE, THEMATIC, shuffled

ALIKE = 0.25  # of the true lexicon's loss: a shuffled one that is within this loses about as much
_BASELINE = NAMES[REFERENCE]


def answers(results: Results) -> list[Answer]:
    """One for each corpus on which role sets were compared. If none was, why not."""
    main = [findings for findings in all_findings(results) if findings.comparison == MAIN_COMPARISON]
    compared = [findings for findings in main if not findings.scores.empty]
    return [_answer(list(kinds)) for _, kinds in groupby(compared or main, lambda findings: findings.corpus)]


def details(results: Results) -> list[str]:
    """A paragraph for each comparison that has scores."""
    paragraphs = []
    for findings in all_findings(results):
        sentences = [*_level(findings), *_robustness(findings), *_control(findings, "no-verb", "unseen-verbs")]
        sentences += _mapping(findings) if findings.comparison == MAIN_COMPARISON else ()
        if sentences:
            paragraphs.append(" ".join([_heading(findings), *sentences]))
    return paragraphs


def _answer(kinds: Sequence[Findings]) -> Answer:
    """`kinds` are a corpus's spans and heads. The first leads."""
    findings, place = kinds[0], f"{kinds[0].corpus}, a role tagger with no encoder"
    if findings.scores.empty:
        return Answer(place, "open", "Role sets could not be compared.", [f"Here {findings.text('skipped')}."])
    drops = _extra_drops(findings)
    if not (total := sum(map(len, drops.values()))):
        return Answer(place, "open", "The tagger's settings give no answer.", ["Most are measured against no-sense."])
    parts = []
    for sign, loser, other in ((1, NAMES[THEMATIC], _BASELINE), (-1, _BASELINE, NAMES[THEMATIC])):
        if drops[sign]:
            most = max(drops[sign], key=lambda extra: abs(extra.difference))
            size = estimate(sign * most.difference, *sorted([sign * most.low, sign * most.high]))
            share = f"in {len(drops[sign])} of {total} settings, most " if total > 1 else ""
            parts.append(f"{loser} loses more F1 than {other} {share}{LOSSES[most.setting]}, by {size}")
    reason = "; ".join(parts) or f"In no setting do the losses of {_BASELINE} and {NAMES[THEMATIC]} clearly differ"
    winner, control = _winner(findings), list(_control(findings, "no-verb"))
    headline = _verdict(winner)
    for second in kinds[1:]:
        if _winner(second) != winner:
            headline = f"On {findings.kind}, {headline}; on {second.kind}, {_verdict(_winner(second))}"
    return Answer(
        place,
        "effect" if all(map(_winner, kinds)) else "open",
        f"{headline[0].upper()}{headline[1:]}.",
        [" ".join([f"{reason}.", *control])],
        [sentence for one in kinds for sentence in _robustness(one, f"On {one.kind}, ")],
        [findings.conditions, *(["The lexicon was shuffled once."] if control else [])],
        findings.file_stem(findings.corpus, findings.comparison),
    )


def _extra_drops(findings: Findings) -> dict[int, list[Any]]:
    """How much more than the reference the comparison's last role set loses in each setting, by its clear sign."""
    found: dict[int, list[Any]] = {1: [], -1: [], 0: []}
    for setting in LOSSES:
        if (extra := findings.difference("extra-drop", setting, findings.formalisms[-1])) is not None:
            found[direction(extra)].append(extra)
    return found


def _winner(findings: Findings) -> str | None:
    drops = _extra_drops(findings)
    return None if bool(drops[1]) == bool(drops[-1]) else _BASELINE if drops[1] else NAMES[findings.formalisms[-1]]


def _verdict(winner: str | None) -> str:
    return f"{winner} is the more robust" if winner else "neither is shown to be the more robust"


def _heading(findings: Findings) -> str:
    verbs = f"the verbs that {NAMES[findings.formalisms[-1]]} covers" if findings.formalisms[1:] else "every verb"
    return f"On {findings.place}, for {verbs} ({findings.split}, {findings.trees}):"


def _level(findings: Findings) -> Iterator[str]:
    if findings.score("no-sense", REFERENCE) is not None:
        levels = [f"{findings.score('no-sense', name).f1:.3f} with {NAMES[name]}" for name in findings.formalisms]
        gap = findings.difference("gap", "no-sense") if findings.comparison == MAIN_COMPARISON else None
        remark = "" if gap is None else f", {'a' if direction(gap) else 'no'} clear difference ({signed(gap)})"
        yield f"Without the verb's sense, the tagger reaches an F1 of {listed(levels)}{remark}."


def _robustness(findings: Findings, opening: str = "") -> Iterator[str]:
    name, drops = NAMES[findings.formalisms[-1]], _extra_drops(findings)
    more, less = (
        listed([f"{LOSSES[extra.setting]} (by {abs(extra.difference):.3f})" for extra in drops[sign]])
        for sign in (1, -1)
    )
    alike = listed([LOSSES[extra.setting] for extra in drops[0]])
    parts = [
        more and f"{name} loses more F1 than {_BASELINE} {more}",
        less and f"{_BASELINE} loses more F1 than {name} {less}",
        alike and f"the losses of {_BASELINE} and {name} do not clearly differ {alike}",
    ]
    if any(parts):
        sentence = f"{opening}{_verdict(_winner(findings))}: {'; '.join(filter(None, parts))}."
        yield sentence[0].upper() + sentence[1:]


def _control(findings: Findings, *settings: str) -> Iterator[str]:
    """Only where the role set loses more than the reference is there anything for the control to explain."""
    formalism, name = findings.formalisms[-1], NAMES[findings.formalisms[-1]]
    for setting in settings:
        excess, extra = (findings.difference(kind, setting, formalism) for kind in ("lexicon-drop", "extra-drop"))
        if excess is None or direction(extra) <= 0:
            continue
        true, false = (findings.difference("drop", setting, key).difference for key in (formalism, shuffled(formalism)))
        alike = max(-excess.low, excess.high) <= ALIKE * true
        amount = "about as much as" if alike else {1: "less than", -1: "more than"}.get(direction(excess))
        finding = f"loses {amount} {name} does" if amount else f"and {name} do not clearly differ in what they lose"
        sentence = f"{LOSSES[setting].capitalize()}, a shuffled lexicon {finding} ({false:.3f} against {true:.3f})"
        reproduced = direction(findings.difference("extra-drop", setting, shuffled(formalism))) > 0
        if reproduced and (alike or direction(excess) < 0):
            sentence += ", so labels that depend on the verb are enough to cause the loss, whatever they mean"
        yield f"{sentence}."


def _mapping(findings: Findings) -> Iterator[str]:
    parts, given = [], ""
    for setting, condition in (("mapped-frequent", "in domain"), ("mapped-ood", LOSSES["ood"])):
        if (gain := findings.difference("gain", setting)) is not None:
            verdict = {1: "better", 0: "not clearly different", -1: "worse"}[direction(gain)]
            parts.append(f"{verdict} {condition} ({signed(gain)})")
            if findings.score(setting, THEMATIC).by_construction:
                given = given or condition
    if parts:
        labels = "the gold VerbNet labels" if given == "in domain" else "the gold VerbNet labels out of domain"
        caveat = f"; {labels} come from the maps too, so the mapping is right by construction" if given else ""
        yield (
            "Against tagging VerbNet directly, tagging PropBank and mapping by the verb's commonest class is "
            f"{listed(parts)}{caveat}."
        )
