"""Times one way to get every layer's vectors, in a process that has other packages or another roleprobe.

benchmarks.encoding runs it with the way and a model's folder, and gives it the sentences as JSON.
"""

import json
import sys
import tempfile
import timeit
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import torch
import transformers as tf

Sentences = list[list[str]]
States = Callable[[torch.Tensor, torch.Tensor], list[torch.Tensor]]  # from ids and their mask


def release(folder: str, sentences: Sentences) -> Callable[[], object]:
    old = import_module("probing.encoding.encode")
    encoder = old.Encoder(Path(folder), torch.device("cpu"))

    def store_all() -> None:
        with import_module("probing.device").reserve_device("cpu"), tempfile.TemporaryDirectory() as store:
            old.encode(encoder, [old.Text(tuple(words)) for words in sentences], old.Store(Path(store)))

    return store_all


def transformer_lens(folder: str, dtype: torch.dtype) -> States:
    model = import_module("transformer_lens").TransformerBridge.boot_transformers(folder, device="cpu", dtype=dtype)
    names = ["blocks.0.hook_in", *(f"blocks.{layer}.hook_out" for layer in range(model.cfg.n_layers))]

    def states(ids: torch.Tensor, mask: torch.Tensor) -> list[torch.Tensor]:
        _, cache = model.run_with_cache(ids, attention_mask=mask, names_filter=names)
        return [cache[name] for name in names]

    return states


def nnsight(folder: str, dtype: torch.dtype) -> States:
    library = import_module("nnsight")
    model = library.TransformersModel(folder, task="text-generation", dispatch=True, dtype=dtype)

    def states(ids: torch.Tensor, mask: torch.Tensor) -> list[torch.Tensor]:
        with model.trace(input_ids=ids, attention_mask=mask):
            layers = model.transformer.h
            found = library.save([layers[0].input, *[layer.output for layer in layers]])
        return found

    return states


def in_sorted_batches(states: States, folder: str, sentences: Sentences) -> Callable[[], object]:
    tokenizer = tf.AutoTokenizer.from_pretrained(folder)

    @torch.no_grad()
    def run() -> None:
        by_length = sorted(tokenizer(sentences, is_split_into_words=True).input_ids, key=len)
        for start in range(0, len(by_length), 32):
            batch = tokenizer.pad({"input_ids": by_length[start : start + 32]}, return_tensors="pt")
            torch.stack(states(batch["input_ids"], batch["attention_mask"]))

    return run


def main(way: str, folder: str) -> None:
    sentences = json.load(sys.stdin)
    if way == "release":
        call = release(folder, sentences)
    else:
        peer, precision = way.split()
        states = {"TransformerLens": transformer_lens, "nnsight": nnsight}[peer](folder, getattr(torch, precision))
        call = in_sorted_batches(states, folder, sentences)
    print(min(timeit.repeat(call, number=1, repeat=2)))


if __name__ == "__main__":
    main(*sys.argv[1:])
