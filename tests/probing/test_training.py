from dataclasses import asdict, replace

import numpy as np
import pytest
import torch

from probing.controls.online_code import block_probes, code_length
from probing.models.store import RowLayout, Store
from probing.models.text import Text
from probing.probes.probe import DEV, TEST, TRAIN, Examples, Probe
from probing.probes.train import train, train_together
from probing.probes.vectors import Vectors
from probing.settings import Training
from semlink.io.errors import InputError
from tests.probing.plain_probe import train_plain

CPU = torch.device("cpu")
LAYERS, HIDDEN, LENGTH, POOLS = 7, 48, 6, (200, 60, 40, 0)
BLOCKS = range(1, LAYERS)
SHORT = Training(epochs=4, batch_size=16, learning_rate=0.01)


class World:
    """Noise for vectors, in float32 and in a store, with labels planted in single layers."""

    def __init__(self, folder):
        self.random = np.random.default_rng(0)
        count = sum(POOLS) * LENGTH
        self.exact = self.random.normal(size=(count, LAYERS, HIDDEN)).astype(np.float32)
        self.exact[:, 3] = 4 * self.exact[:, 3] + 2
        layout = RowLayout(LAYERS, HIDDEN)
        rows = np.zeros((count, layout.width), np.float16)
        rows[:, layout.values] = self.exact.reshape(count, -1)
        self.store = Store(folder)
        self.store.write(layout, {Text(("word",) * count): rows})
        self.rounded = self.exact.astype(np.float16).astype(np.float32)
        words = np.arange(count)
        heads = words - words % LENGTH + self.random.integers(2, size=count)
        split = np.repeat(np.arange(4, dtype=np.int8), np.array(POOLS) * LENGTH)
        sentence = np.concatenate([np.arange(size) for size in POOLS]).repeat(LENGTH)
        self.words = Examples(words[None], split, sentence, POOLS, "words")
        self.pairs = Examples(np.stack([heads, words]), split, sentence, POOLS, "pairs")

    def probe(self, examples, planted, classes=4, **changes):
        signal = sum(self.exact[words, layer] for words, layer in zip(examples.words, planted, strict=True))
        targets = signal[:, :classes].argmax(1) if classes else 2.0 * signal[:, 0].astype(float)
        return replace(Probe("planted", examples, targets, classes, 1, BLOCKS), **changes)

    def mixed_company(self):
        some = self.words.select(np.flatnonzero(self.random.random(len(self.words)) < 0.6))
        rare = self.pairs.select(np.flatnonzero(self.random.random(len(self.pairs)) < 0.02))
        drawn = self.pairs.select(np.sort(self.random.integers(len(self.pairs), size=len(self.pairs))))
        return [
            self.probe(self.words, [2]),
            self.probe(self.words, [4], classes=0),
            self.probe(some, [1]),
            self.probe(some, [5]),
            self.probe(self.pairs, [1, 5]),
            self.probe(self.pairs, [1, 5], standardise=True),
            self.probe(self.pairs, [1, 5], layers=range(5, 6)),
            self.probe(self.pairs, [1, 5], layers=range(3)),
            self.probe(self.pairs, [2, 2], classes=0),
            self.probe(self.pairs, [2, 4], seed=2),
            replace(self.probe(self.pairs, [2, 4]), classes=1500),
            self.probe(rare, [2, 4]),
            self.probe(self.pairs, [0, 5], beside=range(1), keep=True),
            self.probe(self.words, [0], beside=range(3), classes=0),
            self.probe(drawn, [2, 4], keep=True),
        ]

    def plain(self, probe, training, vectors):
        sides = [vectors[probe.examples.words[side]][:, layers] for side, layers in probe.inputs]
        if probe.standardise:
            in_training = probe.examples.split == TRAIN
            sides = [(side - side[in_training].mean(0)) / side[in_training].std(0) for side in sides]
        return train_plain(probe, lambda rows: [torch.tensor(side[rows]) for side in sides], HIDDEN, training)


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)


def dev_predictions(probe, fit):
    return fit.predictions[probe.examples.split[probe.examples.split != TRAIN] == DEV]


def test_a_planted_layer_is_recovered_on_each_side(world):
    probe = world.probe(world.pairs, [1, 5])
    ((_, fit),) = train([probe], world.store, Training(epochs=20, batch_size=16, learning_rate=0.02), CPU)
    assert fit.weights[1].argmax(1).tolist() == [1, 5]
    assert fit.weights[1].max(1).min() > 0.8
    assert fit.dev_value.max() > 0.8


def test_fused_probes_match_plain_ones_trained_alone(world):
    probes = world.mixed_company()
    fits = dict(train(probes, world.store, SHORT, CPU))
    for probe in probes:
        fit, plain = fits[probe], world.plain(probe, SHORT, world.rounded)
        gold = probe.targets[probe.examples.split == DEV]
        scores = [np.mean(epoch["dev"] == gold if probe.classes else (epoch["dev"] - gold) ** 2) for epoch in plain]
        best = plain[np.argmax(scores) if probe.classes else np.argmin(scores)]
        np.testing.assert_allclose(fit.train_loss, [epoch["loss"] for epoch in plain], rtol=1e-4)
        np.testing.assert_allclose(fit.dev_value, scores, rtol=1e-4)
        np.testing.assert_allclose(fit.weights[:, :, probe.layers], [best["weights"], plain[-1]["weights"]], atol=1e-4)
        np.testing.assert_allclose(dev_predictions(probe, fit), best["dev"], atol=1e-3)
        np.testing.assert_allclose(fit.centres, [epoch["weights"] @ probe.layers for epoch in plain], atol=1e-3)
        np.testing.assert_allclose(fit.matrix, best["weight"] if probe.keep else [], atol=1e-3)
        np.testing.assert_allclose(fit.bias, best["bias"] if probe.keep else [], atol=1e-3)


def test_a_fit_repeats_exactly_and_ignores_its_company(world):
    probes = world.mixed_company()
    together, again = (dict(train(probes, world.store, SHORT, CPU)) for _ in range(2))
    for probe in probes:
        ((_, alone),) = train([probe], world.store, SHORT, CPU)
        for name, value in asdict(together[probe]).items():
            np.testing.assert_array_equal(value, getattr(again[probe], name))
            np.testing.assert_allclose(value, getattr(alone, name), rtol=1e-4, atol=1e-4)


def test_half_precision_storage_barely_moves_scores_and_mixes(world):
    probe, training = world.probe(world.pairs, [1, 5]), Training(epochs=10, batch_size=16, learning_rate=0.01)
    ((_, fit),) = train([probe], world.store, training, CPU)
    exact = world.plain(probe, training, world.exact)[-1]
    assert abs(fit.dev_value[-1] - np.mean(exact["dev"] == probe.targets[probe.examples.split == DEV])) < 0.003
    assert np.abs(fit.weights[1][:, BLOCKS] - exact["weights"]).max() < 1e-4


def test_a_label_unseen_in_training_is_an_error_in_the_denominator(world):
    probe = world.probe(world.words, [2])
    targets = probe.targets.copy()
    targets[np.flatnonzero(probe.examples.split == DEV)[::2]] = 4
    ((_, fit),) = train(
        [replace(probe, targets=targets)], world.store, Training(epochs=20, batch_size=16, learning_rate=0.02), CPU
    )
    assert 0.4 < fit.dev_value.max() <= 0.5


def test_a_loss_that_is_not_finite_stops_training(world):
    with pytest.raises(InputError, match=r"planted is not finite.*learning_rate"):
        list(
            train(
                [world.probe(world.words, [2])], world.store, Training(epochs=3, batch_size=16, learning_rate=1e30), CPU
            )
        )


def test_the_online_code_codes_each_label_once_and_only_real_labels_compress(world):
    whole = world.probe(world.words, [2])
    blocks = [probe for _, probe in block_probes(whole)]
    coded = [set(probe.examples.words[0, probe.examples.split == TEST]) for probe in blocks]
    known = [set(probe.examples.words[0, probe.examples.split == TRAIN]) for probe in blocks]
    assert [before | block for before, block in zip(known, coded, strict=True)] == [*known[1:], set(range(1200))]
    assert not any(before & block for before, block in zip(known, coded, strict=True))

    def compression(probe):
        fits = train(
            [block for _, block in block_probes(probe)],
            world.store,
            Training(epochs=10, batch_size=8, learning_rate=0.02),
            CPU,
        )
        return code_length(list(fits), 1200, 4)["compression"]

    assert compression(whole) > 1.5
    assert 0.8 < compression(replace(whole, targets=world.random.permutation(whole.targets))) < 1.02


@pytest.mark.parametrize("resident", [True, False])
@pytest.mark.parametrize("device", ["cpu", "cuda", "mps"])
def test_resident_and_streamed_vectors_give_the_cpus_fit_repeatably(world, device, resident):
    if not getattr(torch, device).is_available():
        pytest.skip(f"no {device} device")
    probes = [probe for probe in world.mixed_company() if probe.seed == 1]
    vectors = Vectors(world.store, world.words.words[0], torch.device(device), resident)
    one, two = (train_together(probes, vectors, SHORT) for _ in range(2))
    for probe, expected in train(probes, world.store, SHORT, CPU):
        np.testing.assert_array_equal(one[probe].weights, two[probe].weights)
        np.testing.assert_allclose(one[probe].weights[1], expected.weights[1], atol=1e-3)


def test_the_step_loop_reads_nothing_back_from_the_device(world):
    def reads(batch_size):
        with torch.profiler.profile() as profile:
            list(train(probes, world.store, Training(epochs=1, batch_size=batch_size), CPU))
        # Only calls from Python: the CPU's epoch kernels read their step counts this way too.
        return sum(event.name in ("aten::item", "aten::nonzero") and not event.cpu_parent for event in profile.events())

    probes = world.mixed_company()[:6]
    assert reads(batch_size=20) == reads(batch_size=200)
