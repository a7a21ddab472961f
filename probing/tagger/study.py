"""Run every experiment on one corpus, and lay the results out as tables."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import pandas as pd

from probing.stats.bootstrap import interval
from probing.stats.names import FORMALISM_NAMES
from probing.tagger import notes
from probing.tagger.differences import Run, find_differences
from probing.tagger.experiments import BY_VERB, RECIPES, Experiments
from probing.tagger.features import Features
from probing.tagger.mapping import RoleMapper
from probing.tagger.notes import Note
from probing.tagger.propositions import COMPARISONS, Proposition, find_propositions
from probing.tagger.scoring import ALL, score
from probing.tagger.settings import TaggerSettings
from probing.tagger.trials import Outcome, Trial, run_trial
from semlink.io.errors import InputError
from semlink.io.progress import progress
from semlink.lexicon.lookup import Lexicon
from semlink.records import SPLITS, Sentence


def _columns(**names: str) -> dict[str, str]:
    return {column: dtype for dtype, columns in names.items() for column in columns.split()}


# Every table starts with `corpus` and `comparison`.
TABLES = {
    "rolesets": _columns(
        str="setting formalism split scope",
        int64="correct excess missed",
        float64="precision recall f1 f1_low f1_high",
        bool="by_construction",
    )
    | _columns(str="scope_kind"),
    "rolesets_differences": _columns(str="kind setting reference formalism split scope", float64="difference low high"),
    "rolesets_draws": _columns(
        int64="draw training_size test_size training_verb_count test_verb_count",
        str="training_verbs test_verbs formalism",
        float64="f1",
    ),
    "rolesets_notes": _columns(str="topic subject split", Int64="count total") | _columns(str="text"),
}

Row = tuple[str, tuple]  # a table's name and a row of it


def compare_role_sets(
    corpus: str, sentences: list[Sentence], lexicon: Lexicon | None, settings: TaggerSettings, provisional: bool = True
) -> dict[str, pd.DataFrame]:
    """The tables in `TABLES`, for labelled sentences. What the corpus cannot support is a note, never an error.

    `provisional=False` leaves out the verbs that have a provisional label.
    """
    genre = _held_out_genre(corpus, sentences, settings)
    propositions = [one for one in find_propositions(sentences) if "vn" in one.gold]
    if not provisional:
        propositions = [one for one in propositions if not one.predicate.is_provisional]
    features = Features(propositions)
    rows = defaultdict(list)
    for comparison, formalisms in COMPARISONS.items():
        used = [one for one in propositions if all(formalism in one.gold for formalism in formalisms)]
        found: Iterable[Row]
        if reason := _unsupported(used, formalisms[-1], features, settings):
            found = [("rolesets_notes", Note("skipped", text=reason))]
        else:
            study = _Comparison(used, formalisms, features, lexicon, settings, genre)
            found = [*study.notes(sentences), *study.results(f"Tagging {corpus} {comparison}")]
        for table, row in found:
            rows[table].append((corpus, comparison, *row))
    types = {table: _columns(str="corpus comparison") | columns for table, columns in TABLES.items()}
    return {table: pd.DataFrame(rows[table], columns=list(types[table])).astype(types[table]) for table in TABLES}


def _held_out_genre(corpus: str, sentences: Sequence[Sentence], settings: TaggerSettings) -> str | None:
    """The named genre. Else none if there is an ood split, else the one whose loss leaves most to train on."""
    sizes = Counter(sentence.genre for sentence in sentences if sentence.genre and sentence.split == "train")
    genres = sorted({sentence.genre for sentence in sentences if sentence.genre})
    if genres and settings.ood_genre:
        if settings.ood_genre not in genres:
            problem = f"the corpus {corpus} has no genre {settings.ood_genre!r}"
            raise InputError(problem, f"Set ood_genre to one of {', '.join(genres)}.")
        return settings.ood_genre
    if any(sentence.split == "ood" for sentence in sentences):
        return None
    return min(genres, key=lambda genre: sizes[genre], default=None)


def _unsupported(used: Sequence[Proposition], formalism: str, features: Features, settings: TaggerSettings) -> str:
    if not settings.settings:
        return "the study asks for no setting"
    training = [one for one in used if one.sentence.split == "train"]
    missing = f"no verb has {FORMALISM_NAMES[formalism]} roles for all its core arguments"
    if not training:
        return f"{missing} in the training split"
    if not any(one.sentence.split in ("dev", "test") for one in used):
        return f"{missing} in the dev or test split"
    if not any(word in features.positions(one) for one in training for word, _ in one.gold["pb"]):
        return "the syntax links no verb of the training split to one of its arguments"
    return ""


class _Comparison:
    def __init__(
        self,
        used: Sequence[Proposition],
        formalisms: Sequence[str],
        features: Features,
        lexicon: Lexicon | None,
        settings: TaggerSettings,
        genre: str | None,
    ) -> None:
        self.used, self.formalisms, self.features, self.lexicon = used, formalisms, features, lexicon
        self.genre, self.groups = genre, settings.group_of_role()
        self.experiments = Experiments(used, formalisms, settings, genre)

    def notes(self, sentences: Sequence[Sentence]) -> Iterator[Row]:
        found = [Note("skipped", setting, text=reason) for setting, reason in self.experiments.skipped.items()]
        found.append(Note("mapping", text="training" if self.lexicon is None else "lexicon"))
        if self.genre:
            found.append(Note("held-out-genre", text=self.genre))
        mapper = RoleMapper(self.experiments.training, self.lexicon)
        for split in SPLITS:
            if among := [sentence for sentence in sentences if sentence.split == split]:
                used = [one for one in self.used if one.sentence.split == split]
                found += notes.coverage(split, among, used, self.features)
                found += notes.violations(split, used, self.formalisms, self.groups)
                found += notes.mapping_accuracy(split, used, mapper) if split != "train" else []
        return (("rolesets_notes", note) for note in found)

    def results(self, label: str) -> Iterator[Row]:
        pooled: dict[Run, list[Outcome]] = defaultdict(list)
        trials = [(None, trial) for trial in self.experiments.trials] + list(enumerate(self.experiments.draws, 1))
        with progress(label, sum(len(trial.training) * len(trial.requests) for _, trial in trials), "verb") as bar:
            for draw, trial in trials:
                for request, outcomes in run_trial(trial, self.features, self.lexicon, self.groups):
                    pooled[Run(request.setting, request.formalism, request.split)] += outcomes
                    if request.setting == "unseen-verbs":
                        yield "rolesets_draws", (draw, *_describe_draw(trial, request.formalism, outcomes))
                    bar.update(len(trial.training))
        scores = {}
        for run in sorted(pooled, key=self._rank):
            outcomes = pooled[run]
            scores[run] = score(outcomes, by_verb=run.setting in BY_VERB)
            given = RECIPES[run.setting].mapped and notes.has_map_labels(one.proposition for one in outcomes)
            for scope, one in scores[run].items():
                counts = (one.correct, one.excess, one.missed, one.precision, one.recall)
                yield "rolesets", (*run, scope.name, *counts, *interval(one.f1, one.units), given, scope.kind)
            if inexact := sum(not one.exact for one in outcomes):
                subject = f"{run.setting}, {FORMALISM_NAMES[run.formalism]}"
                yield "rolesets_notes", Note("inexact-search", subject, run.split, inexact, len(outcomes))
        for difference in find_differences(scores):
            yield "rolesets_differences", difference

    def _rank(self, run: Run) -> tuple[int, int, int]:
        return list(RECIPES).index(run.setting), self.formalisms.index(run.formalism), SPLITS.index(run.split)


def _describe_draw(trial: Trial, formalism: str, outcomes: Sequence[Outcome]) -> tuple:
    sides = (trial.training, [outcome.proposition for outcome in outcomes])
    verbs = [sorted({one.verb for one in side}) for side in sides]
    return (
        *map(len, sides),
        *map(len, verbs),
        *map(", ".join, verbs),
        formalism,
        score(outcomes, by_verb=True)[ALL].f1[0],
    )
