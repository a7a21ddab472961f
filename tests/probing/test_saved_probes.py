import shutil

import numpy as np
import pandas as pd
import pytest
import torch
import transformers

from probing.controls.plan import Plan
from probing.models.source import Source
from probing.probes.saved import load_probe, save_probe
from probing.settings import Settings, Training
from probing.training import fit_experiments
from semlink.io.errors import InputError
from tasks.datasets import build_datasets, write_datasets
from tests.probing.tiny_models import WORDS, save_tiny_model

SETTINGS = Settings(seeds=[2, 5], controls=[], probe=Training(epochs=3, learning_rate=0.02))
WORD_PAIRS = [(a, b) for a in WORDS[:8] for b in WORDS[6:]]
TABLES = {
    "pair": pd.DataFrame(
        {"text": [f"[{a}]src [{b} it]tgt." for a, b in WORD_PAIRS], "label": [a for a, _ in WORD_PAIRS]}
    ),
    "whole": pd.DataFrame({"text": [f"{a} {b}" for a, b in WORD_PAIRS], "label": [len(b) / 2 for _, b in WORD_PAIRS]}),
}


def train(encoder, name, folder):
    write_datasets(build_datasets(external=TABLES), folder, "mine")
    source = Source(encoder, SETTINGS, folder.parent / "vectors", "cpu")
    plan = Plan.read(folder, "mine", SETTINGS, source.facts)
    source.fill(plan.datasets)
    fits, _ = fit_experiments(plan.experiments, source, SETTINGS.probe, folder / "fits", "cpu", "")
    for e, fit in fits.items():
        about = {"corpus": "mine", "task": e.dataset.task, "encoder": name, "seed": e.seed}
        save_probe(folder, **about, fit=fit, labels=e.labels, dataset=e.dataset, source=source)
    return {(e.dataset.task, e.seed): (e, fit) for e, fit in fits.items()}


def loaded(folder):
    return transformers.AutoModel.from_pretrained(folder), transformers.AutoTokenizer.from_pretrained(folder)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    save_tiny_model(root / "other", seed=1)
    return root, train(save_tiny_model(root / "tiny"), str(root / "tiny"), root / "work/study")


@pytest.mark.parametrize("task", TABLES)
def test_a_probe_repeats_its_stored_predictions_after_the_workspace_has_moved(project, task, tmp_path):
    root, fits = project
    probe = load_probe(shutil.copytree(root / "work/study", tmp_path / "a/b/moved"), task=task, seed=5)
    experiment, fit = fits[task, 5]
    found = probe.predict(TABLES[task].drop(columns="label"))[experiment.dataset.split > 0]
    if task == "pair":
        assert list(found.prediction) == [experiment.labels.names[int(n)] for n in fit.predictions]
        right = (found.prediction == TABLES[task].label[found.index]).to_numpy()
        assert right.any() and np.allclose(found.probability[right], np.exp(-fit.losses[right]), atol=1e-4)
    else:
        assert np.allclose(found.prediction, fit.predictions, atol=1e-4)


def test_it_is_a_module_for_hidden_states_and_leaves_the_random_state_alone(project):
    root, _ = project
    state = torch.get_rng_state()
    probe = load_probe(root / "work/study", task="pair")
    assert torch.equal(state, torch.get_rng_state()) and probe.about.seed == 2
    model, tokenizer = loaded(root / "tiny")
    layers = model(**tokenizer("the dog", return_tensors="pt"), output_hidden_states=True).hidden_states
    expected = probe(layers, layers)[0, 2].softmax(0).max()
    found = probe.predict({"text": ["the [[dog]src]tgt"]}, encoder=(model, tokenizer))
    assert list(found) == ["text", "src", "tgt", "src_word", "tgt_word", "prediction", "probability"]
    assert found.probability[0] == pytest.approx(expected.item(), abs=2e-3)


def test_another_encoder_is_refused(project):
    root, _ = project
    probe, table = load_probe(root / "work/study", task="whole"), TABLES["whole"][:1]
    tuned = loaded(root / "tiny")
    tuned[0].embeddings.word_embeddings.weight.data[5, 0] += 1e-3
    for other in (root / "other", tuned):
        with pytest.raises(InputError, match="other weights"):
            probe.predict(table, encoder=other)
    with pytest.raises(InputError, match="no probe was trained on this encoder"):
        load_probe(root / "work/study", task="whole", encoder=root / "other")


def test_a_probes_file_names_no_path_and_works_alone_with_its_model(project, tmp_path):
    root, _ = project
    [path] = root.glob("work/study/probes/mine/*/whole.seed2.safetensors")
    assert root.name.encode() not in path.read_bytes()
    alone, table = shutil.copy(path, tmp_path), TABLES["whole"][:2]
    with pytest.raises(InputError, match="Pass that model as `encoder=`"):
        load_probe(alone).predict(table)
    moved = shutil.copytree(root / "tiny", tmp_path / "renamed")
    assert load_probe(alone, encoder=moved).predict(table).equals(load_probe(path).predict(table))


def test_what_does_not_fit_is_named(project):
    study = project[0] / "work/study"
    with pytest.raises(InputError, match="one of: pair, whole"):
        load_probe(study)
    with pytest.raises(InputError, match="Did you mean pair"):
        load_probe(study, task="pairs")
    with pytest.raises(InputError, match="reads src and tgt, and the rows point at src"):
        load_probe(study, task="pair").predict({"text": ["[a]src dog"]})
