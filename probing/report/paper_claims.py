"""The findings in section 5 of Kuznetsov and Gurevych (2020), each tested on our results."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from probing.controls import MAIN
from probing.knowledge.variants import SCORES, VERB_CLASS
from probing.overview import CorpusInfo
from probing.report import paper
from probing.report.claims import FAILS, HOLDS, UNCLEAR, UNTESTABLE, Claim, above, claim_table, every
from probing.report.opening.shift import UNDECIDED, UNTRAINED, findings
from probing.report.parts import Answer, Skipped, Table
from probing.report.wording import capital, estimate, number
from probing.stats.bootstrap import CONFIDENCE
from probing.stats.mixes import fit_centres
from probing.stats.names import PROTO_ROLES, slug
from probing.stats.results import Case, Results, first, where
from probing.stats.shifts import EFFECTS, NEGLIGIBLE, best_founded, seed_interval
from tasks.registry import NLI

PB, VN, FN = ROLES = paper.ROLE_TASKS
LEXICAL, GRAMMAR = ["ttype", "lex.unit"], ["pos", "deprel"]
Outcome = tuple[str, str]  # the value as text, and the verdict


class _LackingError(Exception):
    """What the corpus would need."""


@dataclass(frozen=True)
class _Evidence:
    """One encoder's main probes on one corpus. A list of tasks stands for the mean of those that it has."""

    results: Results
    encoder: str
    corpus: CorpusInfo
    all_fits: pd.DataFrame  # the centres of the encoder's main probes, on every corpus

    def table(self, name: str, **equal: object) -> pd.DataFrame:
        return self.results.table(name, encoder=self.encoder, corpus=self.corpus.name, **equal)

    def of(self, rows: pd.DataFrame, tasks: Sequence[str], column: str = "task") -> pd.DataFrame:
        if (found := rows[rows[column].isin(tasks)]).empty:
            raise _LackingError("proto-role tasks" if tasks[0] in PROTO_ROLES else " or ".join(tasks))
        return found

    @cached_property
    def fits(self) -> pd.DataFrame:
        return where(self.all_fits, corpus=self.corpus.name)

    def centre(self, tasks: Sequence[str], side: str = "src", measure: str = "centre") -> pd.Series:
        """By seed."""
        return self.of(where(self.fits, side=side), tasks).groupby("seed")[measure].mean()

    def accuracy(self, tasks: Sequence[str]) -> pd.Series:
        rows = self.of(self.table("intervals", variant=MAIN, split="dev", metric="accuracy"), tasks)
        return rows[["value", "low", "high"]].mean()

    @property
    def case(self) -> Case:
        for case in self.results.cases:
            if (case.encoder, case.corpus, case.name) == (self.encoder, self.corpus, paper.COMPARISON):
                return case
        raise _LackingError("roles in several formalisms")

    def in_language(self, language: str) -> "_Evidence":
        corpora = (self.corpus, *self.results.overview.corpora)
        if corpus := next((c for c in corpora if c.language == language and paper.applies(self.results, c)), None):
            return replace(self, corpus=corpus)
        raise _LackingError({"en": "an English corpus", "de": "a German corpus"}[language])

    def positive(self, by_seed: pd.Series, in_layers: bool = True, digits: int = 2) -> Outcome:
        """For "it is above zero". The mixes must have moved for any verdict."""
        value, low, high = seed_interval(by_seed.to_numpy(float))
        if in_layers:
            return self.deeper(value, low, high)
        return estimate(value, low, high, digits, signed=True), self._if_trained(above(low, high))

    def deeper(self, distance: float, low: float, high: float) -> Outcome:
        """It fails where the interval rules out a distance as large as the margin."""
        margin, text = NEGLIGIBLE * self.fits.layers.max(), estimate(distance, low, high, 2, signed=True)
        verdict = HOLDS if low > 0 and distance >= margin else FAILS if high < margin else UNCLEAR
        if verdict == FAILS:
            text += ": negligible" if low > -margin else ": reversed" if high < 0 else ": reversed, but not clearly"
        return text, self._if_trained(verdict)

    def _if_trained(self, verdict: str) -> str:
        moved = self.fits.moved[self.fits.task.isin([*ROLES, *PROTO_ROLES])].max()
        return verdict if moved >= UNTRAINED else UNCLEAR

    def anchored(self, tasks: Sequence[str], side: str, near: Sequence[str], far: Sequence[str]) -> Outcome:
        """Each task's divergence from its nearest anchor of `far`, less that from its nearest of `near`."""
        rows = self.table("anchors", checkpoint="last", target_side=side)
        self.centre(tasks, side)
        rows = self.of(rows, tasks, "target")
        close, distant = (self.of(rows, each, "anchor").groupby(["seed", "target"]).kl.min() for each in (near, far))
        return self.positive((distant - close).groupby("seed").mean(), in_layers=False, digits=3)


def _higher(one: pd.Series, other: pd.Series) -> Outcome:
    """Scores on different rows are not paired, so the ends of their intervals are set against each other."""
    low, high = one.low - other.high, one.high - other.low
    return estimate(one.value - other.value, low, high, signed=True), above(low, high)


def _both_languages(e: _Evidence) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The centres of the mixes that English and German share, with a column for each seed."""
    english, german = (
        e.in_language(language).fits.pivot(index=["task", "side"], columns="seed", values="centre")
        for language in ("en", "de")
    )
    if len(english.index.intersection(german.index)) < 4:
        raise _LackingError("four mixes that English and German share")
    return english.align(german, join="inner")


def _languages_align(e: _Evidence) -> Outcome:
    english, german = _both_languages(e)
    return e.positive(english.corrwith(german), in_layers=False)


def _german_is_deeper(e: _Evidence) -> Outcome:
    english, german = _both_languages(e)
    return e.positive((german - english).mean())


def _sides_differ(e: _Evidence) -> Outcome:
    gap = e.centre(ROLES, "tgt") - e.centre(ROLES)
    return e.positive(gap * np.sign(gap.mean()))


def _formalism_matters(e: _Evidence) -> Outcome:
    found = findings(e.case)
    verdict = HOLDS if set(found.values()) & set(EFFECTS) else UNCLEAR if UNDECIDED in found.values() else FAILS
    return "; ".join(f"{name}: {way}" for name, way in found.items()), verdict


def _verbnet_is_deeper(e: _Evidence) -> Outcome:
    row = first(best_founded(e.case.table("shifts", side="src", checkpoint="last", task=FN, baseline=VN)))
    if not row:
        raise _LackingError(f"{VN} and {FN}")
    text, verdict = e.deeper(-row.difference, -row.high, -row.low)
    return text, UNCLEAR if verdict == FAILS and row.growing and row.difference < 0 else verdict


def _lower_layers_know_senses(e: _Evidence) -> Outcome:
    rows = e.case.table("knowledge", test=VERB_CLASS) if e.results.has("knowledge") else pd.DataFrame()
    if rows.empty:
        raise _LackingError(f"the test {VERB_CLASS}")
    values, verdicts = [], []
    for row in e.case.by_task(e.case.table("knowledge_verdicts", test=VERB_CLASS).query("finding != 'untested'")):
        scores = where(rows, task=row.task)
        low = first(where(scores, variant=MAIN, layer=scores.layer.max() // 3))
        nulls = scores[scores.layer.isna() & scores.variant.isin(SCORES[VERB_CLASS]) & (scores.variant != MAIN)]
        values.append(
            f"{e.case.comparison.name_of(row.task)} {number(low.value, 2)} against {number(nulls.value.max(), 2)}"
        )
        is_clear = row.finding == "yes" and low.low > nulls.high.max()
        verdicts.append(HOLDS if is_clear else FAILS if row.finding == "no" else UNCLEAR)
    return "; ".join(values), every(verdicts)


def _predicates_are_lexical(e: _Evidence) -> Outcome:
    """The paper excepts English PropBank."""
    return e.anchored(ROLES if e.corpus.language == "de" else [VN, FN], "src", LEXICAL, GRAMMAR)


def _arguments_are_grammatical(e: _Evidence) -> Outcome:
    return e.anchored(ROLES, "tgt", GRAMMAR, LEXICAL)


def _pattern_repeats(e: _Evidence) -> Outcome:
    tests = (_predicates_are_lexical, _arguments_are_grammatical)
    verdicts = {name: every(test(e.in_language(name))[1] for test in tests) for name in paper.CORPORA}
    return "; ".join(f"{name}: {verdict}" for name, verdict in verdicts.items()), every(verdicts.values())


def _not_german(e: _Evidence) -> _Evidence:
    if e.corpus.language == "de":
        raise _LackingError("another corpus, since the paper excepts German")
    return e


def _propbank_is_syntactic(e: _Evidence) -> Outcome:
    return _not_german(e).anchored([PB], "src", ["deprel"], LEXICAL)


def _german_propbank_is_alike(e: _Evidence) -> Outcome:
    if e.corpus.language != "de":
        raise _LackingError("a German corpus with roles in several formalisms")
    value, verdict = _formalism_matters(e)
    return value, {HOLDS: FAILS, FAILS: HOLDS}.get(verdict, verdict)


def _errors(e: _Evidence) -> pd.DataFrame:
    rows = e.of(e.table("intervals", variant=MAIN, split="dev", metric="mse"), list(PROTO_ROLES))
    if len(rows) < 2:
        raise _LackingError("two proto-role tasks")
    return rows.sort_values("value")


def _agents_less_patients(by_task: pd.Series) -> tuple[float, float, float]:
    """Student's t interval over the properties."""
    agents, patients = (by_task[by_task.index.map(PROTO_ROLES) == kind] for kind in "AP")
    if min(len(agents), len(patients)) < 2:
        raise _LackingError("two properties of each proto-role")
    freedom, gap = len(by_task) - 2, agents.mean() - patients.mean()
    variance = sum(part.var() * (len(part) - 1) for part in (agents, patients)) / freedom
    half = stdtrit(freedom, (1 + CONFIDENCE) / 2) * np.sqrt(variance * (1 / len(agents) + 1 / len(patients)))
    return gap, gap - half, gap + half


def _no_trend_in_errors(e: _Evidence) -> Outcome:
    gap, low, high = _agents_less_patients(_errors(e).set_index("task").value)
    return estimate(gap, low, high, 2, signed=True), HOLDS if low <= 0 <= high else FAILS


def _agents_follow_roles(e: _Evidence) -> Outcome:
    centres = e.of(where(e.fits, side="tgt"), list(PROTO_ROLES)).groupby("task").centre.mean()
    gap, low, high = _agents_less_patients(-(centres - e.centre([*ROLES, "deprel"], "tgt").mean()).abs())
    return estimate(gap, low, high, 2, signed=True), above(low, high)


def _needs_subject_preferences(e: _Evidence) -> Outcome:
    raise _LackingError("each property's preference for the subject position")


_CLAIMS: list[tuple[str, str, Callable[[_Evidence], Outcome]]] = [
    ("5.1 Grammatical tasks score above role labelling.", "dev accuracy: pos and deprel less the role tasks",
     lambda e: _higher(e.accuracy(GRAMMAR), e.accuracy(ROLES))),
    ("5.1 German role probes score below English ones.", f"dev accuracy of {PB}: English less German",
     lambda e: _higher(e.in_language("en").accuracy([PB]), e.in_language("de").accuracy([PB]))),
    ("5.1 English and German tasks use the layers alike.", "correlation of their centres", _languages_align),
    ("5.1 German probes use deeper layers.", "mean centre: German less English", _german_is_deeper),
    ("5.1 Word-level tasks use early layers.", "centre: deprel less ttype and lex.unit",
     lambda e: e.positive(e.centre(["deprel"], "tgt") - e.centre(LEXICAL))),
    ("5.1 Inference comes after syntax and roles.", "centre: nli less the deeper of deprel and the arguments",
     lambda e: e.positive(e.centre([NLI]) - np.maximum(e.centre(["deprel"], "tgt"), e.centre(ROLES, "tgt")))),
    ("5.2 Predicates and arguments use different layers.", "distance of their centres", _sides_differ),
    ("5.2 Arguments use the layers of dependency parsing.", "least KL: lexical anchors less deprel",
     lambda e: e.anchored(ROLES, "tgt", ["deprel"], LEXICAL)),
    ("5.2 The predicate's layers depend on the formalism.", "the shift from PropBank",
     lambda e: _formalism_matters(_not_german(e))),
    ("5.2 PropBank's predicate uses the layers of dependency parsing.", "least KL: lexical anchors less deprel",
     _propbank_is_syntactic),
    ("5.2 VerbNet's predicate uses the lexical layers.", "least KL: deprel less lexical anchors",
     lambda e: e.anchored([VN], "src", LEXICAL, ["deprel"])),
    ("5.2 FrameNet's predicate uses the lexical layers.", "least KL: deprel less lexical anchors",
     lambda e: e.anchored([FN], "src", LEXICAL, ["deprel"])),
    ("5.2 VerbNet reads the predicate from deeper layers than FrameNet does.", "centre: VerbNet less FrameNet",
     _verbnet_is_deeper),
    ("5.2 Lower layers encode the predicate's sense.", "verb-class at a third of the depth, against the best null",
     _lower_layers_know_senses),
    ("5.3 Predicates' mixes resemble those of ttype and lex.unit.", "least KL: grammatical anchors less lexical",
     _predicates_are_lexical),
    ("5.3 Arguments' mixes resemble those of deprel and pos.", "least KL: lexical anchors less grammatical",
     _arguments_are_grammatical),
    ("5.3 That pattern holds in English and in German.", "the two claims above", _pattern_repeats),
    ("5.4 German PropBank's predicate behaves like VerbNet's and FrameNet's.", "the shift from PropBank",
     _german_propbank_is_alike),
    ("5.5 Proto-role errors vary by property.", "dev MSE: the highest less the lowest",
     lambda e: _higher(_errors(e).iloc[-1], _errors(e).iloc[0])),
    ("5.5 They show no clear trend by proto-role.", "dev MSE: agent less patient properties", _no_trend_in_errors),
    ("5.5 Proto-roles prefer layers less at the predicate.", "weight that training moved: argument less predicate",
     lambda e: e.positive(e.centre(list(PROTO_ROLES), "tgt", "moved") - e.centre(list(PROTO_ROLES), "src", "moved"),
                          in_layers=False, digits=3)),
    ("5.5 Agent properties read arguments as roles and deprel do.", "layers by which they are nearer than patient ones",
     _agents_follow_roles),
    ("5.5 Those properties are the ones that subjects have.", "", _needs_subject_preferences),
]  # fmt: skip


def claims(results: Results, encoder: str, corpus: CorpusInfo) -> list[Claim]:
    fits = fit_centres(results.table("mixes", encoder=encoder, variant=MAIN, checkpoint="last"))
    evidence, found = _Evidence(results, encoder, corpus, fits), []
    for text, measure, test in _CLAIMS:
        try:
            found.append(Claim(text, measure, *test(evidence)))
        except _LackingError as lack:
            found.append(Claim(text, f"it needs {lack}", None, UNTESTABLE))
    return found


def parts(results: Results) -> Iterator[Answer | Table | Skipped]:
    """For each encoder and corpus, a count of the verdicts with the findings that fail, and then the table."""
    caption = (
        "Numbers are sections of Kuznetsov and Gurevych (2020), who probed multilingual BERT. Most findings are read "
        "off figures there, so the measures are ours. Intervals are 95%: over seeds for mixes, over sentences for "
        "scores, and over properties between proto-roles. A claim is unclear when its interval allows both answers. "
        "Between languages, the corpora differ in size and kind too."
    )
    for encoder, corpus in results.pairs():
        if not paper.applies(results, corpus):
            continue
        tested, short = claims(results, encoder, corpus), results.encoder_names[encoder]
        counts = Counter(claim.verdict for claim in tested)
        tally = [f"{verdict}: {counts[verdict]}" for verdict in (HOLDS, FAILS, UNCLEAR, UNTESTABLE) if counts[verdict]]
        failed = " ".join(f"“{claim.text.partition(' ')[2]}”" for claim in tested if claim.verdict == FAILS)
        paragraphs = [f"These do not hold: {failed}"] * bool(failed)
        yield Answer(f"{corpus.name} · {short}", "open", f"{capital('; '.join(tally))}.", paragraphs)
        title = f"The paper's findings: {results.describe(encoder, corpus.name)}"
        yield claim_table(slug("claims", short, corpus.name), title, caption, tested)
