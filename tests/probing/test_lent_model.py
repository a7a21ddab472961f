"""A model that the caller has loaded is used where it is and left as it was."""

import logging
import pickle
import random

import numpy as np
import pytest
import torch
import transformers as tf

from probing.models.needs import AllWords
from probing.models.source import Source
from probing.models.text import Text
from probing.models.vectors import encode
from probing.models.view import View
from probing.settings import Encoding
from semlink.io.errors import InputError
from tests.probing.plain_encoder import assert_same, plain_vectors
from tests.probing.tiny_models import TOKENIZERS, save_tiny_model, tiny_model

WORDS = ["the", "dog", "saw", "Mary"]


def surroundings():
    random_state = (random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist())
    logs = (logging.getLogger().handlers[:], tf.logging.get_logger().level, tf.logging.is_progress_bar_enabled())
    return random_state, logs, torch.get_num_threads(), torch.is_grad_enabled()


def state_of(model, tokenizer):
    modules = [(set(vars(module)), module.training, len(module._forward_hooks)) for module in model.modules()]
    weights = [(weight.dtype, weight.requires_grad, weight.sum().item()) for weight in model.parameters()]
    backend = tokenizer.backend_tokenizer
    return modules, weights, model.config.to_dict(), backend.to_str(), backend.encode_special_tokens


def test_a_model_in_training_with_its_head_is_read_and_left_as_it_was(tmp_path):
    expected = plain_vectors(*tiny_model("gpt2"), WORDS, "last", causal=True)
    model, tokenizer = tiny_model("gpt2")[0].train(), TOKENIZERS["gpt2"]()
    model.transformer.h[1].eval().requires_grad_(False)
    tokenizer.backend_tokenizer.enable_truncation(2)
    tokenizer.backend_tokenizer.enable_padding(length=9)
    before = state_of(model, tokenizer), surroundings()

    assert_same(encode((model, tokenizer), [WORDS])[0], expected)
    encode((model, tokenizer), [WORDS], precision="bfloat16")
    Source((model, tokenizer), Encoding(), tmp_path).fill([AllWords([Text.of(WORDS)])], View(random_seed=1))
    assert (state_of(model, tokenizer), surroundings()) == before
    pickle.dumps(model)
    model(torch.tensor([[1, 2]])).logits.sum().backward()


def test_loading_a_model_leaves_the_program_as_it_was(tmp_path, capfd):
    save_tiny_model(tmp_path)
    capfd.readouterr()
    before = surroundings()
    encode(str(tmp_path), [WORDS])
    assert surroundings() == before
    assert capfd.readouterr() == ("", "")


def test_a_model_is_tried_once_and_again_when_it_changes():
    model, tokenizer = tiny_model("bert")
    calls = []
    model.bert.register_forward_hook(lambda *_: calls.append(1))
    first = encode((model, tokenizer), [WORDS])[0]
    calls.clear()
    model.bert.embeddings.LayerNorm.bias.data += 1
    assert_same(encode((model, tokenizer), [WORDS])[0][:, 0], first[:, 0] + 1)
    assert len(calls) == 1
    del model.bert.encoder.layer[2]
    assert encode((model, tokenizer), [WORDS * 40])[0].shape == (160, 3, 32)


def test_each_sentence_gets_an_array_of_its_own_in_the_order_given():
    one, two, three = encode(tiny_model(), iter(["a dog", ("it",), np.array(["a", "dog"])]))
    assert (one.shape, two.shape, one.dtype) == ((2, 4, 32), (1, 4, 32), np.float32)
    assert np.array_equal(one, three)
    assert not np.shares_memory(one, three)


@pytest.mark.parametrize(
    ("sentences", "options", "cause"),
    [
        ("a dog", {}, "one string"),
        ([["a"], []], {}, "sentence 1 "),
        ([["a", None]], {}, "sentence 0 "),
        ([float("nan")], {}, "sentence 0 "),
        ([["a", "dog"]], {"spaces": [[True]]}, "`spaces`"),
        ([["a"]], {"poling": "mean"}, "Did you mean"),
    ],
)
def test_a_wrong_call_is_explained(sentences, options, cause):
    with pytest.raises(InputError, match=cause):
        encode(tiny_model(), sentences, **options)


def test_stored_vectors_are_not_taken_for_those_of_the_same_weights_run_otherwise(tmp_path):
    def stored():
        source = Source((model, tokenizer), Encoding(), tmp_path)
        return source.fill([AllWords([Text.of(WORDS)])]), source.store().vectors(Text.of(WORDS))

    model, tokenizer = tiny_model("bert")
    _, plain = stored()
    with model.bert.encoder.layer[1].output.register_forward_hook(lambda module, inputs, output: output * 0):
        _, ablated = stored()
    assert plain[:, 2].any() and not ablated[:, 2].any()
    model(torch.tensor([[1, 2]]), output_hidden_states=True)  # leaves hooks of transformers' own
    encoded, again = stored()
    assert not encoded and np.array_equal(again, plain)
    model.bert.embeddings.position_ids.zero_()
    assert not np.array_equal(stored()[1], plain)
