"""Each word gets the right vector, for every kind of model and tokenizer."""

from functools import cache

import numpy as np
import pytest
import torch
import transformers as tf

from probing.models.estimate import Forecast
from probing.models.loading import text_model
from probing.models.origin import origin_of
from probing.models.source import Source
from probing.models.text import SUMMARY, Text
from probing.models.vectors import encode
from probing.settings import Encoding
from semlink.io.errors import InputError
from tests.probing.plain_encoder import assert_same, plain_states, plain_vectors, with_start
from tests.probing.tiny_models import (
    DECODERS,
    FAMILIES,
    MAX_LENGTH,
    WORDS,
    save_tiny_model,
    tiny_config,
    tiny_model,
    tiny_tokenizer,
)

SHORT = ["the dog gave a book to Mary .", "it", "she saw unusual cats , and he ran", "he", "a cat"]
SENTENCES = [*map(str.split, SHORT), *((WORDS * 3)[:count] for count in (33, 34, 35))]  # the last ones get padded
EACH_TOKENIZER = ["bert", "roberta", "xlm-roberta", "t5", "gpt2", "qwen2", "llama", "gemma2"]
pair_of = cache(tiny_model)


def read(pair, text, extents, twice=False, pooling="auto"):
    with origin_of(pair, Encoding(pooling=pooling), "cpu").running() as encoder:
        (batch,) = encoder.read({text: extents}, twice)
    return batch.vectors.transpose(0, 1).numpy()


def inputs_of(pair, sentences, **options):
    """The pieces that the model is given for each of the sentences."""
    encode(pair, [["a"]])
    seen = []
    embeddings = text_model(pair[0]).get_input_embeddings()
    with embeddings.register_forward_pre_hook(lambda _, ids: seen.extend(ids[0].tolist())):
        vectors = encode(pair, sentences, **options)
    return [pair[1].convert_ids_to_tokens(ids) for ids in seen], vectors


@pytest.mark.parametrize("family", FAMILIES)
def test_saved_models_give_the_vectors_of_a_plain_unbatched_call(family, tmp_path):
    folder, causal = save_tiny_model(tmp_path, family), family in DECODERS
    for words, vectors in zip(SENTENCES, encode(folder, SENTENCES, device="cpu"), strict=True):
        assert_same(vectors, plain_vectors(*pair_of(family), words, "last" if causal else "first", causal))
    expected = Forecast(Source(folder, Encoding(), tmp_path / "stores")).facts
    assert (expected.layers, expected.hidden_size, expected.causal) == (4, 32, causal)


@pytest.mark.parametrize("pooling", ["first", "last", "mean"])
@pytest.mark.parametrize("family", EACH_TOKENIZER)
def test_each_pooling_reads_pieces_of_the_word(family, pooling):
    for words, vectors in zip(SENTENCES, encode(pair_of(family), SENTENCES, pooling=pooling), strict=True):
        assert_same(vectors, plain_vectors(*pair_of(family), words, pooling, family in DECODERS))


@pytest.mark.parametrize(("family", "start"), [("gpt2", "<|endoftext|>"), ("qwen2", "<|endoftext|>"), ("llama", "<s>")])
def test_a_causal_model_has_one_start_token_in_every_window(family, start):
    windows, _ = inputs_of(pair_of(family), [WORDS * 12, ["it"]])
    assert len(windows) > 3
    assert all(window[0] == start and start not in window[1:] and len(window) <= MAX_LENGTH for window in windows)


@pytest.mark.parametrize("family", ["xlm-roberta", "t5", "llama", "gpt2"])
def test_words_that_begin_with_a_bare_space_mark_differ_in_the_embeddings(family):
    (window, _), vectors = inputs_of(pair_of(family), [["Xq"], ["Zq"]], pooling="first")
    assert window[window.index("X") - 1] in ("▁", "Ġ")
    assert not np.allclose(vectors[0][0, 0], vectors[1][0, 0])


@pytest.mark.parametrize("family", EACH_TOKENIZER)
def test_text_is_read_with_the_spaces_that_it_was_written_with(family):
    written, words = (
        'Oh, the dog (a "cat") saw it.',
        ["Oh", ",", "the", "dog", "(", "a", '"', "cat", '"', ")", "saw", "it", "."],
    )
    spaces = [word in (",", "the", "dog", "a", ")", "saw") for word in words]
    (vectors,) = encode(pair_of(family), [words], spaces=[spaces], pooling="mean")
    assert_same(vectors, plain_vectors(*pair_of(family), words, "mean", family in DECODERS, written))


@pytest.mark.parametrize(
    ("family", "pieces"),
    [
        ("bert", ["[CLS]", "t", "he", "[SEP]"]),
        ("gpt2", ["<|endoftext|>", "t", "he"]),
        ("t5", ["▁", "t", "h", "e", "</s>"]),
    ],
)
def test_words_without_a_space_between_them_share_no_piece(family, pieces):
    assert inputs_of(pair_of(family), [["t", "he"]], spaces=[[False, False]])[0] == [pieces]


@pytest.mark.parametrize("family", EACH_TOKENIZER)
def test_every_word_gets_its_own_vector(family):
    odd = ["\u200b", "\xad", "\xa0", "[SEP]", "</s>", "<pad>", "<|endoftext|>", "<eos>", "xy" * 250, "10 000", "dog"]
    tokenizer = pair_of(family)[1]
    unknown = {tokenizer.unk_token} - {tokenizer.eos_token}
    windows, (vectors,) = inputs_of(pair_of(family), [odd], pooling="mean")
    added = max(1, tokenizer.num_special_tokens_to_add())
    assert all(sum(piece in set(tokenizer.all_special_tokens) - unknown for piece in each) == added for each in windows)
    assert len(np.unique(vectors[:, -1], axis=0)) == len(odd)


@pytest.mark.parametrize("family", ["bert", "roberta", "gpt2", "t5"])
def test_a_long_sentence_is_read_in_windows(family):
    words = np.random.default_rng(0).choice(WORDS[1:], 12 * MAX_LENGTH + 5).tolist()
    pair, causal = pair_of(family), family in DECODERS
    room = MAX_LENGTH - max(1, pair[1].num_special_tokens_to_add())
    (vectors,) = encode(pair, [words])
    assert_same(vectors[:10], plain_vectors(*pair, words[:room], "first", causal)[:10])
    assert_same(vectors[-3:], plain_vectors(*pair, words[-room:], "first", causal)[-3:])
    assert_same(vectors[room], plain_vectors(*pair, words[room // 2 :][:room], "first", causal)[room - room // 2])


@pytest.mark.parametrize("family", ["bert", "xlm-roberta", "llama", "t5"])
@pytest.mark.parametrize("second", [None, "it was loud"])
def test_a_whole_text_is_its_summary_token_or_the_mean(family, second):
    model, tokenizer = pair_of(family)
    encoding = tokenizer("the dog barks.", second)
    segments = {"token_type_ids": torch.tensor([encoding["token_type_ids"]])} if family == "bert" else {}
    states = plain_states(model, encoding["input_ids"], **segments)
    text = Text(("the", "dog", "barks."), second and tuple(second.split()))
    assert_same(
        read(pair_of(family), text, [SUMMARY])[0], {"llama": states[-1], "t5": states.mean(0)}.get(family, states[0])
    )


def test_reading_twice_takes_the_second_copy():
    pair, words = pair_of("gpt2"), SENTENCES[0]
    text = Text.of(words)
    assert_same(read(pair, text, text.extents, True), plain_vectors(*pair, words * 2, "last", True)[len(words) :])
    # In a text that is too long to be given twice, a word still sees what follows it.
    one, other = (Text.of([*["a"] * 41, word, *["a"] * 40]) for word in ("dog", "cat"))
    assert not np.allclose(read(pair, one, [(40, 41)], True), read(pair, other, [(40, 41)], True), atol=1e-3)


def test_a_tokenizer_of_bytes_without_a_vocabulary_file_is_read(tmp_path):
    model, tokenizer = tiny_model("t5", tokenizer="bytes")
    (vectors,) = encode(save_tiny_model(tmp_path, "t5", tokenizer="bytes"), [["é", "dog"]], device="cpu")
    assert_same(vectors, plain_states(model, tokenizer(" é dog")["input_ids"])[[1, 4]])


def test_a_vocabulary_that_begins_with_a_thousand_special_tokens_is_read():
    """As Mistral's Tekken does."""
    specials = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *(f"<SPECIAL_{number}>" for number in range(995))]
    vocabulary = {token: number for number, token in enumerate([*specials, *WORDS])}
    tokenizer = tf.BertTokenizer(vocab=vocabulary, extra_special_tokens=specials[5:])
    model = tf.BertModel(tiny_config("bert", tokenizer)).eval()
    assert_same(encode((model, tokenizer), [WORDS])[0], plain_vectors(model, tokenizer, WORDS, "first", causal=False))


def test_layer_0_is_the_embeddings_where_a_model_leaves_them_out():
    model, tokenizer = tiny_model("mamba", tokenizer="gpt2")
    ids = with_start(tokenizer, tokenizer(" dog")["input_ids"], causal=True)
    with torch.no_grad():
        embedded = model.embeddings(torch.tensor([ids]))
        expected = [embedded, model.layers[0](embedded), model(torch.tensor([ids])).last_hidden_state]
    assert_same(encode((model, tokenizer), [["dog"]])[0][0, [0, 1, 3]], torch.cat(expected)[:, 1])


def test_t5gemma_is_read_at_its_encoder(tmp_path):
    tokenizer = tiny_tokenizer("gemma")
    halves = {half: tiny_config("gemma2", tokenizer).to_dict() for half in ("encoder", "decoder")}
    model = tf.T5GemmaForConditionalGeneration(tf.T5GemmaConfig(**halves, vocab_size=len(tokenizer))).eval()
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    expected = plain_vectors(model, tokenizer, SENTENCES[0], "first", False)
    assert_same(encode(tmp_path, SENTENCES[:1], device="cpu")[0], expected)


GEMMA_3N = {"vocab_size_per_layer_input": 999, "num_kv_shared_layers": 0, "activation_sparsity_pattern": [0.0] * 3}


@pytest.mark.parametrize(
    ("family", "changes", "cause"),
    [
        ("opt", {"word_embed_proj_dim": 16}, r"differ in width \[16, 32\]"),
        ("funnel", {"block_sizes": [1, 1], "d_inner": 32, "architectures": ["FunnelModel"]}, "differ in length"),
        ("gemma3n_text", GEMMA_3N, "several vectors for each piece"),
        ("vit", {}, "no states for text"),
    ],
)
def test_layers_that_cannot_be_mixed_are_refused_with_the_cause(family, changes, cause):
    with pytest.raises(InputError, match=cause):
        encode(tiny_model(family, **changes), SENTENCES)


def test_a_batch_that_exhausts_memory_is_split():
    model, tokenizer = tiny_model()
    sentences, most = [*SENTENCES, WORDS * 12], 1
    expected = encode((model, tokenizer), sentences, pooling="mean")

    def refuse_batches(module, arguments):
        if len(arguments[0]) > most:
            raise torch.OutOfMemoryError("CUDA out of memory")

    model.get_input_embeddings().register_forward_pre_hook(refuse_batches)
    assert_same(np.concatenate(encode((model, tokenizer), sentences, pooling="mean")), np.concatenate(expected))
    most = 0
    with pytest.raises(InputError, match="one sentence exhausts"):
        encode((model, tokenizer), sentences)


@pytest.mark.parametrize("device", ["cuda", "mps"])
@pytest.mark.parametrize("family", EACH_TOKENIZER)
def test_a_gpu_gives_the_cpus_vectors(family, device, tmp_path):
    if not getattr(torch, device).is_available():
        pytest.skip(f"no {device} device")
    on_gpu, on_cpu = (encode(save_tiny_model(tmp_path, family), SENTENCES, device=name) for name in (device, "cpu"))
    np.testing.assert_allclose(np.concatenate(on_gpu), np.concatenate(on_cpu), rtol=2e-3, atol=1e-3)
