"""What a model needs and what it gives, found by trying it, so that no code names a family of models."""

import inspect
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import Any

import torch
from torch import Tensor, nn
from transformers import MODEL_FOR_CAUSAL_LM_MAPPING, MODEL_FOR_MASKED_LM_MAPPING

from probing.hardware.device import is_out_of_memory
from probing.models.view import ModelFacts
from semlink.io.errors import InputError

_DEFAULT_MAX_LENGTH = 512  # for a model that states no limit
_NO_LIMIT = 10**9  # tokenizers say "unknown" with a huge number
_LONGEST_WINDOW = 16384  # MPS multiplies wrongly over 32,767 positions or more
_HALF_TRIAL = 5  # pieces
_ROUNDING = 1e-5


@dataclass(frozen=True)
class Call:
    """How to get every layer's states from a model."""

    takes_segments: bool
    options: dict[str, bool]
    lacks_embeddings: bool = False  # its states are each block's output, and then the last one's again after a norm

    def states(self, model: Any, pieces: Tensor, mask: Tensor | None = None) -> list[Tensor]:
        """`pieces` holds ids and segments, by input and position."""
        ids = pieces[..., 0].contiguous()
        inputs = {"input_ids": ids, "attention_mask": torch.ones_like(ids) if mask is None else mask}
        if self.takes_segments:
            inputs["token_type_ids"] = pieces[..., 1].contiguous()
        with torch.no_grad(), torch.autocast(ids.device.type, enabled=False):
            states = list(model(**inputs, **self.options, output_hidden_states=True, return_dict=True).hidden_states)
            return [model.get_input_embeddings()(ids), *states[:-2], states[-1]] if self.lacks_embeddings else states


@dataclass(frozen=True)
class Habits:
    call: Call
    facts: ModelFacts
    max_length: int
    start: int | None  # the piece that the model has seen before a text
    padding: int | None  # None for a model that lets padding into real positions, whatever the mask says

    @classmethod
    def of(cls, model: Any, tokenizer: Any, device: torch.device, name: str) -> "Habits":
        accepted = inspect.signature(model.forward).parameters
        call = Call(
            "token_type_ids" in tokenizer.model_input_names and "token_type_ids" in accepted,
            {"use_cache": False} if "use_cache" in accepted else {},
        )
        pieces = _trial_inputs(tokenizer, device)
        states, first_block = _try(call, model, pieces, name)
        call = replace(call, lacks_embeddings=any(state is states[0] for state in first_block))
        # A causal model cannot tell at the beginning what follows. In one batch, both inputs are rounded alike.
        causal = bool(_distances(*states[-1][:, :_HALF_TRIAL]).median() <= _ROUNDING)
        padding = (tokenizer.pad_token_id or 0) if causal or _ignores_padding(call, model, pieces) else None
        facts = ModelFacts(len(states), states[0].shape[-1], count_parameters(model), causal)
        config = model.config.get_text_config()
        starts = (tokenizer.bos_token_id, tokenizer.eos_token_id, getattr(config, "bos_token_id", None))
        start = next((piece for piece in (*starts, tokenizer.pad_token_id) if isinstance(piece, int)), None)
        return cls(call, facts, _max_length(model, tokenizer), start, padding)


def declared_facts(model: Any) -> ModelFacts:
    """For an estimate, from a model that has no weights to try."""
    config = model.config.get_text_config()
    flags = [module.is_causal for module in model.modules() if hasattr(module, "is_causal")]
    generates = type(config) in MODEL_FOR_CAUSAL_LM_MAPPING and type(config) not in MODEL_FOR_MASKED_LM_MAPPING
    causal = any(flags) if flags else generates
    return ModelFacts(config.num_hidden_layers + 1, config.hidden_size, count_parameters(model), causal)


def count_parameters(model: nn.Module) -> int:
    return sum(parameter.numel() for parameter in model.parameters())


def _trial_inputs(tokenizer: Any, device: torch.device) -> Tensor:
    """Two that begin alike. Their pieces are from the middle of the vocabulary, as its ends hold reserved ones."""
    specials, size = set(tokenizer.all_special_ids), len(tokenizer)
    plain = cycle((piece, 0) for piece in range(size // 3, size) if piece not in specials)
    beginning, one_end, other_end = (list(islice(plain, _HALF_TRIAL)) for _ in range(3))
    return torch.tensor([beginning + one_end, beginning + other_end[::-1]], device=device)


def _try(call: Call, model: Any, pieces: Tensor, name: str) -> tuple[list[Tensor], list[Tensor]]:
    """The states, which must be one vector of one width for each piece and layer, and what the first block gave."""
    remedy = "Choose another encoder."
    outputs: list[Tensor] = []

    def keep(block: nn.Module, inputs: object, output: Any) -> None:
        outputs.append(output[0] if isinstance(output, tuple) else output)

    depth = getattr(model.config.get_text_config(), "num_hidden_layers", None)
    stacks = [module for module in model.modules() if isinstance(module, nn.ModuleList) and len(module) == depth]
    hooks = [stack[0].register_forward_hook(keep) for stack in stacks[:1]]
    try:
        states = call.states(model, pieces)
    except (TypeError, ValueError, AttributeError, IndexError, RuntimeError) as error:
        if is_out_of_memory(error):
            raise
        remedy = remedy if model.dtype == torch.float32 else 'Set `precision = "float32"`, or choose another encoder.'
        raise InputError(f"the model gives no states for text alone ({error})", remedy, name) from error
    finally:
        for hook in hooks:
            hook.remove()
    if not all(isinstance(state, Tensor) and state.ndim == 3 for state in states):
        raise InputError("the model's layers hold several vectors for each piece, and a probe reads one", remedy, name)
    if len(lengths := sorted({pieces.shape[1], *(state.shape[1] for state in states)})) > 1:
        raise InputError(f"the model's layers differ in length {lengths}, so a word has no place in each", remedy, name)
    if len(widths := sorted({state.shape[2] for state in states})) > 1:
        raise InputError(f"the model's layers differ in width {widths}, so they cannot be mixed", remedy, name)
    return states, outputs


def _ignores_padding(call: Call, model: Any, pieces: Tensor) -> bool:
    """Masked pieces must matter neither by what they are, nor by being there. The inputs differ only at their ends."""
    mask = torch.ones_like(pieces[..., 0])
    mask[:, _HALF_TRIAL:] = 0
    one, other = call.states(model, pieces, mask)[-1][:, :_HALF_TRIAL]
    (alone,) = call.states(model, pieces[:1, :_HALF_TRIAL])[-1]
    other_sums = max(10 * _ROUNDING, 4 * torch.finfo(model.dtype).eps)
    return bool(_distances(one, other).max() <= _ROUNDING and _distances(one, alone).max() <= other_sums)


def _distances(one: Tensor, other: Tensor) -> Tensor:
    return (one.float() - other.float()).norm(dim=1) / one.float().norm(dim=1)


def _max_length(model: Any, tokenizer: Any) -> int:
    config = model.config.get_text_config()
    positions = getattr(config, "max_position_embeddings", None) or getattr(config, "max_seq_len", None) or _NO_LIMIT
    # A position table with a padding entry, like RoBERTa's, starts counting after that entry.
    reserved = [
        module.padding_idx + 1
        for module in model.modules()
        if isinstance(module, nn.Embedding) and module is not model.get_input_embeddings()
        if module.num_embeddings == positions and module.padding_idx is not None
    ]
    limits = [positions - max(reserved, default=0), tokenizer.model_max_length]
    stated = min((limit for limit in limits if 0 < limit < _NO_LIMIT), default=_DEFAULT_MAX_LENGTH)
    return min(stated, _LONGEST_WINDOW)
