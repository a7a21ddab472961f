"""A trained probe, to apply to new sentences or to a model's hidden states."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import nn

from probing.models.origin import EncoderLike
from probing.models.source import VECTORS_VERSION, Source
from probing.probes.dataset import Dataset
from probing.probes.description import Description
from probing.probes.whereabouts import find_encoder, is_same_encoder
from probing.settings import Encoding
from semlink.io.errors import InputError
from tasks.external.examples import HOW_TO_POINT
from tasks.external.read import read_unlabelled
from tasks.rows import COLUMNS

_BATCH_VALUES = 1 << 24
_SHOWN = ("text", "text_b", "src", "tgt", "src_word", "tgt_word", "label")


class TrainedProbe(nn.Module):
    """For each side a mix of layers, times `gamma`; then `linear` over the sides, one after the other."""

    mix: torch.Tensor  # by side and layer; layer 0 is the embeddings
    gamma: torch.Tensor

    def __init__(
        self,
        about: Description,
        tensors: Mapping[str, torch.Tensor],
        encoder: EncoderLike | None = None,
        folders: Sequence[Path] = (),
    ) -> None:
        """`encoder` is known to be the right one. Otherwise it is looked for in `folders` and on the hub."""
        super().__init__()
        self.about, self.labels, self._encoder, self._folders = about, about.labels, encoder, folders
        self.register_buffer("mix", tensors["mix"])
        self.register_buffer("gamma", tensors["gamma"])
        outputs, inputs = tensors["linear.weight"].shape
        self.linear = nn.Linear(inputs, outputs, device="meta")  # draws no random number
        self.load_state_dict(tensors, assign=True)
        self.requires_grad_(False).eval()

    def forward(self, *sides: torch.Tensor | np.ndarray | Sequence[torch.Tensor]) -> torch.Tensor:
        """Logits, or one value. A side runs over (..., layer, dimension), or is a tuple like `hidden_states`."""
        stacked = [torch.stack(list(s), -2) if isinstance(s, tuple | list) else torch.as_tensor(s) for s in sides]
        shape = (self.mix.shape[1], self.linear.in_features // len(self.mix))
        if len(sides) != len(self.mix) or any(side.shape[-2:] != shape for side in stacked):
            given = ", ".join(str(tuple(side.shape)) for side in stacked)
            problem = f"the probe reads {len(self.mix)} of (..., {shape[0]}, {shape[1]}), and was given {given}"
            raise InputError(problem, f"Give it the embeddings and every layer of {self.about.encoder}, for each side.")
        mixed = [g * mix @ side.to(mix) for g, mix, side in zip(self.gamma, self.mix, stacked, strict=True)]
        return self.linear(torch.cat(torch.broadcast_tensors(*mixed), -1))

    def predict(self, table: Any, encoder: EncoderLike | None = None, device: str = "auto") -> pd.DataFrame:
        """The rows of a dataset, which needs no labels, with `prediction` and its `probability` (NaN for a value).

        `encoder` says where the probe's model is, if it has moved or is loaded already. Any other model is refused.
        """
        dataset = Dataset.from_table(self.about.task, read_unlabelled(table))
        self._check_sides(dataset)
        outputs = self._outputs(dataset, self._checked_encoder(encoder), device)
        if isinstance(table, pd.DataFrame) and len(table) == len(outputs):
            rows = table
        else:
            rows = dataset.rows[[name for name in dataset.rows if name in _SHOWN or name not in COLUMNS]]
            rows = rows.astype(dict.fromkeys(rows.select_dtypes("category"), "str")).replace("", None)
            rows = rows.dropna(axis="columns", how="all")
        if not self.labels:
            return rows.assign(prediction=outputs[:, 0].double().numpy(), probability=np.nan)
        probability, best = outputs.double().softmax(1).max(1)
        return rows.assign(prediction=[self.labels[n] for n in best.tolist()], probability=probability.numpy())

    def extra_repr(self) -> str:
        return f"{self.about.task} on {self.about.corpus}, for {self.about.encoder}, seed {self.about.seed}"

    def _check_sides(self, dataset: Dataset) -> None:
        about, pairs = self.about, [text.second is not None for text in dataset.texts]
        if dataset.sides != about.sides:
            needed, given = (" and ".join(sides) or "no word" for sides in (about.sides, dataset.sides))
            raise InputError(f"the probe for {about.task} reads {needed}, and the rows point at {given}", HOW_TO_POINT)
        if any(pairs) != about.reads_pairs:
            remedy = "Give the second in `text_b`." if about.reads_pairs else "Leave out `text_b`."
            raise InputError(f"the probe reads {'two sentences' if about.reads_pairs else 'one sentence'}", remedy)

    def _checked_encoder(self, given: EncoderLike | None) -> EncoderLike:
        about = self.about
        if about.vectors_version != VECTORS_VERSION:
            raise InputError(
                "this roleprobe makes other vectors than the probe was trained on", "Run TrainProbes again."
            )
        if given is None and isinstance(self._encoder, tuple | list):
            given = self._encoder  # its weights may have changed since
        if given is None:
            self._encoder = self._encoder or find_encoder(about, self._folders)
            return self._encoder
        if not is_same_encoder(about, given, self._folders):
            problem = (
                f"the probe was trained on {about.encoder}, and this encoder has other weights or another tokenizer"
            )
            raise InputError(problem, "Use that model, or train a probe on this one.")
        return given

    @torch.no_grad()
    def _outputs(self, dataset: Dataset, encoder: EncoderLike, device: str) -> torch.Tensor:
        """Through a store, so that the vectors are rounded as they were in training."""
        precision = self.about.precision if self.about.precision != "float16" else "auto"
        settings = Encoding.model_validate({"pooling": self.about.pooling, "precision": precision})
        with tempfile.TemporaryDirectory() as folder:
            source = Source(encoder, settings, Path(folder), device)
            source.fill([dataset])
            store = source.store()
            rows = dataset.examples(store).words
            step = max(1, _BATCH_VALUES // (self.mix.shape[1] * self.linear.in_features))
            batches = (rows[:, start : start + step] for start in range(0, rows.shape[1], step))
            return torch.cat([self(*map(store.vectors_at, batch)).float().cpu() for batch in batches])
