import threading
from dataclasses import asdict, replace

import numpy as np
import pytest
import torch

from probing.models.store import RowLayout, Store
from probing.models.text import Text
from probing.probes import layers
from probing.probes import train as training_module
from probing.probes.fitting import train_together
from probing.probes.probe import DEV, TRAIN, Examples, Probe
from probing.probes.train import train, train_checked
from probing.probes.vectors import Vectors, can_stay_on
from probing.settings import Training
from semlink.io.errors import InputError
from semlink.io.progress import progress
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
            self.probe(self.pairs, [1, 5], layers=range(1, 2)),
            self.probe(self.pairs, [1, 5], layers=range(2, 3), classes=3),
            self.probe(self.pairs, [1, 5], layers=range(3, 4), classes=3),
            self.probe(self.pairs, [3, 3], layers=range(3, 4), standardise=True, classes=0),
            self.probe(self.pairs, [1, 5], layers=range(1), beside=BLOCKS),
            self.probe(rare, [2, 4]),
            self.probe(self.pairs, [0, 5], beside=range(1), keep=True),
            self.probe(self.words, [0], beside=range(3), classes=0),
            self.probe(drawn, [2, 4], keep=True),
        ]

    def train(self, probes, training):
        return list(train([(probe, self.store) for probe in probes], training, CPU))

    def plain(self, probe, training, vectors):
        sides = [vectors[probe.examples.words[side]][:, read] for side, read in probe.inputs]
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
    ((_, fit),) = world.train([probe], Training(epochs=20, batch_size=16, learning_rate=0.02))
    assert fit.weights[1].argmax(1).tolist() == [1, 5]
    assert fit.weights[1].max(1).min() > 0.8
    assert fit.dev_value.max() > 0.8


def test_fused_probes_match_plain_ones_trained_alone(world):
    probes = world.mixed_company()
    fits = dict(world.train(probes, SHORT))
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
    together, again = (dict(world.train(probes, SHORT)) for _ in range(2))
    for probe in probes:
        ((_, alone),) = world.train([probe], SHORT)
        for name, value in asdict(together[probe]).items():
            np.testing.assert_array_equal(value, getattr(again[probe], name))
            np.testing.assert_allclose(value, getattr(alone, name), rtol=1e-4, atol=1e-4)


def test_half_precision_storage_barely_moves_scores_and_mixes(world):
    probe, training = world.probe(world.pairs, [1, 5]), Training(epochs=10, batch_size=16, learning_rate=0.01)
    ((_, fit),) = world.train([probe], training)
    exact = world.plain(probe, training, world.exact)[-1]
    assert abs(fit.dev_value[-1] - np.mean(exact["dev"] == probe.targets[probe.examples.split == DEV])) < 0.003
    assert np.abs(fit.weights[1][:, BLOCKS] - exact["weights"]).max() < 1e-4


def test_a_label_unseen_in_training_is_an_error_in_the_denominator(world):
    probe = world.probe(world.words, [2])
    targets = probe.targets.copy()
    targets[np.flatnonzero(probe.examples.split == DEV)[::2]] = 4
    ((_, fit),) = world.train([replace(probe, targets=targets)], Training(epochs=20, batch_size=16, learning_rate=0.02))
    assert 0.4 < fit.dev_value.max() <= 0.5


def test_a_loss_that_is_not_finite_stops_training(world):
    with pytest.raises(InputError, match=r"planted is not finite.*learning_rate"):
        list(world.train([world.probe(world.words, [2])], Training(epochs=3, batch_size=16, learning_rate=1e30)))


@pytest.mark.parametrize("resident", [True, False])
@pytest.mark.parametrize("device", ["cpu", "cuda", "mps"])
def test_resident_and_streamed_vectors_give_the_cpus_fit_repeatably(world, device, resident):
    if not getattr(torch, device).is_available():
        pytest.skip(f"no {device} device")
    probes = [probe for probe in world.mixed_company() if probe.seed == 1]
    vectors = Vectors(world.store, world.words.words[0], torch.device(device), resident)
    one, two = (train_together(probes, vectors, SHORT) for _ in range(2))
    for probe, expected in world.train(probes, SHORT):
        np.testing.assert_array_equal(one[probe].weights, two[probe].weights)
        np.testing.assert_allclose(one[probe].weights[1], expected.weights[1], atol=1e-3)


def test_the_step_loop_reads_nothing_back_from_the_device(world):
    def reads(batch_size):
        with torch.profiler.profile() as profile:
            (world.train(probes, Training(epochs=1, batch_size=batch_size)))
        # Only calls from Python: the CPU's epoch kernels read their step counts this way too.
        return sum(event.name in ("aten::item", "aten::nonzero") and not event.cpu_parent for event in profile.events())

    probes = world.mixed_company()[:6]
    assert reads(batch_size=20) == reads(batch_size=200)


def test_fits_are_the_same_on_any_number_of_threads_and_leave_the_callers_state_alone(world, monkeypatch):
    def state():
        return torch.get_num_threads(), torch.get_rng_state().tolist(), np.random.get_state()[1].tolist()

    probes, before, threads = world.mixed_company(), state(), threading.active_count()
    fits = []
    for count in (1, 3):
        monkeypatch.setattr(training_module, "thread_count", lambda count=count: count)
        fits.append(dict(world.train(probes, SHORT)))
    for probe in probes:
        np.testing.assert_equal(vars(fits[0][probe]), vars(fits[1][probe]))
    assert state() == before
    assert threading.active_count() <= threads + 1  # the progress bar's


def test_a_failure_stops_the_other_threads_at_once(world, monkeypatch):
    monkeypatch.setattr(training_module, "thread_count", lambda: 2)
    sound = world.probe(world.words, [2], classes=0)
    broken = replace(sound, targets=sound.targets * np.nan, seed=2)
    with pytest.raises(InputError, match="not finite"):
        world.train([sound, broken], Training(epochs=1_000_000))


def test_a_probe_does_not_read_other_layers(world):
    rows = np.array(world.store.rows())
    rows[:, : 2 * HIDDEN] = rows[:, 4 * HIDDEN : LAYERS * HIDDEN] = np.nan
    probes = [world.probe(world.pairs, [2, 3], layers=read) for read in (range(2, 4), range(3, 4))]
    expected = dict(world.train(probes, SHORT))
    world.store.write(world.store.layout, {Text(("word",) * len(rows)): rows})
    for probe, fit in world.train(probes, SHORT):
        np.testing.assert_array_equal(fit.losses, expected[probe].losses)


def test_exponents_scale_the_layers_that_are_read(world):
    rows = np.array(world.store.rows())
    rows[::2, world.store.layout.exponents] = np.arange(LAYERS)
    world.store.write(world.store.layout, {Text(("word",) * len(rows)): rows})
    vectors, chosen = Vectors(world.store, np.arange(9), CPU), np.array([4, 1, 8])
    expected = world.rounded[chosen, 2:4] * np.array([[4, 8], [1, 1], [4, 8]])[..., None]
    np.testing.assert_array_equal(vectors.gather(vectors.locate(chosen), range(2, 4)).transpose(0, 1), expected)


def zeros_past_a_row(gather):
    return lambda index, *rest: gather(index, *rest) * (index < 1000)[:, None]


def wrong_when_long(product):
    """As in the mixes' gradient, whose sum alone is this long."""

    def faulty(left, right, out=None):
        kept = left.shape[2] if left.shape[2] < 2000 else left.shape[2] // 2
        return product(left[..., :kept], right[:, :kept], out)

    return faulty


@pytest.mark.parametrize("fault", [None, "gather", "product", "adam"])
def test_a_device_that_computes_wrongly_is_stopped_before_training(world, monkeypatch, fault):
    monkeypatch.setattr(layers, "_FEW_ROWS", 0)
    made, product, adam = [], layers.product, layers.adam

    class OnDevice(Vectors):
        """The first that is made stands for the accelerator's. Kernels are faulty while it is the one in use."""

        def __init__(self, *arguments):
            super().__init__(*arguments)
            made.append(self)

        def gather(self, *arguments):
            planted = fault if self is made[0] else None
            monkeypatch.setattr(layers, "product", wrong_when_long(product) if planted == "product" else product)
            monkeypatch.setattr(layers, "adam", (lambda *_, **__: None) if planted == "adam" else adam)
            return (zeros_past_a_row(super().gather) if planted == "gather" else super().gather)(*arguments)

    monkeypatch.setattr(training_module, "Vectors", OnDevice)
    probes, epochs = world.mixed_company(), []
    fits = train_checked(probes, world.store, SHORT, CPU, epochs.append)
    if fault:
        with pytest.raises(InputError, match=r"computes other .* than the CPU.*--device cpu"):
            next(fits)
        assert not epochs
    else:
        expected = dict(world.train(probes, SHORT))
        for probe, fit in fits:
            np.testing.assert_allclose(fit.train_loss, expected.pop(probe).train_loss, rtol=1e-4)
        assert not expected


def test_long_sums_are_cut_for_a_device_that_gets_them_wrong(world, monkeypatch):
    probe = world.probe(world.pairs, [1, 5])
    ((_, expected),) = world.train([probe], SHORT)
    assert layers._LONGEST_SUM["mps"] < 32_767
    monkeypatch.setitem(layers._LONGEST_SUM, "cpu", 1999)
    monkeypatch.setattr(layers, "product", wrong_when_long(layers.product))
    ((_, fit),) = world.train([probe], SHORT)
    np.testing.assert_allclose(fit.weights, expected.weights, atol=1e-4)


def test_no_tensor_past_two_to_the_31_elements_is_kept_on_mps(monkeypatch):
    monkeypatch.setattr("probing.probes.vectors.free_memory", lambda device: 1 << 40)
    assert can_stay_on(torch.device("mps"), 2**31 - 1)
    assert not can_stay_on(torch.device("mps"), 2**31)
    assert can_stay_on(torch.device("cuda"), 2**31)


def test_memory_that_runs_out_gets_a_remedy(world, monkeypatch):
    monkeypatch.setattr(layers, "product", lambda *_: torch.empty(1 << 60))
    with pytest.raises(InputError, match=r"ran out of memory.*batch_size"):
        world.train([world.probe(world.words, [2])], SHORT)


def test_progress_is_weighted_by_cost_and_ends_whole(world, monkeypatch):
    bars, steps = [], []

    def watched(*arguments):
        bars.append(bar := progress(*arguments))
        bar.update = steps.append
        return bar

    monkeypatch.setattr(training_module, "progress", watched)
    light, heavy = world.probe(world.words, [2], layers=range(2, 3)), world.probe(world.pairs, [2, 4], classes=40)
    list(train([(light, world.store), (heavy, world.store)], SHORT, CPU))
    assert sum(steps) == bars[0].total and len(steps) == 2 * SHORT.epochs
    assert max(steps) > 1.5 * min(steps)
