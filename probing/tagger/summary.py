"""The study's answer, and the paper's Tables 1 to 6 with our numbers. No word of a corpus appears in either."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from probing.report.wording import estimate
from probing.stats.names import FORMALISM_NAMES, slug
from probing.stats.results import where
from probing.tagger import paper
from probing.tagger.differences import GAINS
from probing.tagger.findings import CLAIMS, MARGIN, Findings, all_findings, answer, details, signed
from probing.tagger.role_sets import COMPARISONS
from probing.tagger.scoring import BANDS

LEAST_ROLE_COUNT = 10  # of a role in Table 2, as in the paper
_BASIC = ("sense", "no-sense", "no-filter", "no-verb", "seen-verbs", "unseen-verbs", "in-domain", "ood")
_PAPER = "The paper's values are from another corpus: CoNLL-2005 spans with predicted syntax."
_INTERVALS = "Brackets are 95% bootstrap intervals over sentences."


@dataclass(frozen=True)
class SummaryTable:
    name: str
    title: str
    caption: str
    frame: pd.DataFrame  # ready to print; null is "no value"


@dataclass(frozen=True)
class Summary:
    answer: list[str]  # for the report's opening
    details: list[str]
    tables: list[SummaryTable]


_Made = tuple[str, list[str], list[dict[str, Any]]]  # a title, the caption's sentences, and rows


def summarise(results: Mapping[str, pd.DataFrame]) -> Summary:
    """`results` are the tables of `compare_role_sets`, for any number of corpora."""
    everything = all_findings(results)
    tables = []
    for findings in everything:
        main = findings.comparison == "pb-vn"
        for name, make in (_TABLES if main else {"framenet": _basic, "framenet-notes": _notes}).items():
            title, caption, rows = make(findings)
            if rows:
                title = f"{title}{'' if main else ', with FrameNet'}: {findings.corpus}"
                frame = pd.DataFrame(rows, dtype=object)
                stem = slug("rolesets", name, findings.corpus)
                tables.append(SummaryTable(stem, title, " ".join(filter(None, caption)), frame))
    return Summary(answer(everything), [sentence for findings in everything for sentence in details(findings)], tables)


def _three(value: float | None) -> str | None:
    return None if value is None else f"{value:.3f}"


def _f1(findings: Findings, setting: str, formalism: str, scope: str) -> str | None:
    score = findings.score(setting, formalism, scope)
    return None if score is None else _three(score.f1)


def _f1_columns(findings: Findings, score: Any) -> dict[str, str | None]:
    return {
        "F1": estimate(score.f1, score.f1_low, score.f1_high),
        **{scope: _f1(findings, score.setting, score.formalism, scope) for scope in ("core", "adjunct")},
        "paper": _three(paper.OVERALL.get((score.setting, score.formalism))),
    }


def _conditions(findings: Findings) -> str:
    return "" if findings.scores.empty else f"Scored on {findings.split}, with {findings.syntax}."


def _claims(findings: Findings) -> _Made:
    rows = []
    for claim in CLAIMS:
        if (difference := findings.difference(claim.kind, claim.setting, scope=claim.scope)) is not None:
            given = findings.score(claim.setting, "vn").by_construction
            verdict = claim.verdict(difference) + (" (mapping right by construction)" if given else "")
            rows.append({"claim": claim.text, "measure": claim.measure, "F1": signed(difference), "here": verdict})
    caption = (
        "A claim holds when the 95% interval of its difference lies wholly on the claimed side of zero, or for "
        f'"as effective", above −{MARGIN}. Intervals are not corrected for the number of claims.'
    )
    return "The paper's conclusions", [caption, _conditions(findings)], rows


def _basic(findings: Findings) -> _Made:
    rows = [
        {"roles": FORMALISM_NAMES[formalism], "setting": setting}
        | {count: f"{score[count]:,}" for count in ("correct", "excess", "missed")}
        | {"precision": _three(score.precision), "recall": _three(score.recall)}
        | _f1_columns(findings, score)
        for formalism in COMPARISONS[findings.comparison]
        for setting in _BASIC
        if (score := findings.score(setting, formalism)) is not None
    ]
    verbs = "Seen and unseen verbs pool the draws of small taggers, and their intervals are over verbs."
    caption = [_conditions(findings), _INTERVALS, verbs if len(findings.draws) else "", findings.domain_shift, _PAPER]
    return "Basic results (the paper's Table 1)", caption, rows


def _by_role(findings: Findings) -> _Made:
    rows = []
    for formalism in COMPARISONS[findings.comparison]:
        scores = where(findings.scores, setting="no-sense", formalism=formalism, scope_kind="role")
        for score in scores[scores.correct + scores.missed >= LEAST_ROLE_COUNT].itertuples():
            if not score.scope.startswith(("R-", "C-")):
                published = paper.BY_ROLE.get(score.scope, (None, None))
                rows.append(
                    {"roles": FORMALISM_NAMES[formalism], "role": score.scope}
                    | {"gold": f"{score.correct + score.missed:,}", "correct": f"{score.correct:,}"}
                    | {"no-sense": _three(score.f1), "no-verb": _f1(findings, "no-verb", formalism, score.scope)}
                    | {"paper, no-sense": _three(published[0]), "paper, no-verb": _three(published[1])}
                )
    caption = f"Roles with {LEAST_ROLE_COUNT} gold arguments or more, without references and continuations."
    return "F1 by role (the paper's Table 2)", [caption, _conditions(findings), _PAPER], rows


def _by_frequency(findings: Findings) -> _Made:
    rows = [
        {"frequency": band, "arguments": f"{score.correct + score.missed:,}"}
        | {"PropBank": _three(score.f1), "VerbNet": _f1(findings, "no-sense", "vn", band)}
        | {"difference": signed(findings.difference("gap", "no-sense", scope=band))}
        | dict(zip(("paper, PropBank", "paper, VerbNet"), map(_three, paper.BY_FREQUENCY[band]), strict=True))
        for band in BANDS.values()
        if (score := findings.score("no-sense", "pb", band)) is not None
    ]
    caption = "Under no-sense, by the number of training propositions that the verb has."
    return "F1 by verb frequency (the paper's Table 3)", [caption, _conditions(findings), _INTERVALS, _PAPER], rows


def _draws(findings: Findings) -> _Made:
    rows = []
    for draw, scores in findings.draws.groupby("draw"):
        first = scores.iloc[0]
        rows.append(
            {"draw": draw, "training verbs": first.training_verb_count, "propositions": f"{first.training_size:,}"}
            | {"test verbs": first.test_verb_count, "test propositions": f"{first.test_size:,}"}
            | {FORMALISM_NAMES.get(score.formalism, score.formalism): _three(score.f1) for score in scores.itertuples()}
        )
    published = " and ".join(f"{paper.OVERALL['unseen-verbs', formalism]:.3f}" for formalism in ("pb", "vn"))
    caption = (
        f"F1 in each draw. The verbs are in results/rolesets_draws.parquet. The paper's one draw gave {published}."
    )
    return "Draws of unseen verbs (the paper's Table 4)", [caption], rows


def _ways(findings: Findings, settings: tuple[str, ...]) -> Iterator[dict[str, Any]]:
    for setting in settings:
        if (score := findings.score(setting, "vn")) is not None:
            gain = findings.difference("gain", setting)
            mapping = "right by construction" if score.by_construction else "not by construction"
            yield (
                {"setting": setting, "mapping": mapping if setting.startswith("mapped") else None}
                | _f1_columns(findings, score)
                | {"against": None if gain is None else GAINS[setting], "difference": signed(gain)}
            )


def _construction(rows: list[dict[str, Any]]) -> str:
    if any(row["mapping"] == "right by construction" for row in rows):
        return "Where gold VerbNet labels were derived from the maps, the mapping is right by construction."
    return ""


def _mapping(findings: Findings) -> _Made:
    rows = list(_ways(findings, ("mapped-gold", "sense", "mapped-frequent", "no-sense", "mapped-ood", "ood")))
    caption = [_conditions(findings), _construction(rows), findings.domain_shift]
    if findings.text("mapping") == "training":
        caption.append("The corpus has no lexicon, so the mapping is from its training split alone.")
    if (accuracy := findings.share("class-accuracy")) is not None:
        caption.append(
            f"A verb's commonest class in training is the corpus's for {accuracy:.1%} of propositions, new verbs "
            f"counting as wrong (the paper: {paper.CLASS_ACCURACY:.0%})."
        )
    rows = rows if any(row["mapping"] for row in rows) else []
    return "VerbNet roles, directly and by mapping (the paper's Table 5)", [*caption, _INTERVALS, _PAPER], rows


def _groups(findings: Findings) -> _Made:
    rows = list(_ways(findings, ("grouped", "mapped-grouped")))
    caption = "The paper does not list its groups, so these need not be the same. A role in no group keeps its name."
    captions = [caption, _conditions(findings), _construction(rows), _INTERVALS, _PAPER]
    return "Groups of VerbNet roles (the paper's Table 6)", captions, rows


_NOTES = {
    "propositions": "verb propositions: {subject}",
    "candidate-recall": "arguments among the candidates",
    "no-propbank-label": "arguments left out for want of a PropBank label",
    "map-labelled": "core arguments whose VerbNet role is from the maps",
    "provisional": "core arguments with a provisional role or frame element",
    "grouped": "core arguments whose role is in a group",
    "violation": "gold labels that break a constraint ({subject}): {text}",
    "class-accuracy": "commonest class is right",
    "mapping-accuracy": "gold PropBank roles mapped rightly: {subject}",
    "inexact-search": "searches finished greedily: {subject}",
}


def _notes(findings: Findings) -> _Made:
    splits = list(where(findings.notes, topic="syntax").split)
    rows: dict[str, dict[str, Any]] = {}
    for topic, template in _NOTES.items():
        for note in where(findings.notes, topic=topic).to_dict("records"):
            if note["count"]:
                name = template.format(**note | {"subject": FORMALISM_NAMES.get(note["subject"], note["subject"])})
                row = rows.setdefault(name, {"count": name} | dict.fromkeys(splits))
                row[note["split"]] = f"{note['count']:,.0f} ({note['count'] / note['total']:.1%})"
    skipped = [
        {"skipped": "every setting" if pd.isna(note.subject) else note.subject, "reason": note.text}
        for note in where(findings.notes, topic="skipped").itertuples()
    ]
    if not rows:
        return "Not compared", ["The corpus cannot support this comparison."], skipped
    caption = "Arguments that are no candidate, and labels that break a constraint, stay in the score. A dash is none."
    reasons = (f"Skipped {one['skipped']}: {one['reason']}." for one in skipped)
    return "What the tagger was given", [caption, *reasons], list(rows.values())


_TABLES = {
    "claims": _claims,
    "basic": _basic,
    "roles": _by_role,
    "frequency": _by_frequency,
    "draws": _draws,
    "mapping": _mapping,
    "groups": _groups,
    "notes": _notes,
}
