import copy
from types import SimpleNamespace

import pandas as pd
import pytest

from probing.report.figures import rolesets
from probing.report.figures.style import Plot, Skipped
from probing.stats.results import where
from probing.tagger import study
from probing.tagger.experiments import RECIPES, Experiments
from probing.tagger.findings import CLAIMS
from probing.tagger.propositions import find_propositions
from probing.tagger.settings import SETTINGS, TaggerSettings
from probing.tagger.study import compare_role_sets
from probing.tagger.summary import summarise
from semlink.align.label_corpus import label_corpus
from semlink.io.errors import InputError
from semlink.lexicon.files import MapFiles
from semlink.lexicon.lookup import Lexicon
from semlink.lexicon.tables import parse_maps
from semlink.parquet import read_table, write_table
from semlink.readers import SplitFiles, read_corpus
from semlink.records import Argument
from tests.probing.tagger_corpus import NOUNS, corpus

GENRES = ("mail", "mail", "news")


def compare(sentences, *settings, **options):
    return compare_role_sets("toy", sentences, None, TaggerSettings(settings or SETTINGS, draws=3, **options))


def row(results, table="rolesets", **equal):
    defaults = {"comparison": "pb-vn"} | ({} if table.endswith("notes") else {"split": "test", "scope": "all"})
    (found,) = where(results[table], **defaults | equal).to_dict("records")
    return found


def tables_of(results):
    return {table.name: table for table in summarise(results).tables}


@pytest.fixture(scope="module")
def planted():
    return compare(corpus(genres=GENRES))


def test_every_setting_runs_and_role_sets_share_their_propositions(planted):
    scores = where(planted["rolesets"], scope="all")
    assert set(scores.setting) == set(RECIPES)
    gold = (scores.correct + scores.missed).groupby([scores.comparison, scores.setting, scores.split])
    assert (gold.nunique() == 1).all()
    assert set(where(scores, comparison="pb-vn-fn").formalism) == {"pb", "vn", "fn"}


def test_a_planted_dependence_on_the_verb_is_found(planted):
    assert row(planted, setting="no-sense", formalism="vn")["f1"] == 1
    assert row(planted, setting="no-verb", formalism="pb")["f1"] == 1
    blind = row(planted, setting="no-verb", formalism="vn")["f1"]
    extra = row(planted, "rolesets_differences", kind="extra-drop", setting="no-verb")
    assert extra["difference"] == pytest.approx(1 - blind) and 0.2 < extra["low"] < 1 - blind < extra["high"]
    assert (
        "PropBank is the more robust: VerbNet loses more F1 than PropBank without the verb"
        in (summarise(planted).details[1])
    )
    (answer,) = summarise(planted).answer
    assert answer.startswith(
        "On toy, PropBank is the more robust: VerbNet loses more F1 than PropBank in 2 of 5 settings"
    )


def test_no_effect_is_found_where_verbnet_only_renames_propbank():
    sentences = corpus()
    for number, one in enumerate(sentences):
        for argument in one.predicates[0].numbered:
            argument.pb = {"A0": "A1", "A1": "A0"}[argument.pb] if number % 7 == 0 else argument.pb
            argument.vn, argument.fn = {"A0": "Agent", "A1": "Theme"}[argument.pb], None
    results = compare(sentences, "no-sense", "no-verb")
    score, gap = row(results, setting="no-sense", formalism="vn"), where(results["rolesets_differences"], kind="gap")
    assert score["f1_high"] - score["f1_low"] > 0.05
    assert not gap[["difference", "low", "high"]].any(axis=None)  # as only a paired interval can be
    assert "neither is shown to be the more robust" in summarise(results).answer[0]


def test_no_verb_scores_stay_when_the_test_predicates_change(planted):
    sentences = corpus(genres=GENRES)
    for one in sentences[-60:]:
        (predicate,) = one.predicates
        at = predicate.position
        one.words[at], one.gold.lemmas[at], one.gold.tags[at] = "verb1", "verb1", "VBN"
        predicate.roleset, predicate.vn_class, predicate.fn_frame = "verb1.01", "2.1", "Frame2.1"
    changed = compare(sentences, "no-verb", "no-sense")
    before, after = (
        where(results["rolesets"], setting="no-verb").query("scope_kind != 'frequency'").reset_index(drop=True)
        for results in (planted, changed)
    )
    pd.testing.assert_frame_equal(before, after)
    assert row(changed, setting="no-sense", formalism="vn")["f1"] < 0.7


def test_nothing_from_a_test_split_reaches_an_entry_a_vocabulary_or_a_class_frequency():
    """Many test sentences give the verbs other classes, roles and words. Dev would score otherwise if they leaked."""
    clean, poison = corpus(verbs=20, train=15, dev=40), corpus(verbs=20, test=400)
    for one in poison:
        (predicate,) = one.predicates
        predicate.vn_class = "9.9"
        for argument in predicate.numbered:
            argument.pb, argument.vn = {"A0": ("A1", "Stimulus"), "A1": ("A2", "Asset")}[argument.pb]
    settings = [setting for setting in SETTINGS if setting != "unseen-verbs"]
    alone, beside = compare(clean, *settings), compare(poison + clean, *settings)
    for table in ("rolesets", "rolesets_differences", "rolesets_notes"):
        before, after = (where(results[table], split="dev").reset_index(drop=True) for results in (alone, beside))
        pd.testing.assert_frame_equal(before, after)
    assert row(beside, setting="mapped-frequent", formalism="vn", scope="Asset")["correct"] == 0
    assert row(beside, "rolesets_notes", topic="class-accuracy", split="test")["count"] == 0


def test_held_out_verbs_and_genres_are_never_trained_on():
    propositions = find_propositions(corpus(verbs=60, genres=GENRES, train=700, dev=60, test=60))
    experiments = Experiments(propositions, ("pb", "vn"), TaggerSettings(), "news")
    tested_verbs = set()
    for trial in experiments.draws:
        trained, tested = ({one.verb for one in side} for side in (trial.training, trial.requests[-1].propositions))
        assert (len(trained), len(tested), len(trained & tested)) == (40, 10, 0)
        tested_verbs.add(frozenset(tested))
    assert len(tested_verbs) == 10
    trials = experiments.trials + experiments.draws
    assert {one.sentence.split for trial in trials for one in trial.training} == {"train"}
    shift = experiments.trials[1]
    genres = {request.setting: {one.sentence.genre for one in request.propositions} for request in shift.requests}
    assert genres == {"in-domain": {"mail"}, "ood": {"news"}, "mapped-ood": {"news"}}
    assert {one.sentence.genre for one in shift.training} == {"mail"}


def test_broken_constraints_and_missed_candidates_are_counted_and_stay_in_the_score():
    sentences = corpus(train=90, test=30)
    passive = next(one for one in sentences[90:] if "by" in one.words)
    passive.predicates[0].arguments += [Argument(3, "C-A2"), Argument(1, "A1", "Theme")]
    results = compare(sentences, "no-sense")
    score = row(results, setting="no-sense", formalism="pb")
    assert (score["excess"], score["missed"]) == (0, 2)
    broken = where(results["rolesets_notes"], comparison="pb-vn", topic="violation", subject="pb")
    assert dict(zip(broken.text, broken["count"], strict=True)) == {
        "C-X without an earlier X": 1,
        "repeated core role": 1,
    }
    recall = row(results, "rolesets_notes", topic="candidate-recall", split="test")
    assert recall["total"] - recall["count"] == 1


def test_provisional_labels_can_be_left_out():
    sentences = corpus(train=30, test=30)
    sentences[-1].predicates[0].numbered[0].provisional = True
    for provisional, used in ((True, 30), (False, 29)):
        results = compare_role_sets("toy", sentences, None, TaggerSettings(("no-sense",)), provisional)
        assert row(results, "rolesets_notes", subject="used", split="test")["count"] == used
        assert row(results, formalism="pb", scope="core")["correct"] == 2 * used


def test_predicted_syntax_is_used_and_named():
    sentences = corpus(train=90, test=30)
    for one in sentences[90:]:
        one.predicted = copy.deepcopy(one.gold)
        one.predicted.heads[0] = -1
    results = compare(sentences, "no-sense")
    assert row(results, setting="no-sense", formalism="pb")["missed"] == 30
    assert "gold syntax in train, predicted syntax in test" in summarise(results).details[0]


def test_tables_say_where_the_mapping_is_right_by_construction_and_how_ood_was_labelled(planted):
    assert not planted["rolesets"].by_construction.any()
    assert "the genre news" in tables_of(planted)["rolesets-mapping-toy"].caption
    results = compare(corpus(train=90, dev=30) + corpus(source="map-frames", ood=30), "mapped-frequent", "ood")
    assert set(where(results["rolesets"], by_construction=True).setting) == {"mapped-ood"}
    assert row(results, "rolesets_differences", kind="drop", formalism="vn", split="ood")["reference"] == "in-domain"
    table = tables_of(results)["rolesets-mapping-toy"]
    assert "ood split, whose VerbNet labels come from the maps" in table.caption and "Scored on dev" in table.caption
    assert list(table.frame.mapping[:2]) == ["not by construction", "right by construction"]
    assert "out of domain come from the maps too" in " ".join(summarise(results).details)


def without_verbnet(sentences):
    for one in sentences:
        one.predicates[0].numbered[0].vn = None
    return sentences


@pytest.mark.parametrize(
    ("sentences", "reason"),
    [([], "training split"), (without_verbnet(corpus()), "training split"), (corpus(train=9), "dev or test split")],
)
def test_an_unsupported_corpus_gives_typed_empty_tables_and_a_reason(planted, sentences, reason):
    results = compare(sentences)
    assert {name: list(table.dtypes) for name, table in results.items()} == {
        name: list(table.dtypes) for name, table in planted.items()
    }
    assert results["rolesets"].empty
    assert summarise(results).answer[0].endswith(f"VerbNet roles for all its core arguments in the {reason}.")
    assert all(isinstance(item, Skipped) for item in rolesets.plots(SimpleNamespace(rolesets=results)))


def test_one_training_sentence_with_one_label_runs_and_skips_the_rest():
    sentences = corpus(train=1, dev=1)
    for one in sentences:
        one.predicates[0].arguments[:] = [Argument(0, "A0", "Opaque")]
    results = compare(sentences)
    skipped = where(results["rolesets_notes"], comparison="pb-vn", topic="skipped")
    assert set(skipped.subject) == {"unseen-verbs", "ood", "grouped", "mapped-grouped"}
    assert results["rolesets"].f1_low.isna().all()
    assert "fewer than 5 verbs" in tables_of(results)["rolesets-notes-toy"].caption


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_setting_alone_scores_as_it_does_among_the_others(planted, setting):
    results = compare(corpus(genres=GENRES), setting)
    alone, among = (where(each["rolesets"], setting=setting).reset_index(drop=True) for each in (results, planted))
    pd.testing.assert_frame_equal(alone, among)
    assert summarise(results).answer


def test_an_unknown_genre_is_an_error_that_lists_the_genres():
    with pytest.raises(InputError, match="one of mail, news"):
        compare(corpus(genres=GENRES), ood_genre="blog")


def test_features_are_extracted_once(monkeypatch):
    calls, features = [], study.Features
    monkeypatch.setattr(study, "Features", lambda propositions: calls.append(1) or features(propositions))
    compare(corpus(genres=GENRES, train=30, dev=9))
    assert calls == [1]


def test_the_summary_survives_parquet_and_quotes_no_word(planted, tmp_path):
    for name, table in planted.items():
        write_table(table, tmp_path / name)
    summary = summarise({name: read_table(tmp_path / name).to_pandas() for name in planted})
    text = " ".join(
        summary.answer + summary.details + [table.caption + table.frame.to_csv() for table in summary.tables]
    )
    assert summary.answer == summarise(planted).answer
    assert all(f"Table {number})" in " ".join(table.title for table in summary.tables) for number in range(1, 7))
    assert "0.789" in text and "nan" not in text.split() and len(summary.tables[0].frame) == len(CLAIMS)
    assert not any(f" {word} " in text for word in (*NOUNS, "verb1", "verb1,"))


def test_the_figure_draws_each_drop(planted):
    plots = list(rolesets.plots(SimpleNamespace(rolesets=planted)))
    assert [type(plot) for plot in plots] == [Plot, Plot]
    lines = {line.get_label(): line for line in plots[1].draw(plots[1].data).axes[0].lines}
    assert list(lines["FrameNet"].get_xdata()) == list(where(plots[1].data, formalism="fn").difference)
    assert len(lines["PropBank"].get_xdata()) == 5


def test_ewt_reaches_the_plain_taggers_f1(shared_data):
    folder, lexicon = shared_data / "up-english-ewt", Lexicon.from_tables(parse_maps(MapFiles.in_folder(shared_data)))
    files = [SplitFiles(split, folder / f"en_ewt-up-{split}.conllu") for split in ("train", "test")]
    sentences = label_corpus(read_corpus("up1", files), lexicon, "maps").sentences
    for argument in (each for one in sentences for predicate in one.predicates for each in predicate.arguments):
        argument.fn = None  # spares the second comparison
    results = compare(sentences, "no-sense")
    assert row(results, formalism="pb")["f1"] >= 0.879
    assert row(results, formalism="vn")["f1"] >= 0.868
