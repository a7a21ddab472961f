"""Devices and operators that are missing, unusable or shared. The GPUs here are mocks."""

import os
import tempfile
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
import torch
import transformers as tf

from probing.hardware import device, matmul
from probing.models import placement
from probing.models.encoder import token_budget
from probing.models.loading import skeleton
from probing.models.vectors import encode
from probing.models.view import ModelFacts
from semlink.io.errors import InputError
from tests.probing.plain_encoder import assert_same, plain_vectors
from tests.probing.tiny_models import save_tiny_model, tiny_model


def test_a_gpu_that_torch_cannot_use_is_passed_over_or_refused(monkeypatch, caplog):
    def no_kernel(*shape, device):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nmore")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", no_kernel)
    with device.reserve_device("auto") as reserved:
        assert reserved.type == "cpu"
    assert "no kernel image" in caplog.text
    with pytest.raises(InputError, match=r"no kernel image.*--device cpu"), device.reserve_device("cuda"):
        pass


def test_each_user_has_a_lock_file_for_a_gpu(monkeypatch, tmp_path):
    monkeypatch.setattr(device, "usable_device", lambda _: "mps")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    taken = []
    monkeypatch.setattr(device, "hold_one_of", lambda paths: taken.extend(paths) or nullcontext(0))
    for user in (1001, 1002, 1001):
        monkeypatch.setattr(os, "getuid", lambda user=user: user)
        with device.reserve_device("mps"):
            pass
    assert taken[0] == taken[2] != taken[1]


@pytest.mark.parametrize("operator", ["_linear_pointwise", "_reorder_linear_weight"])
def test_a_torch_without_the_private_operators_takes_the_public_path(operator, monkeypatch, request, tmp_path):
    kept = {"_linear_pointwise", "_reorder_linear_weight"} - {operator}
    others = {name: getattr(torch.ops.mkldnn, name, None) for name in kept}
    monkeypatch.setattr(torch.ops, "mkldnn", SimpleNamespace(**others))
    matmul._has_onednn.cache_clear()
    request.addfinalizer(matmul._has_onednn.cache_clear)
    left, right = torch.randn(2, 2, 128, 128)
    assert_same(matmul.product(left, right), left @ right)
    (vectors,) = encode(save_tiny_model(tmp_path, "gpt2"), [["a", "dog"]], device="cpu")
    assert_same(vectors, plain_vectors(*tiny_model("gpt2"), ["a", "dog"], "last", causal=True))


def test_mps_is_never_given_the_sizes_that_it_gets_wrong():
    mps = torch.device("mps")
    assert token_budget(mps, ModelFacts(81, 8192, 70 * 10**9, True)) * 81 * 8192 < 2**31
    placement.check_sizes(skeleton(tf.LlamaConfig(num_hidden_layers=1), torch.bfloat16), mps, "usual")
    for size in ({"intermediate_size": 32768}, {"vocab_size": 2**19}):
        with pytest.raises(InputError, match="MPS computes wrongly"):
            placement.check_sizes(skeleton(tf.LlamaConfig(num_hidden_layers=1, **size), torch.bfloat16), mps, "large")


def test_a_model_is_spread_only_when_one_gpu_cannot_hold_it(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(placement, "free_memory", lambda _: 1000)
    gpu = torch.device("cuda", 1)
    assert placement.limits_for(700, gpu, None) is None
    assert placement.limits_for(900, gpu, {"cpu": "2KB"}) == {0: 800, 1: 800, "cpu": 2000}
    assert placement.limits_for(700, gpu, {"0": "1KB", "cpu": "2KB"}) == {0: 1000, "cpu": 2000}
    assert placement.limits_for(10**12, torch.device("cpu"), {"0": "1KB"}) is None
