"""Float32 matrix products through oneDNN.

torch sends them to MKL, which leaves AVX-512 unused on AMD processors. oneDNN ships in the same wheel, computes in
the same precision and uses the whole processor.
"""

from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor

_SMALLEST_PRODUCT = 1 << 20  # multiplications; below this the call costs more than it saves


@cache
def _has_onednn() -> bool:
    return torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")


def uses_onednn(device: torch.device) -> bool:
    return device.type == "cpu" and _has_onednn()


def _linear(inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")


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


def frozen_linear(weight: Tensor, bias: Tensor | None, usual_rows: int) -> Callable[[Tensor], Tensor]:
    """`x @ weight.T + bias`, with the weight laid out once in the order that the kernel reads."""
    packed = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), usual_rows)
    return lambda inputs: _linear(inputs, packed, bias)


def speed_up_linear_layers(model: torch.nn.Module) -> None:
    for module in model.modules():
        if type(module).__name__ in ("Linear", "Conv1D"):
            weight = module.weight.T if type(module).__name__ == "Conv1D" else module.weight
            module.forward = frozen_linear(weight, module.bias, 512)
