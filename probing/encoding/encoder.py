"""A frozen model that turns windows of wordpieces into every layer's word vectors."""

import inspect
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from probing.encoding.loading import load_model, load_tokenizer
from probing.encoding.pieces import Splitter, Window
from probing.encoding.store import RowLayout
from probing.matmul import frozen_linear, uses_onednn
from semlink.errors import InputError

_CPU_TOKEN_BUDGET = 512  # activations stay in the cache
_GPU_TOKEN_BUDGET = 16384
_DEFAULT_MAX_LENGTH = 512  # for a model that states no limit
_NO_LIMIT = 10**6  # tokenizers say "unknown" with a huge number
_LARGEST_STORED_EXPONENT = 15  # float16 ends just below 2 ** 16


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
        states = self._states([Window([(one, 0), (one, 0)]), Window([(one, 0), (other, 0)])])
        self.causal = torch.allclose(states[-1][0, 0], states[-1][1, 0], rtol=1e-6, atol=1e-7)
        self.layout = RowLayout(len(states), states[0].shape[-1])
        self.pooling = pooling if pooling != "auto" else "last" if self.causal else "first"
        self.splitter = Splitter(tokenizer, _max_length(self.model, tokenizer), self.pooling, self.causal)

    @torch.inference_mode()
    def encode(self, windows: Sequence[Window], first_rows: Sequence[int], rows: int) -> np.ndarray:
        """`rows` rows in the store's layout. A window's reads count from its entry in `first_rows`."""
        vectors = self._pooled(windows, first_rows, rows)
        largest = torch.maximum(vectors.amax(2), -vectors.amin(2)).cpu()
        if not largest.isfinite().all():
            raise InputError("the encoder gives values that are not finite", "Check its weights.", self.folder)
        exponents = (torch.frexp(largest).exponent - _LARGEST_STORED_EXPONENT).clamp(min=0).to(self.device)
        if exponents.any():
            vectors *= torch.exp2(-exponents.float())[:, :, None]
        stored = torch.empty(rows, self.layout.width, dtype=torch.float16, device=self.device)
        stored[:, self.layout.values].unflatten(1, (self.layout.layers, -1)).copy_(vectors.transpose(0, 1))
        stored[:, self.layout.values.stop :] = 0
        stored[:, self.layout.exponents] = exponents.T
        return stored.cpu().numpy()

    def _pooled(self, windows: Sequence[Window], first_rows: Sequence[int], rows: int) -> Tensor:
        """By layer, row and dimension. Rows are sums of reads, so any part of the windows can be run alone."""
        try:
            states = self._states(windows)
            length = states[0].shape[1]
            reads = sorted(
                (first + row, index * length + position, weight)
                for index, (window, first) in enumerate(zip(windows, first_rows, strict=True))
                for row, position, weight in window.reads
            )
            targets, positions, weights = (
                torch.tensor(column, device=self.device) for column in zip(*reads, strict=True)
            )
            offsets = torch.searchsorted(targets, torch.arange(rows, device=self.device))
            pool = nn.functional.embedding_bag
            return torch.stack(
                [
                    pool(positions, state.flatten(0, 1), offsets, mode="sum", per_sample_weights=weights)
                    for state in states
                ]
            )
        except RuntimeError as error:
            if "out of memory" not in str(error):  # MPS has no exception class of its own for this
                raise
            if len(windows) == 1:
                raise InputError("one sentence exhausts the GPU's memory", "Pass --device cpu.", self.folder) from error
        # Outside the handler, whose traceback would keep the failed batch's tensors alive.
        half = len(windows) // 2
        self.token_budget = min(self.token_budget, half * len(windows[0].pieces))
        return self._pooled(windows[:half], first_rows[:half], rows).add_(
            self._pooled(windows[half:], first_rows[half:], rows)
        )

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
