"""Matrix products through oneDNN.

torch sends those in float32 to MKL, which leaves AVX-512 unused on AMD processors. oneDNN ships in the same wheel,
computes in the same precision and uses the whole processor. Its two operators are private, so they are tried first.
"""

from collections.abc import Callable
from functools import cache, partial

import torch
from torch import Tensor

_SMALLEST_PRODUCT = 1 << 20  # multiplications; below this the call costs more than it saves
_USUAL_ROWS = 512


@cache
def _has_onednn(dtype: torch.dtype) -> bool:
    if not (torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")):
        return False
    weight = torch.arange(12, dtype=dtype, device="cpu").view(3, 4)
    inputs, bias = weight[:2] % 3, weight[:, 0].contiguous()
    expected = torch.nn.functional.linear(inputs, weight, bias)
    try:
        return all(torch.equal(_linear(inputs, laid_out, bias), expected) for laid_out in (weight, _packed(weight)))
    except (AttributeError, RuntimeError, TypeError):
        return False


def uses_onednn(device: torch.device, dtype: torch.dtype = torch.float32) -> bool:
    return device.type == "cpu" and _has_onednn(dtype)


def _linear(inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")


def _packed(weight: Tensor) -> Tensor:
    return torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), _USUAL_ROWS)


def product(left: Tensor, right: Tensor, out: Tensor | None = None) -> Tensor:
    """`left @ right` for two stacks of matrices."""
    if left.shape[1] * left.shape[2] * right.shape[2] < _SMALLEST_PRODUCT or not uses_onednn(left.device):
        return torch.bmm(left, right, out=out)
    if out is None:
        if len(left) == 1:
            return _linear(left, right[0].T, None)
        out = left.new_empty(*left.shape[:2], right.shape[2])
    for result, one, other in zip(out, left, right, strict=True):
        result.copy_(_linear(one, other.T, None))
    return out


def frozen_linear(weight: Tensor, bias: Tensor | None, pack: bool) -> Callable[[Tensor], Tensor]:
    """`x @ weight.T + bias`. `pack` keeps a copy of the weight in the order that the kernel reads, which is faster."""
    if not uses_onednn(weight.device, weight.dtype):
        return partial(torch.nn.functional.linear, weight=weight, bias=bias)
    return partial(_linear, weight=_packed(weight) if pack else weight, bias=bias)
