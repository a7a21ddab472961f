"""A probe that a user kept from a release with probe format 1. The file is never written again."""

from pathlib import Path

import pytest
import torch

from probing.models.source import VECTORS_VERSION
from probing.probes.saved import load_probe
from semlink.io.errors import InputError

STORED = Path(__file__).with_name("probe-1") / "pair.seed2.safetensors"


def test_it_opens_whole_and_gives_the_same_logits():
    probe = load_probe(STORED)
    assert probe.labels == ["a", "book", "cat", "dog", "gave", "the", "to", "was"]
    assert (probe.about.sides, probe.about.pooling, probe.about.vectors_version) == (
        ["src", "tgt"],
        "first",
        VECTORS_VERSION,
    )
    logits = probe(*torch.arange(24).reshape(2, 3, 4) / 10)
    assert logits.tolist() == pytest.approx(
        [0.9897, 0.0048, -1.0294, -1.459, -0.0293, 0.746, -0.6903, 0.2428], abs=1e-4
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda content: content.replace(b'format\\": 1', b'format\\": 2'), "Upgrade roleprobe"),
        (lambda content: content[:-8], "no whole saved probe"),
    ],
)
def test_a_newer_or_cut_file_is_refused(change, message, tmp_path):
    (tmp_path / "probe.safetensors").write_bytes(change(STORED.read_bytes()))
    with pytest.raises(InputError, match=message):
        load_probe(tmp_path / "probe.safetensors")
