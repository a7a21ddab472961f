"""How alike the words of one sentence are, layer by layer."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from probing.models.store import Store
from probing.models.text import Text

_SCHEMA = pa.schema(
    dict.fromkeys(("encoder", "corpus", "sentence_id"), pa.string())
    | dict.fromkeys(("layer", "i", "j"), pa.int64())
    | {"word_i": pa.string(), "word_j": pa.string(), "similarity": pa.float64()}
)


def similarity_table(encoder: str, corpus: str, sentences: Mapping[str, Text], store: Store) -> pa.Table:
    """The cosine of every two words of each sentence, given by its id."""
    rows = []
    for sentence_id, text in sentences.items():
        vectors = store.vectors(text).astype(np.float64)
        vectors /= np.linalg.norm(vectors, axis=2, keepdims=True).clip(min=np.finfo(float).tiny)
        for (layer, i, j), cosine in np.ndenumerate(np.einsum("ild,jld->lij", vectors, vectors)):
            values = (encoder, corpus, sentence_id, layer, i, j, text.words[i], text.words[j], cosine)
            rows.append(dict(zip(_SCHEMA.names, values, strict=True)))
    return pa.Table.from_pylist(rows, _SCHEMA)
