"""Probes that share a seed and a pool of sentences, run as one model.

They see the same sentences in each step, so a word is fetched once and mixed for all of them in one product.
They share no parameter and no random draw.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from probing.probes.batches import Slots, borrow, find_words
from probing.probes.layers import Heads, Mixes
from probing.probes.probe import TRAIN, Examples, Probe
from probing.probes.vectors import Vectors
from probing.settings import Training

_CPU_STACK_WEIGHTS = 1 << 16  # a larger head is faster alone, where its Adam state stays in the cache
_LEAST_SHARE = 0.25  # a side that needs less of a block's words than this is cheaper to fetch again


@dataclass(eq=False)
class _Block:
    """The words that one side of some examples names, fetched once a step, and every mix that reads them."""

    examples: Examples
    side: int
    standardiser: tuple[Tensor, Tensor] | None
    covered: list[range] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class _Input:
    block: _Block
    mixes: slice
    found: np.ndarray | None  # the block's example for each of ours; None where they are the same examples


@dataclass(frozen=True, eq=False)
class _Stack:
    probes: list[Probe]
    heads: Heads
    inputs: list[_Input]  # by side
    targets: np.ndarray  # by probe and example

    @property
    def examples(self) -> Examples:
        return self.probes[0].examples


class FusedProbes:
    def __init__(self, probes: Sequence[Probe], vectors: Vectors, training: Training) -> None:
        self._vectors, self._batch_size, self._device = vectors, training.batch_size, vectors.device
        layout, rate = vectors.layout, training.learning_rate
        self._blocks: list[_Block] = []
        self._stacks: list[_Stack] = []
        for alike in self._stackable(probes):
            # The later side first: as every word's dependent, it is the likelier to hold the other's words.
            inputs = [self._connect(alike, i) for i in reversed(range(len(alike[0].inputs)))][::-1]
            targets = np.stack([probe.targets for probe in alike])
            # An unseen label needs some index for its loss, which nobody reads.
            targets = targets.clip(max=alike[0].classes - 1) if alike[0].classes else targets.astype(np.float32)
            self._stacks.append(_Stack(alike, Heads(alike, layout.hidden_size, rate, self._device), inputs, targets))
        self._mixes = {block: Mixes(block.covered, layout.layers, rate, self._device) for block in self._blocks}
        self._places = {probe: (stack, i) for stack in self._stacks for i, probe in enumerate(stack.probes)}

    def learn(self, order: np.ndarray) -> dict[Probe, float]:
        """One epoch over the training sentences in `order`. Returns the mean losses."""
        return {
            probe: float(np.dot(own, slots.weight)) / len(slots.sizes)
            for stack, slots, losses in self._pass(TRAIN, order)
            for probe, own in zip(stack.probes, losses[..., 0], strict=True)
        }

    def predict(self, split: int) -> dict[Probe, np.ndarray]:
        """Predictions and losses, stacked, for each probe's examples in `split`."""
        results = {}
        for stack, slots, outcome in self._pass(split, np.arange(self._stacks[0].examples.pool_sizes[split])):
            in_order = np.flatnonzero(slots.real)[np.argsort(slots.example[slots.real])]
            results.update({probe: outcome[i][:, in_order] for i, probe in enumerate(stack.probes)})
        return results

    def mix(self, probe: Probe) -> np.ndarray:
        """By side: each layer's weight, then gamma."""
        rows = [torch.cat([mixes.weights[row], mixes.gammas[row]]) for mixes, row in self._mixes_of(probe)]
        return torch.stack(rows[: len(probe.examples.words)]).cpu().numpy()

    def linear_layer(self, probe: Probe) -> tuple[np.ndarray, np.ndarray]:
        stack, index = self._places[probe]
        return stack.heads.linear_layer(index)

    def remember(self, probe: Probe) -> None:
        stack, index = self._places[probe]
        stack.heads.remember(index)
        for mixes, row in self._mixes_of(probe):
            mixes.remember(row)

    def restore_best(self) -> None:
        for part in [*self._mixes.values(), *(stack.heads for stack in self._stacks)]:
            part.restore_best()

    def _mixes_of(self, probe: Probe) -> list[tuple[Mixes, int]]:
        stack, index = self._places[probe]
        return [(self._mixes[own.block], own.mixes.start + index) for own in stack.inputs]

    def _stackable(self, probes: Sequence[Probe]) -> Iterator[list[Probe]]:
        alike = defaultdict(list)
        for probe in sorted(probes, key=lambda probe: -len(probe.examples)):
            alike[probe.examples.key, probe.classes, probe.standardise, len(probe.inputs)].append(probe)
        for same in alike.values():
            alone = (
                self._device.type == "cpu" and same[0].outputs * self._vectors.layout.hidden_size > _CPU_STACK_WEIGHTS
            )
            yield from ([probe] for probe in same) if alone else [same]

    def _connect(self, probes: list[Probe], number: int) -> _Input:
        side = probes[0].inputs[number][0]
        block, found = self._block_for(probes[0].examples, side, probes[0].standardise)
        start = len(block.covered)
        block.covered += [probe.inputs[number][1] for probe in probes]
        return _Input(block, slice(start, len(block.covered)), found)

    def _block_for(self, examples: Examples, side: int, standardise: bool) -> tuple[_Block, np.ndarray | None]:
        for block in self._blocks:
            if (block.examples.key, block.side, block.standardiser is not None) == (examples.key, side, standardise):
                return block, None
        for block in self._blocks:
            if not standardise and block.standardiser is None and len(examples) > _LEAST_SHARE * len(block.examples):
                found = find_words(examples, side, block.examples, block.side)
                if found is not None:
                    return block, found
        standardiser = (
            self._vectors.standardiser(examples.words[side, examples.split == TRAIN]) if standardise else None
        )
        self._blocks.append(_Block(examples, side, standardiser))
        return self._blocks[-1], None

    def _pass(self, split: int, order: np.ndarray) -> Iterator[tuple[_Stack, Slots, np.ndarray]]:
        """Uploads a whole pass, runs it without waiting on the device, and then fetches what each stack gave."""
        distinct = {stack.examples.key: stack.examples for stack in self._stacks}
        slots = {key: Slots.of(examples, split, order, self._batch_size) for key, examples in distinct.items()}

        def by_batch(array: np.ndarray, own: Slots, dimension: int = 0) -> tuple[Tensor, ...]:
            return torch.tensor(array, device=self._device).split(own.sizes, dimension)

        words, buffers, targets, weights, borrowed = {}, {}, {}, {}, {}
        for block in self._blocks:
            own = slots[block.examples.key]
            words[block] = self._vectors.locate(block.examples.words[block.side, own.example]).split(own.sizes)
            buffers[block] = torch.empty(max(own.sizes) * self._vectors.layout.values.stop, device=self._device)
        for stack in self._stacks:
            own = slots[stack.examples.key]
            targets[stack] = by_batch(stack.targets[:, own.example, None], own, 1)
            weights[stack] = by_batch(own.weight[:, None], own)
            for source in stack.inputs:
                if source.found is not None:
                    owner = slots[source.block.examples.key]
                    arrays = borrow(own, owner, source.found, len(source.block.examples))
                    borrowed[source] = list(zip(*map(by_batch, arrays, (own, own, owner)), strict=True))

        outcomes: dict[_Stack, list[Tensor]] = {stack: [] for stack in self._stacks}
        for step in range(-(-len(order) // self._batch_size)):
            vectors = {block: self._fetch(block, words[block][step], buffers[block]) for block in self._blocks}
            mixed = {block: self._mixes[block].forward(vectors[block]) for block in self._blocks}
            for stack in self._stacks:
                shares = [mixed[source.block][source.mixes] for source in stack.inputs]
                links = [borrowed[source][step] if source in borrowed else None for source in stack.inputs]
                sides = [
                    share.index_select(1, link[0]) if link else share for share, link in zip(shares, links, strict=True)
                ]
                if split != TRAIN:
                    outcomes[stack].append(stack.heads.predict(sides, targets[stack][step]).permute(1, 0, 2))
                    continue
                outcomes[stack].append(stack.heads.learn(sides, targets[stack][step], weights[stack][step]))
                for share, side, link in zip(shares, sides, links, strict=True):
                    if link:
                        _sum_into(share, side, *link[1:])
            if split == TRAIN:
                for block in self._blocks:
                    self._mixes[block].learn(vectors[block], mixed[block])
        for stack, parts in outcomes.items():
            yield stack, slots[stack.examples.key], torch.cat(parts, 1 if split == TRAIN else 2).cpu().numpy()

    def _fetch(self, block: _Block, words: Tensor, buffer: Tensor) -> Tensor:
        vectors = self._vectors.gather(words, buffer)
        return vectors.sub_(block.standardiser[0]).mul_(block.standardiser[1]) if block.standardiser else vectors


def _sum_into(words: Tensor, examples: Tensor, members: Tensor, offsets: Tensor) -> None:
    """Each word's gradient is the sum of its examples'. Unlike `index_add_`, this is repeatable on a GPU."""
    for own_words, own_examples in zip(words, examples, strict=True):
        own_words.copy_(torch.nn.functional.embedding_bag(members, own_examples, offsets, mode="sum"))
