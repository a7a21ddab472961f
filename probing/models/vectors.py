"""Word vectors for a program, with no store and no study."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from probing.models.origin import EncoderLike, origin_of
from probing.models.text import Text
from probing.settings import Encoding
from semlink.io.errors import InputError


def encode(
    encoder: EncoderLike,
    sentences: Iterable[Sequence[str] | str],
    *,
    spaces: Iterable[Sequence[bool] | None] | None = None,
    device: str = "auto",
    **settings: Any,
) -> list[np.ndarray]:
    """For each sentence, float32 vectors by word, layer and dimension. Layer 0 is the embeddings.

    `encoder` is a hub name, a folder or a loaded `(model, tokenizer)`, which runs where it is and is left as it was.
    A sentence is a list of words, or a string that is split at white space. `spaces` says for each word of each
    sentence whether a space follows it. `settings` are a study file's `pooling`, `precision` and `max_memory`.
    """
    origin, texts = origin_of(encoder, Encoding.from_keywords(settings), device), _texts(sentences, spaces)
    found: dict[Text, np.ndarray] = {}
    with origin.running() as running:
        for batch in running.read({text: text.extents for text in texts}):
            rows = batch.vectors.transpose(0, 1).contiguous().cpu().numpy()
            found.update(zip(batch.texts, np.split(rows, batch.starts[1:-1]), strict=True))
    unused = dict(found)
    return [unused.pop(text) if text in unused else found[text].copy() for text in texts]


def _texts(sentences: Iterable[Sequence[str] | str], spaces: Iterable[Sequence[bool] | None] | None) -> list[Text]:
    remedy = 'Give a list of sentences, as in [["Dogs", "bark"]] or ["Dogs bark"].'
    if isinstance(sentences, str):
        raise InputError("`sentences` is one string", remedy)
    split = [sentence.split() if isinstance(sentence, str) else sentence for sentence in sentences]
    for number, words in enumerate(split):
        if (
            not isinstance(words, Iterable)
            or not len(words)
            or not all(isinstance(word, str) and word for word in words)
        ):
            raise InputError(
                f"sentence {number} (counted from 0) is empty, or holds something other than words", remedy
            )
    after = [None] * len(split) if spaces is None else list(spaces)
    if len(after) != len(split) or any(a is not None and len(a) != len(w) for a, w in zip(after, split, strict=True)):
        raise InputError("`spaces` does not match the sentences", "Give one truth value for each word of each.")
    return list(map(Text.of, split, after))
