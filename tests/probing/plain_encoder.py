"""What the encoder's tests compare with: one unbatched call on running text, as the transformers manual shows it."""

import numpy as np
import torch

POOL = {"first": lambda rows: rows[0], "last": lambda rows: rows[-1], "mean": lambda rows: rows.mean(0)}


def plain_states(model, ids, **inputs):
    """By piece, layer and dimension."""
    model = model.get_encoder() if model.config.is_encoder_decoder else model
    with torch.no_grad():
        states = model(input_ids=torch.tensor([ids]), **inputs, output_hidden_states=True).hidden_states
    return torch.cat(states).transpose(0, 1).float().numpy()


def with_start(tokenizer, ids, causal):
    start = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
    return [start, *ids] if causal and ids[0] != start else ids


def plain_vectors(model, tokenizer, words, pooling, causal, written=None):
    """Without `written`, the text is the words with a space before each."""
    adds_space = tokenizer.tokenize("a a") == 2 * tokenizer.tokenize("a")
    text = written or (" " * (not adds_space) + " ".join(words))
    encoding = tokenizer(text, return_offsets_mapping=True)
    ids = with_start(tokenizer, encoding["input_ids"], causal)
    states = plain_states(model, ids)[len(ids) - len(encoding["input_ids"]) :]
    pieces = list(zip(encoding.tokens(), encoding["offset_mapping"], strict=True))
    vectors, end = [], 0
    for word in words:
        start = text.index(word, end)
        end = start + len(word)
        inside = [left < end and right > start and token not in ("▁", "Ġ") for token, (left, right) in pieces]
        vectors.append(POOL[pooling](states[inside]))
    return np.stack(vectors)


def assert_same(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=1e-3, atol=2e-4)
