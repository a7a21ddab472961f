"""A frozen model that turns windows of wordpieces into every layer's word vectors."""

import inspect
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from probing.hardware.matmul import frozen_linear, uses_onednn
from probing.models.loading import load_model, load_tokenizer
from probing.models.pieces import Splitter, Window
from probing.models.store import RowLayout
from semlink.io.errors import InputError

_CPU_TOKEN_BUDGET = 512  # activations stay in the cache
_GPU_TOKEN_BUDGET = 16384
_DEFAULT_MAX_LENGTH = 512  # for a model that states no limit
_NO_LIMIT = 10**6  # tokenizers say "unknown" with a huge number
_LARGEST_STORED_EXPONENT = 15  # float16 ends just below 2 ** 16

_Batch = list[tuple[Window, int]]  # each window with the first row of its text


class Encoder:
    def __init__(self, folder: Path, device: torch.device, pooling: str = "auto", random_weights: bool = False) -> None:
        self.folder, self.device = folder, device
        self.token_budget = _CPU_TOKEN_BUDGET if device.type == "cpu" else _GPU_TOKEN_BUDGET
        self.model = load_model(folder, random_weights=random_weights).to(device)
        tokenizer = load_tokenizer(folder)
        self._padding = tokenizer.pad_token_id or 0
        self._takes_segments = "token_type_ids" in tokenizer.model_input_names and (
            "token_type_ids" in inspect.signature(self.model.forward).parameters
        )
        self._options = {"use_cache": False} if getattr(self.model.config, "use_cache", False) else {}
        if uses_onednn(device):
            _speed_up_linear_layers(self.model, self.token_budget)

        # A causal model is one whose first position cannot tell what follows it.
        one, other = [piece for piece in range(len(tokenizer))[:1000] if piece not in tokenizer.all_special_ids][-2:]
        same, changed = (self._states([Window([(one, 0), (second, 0)])]) for second in (one, other))
        self.causal = bool(torch.dist(same[-1][0, 0], changed[-1][0, 0]) <= 1e-5 * same[-1][0, 0].norm())
        self.layout = RowLayout(len(same), same[0].shape[-1])
        self.pooling = pooling if pooling != "auto" else "last" if self.causal else "first"
        self.splitter = Splitter(tokenizer, _max_length(self.model, tokenizer), self.pooling, self.causal)

    @torch.inference_mode()
    def encode(self, windows: Sequence[Window], first_rows: Sequence[int], rows: int) -> np.ndarray:
        """`rows` rows in the store's layout. A window's reads count from its entry in `first_rows`."""
        batch = list(zip(windows, first_rows, strict=True))
        with _UntilOutOfMemory():
            return self._packed(self._pooled(batch)[1])
        # A row is a sum of reads, so the windows can be run in any parts and added up on the host.
        vectors, parts = torch.zeros(self.layout.layers, rows, self.layout.hidden_size), self._halves(batch)
        while parts:
            part = parts.pop()
            with _UntilOutOfMemory():
                touched, sums = (own.cpu() for own in self._pooled(part))
                vectors.index_add_(1, touched, sums)
                continue
            parts += self._halves(part)
        return self._packed(vectors)

    def _halves(self, batch: _Batch) -> list[_Batch]:
        if len(batch) == 1:
            raise InputError("one sentence exhausts the GPU's memory", "Pass --device cpu.", self.folder)
        half = len(batch) // 2
        self.token_budget = min(self.token_budget, half * len(batch[0][0].pieces))
        return [batch[:half], batch[half:]]

    def _pooled(self, batch: _Batch) -> tuple[Tensor, Tensor]:
        """The rows that the windows read, and their vectors by layer, row and dimension."""
        states = self._states([window for window, _ in batch])
        reads = sorted(
            (first + row, index * states[0].shape[1] + position, weight)
            for index, (window, first) in enumerate(batch)
            for row, position, weight in window.reads
        )
        targets, positions, weights = zip(*reads, strict=True)
        rows, offsets, pieces, shares = (
            torch.tensor(own, device=self.device)
            for own in (*np.unique(targets, return_index=True), positions, weights)
        )
        pool = partial(nn.functional.embedding_bag, pieces, offsets=offsets, mode="sum", per_sample_weights=shares)
        return rows, torch.stack([pool(state.flatten(0, 1)) for state in states])

    def _packed(self, vectors: Tensor) -> np.ndarray:
        largest = torch.maximum(vectors.amax(2), -vectors.amin(2)).cpu()
        if not largest.isfinite().all():
            raise InputError("the encoder gives values that are not finite", "Check its weights.", self.folder)
        exponents = (torch.frexp(largest).exponent - _LARGEST_STORED_EXPONENT).clamp(min=0).to(vectors.device)
        if exponents.any():
            vectors *= torch.exp2(-exponents.float())[:, :, None]
        stored = vectors.new_empty(vectors.shape[1], self.layout.width, dtype=torch.float16)
        stored[:, self.layout.values].unflatten(1, (self.layout.layers, -1)).copy_(vectors.transpose(0, 1))
        stored[:, self.layout.values.stop :] = 0
        stored[:, self.layout.exponents] = exponents.T
        return stored.cpu().numpy()

    @torch.inference_mode()
    def _states(self, windows: Sequence[Window]) -> tuple[Tensor, ...]:
        lengths = np.array([len(window.pieces) for window in windows])
        mask = np.arange(lengths.max()) < lengths[:, None]  # padding on the right leaves positions as they are
        pieces = np.full((*mask.shape, 2), (self._padding, 0))
        pieces[mask] = [piece for window in windows for piece in window.pieces]
        arrays = {"input_ids": pieces[..., 0], "attention_mask": mask.astype(np.int64)}
        if self._takes_segments:
            arrays["token_type_ids"] = pieces[..., 1]
        inputs = {name: torch.tensor(array, device=self.device) for name, array in arrays.items()}
        return self.model(**inputs, **self._options, output_hidden_states=True).hidden_states


class _UntilOutOfMemory:
    """Leaves the block when the device's memory runs out, and frees the block's tensors."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        return isinstance(error, RuntimeError) and "out of memory" in str(error)  # MPS has no class of its own for it


def _speed_up_linear_layers(model: nn.Module, usual_rows: int) -> None:
    for module in model.modules():
        if type(module) in (nn.Linear, Conv1D):
            layer: Any = module
            weight = layer.weight.T if type(module) is Conv1D else layer.weight
            layer.forward = frozen_linear(weight, layer.bias, usual_rows)


def _max_length(model: Any, tokenizer: Any) -> int:
    positions = getattr(model.config, "max_position_embeddings", None) or _NO_LIMIT
    # A position table with a padding entry, like RoBERTa's, starts counting after that entry.
    reserved = [
        module.padding_idx + 1
        for module in model.modules()
        if isinstance(module, nn.Embedding) and module is not model.get_input_embeddings()
        if module.num_embeddings == positions and module.padding_idx is not None
    ]
    limits = [positions - max(reserved, default=0), tokenizer.model_max_length]
    return min((limit for limit in limits if 0 < limit < _NO_LIMIT), default=_DEFAULT_MAX_LENGTH)
