"""What a store keeps for a study, and that a dataset finds its rows whatever else was stored."""

import json
import shutil

import numpy as np
import pyarrow as pa
import pytest

from probing.models import needs
from probing.models.estimate import Forecast
from probing.models.source import Source
from probing.models.store import Store
from probing.models.vectors import encode
from probing.models.view import TRAINED, View
from probing.probes.dataset import Dataset
from probing.settings import Encoding
from semlink.io.errors import InputError
from tests.probing.plain_encoder import assert_same, plain_states, plain_vectors
from tests.probing.tiny_models import WORDS, save_tiny_model, tiny_model

RANDOM = np.random.default_rng(0)
TEXTS = [" ".join(RANDOM.choice([*WORDS, "Mary"], 15 + number % 4)) for number in range(12)]


def dataset(*rows):
    """Each row is a text's number with its other columns."""
    empty = dict.fromkeys(["src", "tgt", "tgt_start", "tgt_end", "text_b"])
    fixed = {"split": "train", "label": "x", "pool_size": len(TEXTS)}
    table = [empty | fixed | {"text": TEXTS[number], "pool_index": number} | columns for number, columns in rows]
    return Dataset.from_table("task", pa.Table.from_pylist(table))


def words_at(position, numbers=range(12)):
    return dataset(*((number, {"src": position}) for number in numbers))


def vectors_of(source, examples, view=TRAINED):
    store = source.store(view)
    return np.stack([store.vectors_at(side) for side in examples.examples(store).words])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("model"))


@pytest.fixture(scope="module")
def pair():
    return tiny_model()


@pytest.fixture
def source(pair, tmp_path):
    return Source(pair, Encoding(), tmp_path)


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(needs, "_SMALL_ROW_BYTES", 0)


def test_a_span_is_the_mean_of_its_words_and_a_text_is_its_summary(source, pair):
    spans = dataset((0, {"src": 0, "tgt": 2, "tgt_start": 1, "tgt_end": 4}), (0, {"src": 0, "tgt": 4}))
    whole = dataset((0, {}))
    assert source.fill([spans, whole]) == 1
    words = plain_vectors(*pair, TEXTS[0].split(), "first", causal=False)
    assert_same(vectors_of(source, spans), [[words[0], words[0]], [words[1:4].mean(0), words[4]]])
    assert_same(vectors_of(source, whole)[0, 0], plain_states(pair[0], pair[1](TEXTS[0])["input_ids"])[0])


def test_small_sentences_are_kept_whole_for_later_tasks_but_not_for_controls(source):
    assert [source.fill([words_at(position)]) for position in (0, 1)] == [12, 0]
    assert [source.fill([words_at(position)], View(random_seed=1)) for position in (0, 1)] == [12, 12]
    assert len(source.store(View(random_seed=1)).rows()) == 24


def test_of_large_sentences_only_what_is_read_is_kept(source, large):
    assert source.fill([words_at(0)]) == len(source.store().rows()) == 12
    later = dataset((0, {"src": 0}), (1, {"src": 3}))
    with pytest.raises(InputError, match="vectors are missing"):
        later.examples(source.store())
    assert (source.fill([later]), len(source.store().rows())) == (1, 13)


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_vectors_do_not_depend_on_what_was_stored_before(pair, precision, tmp_path, monkeypatch):
    fresh, used = (Source(pair, Encoding(precision=precision), tmp_path / name) for name in ("fresh", "used"))
    task = dataset(*((number, {"src": 1, "tgt": 2, "tgt_start": 2, "tgt_end": 5}) for number in range(12)))
    fresh.fill([task])
    used.fill([words_at(0, [3, 4])])
    monkeypatch.setattr(needs, "_SMALL_ROW_BYTES", 0)
    for earlier in (words_at(1, [5]), words_at(2), task):
        used.fill([earlier])
    assert task.examples(fresh.store()).key == task.examples(used.store()).key
    np.testing.assert_allclose(vectors_of(used, task), vectors_of(fresh, task), rtol=2**-10, atol=1e-5)

    used.store().keep_only({entry.key for entries in used.entries([task]).values() for entry in entries})
    assert used.fill([task]) == 0
    np.testing.assert_allclose(vectors_of(used, task), vectors_of(fresh, task), rtol=2**-10, atol=1e-5)


def test_each_seed_draws_its_own_weights_from_a_folder_as_from_memory(source, folder, tmp_path):
    saved, task, found = Source(folder, Encoding(), tmp_path, "cpu"), words_at(1), []
    for each, view in [(source, View(1)), (saved, View(1)), (saved, View(2)), (saved, TRAINED)]:
        each.fill([task], view)
        found.append(vectors_of(each, task, view))
    assert_same(found[0], found[1])
    assert min(np.abs(found[1] - other).mean() for other in found[2:]) > 0.3


def test_activations_past_half_precision_survive(tmp_path):
    model, tokenizer = tiny_model("gpt2")
    model.transformer.h[0].mlp.c_proj.bias.data[3] = 3e7
    source, task = Source((model, tokenizer), Encoding(), tmp_path), words_at(2, [0])
    source.fill([task])
    assert vectors_of(source, task).max() > 2e7
    assert_same(vectors_of(source, task)[0, 0], plain_vectors(model, tokenizer, TEXTS[0].split(), "last", True)[2])


def test_a_store_belongs_to_one_model_pooling_and_precision(source, pair, tmp_path):
    tuned = tiny_model()
    same = Source(tuned, Encoding(precision="float32"), tmp_path).store().folder
    tuned[0].bert.encoder.layer[1].output.dense.bias.data[0] += 1
    others = [
        Source(pair, Encoding(**changed), tmp_path) for changed in ({"pooling": "last"}, {"precision": "bfloat16"})
    ]
    folders = [each.store().folder for each in (source, Source(tuned, Encoding(), tmp_path), *others)]
    assert same == folders[0]
    assert len(set(folders)) == 4


def test_a_store_of_the_first_release_is_left_unread_and_can_be_pruned(source, tmp_path):
    old = tmp_path / "0123456789abcdef01234567"
    old.mkdir()
    header = json.dumps([4, 32, 0, {"pooling": "first", "device": "cpu"}]).encode()
    (old / "roleprobe-index").write_bytes(header + b"\n" + bytes(16) + np.array([0, 2], "<i8").tobytes())
    (old / "roleprobe-vectors-0.f16").write_bytes(bytes(2 * 320))
    assert source.fill([words_at(0)]) == 12
    assert {store.folder for store in Store.all_in(tmp_path)} == {old, source.store().folder}
    assert Store(old).keep_only(set()) > 640
    assert [store.folder for store in Store.all_in(tmp_path)] == [source.store().folder]


def test_the_estimate_is_the_disk_that_is_then_used_and_needs_no_weights(folder, tmp_path):
    views = {TRAINED: [words_at(0)], View(1): [words_at(0), words_at(3)], View(twice=True): [dataset((0, {}))]}
    empty = shutil.copytree(folder, tmp_path / "empty")
    (empty / "model.safetensors").write_bytes(b"")
    estimate = Forecast(Source(empty, Encoding(), tmp_path / "stores", "cpu")).estimate(views)
    assert not (tmp_path / "stores").exists()

    source = Source(folder, Encoding(), tmp_path / "stores", "cpu")
    for view, datasets in views.items():
        source.fill(datasets, view)
    assert estimate.disk == sum(source.store(view).rows().nbytes for view in views)
    assert estimate.seconds > 0
    assert Forecast(source).estimate(views) == (0, 0, 0, 0)


def test_the_function_for_programs_gives_the_stored_vectors(source, pair):
    source.fill([words_at(2)])
    assert_same(np.stack([each[2] for each in encode(pair, TEXTS)]), vectors_of(source, words_at(2))[0])
