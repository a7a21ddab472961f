"""`probing.probe`, as a notebook calls it."""

import gc
import logging
import random

import numpy as np
import pandas as pd
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

import probing
from semlink import InputError
from semlink.parquet import read_provenance
from tests.probing.tiny_models import save_tiny_model

QUICK = {"seeds": (1, 2), "probe": {"epochs": 8, "learning_rate": 0.05}}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("model") / "tiny")


def stimuli(label=lambda word, place: word in "abc"):
    """The marked letter decides the label."""
    draw = random.Random(0)
    rows = []
    for _ in range(240):
        words, place = draw.choices("abcdef", k=5), draw.randrange(5)
        text = " ".join(f"[{word}]src" if at == place else word for at, word in enumerate(words))
        rows.append({"text": text, "label": f"is {label(words[place], place)}", "condition": f"at {place}"})
    return pd.DataFrame(rows).drop_duplicates("text")


@pytest.fixture(scope="module")
def results(tiny):
    return probing.probe(stimuli(), tiny, controls=["majority", "single-layer"], slices=["condition"], **QUICK)


def test_a_planted_label_is_learned_and_scored_as_its_predictions_say(results):
    answers = results.predictions.query("variant == 'main' and split == 'test'")
    accuracy = results.intervals.query("split == 'test' and metric == 'accuracy'").set_index("variant").value
    assert accuracy["main"] == pytest.approx((answers.label == answers.prediction).mean())
    assert accuracy["main"] > 0.9 > accuracy["majority"]
    assert results.datasets["label"].label[answers.row].tolist() == answers.label.tolist()
    assert set(results.slices.group) == {f"at {place}" for place in range(5)}


def test_results_show_themselves_and_are_saved_with_their_provenance(results, tmp_path):
    assert "majority" in repr(results)
    assert "data:image/png" in results._repr_html_()
    results.plot("layers", tmp_path / "layers.pdf")
    assert (tmp_path / "layers.pdf").read_bytes().startswith(b"%PDF")
    with pytest.raises(InputError, match="not empty"):
        results.save(tmp_path)
    assert "probing.probe" in results.save(tmp_path / "kept").read_text()
    assert read_provenance(tmp_path / "kept/results/scores.parquet")["ingredients"]["seeds"] == [1, 2]
    test = results.datasets["label"].query("split == 'test'")
    stored = results.predictions.query("variant == 'main' and split == 'test' and seed == 1")
    assert probing.load_probe(tmp_path / "kept").predict(test).prediction.tolist() == stored.prediction.tolist()


def test_named_tables_are_compared_by_key_in_any_order(tiny):
    other = stimuli(lambda word, place: word).iloc[5:].sample(frac=1, random_state=0)
    compared = probing.probe({"halves": stimuli(), "letters": other}, tiny, controls=[], **QUICK)
    assert set(zip(compared.shifts.task, compared.shifts.baseline, strict=True)) == {("letters", "halves")}
    assert compared.dropped.groupby("task")["count"].sum().to_dict() == {"halves": 5}
    halves, letters = compared.datasets.values()
    assert (halves.label == "is True").tolist() == letters.label.isin(["is a", "is b", "is c"]).tolist()


def test_a_model_in_memory_gives_the_folders_result_and_nothing_of_the_callers_changes(tiny, results):
    model, tokenizer = AutoModel.from_pretrained(tiny).train(), AutoTokenizer.from_pretrained(tiny)

    def state():
        seeds = (torch.get_rng_state().tolist(), np.random.get_state()[1].tolist(), random.getstate())
        weights = [(weight.sum().item(), weight.requires_grad) for weight in model.parameters()]
        return seeds, weights, model.training, torch.get_num_threads(), logging.root.level, logging.root.handlers[:]

    before = state()
    loaded = probing.probe(stimuli().to_dict("list"), (model, tokenizer), controls=["random-encoder"], **QUICK)
    assert state() == before
    ours, theirs = (each.mixes.query("variant == 'main'").weight.to_numpy() for each in (loaded, results))
    assert ours == pytest.approx(theirs, abs=1e-3)
    assert loaded.probe().predict({"text": ["d [a]src e"]}).prediction.tolist() == ["is True"]
    folder = loaded._folder
    del loaded
    gc.collect()
    assert not folder.exists()


@pytest.mark.parametrize(
    ("settings", "hint"),
    [({"seed": [1]}, "seeds"), ({"controls": ["majorty"]}, "majority"), ({"slices": ["conditon"]}, "condition")],
)
def test_a_misspelt_setting_gets_the_nearest_name(tiny, settings, hint):
    with pytest.raises(InputError, match=f"Did you mean .?{hint}"):
        probing.probe(stimuli(), tiny, **settings)


def test_a_regression_gives_the_same_result_in_any_unit(tiny):
    rows = stimuli()
    seconds = 0.3 + 0.1 * (rows.label == "is True")
    tables = {"s": rows.assign(label=seconds), "ms": rows.assign(label=1000 * seconds)}
    timed = probing.probe(tables, tiny, controls=[], seeds=[1], probe={"epochs": 8, "learning_rate": 0.02})
    scores = timed.scores.query("split == 'dev'").set_index(["metric", "task"]).value
    assert scores["r2", "ms"] == pytest.approx(scores["r2", "s"], abs=1e-3) and scores["r2", "ms"] > 0.5
    assert timed.shifts.difference.abs().max() < 1e-3
    assert timed.curves.query("task == 'ms' and best").dev_value.item() == pytest.approx(scores["mse", "ms"], rel=1e-3)
    stored = timed.predictions.query("task == 'ms'")
    again = timed.probe("ms").predict(timed.datasets["ms"].iloc[stored.row])
    assert again.prediction.tolist() == pytest.approx(stored.predicted_value.tolist(), rel=1e-3)


def test_the_tests_on_unseen_verbs_run_when_they_are_asked_for(tiny):
    verbs = stimuli().assign(verb=lambda rows: [f"v{n % 40}" for n in range(len(rows))])
    verbs = verbs.assign(entry=verbs.verb, verb_class=verbs.verb.str[-1])
    tested = probing.probe({"one": verbs, "two": verbs}, tiny, controls=[], verb_tests=["verb-class"], seeds=[1])
    assert tested.knowledge_verdicts[["task", "test", "verbs"]].values.tolist() == [["two", "verb-class", 40]]


def test_a_callers_default_dtype_changes_no_result(tiny, results):
    torch.set_default_dtype(torch.bfloat16)
    try:
        halved = probing.probe(stimuli(), tiny, controls=["standardised"], **QUICK)
    finally:
        torch.set_default_dtype(torch.float32)
    ours, theirs = (each.mixes.query("variant == 'main'").weight.to_numpy() for each in (halved, results))
    assert ours == pytest.approx(theirs, abs=1e-5)
