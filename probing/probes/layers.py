"""The two halves of a probe, stacked over many probes, with their gradients written out.

Autograd would keep and copy the mixed vectors several times, and they are the largest tensors of a step.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.optim.adam import adam

from probing.hardware.matmul import product
from probing.probes.probe import Probe

_LONGEST_SUM = {"mps": 1 << 14}  # products go wrong there from an inner size of 32,767: pytorch/pytorch#195163
_FEW_ROWS = 3  # oneDNN first copies the other matrix, which so few rows do not repay


def _product(left: Tensor, right: Tensor, out: Tensor | None = None) -> Tensor:
    longest = _LONGEST_SUM.get(left.device.type)
    if longest is None or left.shape[2] <= longest:
        return torch.bmm(left, right, out=out) if left.shape[1] <= _FEW_ROWS else product(left, right, out)
    parts = zip(left.split(longest, 2), right.split(longest, 1), strict=True)
    result = torch.stack([product(*part) for part in parts]).sum(0)
    return result if out is None else out.copy_(result)


class _Trainable:
    """Parameters whose first dimension runs over probes, each updated by Adam with torch's defaults."""

    def __init__(self, parameters: list[Tensor], learning_rate: float) -> None:
        self.parameters = parameters
        self.best = [parameter.clone() for parameter in parameters]
        self.mean_gradients, self._squares = ([torch.zeros_like(each) for each in parameters] for _ in range(2))
        self._learning_rate = learning_rate
        self._steps = [parameter.new_zeros(()) for parameter in parameters]

    def remember(self, index: int) -> None:
        for best, parameter in zip(self.best, self.parameters, strict=True):
            best[index] = parameter[index]

    def restore_best(self) -> None:
        self.parameters = self.best

    def _update(self, gradients: list[Tensor]) -> None:
        adam(
            *(self.parameters, gradients, self.mean_gradients, self._squares, [], self._steps),
            fused=True,
            amsgrad=False,
            beta1=0.9,
            beta2=0.999,
            lr=self._learning_rate,
            weight_decay=0.0,
            eps=1e-8,
            maximize=False,
        )


class Mixes(_Trainable):
    """Scalar mixes, `gamma * sum_l softmax(a)_l * h_l`, that all read the same words in the same `layers`."""

    def __init__(self, covered: Sequence[range], layers: range, learning_rate: float, device: torch.device) -> None:
        mask = [[0.0 if layer in mixed else -torch.inf for layer in layers] for mixed in covered]
        self._mask = torch.tensor(mask, dtype=torch.float32, device=device)
        super().__init__([torch.zeros_like(self._mask), self._mask.new_ones(len(covered), 1)], learning_rate)

    @property
    def weights(self) -> Tensor:
        return (self.parameters[0] + self._mask).softmax(1)

    @property
    def gammas(self) -> Tensor:
        return self.parameters[1]

    def forward(self, vectors: Tensor) -> Tensor:
        """From (layer, word, dimension) to (mix, word, dimension)."""
        return ((self.gammas * self.weights) @ vectors.flatten(1)).view(-1, *vectors.shape[1:])

    def learn(self, vectors: Tensor, gradient: Tensor) -> None:
        by_layer = _product(gradient.flatten(1)[None], vectors.flatten(1).T[None])[0]
        weights = self.weights
        by_gamma = (by_layer * weights).sum(1, keepdim=True)
        self._update([self.gammas * weights * (by_layer - by_gamma), by_gamma])


@lru_cache(8)
def initial_weights(seed: int, inputs: int, outputs: int, hidden_size: int) -> tuple[np.ndarray, np.ndarray]:
    """A matrix per input and a bias, drawn as torch draws those of a linear layer, and alike on every device."""
    random, bound = np.random.default_rng([seed, inputs, outputs]), (inputs * hidden_size) ** -0.5
    matrices, bias = (random.uniform(-bound, bound, shape) for shape in [(inputs, outputs, hidden_size), (1, outputs)])
    return matrices.astype(np.float32), bias.astype(np.float32)


class Input(NamedTuple):
    """What one matrix of the linear layers reads in one step. `batches.link` gives the indices."""

    vectors: Tensor  # by probe, word and dimension
    word_of_example: Tensor
    members: Tensor
    offsets: Tensor


class Heads(_Trainable):
    """The linear layers of probes with the same examples, number of classes and kinds of input.

    They are applied to each word once, however many examples name it. An input of one layer has no mix but its gamma,
    which is applied here to the outputs, so that its vectors need no gradient.
    """

    def __init__(self, probes: Sequence[Probe], hidden_size: int, learning_rate: float, device: torch.device) -> None:
        first = probes[0]
        self._is_regression = not first.classes
        matrices, bias = initial_weights(first.seed, len(first.inputs), first.outputs, hidden_size)
        parts = [*matrices, bias]
        self._bias = len(matrices)  # its place among the parameters
        self._gamma: dict[int, int] = {}  # likewise, by input
        for number, (_, layers) in enumerate(first.inputs):
            if len(layers) == 1:
                self._gamma[number] = len(parts)
                parts.append(np.ones((1, 1), np.float32))
        super().__init__([torch.tensor(part, device=device).repeat(len(probes), 1, 1) for part in parts], learning_rate)

    def gammas(self, number: int) -> Tensor:
        """By probe, for an input of one layer."""
        return self.parameters[self._gamma[number]]

    def linear_layer(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        *matrices, bias = (parameter[index] for parameter in self.parameters[: self._bias + 1])
        return torch.cat(matrices, 1).cpu().numpy(), bias[0].cpu().numpy().copy()

    def predict(self, inputs: Sequence[Input], targets: Tensor) -> Tensor:
        """By probe: predictions, then losses."""
        outputs, _ = self._outputs(inputs)
        predictions = outputs if self._is_regression else outputs.argmax(2, keepdim=True).float()
        return torch.stack([predictions, self._loss(outputs, targets)[0]], 1)[..., 0]

    def learn(self, inputs: Sequence[Input], targets: Tensor, weights: Tensor) -> Tensor:
        """One step. Returns the losses, and overwrites the vectors of each mixed input with their gradient."""
        outputs, terms = self._outputs(inputs)
        losses, gradient = self._loss(outputs, targets)
        gradient *= weights
        probes, examples, classes = gradient.shape
        by_example = gradient.transpose(0, 1).reshape(examples, -1)
        of_matrices, of_gammas = [], []
        for number, (vectors, _, members, offsets) in enumerate(inputs):
            # Unlike `index_add_`, this sum is repeatable on a GPU.
            by_word = torch.embedding_bag(by_example, members, offsets)[0].view(-1, probes, classes).transpose(0, 1)
            if number in self._gamma:
                of_gammas.append((gradient * terms[number]).sum((1, 2), keepdim=True))
                by_word *= self.gammas(number)
            of_matrices.append(_product(by_word.mT, vectors))
            if number not in self._gamma:
                _product(by_word, self.parameters[number], vectors)
        self._update([*of_matrices, gradient.sum(1, keepdim=True), *of_gammas])
        return losses

    def _outputs(self, inputs: Sequence[Input]) -> tuple[Tensor, list[Tensor]]:
        """With what each input gives, before any gamma that is applied here."""
        outputs, terms = self.parameters[self._bias], []
        for number, (vectors, word_of_example, _, _) in enumerate(inputs):
            term = _product(vectors, self.parameters[number].mT).index_select(1, word_of_example)
            outputs = outputs.addcmul(term, self.gammas(number)) if number in self._gamma else term.add_(outputs)
            terms.append(term)
        return outputs, terms

    def _loss(self, outputs: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        """Smooth L1 or cross-entropy for each example, and its gradient."""
        if self._is_regression:
            errors = outputs - targets
            clipped = errors.clamp(-1, 1)
            return clipped * (errors - clipped / 2), clipped
        logs = outputs.log_softmax(2)
        gold = logs.gather(2, targets)
        return -gold, logs.exp_().scatter_(2, targets, gold.expm1())
