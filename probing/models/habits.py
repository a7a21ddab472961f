"""What a model needs and what it gives, found by trying it, so that no code names a family of models."""

import inspect
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor, nn

from probing.models.view import ModelFacts
from semlink.io.errors import InputError

_DEFAULT_MAX_LENGTH = 512  # for a model that states no limit
_NO_LIMIT = 10**6  # tokenizers say "unknown" with a huge number
_TRIAL_LENGTH = 8


@dataclass(frozen=True)
class Call:
    """How to get every layer's states from a model."""

    takes_segments: bool
    options: dict[str, bool]
    lacks_embeddings: bool = False  # its states are each block's output, and then the last one's again after a norm

    def states(self, model: Any, pieces: Tensor) -> list[Tensor]:
        """`pieces` holds ids and segments, by input and position. No input is padded."""
        ids = pieces[..., 0].contiguous()
        inputs = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        if self.takes_segments:
            inputs["token_type_ids"] = pieces[..., 1].contiguous()
        with torch.no_grad():
            states = list(model(**inputs, **self.options, output_hidden_states=True, return_dict=True).hidden_states)
            return [model.get_input_embeddings()(ids), *states[:-2], states[-1]] if self.lacks_embeddings else states


@dataclass(frozen=True)
class Habits:
    call: Call
    facts: ModelFacts
    max_length: int
    start: int | None  # the piece that the model has seen before a text

    @classmethod
    def of(cls, model: Any, tokenizer: Any, device: torch.device, name: str) -> "Habits":
        accepted = inspect.signature(model.forward).parameters
        call = Call(
            "token_type_ids" in tokenizer.model_input_names and "token_type_ids" in accepted,
            {"use_cache": False} if "use_cache" in accepted else {},
        )
        specials = set(tokenizer.all_special_ids)
        plain = [piece for piece in range(min(len(tokenizer), 1000)) if piece not in specials][-_TRIAL_LENGTH - 1 :]
        one = torch.tensor([[(piece, 0) for piece in plain[1:]]], device=device)
        other = one.clone()
        other[0, -1, 0] = plain[0]

        states, first_block = _try(call, model, one, name)
        call = replace(call, lacks_embeddings=any(state is states[0] for state in first_block) and len(states) > 1)
        # A causal model is one whose earlier positions cannot tell what follows them.
        same, changed = (last[0, :-1].float() for last in (states[-1], call.states(model, other)[-1]))
        rounding = max(1e-5, torch.finfo(states[-1].dtype).eps / 4)
        causal = bool(((same - changed).norm(dim=1) <= rounding * same.norm(dim=1)).all())
        facts = ModelFacts(len(states), states[0].shape[-1], count_parameters(model), causal)
        config = model.config.get_text_config()
        starts = (tokenizer.bos_token_id, tokenizer.eos_token_id, getattr(config, "bos_token_id", None))
        start = next((piece for piece in (*starts, tokenizer.pad_token_id) if isinstance(piece, int)), None)
        return cls(call, facts, _max_length(model, tokenizer), start)


def count_parameters(model: nn.Module) -> int:
    return sum(parameter.numel() for parameter in model.parameters())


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
    except (TypeError, ValueError, AttributeError, IndexError) as error:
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
    return min((limit for limit in limits if 0 < limit < _NO_LIMIT), default=_DEFAULT_MAX_LENGTH)
