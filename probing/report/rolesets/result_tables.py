"""The paper's Tables 1 to 6 with our numbers, and what the tagger was given."""

from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd

from probing.report.parts import Skipped, Table, table_of
from probing.report.rolesets.conclusions import conclusions_table
from probing.report.rolesets.findings import Findings, all_findings, signed
from probing.report.wording import estimate, number
from probing.stats.results import Results, where
from probing.tagger import paper
from probing.tagger.differences import GAINS
from probing.tagger.experiments import RECIPES
from probing.tagger.role_sets import MAIN_COMPARISON, NAMES, REFERENCE, THEMATIC
from probing.tagger.scoring import BANDS
from probing.tagger.tables import table_name

LEAST_ROLE_COUNT = 10  # of a role in Table 2, as in the paper
_BASIC = [setting for setting, recipe in RECIPES.items() if not recipe.mapped and not recipe.grouped]
_PAPER = "The paper's values are for the spans of CoNLL-2005 that SemLink 1.0 maps, with predicted trees."
_INTERVALS = "Brackets are 95% bootstrap intervals over sentences."

_Made = tuple[str, list[str], list[dict[str, Any]]]  # a title, the caption's sentences, and rows


def tables(results: Results) -> Iterator[Table | Skipped]:
    for findings in all_findings(results):
        makers, scope = _TABLES, ""
        if findings.comparison != MAIN_COMPARISON:
            name = NAMES[findings.formalisms[-1]]
            makers = {name: _basic, f"{name}-notes": _notes}
            scope = f", with {name}" if findings.formalisms[1:] else f", {name} alone on every verb"
        elif not findings.scores.empty:
            yield conclusions_table(findings)
        for name, make in makers.items():
            title, caption, rows = make(findings)
            if rows:
                title = f"{title}{scope}: {findings.corpus}, {findings.kind}"
                yield table_of(findings.file_stem(name, findings.corpus), title, " ".join(filter(None, caption)), rows)


def _f1(findings: Findings, setting: str, formalism: str, scope: str) -> str | None:
    score = findings.score(setting, formalism, scope)
    return score and number(score.f1)


def _f1_columns(findings: Findings, score: Any) -> dict[str, str | None]:
    published = paper.OVERALL.get((score.setting, score.formalism)) if findings.formalisms[1:] else None
    return {
        f"F1, {findings.trees}": estimate(score.f1, score.f1_low, score.f1_high),
        "paper, predicted trees": None if published is None else number(published),
        **{scope: _f1(findings, score.setting, score.formalism, scope) for scope in ("core", "adjunct")},
    }


def _basic(findings: Findings) -> _Made:
    rows = [
        {"roles": name, "setting": setting}
        | _f1_columns(findings, score)
        | {"precision": number(score.precision), "recall": number(score.recall)}
        | {"correct": score.correct, "excess": score.excess, "missed": score.missed}
        for formalism, name in NAMES.items()
        for setting in _BASIC
        if (score := findings.score(setting, formalism)) is not None
    ]
    verbs = (
        "Seen and unseen verbs pool the draws of small taggers, the papers- settings take the verbs of its Table 4, "
        "and the intervals of both are over verbs."
    )
    caption = [findings.conditions, _INTERVALS, verbs if len(findings.draws) else "", findings.domain_shift]
    if not findings.formalisms[1:]:
        return "Basic results", caption, rows
    return "Basic results (the paper's Table 1)", [*caption, _PAPER], rows


def _by_role(findings: Findings) -> _Made:
    rows = []
    for formalism in findings.formalisms:
        scores = where(findings.scores, setting="no-sense", formalism=formalism, scope_kind="role")
        for score in scores[scores.correct + scores.missed >= LEAST_ROLE_COUNT].itertuples():
            if not score.scope.startswith(("R-", "C-")):
                published = paper.BY_ROLE.get(score.scope, (pd.NA, pd.NA))
                rows.append(
                    {"roles": NAMES[formalism], "role": score.scope}
                    | {"gold": score.correct + score.missed, "correct": score.correct}
                    | {"no-sense": number(score.f1), "no-verb": _f1(findings, "no-verb", formalism, score.scope)}
                    | {"paper, no-sense": number(published[0]), "paper, no-verb": number(published[1])}
                )
    caption = f"Roles with {LEAST_ROLE_COUNT} gold arguments or more, without references and continuations."
    return "F1 by role (the paper's Table 2)", [caption, findings.conditions, _PAPER], rows


def _by_frequency(findings: Findings) -> _Made:
    rows = [
        {"frequency": band, "arguments": score.correct + score.missed}
        | {"PropBank": number(score.f1), "VerbNet": _f1(findings, "no-sense", THEMATIC, band)}
        | {"difference": signed(findings.difference("gap", "no-sense", scope=band))}
        | dict(zip(("paper, PropBank", "paper, VerbNet"), map(number, paper.BY_FREQUENCY[band]), strict=True))
        for band in BANDS.values()
        if (score := findings.score("no-sense", REFERENCE, band)) is not None
    ]
    caption = "Under no-sense, by the number of training propositions that the verb has."
    return "F1 by verb frequency (the paper's Table 3)", [caption, findings.conditions, _INTERVALS, _PAPER], rows


def _draws(findings: Findings) -> _Made:
    rows = []
    for draw, scores in findings.draws.groupby("draw"):
        first = scores.iloc[0]
        rows.append(
            {
                "draw": draw or "the paper's verbs",
                "training verbs": first.training_verb_count,
                "propositions": f"{first.training_size:,}",
            }
            | {"test verbs": first.test_verb_count, "test propositions": f"{first.test_size:,}"}
            | {NAMES[score.formalism]: number(score.f1) for score in scores.itertuples()}
        )
    published = " and ".join(f"{paper.OVERALL['unseen-verbs', formalism]:.3f}" for formalism in (REFERENCE, THEMATIC))
    caption = (
        f"F1 in each draw. The verbs are in results/{table_name(findings.kind, 'draws')}.parquet. The paper's one draw "
        f"of {len(paper.TRAINING_VERBS)} and {len(paper.TEST_VERBS)} verbs gave {published}, with predicted trees."
    )
    return "Draws of unseen verbs (the paper's Table 4)", [caption], rows


def _ways(findings: Findings, settings: tuple[str, ...]) -> Iterator[dict[str, Any]]:
    for setting in settings:
        if (score := findings.score(setting, THEMATIC)) is not None:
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
    caption = [findings.conditions, _construction(rows), findings.domain_shift]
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
    captions = [caption, findings.conditions, _construction(rows), _INTERVALS, _PAPER]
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
    "inexact-search": "searches not shown to be exact: {subject}",
}


def _notes(findings: Findings) -> _Made:
    splits = list(where(findings.notes, topic="syntax").split)
    rows: dict[str, dict[str, Any]] = {}
    for topic, template in _NOTES.items():
        for note in where(findings.notes, topic=topic).to_dict("records"):
            if note["count"]:
                name = template.format(**note | {"subject": NAMES.get(note["subject"], note["subject"])})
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


_TABLES: dict[str, Callable[[Findings], _Made]] = {
    "basic": _basic,
    "roles": _by_role,
    "frequency": _by_frequency,
    "draws": _draws,
    "mapping": _mapping,
    "groups": _groups,
    "notes": _notes,
}
