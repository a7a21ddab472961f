"""Probes that share a seed and a pool of sentences, run as one model.

They see the same sentences in each step, so a word is fetched once and mixed for all of them in one product.
They share no parameter and no random draw.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np
import torch
from torch import Tensor

from probing.probes.batches import Slots, link
from probing.probes.layers import Heads, Input, Mixes
from probing.probes.probe import TRAIN, Probe
from probing.probes.vectors import Vectors
from probing.probes.wiring import Block, Stack, Tap, Wiring
from probing.settings import Training

_CPU_STACK_WEIGHTS = 1 << 16  # a larger head is faster alone, where its Adam state stays in the cache


class Pass:
    """The indices and targets of every batch of a split, uploaded at once so that no step waits on the device."""

    def __init__(self, wiring: Wiring, vectors: Vectors, split: int, order: np.ndarray, batch_size: int) -> None:
        self.steps = range(-(-len(order) // batch_size))
        batch_of_sentence = np.argsort(order) // batch_size
        slots_of = cache(lambda items: Slots.of(items, split, batch_of_sentence))
        equal = {stack.examples.key: stack.examples for stack in wiring.stacks}
        self.slots = {stack: slots_of(equal[stack.examples.key]) for stack in wiring.stacks}

        def by_batch(array: np.ndarray, slots: Slots, dimension: int = 0) -> tuple[Tensor, ...]:
            return torch.from_numpy(np.ascontiguousarray(array)).to(vectors.device).split(slots.sizes, dimension)

        self.words: dict[Block, tuple[Tensor, ...]] = {}
        for block in wiring.blocks:
            words = slots_of(block.words)
            self.words[block] = vectors.locate(block.words.row[words.item]).split(words.sizes)
        self.targets = {stack: by_batch(_targets(stack, slots), slots, 1) for stack, slots in self.slots.items()}
        weights = cache(lambda slots: by_batch(slots.weight[:, None], slots))
        self.weights = {stack: weights(slots) for stack, slots in self.slots.items()}
        self.links: dict[Tap, list[tuple[Tensor, ...]]] = {}
        links = {}
        for stack, slots in self.slots.items():
            for tap, (side, _) in zip(stack.taps, stack.probes[0].inputs, strict=True):
                if (key := (slots, side, tap.block)) not in links:
                    words = slots_of(tap.block.words)
                    arrays = link(slots, words, tap.word_of_example, len(tap.block.words))
                    links[key] = list(zip(*map(by_batch, arrays, (slots, slots, words)), strict=True))
                self.links[tap] = links[key]

    def size(self, step: int) -> int:
        return sum(len(words[step]) for words in self.words.values())


def _targets(stack: Stack, slots: Slots) -> np.ndarray:
    targets, classes = np.stack([probe.targets[slots.item, None] for probe in stack.probes]), stack.probes[0].classes
    # An unseen label needs some index for its loss, which nobody reads.
    return targets.clip(max=classes - 1) if classes else targets.astype(np.float32)


class FusedProbes:
    def __init__(
        self, probes: Sequence[Probe], vectors: Vectors, training: Training, before_step: Callable[[], object] = int
    ) -> None:
        self._vectors, self._batch_size, self._before_step = vectors, training.batch_size, before_step
        self._pool_sizes = probes[0].examples.pool_sizes
        device, width, rate = vectors.device, vectors.layout.hidden_size, training.learning_rate
        self._wiring = wiring = Wiring(probes, _CPU_STACK_WEIGHTS // width if device.type == "cpu" else None)
        self.heads = {stack: Heads(stack.probes, width, rate, device) for stack in wiring.stacks}
        self.mixes = {block: Mixes(block.mixed, block.layers, rate, device) for block in wiring.blocks if block.mixed}
        self._places = {probe: (stack, i) for stack in wiring.stacks for i, probe in enumerate(stack.probes)}
        self._layers = {block: block.layers for block in wiring.blocks}
        self._standardisers = {
            block: vectors.standardiser(block.standardised_on, block.layers)
            for block in wiring.blocks
            if block.standardised_on is not None
        }
        self._shares = {tap: self._share(tap) for stack in wiring.stacks for tap in stack.taps}
        self._buffers = {block: torch.empty(0, dtype=torch.float32, device=device) for block in wiring.blocks}
        self._held_out: dict[int, Pass] = {}

    def plan(self, split: int, order: np.ndarray | None = None) -> Pass:
        """Without an `order`, sentences come as they are numbered."""
        if order is not None:
            return Pass(self._wiring, self._vectors, split, order, self._batch_size)
        if split not in self._held_out:
            self._held_out[split] = self.plan(split, np.arange(self._pool_sizes[split]))
        return self._held_out[split]

    def learn(self, order: np.ndarray) -> dict[Probe, float]:
        """One epoch over the training sentences in `order`. Returns the mean losses."""
        plan = self.plan(TRAIN, order)
        return {
            probe: float(np.dot(losses, plan.slots[stack].weight)) / len(plan.steps)
            for stack, outcome in self.run(plan, plan.steps, learn=True).items()
            for probe, losses in zip(stack.probes, outcome[..., 0], strict=True)
        }

    def predict(self, split: int) -> dict[Probe, np.ndarray]:
        """Predictions and losses, stacked, for each probe's examples in `split`."""
        plan = self.plan(split)
        results: dict[Probe, np.ndarray] = {}
        for stack, outcome in self.run(plan, plan.steps, learn=False).items():
            slots = plan.slots[stack]
            in_order = np.flatnonzero(slots.real)[np.argsort(slots.item[slots.real])]
            results.update(zip(stack.probes, outcome[:, :, in_order], strict=True))
        return results

    def run(self, plan: Pass, steps: Iterable[int], learn: bool) -> dict[Stack, np.ndarray]:
        """What `Heads.learn` or `Heads.predict` gave for every slot of those steps."""
        outcomes: dict[Stack, list[Tensor]] = {stack: [] for stack in self.heads}
        for step in steps:
            self._before_step()
            vectors = {block: self._fetch(block, words[step]) for block, words in plan.words.items()}
            mixed = {block: mixes.forward(vectors[block]) for block, mixes in self.mixes.items()}
            for stack, heads in self.heads.items():
                inputs = [
                    Input((mixed if tap.mixes else vectors)[tap.block][self._shares[tap]], *plan.links[tap][step])
                    for tap in stack.taps
                ]
                targets = plan.targets[stack][step]
                outcomes[stack].append(
                    heads.learn(inputs, targets, plan.weights[stack][step]) if learn else heads.predict(inputs, targets)
                )
            if learn:
                for block, mixes in self.mixes.items():
                    mixes.learn(vectors[block], mixed[block])
        return {stack: torch.cat(parts, 1 if learn else 2).cpu().numpy() for stack, parts in outcomes.items()}

    def current_mixes(self) -> dict[Probe, np.ndarray]:
        """By side: each layer's weight, then gamma."""
        tables = {
            block: torch.cat([mixes.weights, mixes.gammas], 1).cpu().numpy() for block, mixes in self.mixes.items()
        }
        found: dict[Probe, np.ndarray] = {}
        for stack, heads in self.heads.items():
            sides = len(stack.examples.words)
            rows = np.zeros((len(stack.probes), sides, self._vectors.layout.layers + 1), np.float32)
            for side, tap in enumerate(stack.taps[:sides]):
                if tap.mixes:
                    rows[:, side, [*self._layers[tap.block], -1]] = tables[tap.block][tap.mixes]
                else:
                    rows[np.arange(len(rows)), side, tap.first_layers] = 1
                    rows[:, side, -1] = heads.gammas(side).flatten().cpu().numpy()
            found.update(zip(stack.probes, rows, strict=True))
        return found

    def linear_layer(self, probe: Probe) -> tuple[np.ndarray, np.ndarray]:
        stack, index = self._places[probe]
        return self.heads[stack].linear_layer(index)

    def remember(self, probe: Probe) -> None:
        stack, index = self._places[probe]
        self.heads[stack].remember(index)
        for tap in stack.taps:
            if tap.mixes:
                self.mixes[tap.block].remember(tap.mixes.start + index)

    def restore_best(self) -> None:
        for part in [*self.mixes.values(), *self.heads.values()]:
            part.restore_best()

    def _share(self, tap: Tap) -> slice | Tensor:
        """The tap's part of its block's mixed vectors, or else of its layers. A slice needs no copy."""
        if tap.mixes:
            return tap.mixes
        places = [layer - tap.block.layers.start for layer in tap.first_layers]
        if places == list(range(places[0], places[-1] + 1)):
            return slice(places[0], places[-1] + 1)
        return torch.tensor(places, device=self._vectors.device)

    def _fetch(self, block: Block, words: Tensor) -> Tensor:
        layers = self._layers[block]
        floats = words.shape[0] * len(layers) * self._vectors.layout.hidden_size
        if self._buffers[block].shape[0] < floats:
            self._buffers[block] = self._buffers[block].new_empty(floats)
        vectors = self._vectors.gather(words, layers, self._buffers[block])
        if standardiser := self._standardisers.get(block):
            vectors.sub_(standardiser[0]).mul_(standardiser[1])
        return vectors
