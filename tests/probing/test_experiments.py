"""Controls from the plan to the tables, on planted vectors."""

import numpy as np
import pandas as pd
import pytest

from probing.controls import CONTROLS, Control, register_control
from probing.controls.plan import Plan
from probing.controls.tables import result_tables
from probing.models.store import RowLayout, Store
from probing.models.text import Text
from probing.models.view import ModelFacts, View
from probing.settings import Settings
from probing.training import fit_experiments
from semlink import InputError
from tasks.datasets import build_datasets, write_datasets

LAYERS, HIDDEN, SENTENCES, VERBS = 4, 16, 600, 20
FACTS = ModelFacts(LAYERS, HIDDEN, 1000, False)
COMPARED = {"pair": {"tasks": ["numbers", "roles"]}}


class Planted:
    """Each of a sentence's two words is noise, but for the layers in which a task's label is planted."""

    def __init__(self, folder):
        random = np.random.default_rng(0)
        self.folder = folder
        verb, number, noise = (random.integers(count, size=SENTENCES) for count in (VERBS, 4, 4))
        vectors = random.normal(size=(SENTENCES, 2, LAYERS, HIDDEN))
        vectors[np.arange(SENTENCES), 1, 2, number] += 8
        vectors[np.arange(SENTENCES), 1, 0, noise] += 8
        self.rows = pd.DataFrame({"text": [f"v{v} w{i}" for i, v in enumerate(verb)], "src": 0, "tgt": 1})
        self.rows = self.rows.assign(
            split=np.where(np.arange(SENTENCES) < 400, "train", "dev"),
            sentence_id=self.rows.text,
            verb=[f"v{v}" for v in verb],
            entry=[f"v{v}.01" for v in verb],
        )
        labels = {
            "numbers": number,
            "roles": (number + verb) % 4,
            "lexical": noise,
            "chance": random.permutation(noise),
        }
        self.tables = {task: self.rows.assign(label=[f"L{n}" for n in codes]) for task, codes in labels.items()}
        layout = RowLayout(LAYERS, HIDDEN)
        rows = np.zeros((SENTENCES, 2, layout.width), np.float16)
        rows[:, :, layout.values] = vectors.reshape(SENTENCES, 2, -1)
        self._store = Store(folder / "store")
        self._store.write(
            layout, {Text(tuple(text.split())): words for text, words in zip(self.rows.text, rows, strict=True)}
        )

    def store(self, view):
        return self._store

    def plan(self, facts=FACTS, tables=None, **settings):
        settings = Settings(**{"seeds": [1], "probe": {"epochs": 10, "learning_rate": 0.02}} | settings)
        built = build_datasets(external=tables or self.tables, comparisons=settings.all_comparisons)
        write_datasets(built, self.folder, "c")
        return Plan.read(self.folder, "c", settings, facts)

    def results(self, **settings):
        plan = self.plan(**settings)
        fits, _ = fit_experiments(plan.experiments, self, plan.settings.probe, self.folder / "fits", "cpu", "")
        return {name: table.to_pandas() for name, table in result_tables("e", "c", plan, fits).items()}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    return Planted(tmp_path_factory.mktemp("planted"))


def by_task(results, metric):
    return results["scores"].query("metric == @metric").set_index("task").value


def variants_of(plan, task):
    return {experiment.variant for experiment in plan.experiments if experiment.dataset.task == task}


def test_conditional_bits_count_what_the_embeddings_lack(planted):
    bits = by_task(planted.results(controls=["conditional"]), "conditional_bits")
    assert bits["numbers"] == pytest.approx(2, abs=0.3)
    assert abs(bits["lexical"]) < 0.15
    assert abs(bits["chance"]) < 0.15


def test_the_online_code_is_short_for_a_planted_label_and_not_for_a_random_one(planted):
    compression = by_task(planted.results(controls=["online-code"], control_tasks=["numbers", "chance"]), "compression")
    assert compression["numbers"] > 3
    assert compression["chance"] < 1.02


def test_a_control_that_moves_rows_is_scored_on_its_own_splits(planted, monkeypatch):
    def swapped(subject, seed):
        yield subject.probe(splits=np.where(subject.in_training, "test", "train"))

    monkeypatch.setattr(CONTROLS, "added", {})
    register_control("swapped", Control(swapped, "swapped splits"))
    results = planted.results(controls=["swapped"], control_tasks=["numbers"])
    answers = results["predictions"].query("variant == 'swapped'")
    assert (answers.row.tolist(), set(answers.split)) == (list(range(400)), {"test"})
    assert answers.label.tolist() == planted.tables["numbers"].label[:400].tolist()
    assert results["scores"].query("variant == 'swapped' and metric == 'accuracy'").value.item() > 0.9


@pytest.mark.parametrize("side", ["src", "tgt"])
def test_the_control_task_is_keyed_on_the_side_in_question(planted, side):
    plan = planted.plan(controls=["control-task"], comparisons={"pair": COMPARED["pair"] | {"side": side}})
    (control,) = (e for e in plan.experiments if (e.dataset.task, e.variant) == ("roles", "control-task"))
    labels_of_a_verb = pd.Series(control.labels.targets).groupby(planted.rows.verb).nunique().max()
    assert (labels_of_a_verb == 1) == (side == "src")


def test_a_draw_holds_whole_verbs_and_is_the_same_for_each_task(planted):
    plan = planted.plan(controls=["resampled-verbs"], comparisons=COMPARED, seeds=[1, 2])
    numbers, roles = (
        [e.selection.rows for e in plan.experiments if e.dataset.task == task and e.draw is not None]
        for task in ("numbers", "roles")
    )
    assert len({rows.tobytes() for rows in numbers}) == 12
    for rows, same in zip(numbers, roles, strict=True):
        assert np.array_equal(rows, same)
        copies = pd.Series(np.bincount(rows, minlength=400)).groupby(planted.rows.verb)
        assert (copies.nunique().max(), copies.first().sum(), rows.max() < 400) == (1, VERBS, True)


def test_default_controls_follow_the_task_and_the_model(planted):
    plan = planted.plan(comparisons=COMPARED, seeds=[1, 2])
    assert variants_of(plan, "roles") - variants_of(plan, "numbers") == {"shuffled-lexicon"}
    assert not {"read-twice", "verb-groups", "lemma-groups", "no-provisional"} & variants_of(plan, "roles")
    assert list(plan.views) == [View(), View(random_seed=1), View(random_seed=2)]
    large_decoder = planted.plan(FACTS._replace(causal=True, parameters=10**9), seeds=[1, 2])
    assert list(large_decoder.views) == [View(), View(random_seed=0), View(twice=True)]


def test_a_shuffle_that_changes_nothing_is_skipped_and_explains_no_shift(planted):
    numbers = planted.tables["numbers"]
    renamed = {"numbers": numbers, "roles": numbers.assign(label="role " + numbers.label)}
    plan = planted.plan(tables=renamed, comparisons=COMPARED, controls=["shuffled-lexicon"])
    assert variants_of(plan, "roles") == {"main"}
    assert "next to no label" in plan.skipped("c")["reason"][0].as_py()


def test_a_model_that_is_not_causal_reads_nothing_twice(planted):
    plan = planted.plan(controls=["read-twice"])
    assert list(plan.views) == [View()]
    assert set(plan.skipped("c")["variant"].to_pylist()) == {"read-twice"}


def test_a_task_keeps_its_controls_where_the_rest_of_its_comparison_is_absent(planted):
    datasets = planted.plan().datasets
    alone = {"role.pb": datasets["numbers"], "pos": datasets["lexical"]}
    plan = Plan(alone, {}, Settings(seeds=[1]), FACTS, dict.fromkeys(alone, "built-in"))
    assert {"majority", "single-layer"} <= variants_of(plan, "numbers")
    assert variants_of(plan, "lexical") == {"main"}


@pytest.mark.parametrize("marked", ["numbers", "roles"])
def test_rows_stay_paired_where_only_one_task_has_verbs_or_provisional_labels(planted, marked):
    tables = {task: planted.tables[task].drop(columns="verb") for task in ("numbers", "roles")}
    tables[marked] = planted.tables[marked].assign(provisional=np.arange(SENTENCES) % 3 == 0)
    plan = planted.plan(tables=tables, comparisons=COMPARED)
    for variant, count in [("no-provisional", 1), ("resampled-verbs", 12)]:
        numbers, roles = (
            [e.selection.rows.tolist() for e in plan.experiments if (e.dataset.task, e.variant) == (task, variant)]
            for task in tables
        )
        assert numbers == roles and len(roles) == count


def test_word_identity_reads_the_word_where_the_corpus_has_no_lemma(planted):
    rows = planted.rows.assign(text=[f"it N{n % 5} w{n}" for n in range(SENTENCES)], tgt_lemma="_")
    tables = {"nouns": rows.assign(label=[f"L{n % 5}" for n in range(SENTENCES)])}
    plan = planted.plan(tables=tables, controls=["word-identity"])
    (baseline,) = (experiment for experiment in plan.experiments if experiment.variant == "word-identity")
    assert baseline.predictions.tolist() == baseline.labels.targets[400:].tolist()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ([{}, {"standardise": True}], "several probes for one seed"),
        ([{"variant": "unlisted"}], "further_variants"),
        ([{"layers": range(2, LAYERS + 1)}], "reads the layers"),
        ([{"layers": [1, 2]}], "reads the layers"),
    ],
)
def test_a_control_whose_probes_the_tables_cannot_hold_is_refused(planted, monkeypatch, changes, cause):
    monkeypatch.setattr(CONTROLS, "added", {})
    register_control("mine", Control(lambda subject, seed: [subject.probe(**each) for each in changes], "mine"))
    with pytest.raises(InputError, match=cause):
        planted.plan(controls=["mine"])


def test_a_control_may_turn_classes_into_numbers_and_choose_its_epoch_by_loss(planted, monkeypatch):
    def as_numbers(subject, seed):
        yield subject.probe(subject.rows["label"].str[1].astype(float), select_by_loss=True)

    monkeypatch.setattr(CONTROLS, "added", {})
    register_control("numbers", Control(as_numbers, "as numbers"))
    results = planted.results(controls=["numbers"], control_tasks=["numbers"])
    assert by_task(results, "r2")["numbers"] > 0.7
    assert results["curves"].query("variant == 'numbers'").best.sum() == 1


def test_no_layer_is_best_where_dev_has_no_score(planted):
    values = np.where(planted.rows.split == "train", np.arange(SENTENCES) / 10, 1.5)
    tables = {"level": planted.rows.assign(label=values)}
    assert by_task(planted.results(tables=tables, controls=["single-layer"], probe={"epochs": 1}), "best_layer").empty
