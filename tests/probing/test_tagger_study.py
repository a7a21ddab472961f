import copy

import pandas as pd
import pytest

from probing.report import rolesets
from probing.report.claims import HOLDS, UNTESTABLE
from probing.report.parts import Plot, Skipped
from probing.report.rolesets.conclusions import CONCLUSIONS
from probing.stats.results import where
from probing.tagger import paper, study
from probing.tagger.experiments import RECIPES, Experiments
from probing.tagger.settings import SETTINGS, TaggerSettings
from probing.tagger.study import compare_role_sets
from semlink.align.label_corpus import label_corpus
from semlink.io.errors import InputError
from semlink.lexicon.files import MapFiles
from semlink.lexicon.lookup import Lexicon
from semlink.lexicon.tables import parse_maps
from semlink.readers import SplitFiles, read_corpus
from semlink.records import Argument
from tests.probing.tagger_corpus import NOUNS, corpus, head_propositions
from tests.probing.tagger_results import Reported, column, compare, row

GENRES = ("mail", "mail", "news")


@pytest.fixture(scope="module")
def planted():
    return compare(corpus(genres=GENRES))


def test_every_setting_runs_and_role_sets_share_their_propositions(planted):
    scores = where(planted["rolesets"], scope="all")
    assert set(scores.setting) == {setting for setting in RECIPES if not setting.startswith("papers-")}
    gold = (scores.correct + scores.missed).groupby([scores.comparison, scores.setting, scores.split])
    assert (gold.nunique() == 1).all()
    assert set(where(scores, comparison="pb-vn-fn").formalism) == {"pb", "vn", "fn", "fn-shuffled"}


def test_a_planted_dependence_on_the_verb_is_found(planted, tmp_path):
    assert row(planted, setting="no-sense", formalism="vn")["f1"] == 1
    assert row(planted, setting="no-verb", formalism="pb")["f1"] == 1
    blind = row(planted, setting="no-verb", formalism="vn")["f1"]
    extra = row(planted, "rolesets_differences", kind="extra-drop", setting="no-verb", formalism="vn")
    assert extra["difference"] == pytest.approx(1 - blind) and 0.2 < extra["low"] < 1 - blind < extra["high"]
    assert Reported(planted, tmp_path).opening.startswith(
        "PropBank is the more robust. VerbNet loses more F1 than PropBank in 2 of 5 settings"
    )


def test_a_shuffled_lexicon_reproduces_a_loss_that_any_verbs_labels_would_cause(planted, tmp_path):
    """Every verb has the same syntax here, so which of them has which roles makes no difference."""
    true, false = (row(planted, setting="no-verb", formalism=name)["f1"] for name in ("vn", "vn-shuffled"))
    excess = row(planted, "rolesets_differences", kind="lexicon-drop", setting="no-verb")
    assert row(planted, setting="no-sense", formalism="vn-shuffled")["f1"] == 1
    assert excess["difference"] == pytest.approx(false - true) and excess["low"] < 0 < excess["high"]
    opening = Reported(compare(corpus(train=300, test=1500), "shuffled-lexicon"), tmp_path).opening
    assert "loses about as much as VerbNet does" in opening and "whatever they mean" in opening


def test_a_shuffled_lexicon_loses_more_where_the_words_tell_the_true_roles(tmp_path):
    sentences = corpus(train=300, test=150)
    for one in sentences:
        (predicate,) = one.predicates
        if predicate.vn_class == "2.1":
            for argument in predicate.numbered:
                one.words[argument.position] = one.gold.lemmas[argument.position] = f"typical{argument.vn}"
    results = compare(sentences, "shuffled-lexicon")
    assert row(results, "rolesets_differences", kind="lexicon-drop", setting="no-verb")["high"] < 0
    assert "loses more than VerbNet does" in Reported(results, tmp_path).opening


def test_the_papers_verbs_are_used_where_the_corpus_has_them(tmp_path):
    names = [*sorted(paper.TRAINING_VERBS)[:8], "buy", "kill"]
    sentences = corpus(verbs=12, train=120, test=24)
    for number, one in enumerate(sentences):
        one.gold.lemmas[one.predicates[0].position] = [*names, "hop", "nap"][number % 12]
    results = compare(sentences, "unseen-verbs")
    (draw,) = where(results["rolesets_draws"], comparison="pb-vn", draw=0, formalism="vn").itertuples()
    assert (draw.training_verbs, draw.test_verbs, draw.test_size) == (", ".join(names[:8]), "buy, kill", 24)
    assert draw.f1 == row(results, setting="papers-unseen-verbs", formalism="vn")["f1"]
    assert column(Reported(results, tmp_path).tables["rolesets-draws-toy"], "draw") == ["the paper's verbs", "1", "2"]


def test_threads_change_no_number(planted, monkeypatch):
    monkeypatch.setattr(study, "thread_count", lambda: 3)
    for name, table in compare(corpus(genres=GENRES)).items():
        pd.testing.assert_frame_equal(table, planted[name])


def test_no_effect_is_found_where_verbnet_only_renames_propbank(tmp_path):
    sentences = corpus()
    for number, one in enumerate(sentences):
        for argument in one.predicates[0].numbered:
            argument.pb = {"A0": "A1", "A1": "A0"}[argument.pb] if number % 7 == 0 else argument.pb
            argument.vn, argument.fn = {"A0": "Agent", "A1": "Theme"}[argument.pb], None
    results = compare(sentences, "no-sense", "no-verb")
    score, gap = row(results, setting="no-sense", formalism="vn"), where(results["rolesets_differences"], kind="gap")
    assert score["f1_high"] - score["f1_low"] > 0.05
    assert not gap[["difference", "low", "high"]].any(axis=None)  # as only a paired interval can be
    assert Reported(results, tmp_path).answer.headline == "Neither is shown to be the more robust."


def test_no_verb_scores_stay_when_the_test_predicates_change(planted):
    sentences = corpus(genres=GENRES)
    for one in sentences[-60:]:
        (predicate,) = one.predicates
        at = predicate.position
        one.words[at], one.gold.lemmas[at], one.gold.tags[at] = "verb1", "verb1", "VBN"
        predicate.roleset, predicate.vn_class, predicate.fn_frame = "verb1.01", "2.1", "Frame2.1"
    changed = compare(sentences, "no-verb", "no-sense")
    kept = "scope_kind != 'frequency' and not formalism.str.endswith('shuffled')"
    before, after = (
        where(results["rolesets"], setting="no-verb").query(kept).reset_index(drop=True)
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
    settings = [setting for setting in SETTINGS if setting not in ("unseen-verbs", "shuffled-lexicon")]
    alone, beside = compare(clean, *settings), compare(poison + clean, *settings)
    for table in ("rolesets", "rolesets_differences", "rolesets_notes"):
        before, after = (where(results[table], split="dev").reset_index(drop=True) for results in (alone, beside))
        pd.testing.assert_frame_equal(before, after)
    assert row(beside, setting="mapped-frequent", formalism="vn", scope="Asset")["correct"] == 0
    assert row(beside, "rolesets_notes", topic="class-accuracy", split="test")["count"] == 0


def test_held_out_verbs_and_genres_are_never_trained_on():
    propositions = head_propositions(corpus(verbs=60, genres=GENRES, train=700, dev=60, test=60))
    experiments = Experiments(propositions, ("pb", "vn"), TaggerSettings(), "news")
    tested_verbs = set()
    for trial in experiments.trials[2:]:
        trained, tested = ({one.verb for one in side} for side in (trial.training, trial.requests[-1].propositions))
        assert (len(trained), len(tested), len(trained & tested)) == (40, 10, 0)
        tested_verbs.add(frozenset(tested))
    assert len(tested_verbs) == 10
    assert {one.sentence.split for trial in experiments.trials for one in trial.training} == {"train"}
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
        results = compare_role_sets("toy", sentences, None, TaggerSettings(settings=["no-sense"]), provisional)
        assert row(results, "rolesets_notes", comparison="pb", subject="used", split="test")["count"] == 30
        assert row(results, "rolesets_notes", subject="used", split="test")["count"] == used
        assert row(results, formalism="pb", scope="core")["correct"] == 2 * used


def test_predicted_syntax_is_used_and_named(tmp_path):
    sentences = corpus(train=90, test=30)
    for one in sentences[90:]:
        one.predicted = copy.deepcopy(one.gold)
        one.predicted.heads[0] = -1
    results = compare(sentences, "no-sense")
    assert row(results, setting="no-sense", formalism="pb")["missed"] == 30
    assert "gold trees in train, predicted trees in test" in Reported(results, tmp_path).details


def test_tables_say_where_the_mapping_is_right_by_construction_and_how_ood_was_labelled(planted, tmp_path):
    assert not planted["rolesets"].by_construction.any()
    assert "the genre news" in Reported(planted, tmp_path).tables["rolesets-mapping-toy"].caption
    results = compare(corpus(train=90, dev=30) + corpus(source="map-frames", ood=30), "mapped-frequent", "ood")
    assert set(where(results["rolesets"], by_construction=True).setting) == {"mapped-ood"}
    assert row(results, "rolesets_differences", kind="drop", formalism="vn", split="ood")["reference"] == "in-domain"
    table = Reported(results, tmp_path).tables["rolesets-mapping-toy"]
    assert "ood split, whose VerbNet labels come from the maps" in table.caption and "the heads of dev" in table.caption
    assert column(table, "mapping")[:2] == ["not by construction", "right by construction"]
    assert "out of domain come from the maps too" in Reported(results, tmp_path).details


def without_verbnet(sentences):
    for one in sentences:
        one.predicates[0].numbered[0].vn = None
    return sentences


@pytest.mark.parametrize(
    ("sentences", "reason"),
    [
        (corpus(dev=9), "training split"),
        (without_verbnet(corpus()), "training split"),
        (corpus(train=9), "dev or test split"),
    ],
)
def test_an_unsupported_corpus_gives_typed_empty_tables_and_a_reason(planted, sentences, reason, tmp_path):
    results = compare(sentences)
    assert {name: list(table.dtypes) for name, table in results.items()} == {
        name: list(table.dtypes) for name, table in planted.items()
    }
    assert where(results["rolesets"], comparison="pb-vn").empty
    reported = Reported(results, tmp_path)
    assert reported.opening.endswith(f"VerbNet roles for all its core arguments in the {reason}.")
    assert all(isinstance(item, Skipped) for item in rolesets.plots(reported.results))


def test_one_training_sentence_with_one_label_runs_and_skips_the_rest(tmp_path):
    sentences = corpus(train=1, dev=1)
    for one in sentences:
        one.predicates[0].arguments[:] = [Argument(0, "A0", "Opaque")]
    results = compare(sentences)
    skipped = where(results["rolesets_notes"], comparison="pb-vn", topic="skipped")
    assert set(skipped.subject) == {"unseen-verbs", "ood", "grouped", "mapped-grouped"}
    assert results["rolesets"].f1_low.isna().all()
    assert "fewer than 5 verbs" in Reported(results, tmp_path).tables["rolesets-notes-toy"].caption


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_setting_alone_scores_as_it_does_among_the_others(planted, setting, tmp_path):
    results = compare(corpus(genres=GENRES), setting)
    alone = results["rolesets"]
    assert len(alone) and len(alone.merge(planted["rolesets"])) == len(alone)
    assert Reported(results, tmp_path).opening


def test_an_unknown_genre_is_an_error_that_lists_the_genres():
    with pytest.raises(InputError, match="one of mail, news"):
        compare(corpus(genres=GENRES), ood_genre="blog")


def test_features_are_extracted_once(monkeypatch):
    calls, features = [], study.Features
    monkeypatch.setattr(study, "Features", lambda *arguments: calls.append(1) or features(*arguments))
    compare(corpus(genres=GENRES, train=30, dev=9))
    assert calls == [1]


def test_the_report_tests_every_claim_and_quotes_no_word(planted, tmp_path):
    reported = Reported(planted, tmp_path)
    tables = reported.tables
    text = " ".join([reported.opening, reported.details, *map(str, tables.values())])
    assert all(f"Table {number})" in " ".join(table.title for table in tables.values()) for number in range(1, 7))
    assert "0.789" in text and "nan" not in text.split() and "None" not in text
    assert not any(f" {word} " in text for word in (*NOUNS, "verb1", "verb1,"))
    verdicts = column(tables["rolesets-claims-toy"], "verdict")
    assert len(verdicts) == len(CONCLUSIONS) and verdicts[3] == HOLDS and UNTESTABLE not in verdicts
    claims = Reported(compare(corpus(train=30, test=9), "sense", "ood"), tmp_path).tables["rolesets-claims-toy"]
    assert set(column(claims, "verdict")) == {UNTESTABLE} and "no genres" in column(claims, "here")[5]


def test_a_users_file_among_the_results_is_ignored(planted, tmp_path):
    clean = Reported(planted, tmp_path)
    tables = clean.tables
    (tmp_path / "results" / "rolesets_mine.parquet").write_text("not a table of ours")
    beside = Reported(planted, tmp_path)
    assert (beside.opening, beside.tables) == (clean.opening, tables)


def test_the_figure_draws_each_drop(planted, tmp_path):
    reported = Reported(planted, tmp_path)
    plots = list(rolesets.plots(reported.results))
    assert [type(plot) for plot in plots] == [Plot, Plot] and reported.answer.plot == plots[0].name
    lines = {line.get_label(): line for line in plots[1].figure().axes[0].lines}
    assert list(lines["FrameNet"].get_xdata()) == list(where(plots[1].data, formalism="fn").difference)
    assert (len(lines["PropBank"].get_xdata()), len(lines["shuffled FrameNet"].get_xdata())) == (5, 2)


def test_ewt_reaches_the_plain_taggers_f1(shared_data):
    folder, lexicon = shared_data / "up-english-ewt", Lexicon.from_tables(parse_maps(MapFiles.in_folder(shared_data)))
    files = [SplitFiles(split, folder / f"en_ewt-up-{split}.conllu") for split in ("train", "test")]
    sentences = label_corpus(read_corpus("up1", files), lexicon, "maps").sentences
    for argument in (each for one in sentences for predicate in one.predicates for each in predicate.arguments):
        argument.fn = None  # spares the second comparison
    results = compare(sentences, "no-sense")
    assert row(results, formalism="pb")["f1"] >= 0.879
    assert row(results, formalism="vn")["f1"] >= 0.868
