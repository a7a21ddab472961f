"""Readying a model to encode, whether it is loaded here or lent by the caller, and leaving it as it was."""

import copy
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import torch
from torch import nn
from transformers.activations import NewGELUActivation
from transformers.pytorch_utils import Conv1D

from probing.hardware.device import reserve_device
from probing.hardware.matmul import frozen_linear
from probing.models import placement
from probing.models.encoder import Encoder, Reader
from probing.models.loading import load_config, load_model, load_tokenizer, loading, random_model, skeleton, text_model
from probing.models.spelling import backend_of
from probing.settings import Encoding

MOST_PACKED_BYTES = 1 << 30  # a second copy of larger weights is not worth a tenth more speed

_readers: WeakKeyDictionary[nn.Module, tuple[object, Reader]] = WeakKeyDictionary()


@contextmanager
def from_folder(
    folder: Path, name: str, settings: Encoding, precision: str, device_name: str, random_seed: int | None
) -> Iterator[Encoder]:
    config, tokenizer, dtype = load_config(folder), load_tokenizer(folder), getattr(torch, precision)
    shapes = skeleton(config, dtype)
    size = placement.weight_bytes(shapes)
    with (
        reserve_device(device_name) as device,
        tempfile.TemporaryDirectory(prefix="roleprobe-offload-") as offload,
        torch.random.fork_rng(devices=[]),
    ):
        placement.check_sizes(shapes, device, name)
        limits = placement.limits_for(size, device, settings.max_memory)
        with loading(name):
            if random_seed is None:
                model = load_model(folder, dtype, **placement.loading_options(device, limits, Path(offload)))
            else:
                model = placement.place(random_model(config, dtype, random_seed), device, limits, Path(offload))
            _speed_up(model, pack=size <= MOST_PACKED_BYTES and not settings.max_memory)
            encoder = Encoder(model, Reader(model, tokenizer, device, name), device, settings.pooling, name)
        del model
        try:
            yield encoder
        finally:
            del encoder.model  # the caller may still hold the encoder when the next job takes the device


@contextmanager
def from_memory(
    given: Any, tokenizer: Any, name: str, settings: Encoding, precision: str, random_seed: int | None
) -> Iterator[Encoder]:
    """The model runs where it is. Another precision than its own takes a copy."""
    model, dtype = text_model(given), getattr(torch, precision)
    device = next((weight.device for weight in model.parameters() if not weight.is_meta), torch.device("cpu"))
    placement.check_sizes(model, device, name)
    if random_seed is not None:
        with loading(name):
            model = random_model(given.config, dtype, random_seed).to(device)
    elif model.dtype != dtype:
        model = copy.deepcopy(model)
        for weight in model.parameters():  # not the buffers: rotary frequencies need their digits
            weight.data = weight.data.to(dtype)
    with _restored(model) as modules, torch.random.fork_rng(devices=[]):
        model.eval()
        _speed_up(model, pack=False)
        state = (modules, repr(vars(model.config)), _changeable_parts(tokenizer))
        if model not in _readers or _readers[model][0] != state:
            _readers[model] = state, Reader(model, tokenizer, device, name)
        yield Encoder(model, _readers[model][1], device, settings.pooling, name)


def _changeable_parts(tokenizer: Any) -> object:
    backend = backend_of(tokenizer)
    steps = backend and (backend.post_processor, backend.pre_tokenizer, len(backend.get_added_tokens_decoder()))
    return id(tokenizer), tokenizer.model_max_length, tokenizer.bos_token, tokenizer.eos_token, repr(steps)


@contextmanager
def _restored(model: nn.Module) -> Iterator[int]:
    """Undoes changes of mode, attributes, buffers and hooks, such as those that transformers adds to see the layers.

    Yields the number of modules.
    """
    saved = [(vars(module), vars(module).copy()) for module in model.modules()]
    for attributes, _ in saved:
        attributes.update({name: attributes[name].copy() for name in ("_forward_hooks", "_buffers", "_modules")})
    try:
        yield len(saved)
    finally:
        for attributes, before in saved:
            attributes.clear()
            attributes.update(before)


def _speed_up(model: Any, pack: bool) -> None:
    for module in model.modules():
        if "forward" in vars(module):  # accelerate or the caller has put something there
            continue
        if type(module) is NewGELUActivation:  # written as eight passes over its input
            vars(module)["forward"] = partial(nn.functional.gelu, approximate="tanh")
        elif type(module) in (nn.Linear, Conv1D) and type(module.weight) is nn.Parameter and module.weight.is_cpu:
            weight = module.weight.detach()
            vars(module)["forward"] = frozen_linear(weight.T if type(module) is Conv1D else weight, module.bias, pack)
