"""Encode beside the machine's matrix-multiply rate, a plain transformers loop, minicons and NeuroX."""

import io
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

from benchmarks.measure import seconds
from benchmarks.workload import invent_sentences
from probing.hardware.matmul import product
from probing.models.encoder import Encoder
from probing.models.fill import encode
from probing.models.store import Store
from probing.models.text import Text

WORDS = 6_000
Sentences = Sequence[Sequence[str]]


class PlainEncoder:
    """transformers as its manual shows it."""

    def __init__(self, folder: Path) -> None:
        self.tokenizer = tf.AutoTokenizer.from_pretrained(folder)
        self.model = tf.AutoModel.from_pretrained(folder).eval()

    def sorted_batches(self, sentences: Sentences) -> list[tuple[np.ndarray, Any]]:
        """The sentences' numbers and their encoding, in batches of 32."""
        lengths = [
            len(ids) for ids in self.tokenizer([list(own) for own in sentences], is_split_into_words=True).input_ids
        ]
        chunks = np.split(np.argsort(lengths), range(32, len(lengths), 32))
        options = {"is_split_into_words": True, "padding": True, "truncation": True, "return_tensors": "pt"}
        return [(chunk, self.tokenizer([list(sentences[i]) for i in chunk], **options)) for chunk in chunks]

    @torch.no_grad()
    def word_vectors(self, batch: Any) -> list[torch.Tensor]:
        """Each sentence's first pieces, by word, layer and dimension."""
        states = torch.stack(self.model(**batch, output_hidden_states=True).hidden_states, 2)
        ids = [np.array([-1 if word is None else word for word in batch.word_ids(i)]) for i in range(len(states))]
        return [own[np.unique(words, return_index=True)[1][1:]] for own, words in zip(states, ids, strict=True)]


def compare(folder: Path, mean_length: float) -> Iterator[tuple[str, float]]:
    """How many times as fast as each peer Encode is. Models are loaded beforehand, and only Encode writes to disk."""
    sentences = invent_sentences(np.random.default_rng(1), WORDS, mean_length)
    texts, encoder = [Text(tuple(words)) for words in sentences], Encoder(folder, torch.device("cpu"))

    def ours() -> None:
        with tempfile.TemporaryDirectory() as store:
            encode(encoder, texts, Store(Path(store)))

    taken = seconds(ours, 2)
    config = encoder.model.config
    lengths = np.array([len(window.pieces) for text in texts for window in encoder.splitter.windows(text)])
    weights = 4 * config.hidden_size**2 + 2 * config.hidden_size * config.intermediate_size
    flops = config.num_hidden_layers * (2 * weights * lengths + 4 * config.hidden_size * lengths**2).sum() / taken
    square = torch.randn(1, 2048, 2048)
    for name, multiply in {"`torch.matmul`'s rate": torch.matmul, "oneDNN's matrix-multiply rate": product}.items():
        rate = 2 * 2048**3 / seconds(partial(multiply, square, square.mT), 10)
        print(f"{name}: {rate / 1e9:.0f} GFLOP/s; Encode: {flops / 1e9:.0f}")
        yield name, flops / rate
    for name, run, share in _peers(folder):
        part = sentences[: max(2, round(share * len(sentences)))]
        per_word = seconds(partial(run, part)) / sum(map(len, part))
        yield name, per_word * sum(map(len, sentences)) / taken


def _peers(folder: Path) -> Iterator[tuple[str, Callable[[Sentences], object], float]]:
    """Each with the share of the sentences that it is timed on."""
    plain = PlainEncoder(folder)
    yield "a sorted transformers loop", lambda own: [plain.word_vectors(b) for _, b in plain.sorted_batches(own)], 1
    if not (find_spec("minicons") and find_spec("neurox")):
        print("minicons and NeuroX are not installed; docs/performance.md says how.")
        return
    from minicons.cwe import CWE
    from neurox.data.extraction import transformers_extractor as neurox

    minicons = CWE(str(folder))

    def by_word(sentences: Sentences) -> None:
        for words in sentences:
            minicons.extract_representation([(" ".join(words), word) for word in words], layer="all")

    def in_batches(sentences: Sentences) -> None:
        for start in range(0, len(sentences), 32):
            minicons.encode_text([" ".join(words) for words in sentences[start : start + 32]], layer="all")

    model, tokenizer = neurox.get_model_and_tokenizer(str(folder))

    def by_sentence(sentences: Sentences) -> None:
        counts: dict[str, int] = {}
        with redirect_stdout(io.StringIO()):
            for words in sentences:
                neurox.extract_sentence_representations(" ".join(words), model, tokenizer, "cpu", True, "first", counts)

    yield "minicons, word by word as in its README", by_word, 0.03
    yield "minicons' `encode_text` in batches of 32", in_batches, 0.5
    yield "NeuroX", by_sentence, 0.3
