"""Run every experiment on one corpus, and lay the results out as tables."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from probing.hardware.threads import thread_count
from probing.stats.bootstrap import interval
from probing.tagger import notes
from probing.tagger.differences import Condition, find_differences
from probing.tagger.experiments import BY_VERB, RECIPES, Experiments
from probing.tagger.features import Features
from probing.tagger.kinds import HEADS, SPANS, Kind
from probing.tagger.mapping import RoleMapper, rename
from probing.tagger.notes import Note
from probing.tagger.propositions import Proposition, find_propositions
from probing.tagger.props import write_props
from probing.tagger.role_sets import COMPARISONS, GROUPED, NAMES, REFERENCE, THEMATIC
from probing.tagger.scoring import ALL, Outcome, score
from probing.tagger.settings import TaggerSettings
from probing.tagger.shuffling import shuffled_taggings
from probing.tagger.tables import COLUMNS, frame_of, table_name
from probing.tagger.trials import Request, Trial, run_trial
from semlink.io.errors import InputError
from semlink.io.progress import progress
from semlink.lexicon.lookup import Lexicon
from semlink.records import SPLITS, Sentence

_MOST_THREADS = 4  # much of a trial holds the interpreter's lock, and each thread holds a model in memory

Row = tuple[str, tuple]  # a key of `COLUMNS`, and a row of that table


def compare_role_sets(
    corpus: str,
    sentences: list[Sentence],
    lexicon: Lexicon | None,
    settings: TaggerSettings,
    provisional: bool = True,
    props_folder: Path | None = None,
) -> dict[str, pd.DataFrame]:
    """The tagger's tables, for heads and for spans. What the corpus cannot support is a note, never an error.

    `provisional=False` leaves out the verbs that have a provisional label, wherever that label is used.
    """
    genre = _held_out_genre(corpus, sentences, settings)
    tables: dict[str, pd.DataFrame] = {}
    for kind in (HEADS, SPANS):
        rows = defaultdict(list)
        parsed = list(filter(kind.has_tree, sentences))
        if (parsed or kind is HEADS) and any(sentence.predicates for sentence in sentences):
            propositions = find_propositions(parsed, kind.arguments_in, provisional) if settings.settings else []
            study = _Study(sentences, propositions, Features(propositions, kind), kind, lexicon, settings, genre)
            for comparison, formalisms in COMPARISONS.items():
                folder = props_folder / comparison if props_folder and kind is SPANS else None
                for table, row in study.compare(formalisms, f"Tagging {corpus} {kind.name} {comparison}", folder):
                    rows[table].append((corpus, comparison, *row))
                if not parsed:  # one note says so
                    break
        tables |= {table_name(kind.name, table): frame_of(table, rows[table]) for table in COLUMNS}
    return tables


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


@dataclass(frozen=True)
class _Study:
    """What the comparisons of one corpus and one kind of argument share."""

    sentences: Sequence[Sentence]
    propositions: Sequence[Proposition]
    features: Features
    kind: Kind
    lexicon: Lexicon | None
    settings: TaggerSettings
    genre: str | None

    def compare(self, formalisms: Sequence[str], label: str, props_folder: Path | None) -> Iterator[Row]:
        used = [one for one in self.propositions if all(formalism in one.gold for formalism in formalisms)]
        if reason := self._unsupported(used, formalisms[-1]):
            yield "notes", Note("skipped", text=reason)
            return
        experiments = Experiments(used, formalisms, self.settings, self.genre)
        if THEMATIC in formalisms:
            groups = self.settings.group_of_role()
            for proposition in used:
                proposition.gold[GROUPED] = rename(proposition.gold[THEMATIC], groups)
        if experiments.control:
            for one, tagging in zip(used, shuffled_taggings(used, formalisms[-1], self.settings.seed), strict=True):
                one.gold[experiments.control] = tagging
        yield from (("notes", note) for note in self._notes(used, formalisms, experiments))

        pooled: dict[Condition, list[Outcome]] = defaultdict(list)
        for trial, request, outcomes in self._run(experiments.trials, label):
            pooled[Condition(request.setting, request.formalism, request.split)] += outcomes
            if request.setting.endswith("unseen-verbs"):
                yield "draws", self._describe_draw(trial, request.formalism, outcomes)
            elif props_folder and trial.training is experiments.training and request.scored_on in formalisms:
                write_props(props_folder, request, outcomes, self.sentences)
        yield from self._score(pooled)

    def _unsupported(self, used: Sequence[Proposition], formalism: str) -> str:
        if not self.settings.settings:
            return "the study asks for no setting"
        if not any(map(self.kind.has_tree, self.sentences)):
            return "the corpus has no dependency relations"
        training = [one for one in used if one.sentence.split == "train"]
        missing = f"no verb has {NAMES[formalism]} roles{' for all its core arguments' * (formalism != REFERENCE)}"
        if not training:
            return f"{missing} in the training split"
        if not any(one.gold[REFERENCE] for one in used if one.sentence.split in ("dev", "test")):
            return f"{missing} in the dev or test split"
        if not self.features.count_reachable(training):
            return "the syntax links no verb of the training split to one of its arguments"
        return ""

    def _notes(
        self, used: Sequence[Proposition], formalisms: Sequence[str], experiments: Experiments
    ) -> Iterator[Note]:
        yield from (Note("skipped", setting, text=reason) for setting, reason in experiments.skipped.items())
        mapper = RoleMapper(experiments.training, self.lexicon) if THEMATIC in formalisms else None
        if mapper:
            yield Note("mapping", text="training" if self.lexicon is None else "lexicon")
        if self.genre:
            yield Note("held-out-genre", text=self.genre)
        for split in SPLITS:
            if sentences := [sentence for sentence in self.sentences if sentence.split == split]:
                among = [one for one in used if one.sentence.split == split]
                yield from notes.coverage(split, sentences, among, len(formalisms) == 1, self.features, self.kind)
                yield from notes.violations(split, among, [*formalisms, GROUPED] if mapper else formalisms)
                if mapper:
                    yield notes.grouping(split, among, self.settings.group_of_role())
                    yield from notes.mapping_accuracy(split, among, mapper) if split != "train" else ()

    def _run(self, trials: Iterable[Trial], label: str) -> Iterator[tuple[Trial, Request, list[Outcome]]]:
        parts = [part for trial in trials for part in trial.by_knowledge()]
        run = partial(run_trial, features=self.features, lexicon=self.lexicon, groups=self.settings.group_of_role())
        pool = ThreadPoolExecutor(min(thread_count(), _MOST_THREADS))
        try:
            with progress(label, sum(len(part.training) * len(part.requests) for part in parts), "verb") as bar:
                for part, tagged in zip(parts, pool.map(run, parts), strict=True):
                    yield from ((part, request, outcomes) for request, outcomes in tagged)
                    bar.update(len(part.training) * len(part.requests))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _score(self, pooled: dict[Condition, list[Outcome]]) -> Iterator[Row]:
        scores = {}
        for condition in sorted(pooled, key=_rank):
            outcomes = pooled[condition]
            scores[condition] = score(outcomes, self.kind.as_scored, by_verb=condition.setting in BY_VERB)
            given = RECIPES[condition.setting].mapped and notes.has_map_labels(one.proposition for one in outcomes)
            for scope, one in scores[condition].items():
                counts = (one.correct, one.excess, one.missed, one.precision, one.recall)
                yield "scores", (*condition, scope.name, *counts, *interval(one.f1, one.units), given, scope.kind)
            if inexact := sum(not one.exact for one in outcomes):
                subject = f"{condition.setting}, {NAMES[condition.formalism]}"
                yield "notes", Note("inexact-search", subject, condition.split, inexact, len(outcomes))
        for difference in find_differences(scores):
            yield "differences", difference

    def _describe_draw(self, trial: Trial, formalism: str, outcomes: Sequence[Outcome]) -> tuple:
        sides = (trial.training, [outcome.proposition for outcome in outcomes])
        verbs = [sorted({one.verb for one in side}) for side in sides]
        overall = score(outcomes, self.kind.as_scored, by_verb=True).get(ALL)
        f1 = overall and overall.f1[0]
        return trial.draw, *map(len, sides), *map(len, verbs), *map(", ".join, verbs), formalism, f1


def _rank(condition: Condition) -> tuple[int, int, int]:
    setting, formalism, split = condition
    return list(RECIPES).index(setting), list(NAMES).index(formalism), SPLITS.index(split)
