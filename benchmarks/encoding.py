"""Encode beside other ways to get vectors, as ratios from one run. Every model is random, so nothing is downloaded.

python -m benchmarks.encoding [encoder] [decoder] [size] [--release DIR] [--peers PYTHON] [--words 4000]
"""

import argparse
import io
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers as tf

from benchmarks.encoding_size import measure_size
from benchmarks.measure import print_table, seconds
from benchmarks.workload import PAPERS_LENGTH, invent_sentences, save_random_bert
from probing.hardware.matmul import frozen_linear
from probing.models.fill import fill
from probing.models.origin import origin_of
from probing.models.store import Store
from probing.models.text import Text
from probing.models.vectors import encode
from probing.settings import Encoding

PARTS = ("encoder", "decoder", "size")
Sentences = Sequence[Sequence[str]]
Ratios = Iterator[tuple[str, float]]


class PlainEncoder:
    """transformers as its manual shows it."""

    def __init__(self, folder: Path) -> None:
        self.tokenizer = tf.AutoTokenizer.from_pretrained(folder)
        self.model = tf.AutoModel.from_pretrained(folder).eval()

    def sorted_batches(self, sentences: Sentences) -> list[tuple[np.ndarray, Any]]:
        """The sentences' numbers and their encoding, in batches of 32."""
        lengths = [len(ids) for ids in self.tokenizer(list(map(list, sentences)), is_split_into_words=True).input_ids]
        chunks = np.split(np.argsort(lengths), range(32, len(lengths), 32))
        options = {"is_split_into_words": True, "padding": True, "truncation": True, "return_tensors": "pt"}
        return [(chunk, self.tokenizer([list(sentences[i]) for i in chunk], **options)) for chunk in chunks]

    @torch.no_grad()
    def word_vectors(self, batch: Any) -> list[torch.Tensor]:
        """Each sentence's first pieces, by word, layer and dimension."""
        states = torch.stack(self.model(**batch, output_hidden_states=True).hidden_states, 2)
        ids = [np.array([-1 if word is None else word for word in batch.word_ids(i)]) for i in range(len(states))]
        return [rows[np.unique(words, return_index=True)[1][1:]] for rows, words in zip(states, ids, strict=True)]


def time_encode(folder: Path, sentences: Sentences, precision: str) -> float:
    """With the model loaded beforehand. Only Encode writes its vectors to disk."""
    whole: dict[Text, list] = {text: [text] for text in map(Text.of, sentences)}
    with origin_of(folder, Encoding.from_keywords({"precision": precision}), "cpu").running() as encoder:

        def store_all() -> None:
            with tempfile.TemporaryDirectory() as store:
                fill(encoder, whole, Store(Path(store)), False, "Encode", {})

        return seconds(store_all, 2)


def time_elsewhere(python: Path | str, way: str, folder: Path, sentences: Sentences, code: Path | None = None) -> float:
    command = [python, "-P", Path(__file__).with_name("encoding_elsewhere.py"), way, folder]
    paths = os.pathsep.join(str(path) for path in (code, os.environ.get("PYTHONPATH")) if path)
    printed = subprocess.check_output(
        command, input=json.dumps(sentences), text=True, env=os.environ | {"PYTHONPATH": paths}
    )
    return float(printed.split()[-1])


def compare_encoder(folder: Path, sentences: Sentences, release: Path | None) -> Ratios:
    taken = {precision: time_encode(folder, sentences, precision) for precision in ("float32", "bfloat16")}
    plain = PlainEncoder(folder)
    released = time_elsewhere(sys.executable, "release", folder, sentences, release) if release else None
    for precision, ours in taken.items():
        yield (
            f"Encode in {precision}, as a share of the matrix-multiply rate",
            _products(plain, sentences, precision) / ours,
        )
        if released:
            yield f"Encode in {precision}, beside release 0.1.0", released / ours
    loop = seconds(lambda: [plain.word_vectors(batch) for _, batch in plain.sorted_batches(sentences)])
    yield "Encode in float32, beside a sorted transformers loop", loop / taken["float32"]
    if find_spec("minicons") and find_spec("neurox"):
        yield from _compare_libraries(folder, (plain.model, plain.tokenizer), sentences[: len(sentences) // 2])
    else:
        print("minicons and NeuroX are not installed; docs/models.md says how.")


def _products(plain: PlainEncoder, sentences: Sentences, precision: str) -> float:
    """The seconds that the linear layers alone would take at the processor's best rate."""
    pieces = sum(int(batch["attention_mask"].sum()) for _, batch in plain.sorted_batches(sentences))
    square = torch.randn(2048, 2048).to(getattr(torch, precision))
    each = seconds(partial(frozen_linear(square, None, pack=True), square), 10) / 2048**3
    return each * pieces * sum(weight.numel() for weight in plain.model.encoder.parameters())


def _compare_libraries(folder: Path, pair: tuple[Any, Any], sentences: Sentences) -> Ratios:
    from minicons.cwe import CWE
    from neurox.data.extraction import transformers_extractor as neurox

    minicons, (model, tokenizer) = CWE(str(folder)), neurox.get_model_and_tokenizer(str(folder))

    def in_batches(sentences: Sentences) -> None:
        for start in range(0, len(sentences), 32):
            minicons.encode_text([" ".join(words) for words in sentences[start : start + 32]], layer="all")

    def by_sentence(sentences: Sentences) -> None:
        counts: dict[str, int] = {}
        with redirect_stdout(io.StringIO()):
            for words in sentences:
                neurox.extract_sentence_representations(" ".join(words), model, tokenizer, "cpu", True, "first", counts)

    cases: list[tuple[str, Callable[[Sentences], None], Sentences, int]] = [
        ("on one sentence, beside minicons", in_batches, sentences[:1], 10),
        ("beside minicons in batches of 32", in_batches, sentences, 1),
        ("beside NeuroX", by_sentence, sentences, 1),
    ]
    for name, peer, part, repeats in cases:
        yield (
            f"`probing.encode` {name}",
            seconds(partial(peer, part), repeats) / seconds(partial(encode, pair, part), repeats),
        )


def compare_decoder(folder: Path, sentences: Sentences, python: Path) -> Ratios:
    ours = time_encode(folder, sentences, "bfloat16")
    for peer in ("TransformerLens", "nnsight"):
        for precision in ("float32", "bfloat16"):
            theirs = time_elsewhere(python, f"{peer} {precision}", folder, sentences)
            yield f"Encode of GPT-2 in bfloat16, beside {peer} in {precision}", theirs / ours


def save_random_gpt2(folder: Path, bert: Path) -> Path:
    """With the invented words' tokenizer, and the head of the real model."""
    marks = {"bos_token": "[CLS]", "eos_token": "[SEP]"}
    tf.AutoTokenizer.from_pretrained(bert, **marks).save_pretrained(folder)
    tf.GPT2LMHeadModel(tf.GPT2Config()).save_pretrained(folder)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, help=f"of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--release", type=Path, help="a checkout of release 0.1.0, for `encoder`")
    parser.add_argument("--peers", type=Path, help="a Python with TransformerLens and nnsight, for `decoder`")
    parser.add_argument("--words", type=int, default=4000)
    options = parser.parse_args()
    sentences = invent_sentences(np.random.default_rng(1), options.words, PAPERS_LENGTH)
    with tempfile.TemporaryDirectory() as folder:
        scratch, ratios = Path(folder), []
        bert = save_random_bert(scratch / "bert")
        if "encoder" in options.parts:
            ratios += compare_encoder(bert, sentences, options.release)
        if "decoder" in options.parts and options.peers:
            ratios += compare_decoder(save_random_gpt2(scratch / "gpt2", bert), sentences, options.peers)
        if ratios:
            print_table(["speed", "ratio"], [[name, f"{ratio:.2f}x"] for name, ratio in ratios])
        if "size" in options.parts:
            print_table(
                ["a random 1B Llama", "measured", "beside", "ratio"], measure_size(scratch, bert, options.words // 4)
            )


if __name__ == "__main__":
    main()
