"""Which words, mixes and linear layers the probes of a group can share the work of."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from probing.probes.batches import Words
from probing.probes.probe import TRAIN, Examples, Probe

_OUTPUTS_PER_LAYER = 12  # fetching and mixing one layer of a word takes as long as this many outputs of a linear layer
_OUTPUTS_PER_MIX = 16  # and so does each further mix


@dataclass(eq=False)
class Block:
    """Words that are fetched once a step, and what reads them."""

    words: Words
    standardised_on: np.ndarray | None  # store rows
    read: list[range] = field(default_factory=list)  # the layers of every input
    mixed: list[range] = field(default_factory=list)  # those of the inputs that have a mix

    @property
    def layers(self) -> range:
        return range(min(layers.start for layers in self.read), max(layers.stop for layers in self.read))


@dataclass(frozen=True, eq=False)
class Tap:
    """Where one input of a stack's probes comes from."""

    block: Block
    word_of_example: np.ndarray
    mixes: slice | None  # of the block's; None where each probe reads one layer as it is
    first_layers: list[int]  # by probe


@dataclass(frozen=True, eq=False)
class Stack:
    """Probes whose linear layers have one shape and see the same examples."""

    probes: list[Probe]
    taps: list[Tap]  # by input

    @property
    def examples(self) -> Examples:
        return self.probes[0].examples


class Wiring:
    def __init__(self, probes: Sequence[Probe], most_outputs: int | None) -> None:
        """A probe with more than `most_outputs` is a stack of its own."""
        self.blocks: list[Block] = []
        self.stacks: list[Stack] = []
        self._sides: dict[tuple[str, int, bool], Block] = {}
        for alike in _stackable(probes, most_outputs):
            # The later side first: as every word's dependent, it is the likelier to hold the other's words.
            taps = [self._tap(alike, number) for number in reversed(range(len(alike[0].inputs)))]
            self.stacks.append(Stack(alike, taps[::-1]))

    def _tap(self, probes: list[Probe], number: int) -> Tap:
        read = [probe.inputs[number][1] for probe in probes]
        block, word_of_example = self._block_for(probes, probes[0].inputs[number][0], len(read[0]))
        block.read += read
        mixes = None
        if len(read[0]) > 1:
            mixes = slice(len(block.mixed), len(block.mixed) + len(read))
            block.mixed += read
        return Tap(block, word_of_example, mixes, [layers.start for layers in read])

    def _block_for(self, probes: list[Probe], side: int, layers: int) -> tuple[Block, np.ndarray]:
        """Another's block serves too, if its surplus words cost less than a second fetch."""
        examples, standardise = probes[0].examples, probes[0].standardise
        if block := self._sides.get((examples.key, side, standardise)):
            return block, block.words.of_example
        words = Words.of(examples, side)
        affordable = len(words) * layers * _OUTPUTS_PER_LAYER / sum(p.outputs + _OUTPUTS_PER_MIX for p in probes)
        for block in sorted(self.blocks, key=lambda block: len(block.words)):
            may_serve = (
                not standardise and block.standardised_on is None and len(block.words) <= len(words) + affordable
            )
            if may_serve and (found := block.words.find(words)) is not None:
                return block, found
        block = Block(words, examples.words[side, examples.split == TRAIN] if standardise else None)
        self.blocks.append(block)
        self._sides[examples.key, side, standardise] = block
        return block, words.of_example


def _stackable(probes: Sequence[Probe], most_outputs: int | None) -> Iterator[list[Probe]]:
    alike = defaultdict(list)
    for probe in sorted(probes, key=lambda probe: (-len(probe.examples), probe.layers.start)):
        is_mixed = tuple(len(layers) > 1 for _, layers in probe.inputs)
        alike[probe.examples.key, probe.classes, probe.standardise, is_mixed].append(probe)
    for same in alike.values():
        yield from ([probe] for probe in same) if most_outputs and same[0].outputs > most_outputs else [same]
