import json

import numpy as np
import pytest
import torch
import transformers as tf
from safetensors.torch import load_file, save_file

from probing.models.encoder import Encoder
from probing.models.fill import encode
from probing.models.store import Store
from probing.models.text import Text
from semlink.io.errors import InputError
from tests.probing.tiny_models import FAMILIES, MAX_LENGTH, WORDS, save_tiny_model

CPU = torch.device("cpu")
SENTENCES = [
    Text(tuple(words.split())) for words in ["the dog gave a book to Mary .", "it", "she saw unusual cats , and he ran"]
]


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("models")
    return {family: save_tiny_model(root / family, family, layers=2 + i % 3) for i, family in enumerate(FAMILIES)}


def stored(folder, texts, store_folder, device=CPU, **options):
    encode(Encoder(folder, device, **options), texts, Store(store_folder))
    store = Store(store_folder)
    return [store.vectors(text) for text in texts]


def plain_states(folder, *inputs, **options):
    """One unbatched call, as the transformers manual shows it."""
    kind = tf.T5EncoderModel if tf.AutoConfig.from_pretrained(folder).model_type == "t5" else tf.AutoModel
    encoding = tf.AutoTokenizer.from_pretrained(folder, add_prefix_space=True)(*inputs, return_tensors="pt", **options)
    with torch.no_grad():
        states = kind.from_pretrained(folder).eval()(**encoding, output_hidden_states=True).hidden_states
    return torch.cat(states).transpose(0, 1).numpy(), encoding.word_ids()


def plain_vectors(folder, words, pooling):
    states, word_ids = plain_states(folder, list(words), is_split_into_words=True)
    pool = {"first": lambda own: own[0], "last": lambda own: own[-1], "mean": lambda own: own.mean(0)}[pooling]
    return np.stack([pool(states[[own == word for own in word_ids]]) for word in range(len(words))])


def assert_same(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize("pooling", ["auto", "first", "last", "mean"])
@pytest.mark.parametrize("family", FAMILIES)
def test_stored_vectors_match_a_plain_call(folders, family, pooling, tmp_path):
    meant = pooling if pooling != "auto" else "last" if family == "gpt2" else "first"
    for text, vectors in zip(SENTENCES, stored(folders[family], SENTENCES, tmp_path, pooling=pooling), strict=True):
        assert_same(vectors, plain_vectors(folders[family], text.words, meant))


@pytest.mark.parametrize("family", FAMILIES)
def test_a_pair_is_its_summary_token_or_the_mean(folders, family, tmp_path):
    pair = Text(("the", "dog", "barks."), ("it", "was", "loud"))
    states, _ = plain_states(folders[family], "the dog barks.", "it was loud")
    expected = {"gpt2": states[-1], "t5": states.mean(0)}.get(family, states[0])
    assert_same(stored(folders[family], [pair, *SENTENCES], tmp_path)[0], expected[None])


@pytest.mark.parametrize("family", FAMILIES)
def test_every_word_gets_its_own_vector(folders, family, tmp_path):
    odd = ("\u200b", "\xad", "[SEP]", "</s>", "<pad>", "<|endoftext|>", "xy" * 250, "10 000", "dog")
    encoder = Encoder(folders[family], CPU, pooling="mean")
    tokenizer = tf.AutoTokenizer.from_pretrained(folders[family])
    specials = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
    added = tokenizer.num_special_tokens_to_add()
    for window in encoder.splitter.windows(Text(odd)):
        assert sum(piece in specials for piece, _ in window.pieces) == added
    vectors = stored(folders[family], [Text(odd)], tmp_path, pooling="mean")[0][:, -1]
    assert len(np.unique(vectors, axis=0)) == len(odd)
    assert np.abs(vectors).sum(1).all()


@pytest.mark.parametrize("family", FAMILIES)
def test_a_long_sentence_is_read_in_windows(folders, family, tmp_path):
    words = tuple(np.random.default_rng(0).choice(WORDS, 3 * MAX_LENGTH + 5).tolist())
    room = MAX_LENGTH - tf.AutoTokenizer.from_pretrained(folders[family]).num_special_tokens_to_add()
    vectors, pair = stored(folders[family], [Text(words), Text(words, words)], tmp_path)
    assert (len(vectors), len(pair)) == (len(words), 1)
    assert_same(vectors[:10], plain_vectors(folders[family], words[:room], "first")[:10])
    assert_same(vectors[-3:], plain_vectors(folders[family], words[-room:], "first")[-3:])
    second = plain_vectors(folders[family], words[room // 2 :][:room], "first")
    assert_same(vectors[room], second[room - room // 2])


def test_activations_past_half_precision_survive(folders, tmp_path):
    model = tf.AutoModel.from_pretrained(folders["gpt2"])
    model.h[0].mlp.c_proj.bias.data[3] = 3e7
    model.save_pretrained(tmp_path / "loud")
    tf.AutoTokenizer.from_pretrained(folders["gpt2"]).save_pretrained(tmp_path / "loud")
    vectors = stored(tmp_path / "loud", SENTENCES, tmp_path / "store")[0]
    assert vectors.max() > 2e7
    assert_same(vectors, plain_vectors(tmp_path / "loud", SENTENCES[0].words, "last"))


def test_a_batch_that_exhausts_memory_is_split(folders, tmp_path):
    texts = [*SENTENCES, Text(tuple(WORDS * 12))]
    encoder = Encoder(folders["bert"], CPU, pooling="mean")

    def refuse_batches(module, arguments, inputs):
        if len(inputs["input_ids"]) > 1:
            raise torch.OutOfMemoryError("CUDA out of memory")

    encoder.model.register_forward_pre_hook(refuse_batches, with_kwargs=True)
    encode(encoder, texts, Store(tmp_path / "split"))
    for text, expected in zip(texts, stored(folders["bert"], texts, tmp_path / "whole", pooling="mean"), strict=True):
        assert_same(Store(tmp_path / "split").vectors(text), expected)


def test_random_weights_are_other_weights_and_repeat(folders, tmp_path):
    real, one, two = (stored(folders["bert"], SENTENCES, tmp_path / str(i), random_weights=i > 0)[0] for i in range(3))
    assert np.array_equal(one, two)
    assert np.abs(real - one).mean() > 0.3


def test_a_checkpoint_with_missing_weights_is_refused(tmp_path):
    weights = load_file(save_tiny_model(tmp_path) / "model.safetensors")
    save_file({key: value for key, value in weights.items() if "layer.1." not in key}, tmp_path / "model.safetensors")
    with pytest.raises(InputError, match="lacks 16 weights"):
        Encoder(tmp_path, CPU)


def test_a_models_own_code_is_not_run(tmp_path):
    config = json.loads((save_tiny_model(tmp_path) / "config.json").read_text())
    config |= {"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(InputError, match="own code"):
        Encoder(tmp_path, CPU)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("device", ["cuda", "mps"])
@pytest.mark.parametrize("family", FAMILIES)
def test_a_gpu_gives_the_cpus_vectors(folders, family, device, tmp_path):
    if not getattr(torch, device).is_available():
        pytest.skip(f"no {device} device")
    on_gpu = stored(folders[family], SENTENCES, tmp_path / "gpu", torch.device(device))
    for actual, expected in zip(on_gpu, stored(folders[family], SENTENCES, tmp_path / "cpu"), strict=True):
        np.testing.assert_allclose(actual, expected, rtol=2e-3, atol=1e-3)
