"""Where a model's weights go: onto one device, or spread by accelerate over GPUs, memory and disk."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import psutil
import torch
from accelerate import dispatch_model, infer_auto_device_map
from accelerate.utils import convert_file_size_to_int
from torch import nn

from probing.hardware.device import free_memory
from semlink.io.errors import InputError

Limits = dict[int | str, int]  # bytes of weights, by a GPU's number, "mps" or "cpu"

_SHARE = 0.8  # of free memory; the rest is for activations
_MPS_ELEMENTS, _MPS_INNER_SIZE = 2**31, 32767  # from these on, MPS gives wrong values (pytorch #188756, #195163)


def weight_bytes(model: nn.Module) -> int:
    return sum(parameter.nbytes for parameter in model.parameters())


def limits_for(size: int, device: torch.device, max_memory: Mapping[str, str] | None) -> Limits | None:
    """None if weights of `size` bytes all go to `device`. What passes the limits is read from disk for each batch."""
    caps = {int(name) if name.isdigit() else name: _bytes(name, cap) for name, cap in (max_memory or {}).items()}
    limits: Limits = {}
    if device.type == "cuda":
        gpus = [gpu for gpu in range(torch.cuda.device_count()) if gpu in caps]
        if not gpus and size <= _SHARE * free_memory(device):
            return None
        for gpu in gpus or range(torch.cuda.device_count()):
            limits[gpu] = caps[gpu] if gpus else int(_SHARE * free_memory(torch.device("cuda", gpu)))
    elif device.type == "mps":
        room = caps.get("mps", int(_SHARE * free_memory(device)))
        return None if size <= room else {"mps": room}
    elif size <= caps.get("cpu", size):
        return None
    return limits | {"cpu": caps.get("cpu", int(_SHARE * psutil.virtual_memory().available))}


def loading_options(device: torch.device, limits: Limits | None, offload_folder: Path) -> dict[str, Any]:
    """For `from_pretrained`, which then never holds the whole model on the host."""
    if limits is None:
        return {"device_map": device}
    return {"device_map": "auto", "max_memory": dict(limits), "offload_folder": str(offload_folder)}


def place(model: Any, device: torch.device, limits: Limits | None, offload_folder: Path) -> Any:
    """The same for a model that is on the host already."""
    if limits is None:
        return model.to(device)
    blocks = list(model._no_split_modules or ())
    device_map = infer_auto_device_map(model, dict(limits), blocks, fallback_allocation=True)
    return dispatch_model(model, device_map, main_device=device, offload_dir=offload_folder, force_hooks=True)


def check_sizes(model: nn.Module, device: torch.device, name: str) -> None:
    if device.type == "mps" and (
        any(parameter.numel() >= _MPS_ELEMENTS for parameter in model.parameters())
        or any(isinstance(module, nn.Linear) and module.in_features >= _MPS_INNER_SIZE for module in model.modules())
    ):
        raise InputError("the model has matrices of a size at which MPS computes wrongly", "Pass --device cpu.", name)


def _bytes(device: str, size: str) -> int:
    remedy = 'Write it as `max_memory = { 0 = "20GiB", cpu = "60GiB" }`.'
    if not device.isdigit() and device not in ("cpu", "mps"):
        raise InputError(f"`max_memory` names {device!r}, which is not a GPU's number, mps or cpu", remedy)
    try:
        return convert_file_size_to_int(size)
    except ValueError:
        raise InputError(f"in `max_memory`, {size!r} is not a size", remedy) from None
