"""Choosing where the arithmetic runs."""

import ctypes
import logging
import os
import platform
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle
from pathlib import Path

import torch
from filelock import FileLock, Timeout

from semlink.io.errors import InputError


def choose_device(name: str) -> str:
    """The kind of device that `name` (auto, cuda, mps or cpu) means on this machine. It starts no GPU."""
    offered = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    present = [kind for kind, available in offered.items() if available]
    if name == "auto":
        return present[0]
    if name not in present:
        raise InputError(
            f"this machine has no {name} device", f"Pass --device with one of: auto, {', '.join(present)}."
        )
    return name


def usable_device(name: str) -> str:
    """Like `choose_device`, but the device is tried. `auto` passes over a GPU that this torch cannot use."""
    kind = choose_device(name)
    if kind == "cpu" or (fault := _fault(kind)) is None:
        return kind
    problem = f"torch {torch.__version__} cannot use the {kind} device ({fault})"
    if name != "auto":
        raise InputError(problem, "Install a torch that was built for this GPU and its driver, or pass --device cpu.")
    logging.getLogger("roleprobe").warning("%s, so the CPU does the work.", problem)
    return "cpu"


def _fault(kind: str) -> str | None:
    try:
        ones = torch.ones(2, 2, device=kind)
        return None if (ones @ ones).sum().item() == 8 else "its arithmetic is wrong"
    except (RuntimeError, AssertionError) as error:
        # A GPU that is full may be free by the time that its lock is.
        return None if is_out_of_memory(error) else str(error).strip().partition("\n")[0]


def runs_fast(kind: str, precision: str) -> bool:
    """Whether the device has instructions for a precision. It would emulate any other, slowly."""
    if precision == "float32" or (precision == "float16" and kind != "cpu"):
        return True
    if kind == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    if kind == "mps":
        return torch.backends.mps.is_macos_or_newer(14, 0)
    offered = torch.cpu.get_capabilities()
    return precision == "bfloat16" and any(offered.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


@contextmanager
def reserve_device(name: str) -> Iterator[torch.device]:
    """Wait for a GPU that no other roleprobe job of this user is using, and hold it."""
    kind = usable_device(name)
    if kind == "cpu":
        _keep_freed_memory()
        yield torch.device("cpu")
        return
    if kind == "cuda":
        identities = [str(torch.cuda.get_device_properties(i).uuid) for i in range(torch.cuda.device_count())]
    else:
        identities = [kind]
    # A lock file in a shared folder can be taken only by its owner.
    locks = [Path(tempfile.gettempdir(), f"roleprobe-{os.getuid()}-gpu-{identity}.lock") for identity in identities]
    with hold_one_of(locks) as index, ExitStack() as stack:
        if kind == "cuda":
            stack.enter_context(torch.cuda.device(index))
            stack.callback(torch.cuda.empty_cache)
        yield torch.device(kind, index)


@contextmanager
def hold_one_of(paths: list[Path]) -> Iterator[int]:
    """Lock whichever of `paths` is free first, and yield its index."""
    locks = [FileLock(path) for path in paths]
    for index in cycle(range(len(locks))):
        with suppress(Timeout):
            locks[index].acquire(timeout=0.1)
            break
    try:
        yield index
    finally:
        locks[index].release()


def _keep_freed_memory() -> None:
    """glibc hands a step's tensors back to the system, and faulting them in again costs a third of the step."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3  # from malloc.h
        libc = ctypes.CDLL(None)
        libc.mallopt(trim_threshold, 512 << 20)
        libc.mallopt(mmap_threshold, 32 << 20)  # the most that it accepts


def free_memory(device: torch.device) -> int:
    """Bytes that a GPU can still hold."""
    if device.type == "mps":
        return torch.mps.recommended_max_memory() - torch.mps.current_allocated_memory()
    torch.cuda.empty_cache()  # what torch keeps for reuse is free too
    return torch.cuda.mem_get_info(device)[0]


def is_out_of_memory(error: BaseException) -> bool:
    """Only CUDA has a class of its own for it."""
    signs = ("out of memory", "can't allocate memory", "cannot allocate memory", "invalid buffer size")
    return isinstance(error, MemoryError | torch.OutOfMemoryError) or any(sign in str(error).lower() for sign in signs)
