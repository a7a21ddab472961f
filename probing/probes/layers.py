"""The two halves of a probe, stacked over many probes, with their gradients written out.

Autograd would keep and copy the mixed vectors several times, and they are the largest tensors of a step.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.optim.adam import adam

from probing.hardware.matmul import product
from probing.probes.probe import Probe


class _Trainable:
    """Parameters whose first dimension runs over probes, each updated by Adam with torch's defaults."""

    def __init__(self, parameters: list[Tensor], learning_rate: float) -> None:
        self.parameters = parameters
        self.best = [parameter.clone() for parameter in parameters]
        self._learning_rate = learning_rate
        self._means, self._squares = ([torch.zeros_like(parameter) for parameter in parameters] for _ in range(2))
        self._steps = [torch.zeros((), device=parameter.device) for parameter in parameters]

    def remember(self, index: int) -> None:
        for best, parameter in zip(self.best, self.parameters, strict=True):
            best[index] = parameter[index]

    def restore_best(self) -> None:
        self.parameters = self.best

    def _update(self, gradients: list[Tensor]) -> None:
        adam(
            *(self.parameters, gradients, self._means, self._squares, [], self._steps),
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
    """Scalar mixes, `gamma * sum_l softmax(a)_l * h_l`, that all read the same words."""

    def __init__(self, covered: Sequence[range], layers: int, learning_rate: float, device: torch.device) -> None:
        logits = torch.tensor([[0.0 if layer in own else -torch.inf for layer in range(layers)] for own in covered])
        self._mask = logits.to(device)
        super().__init__([torch.zeros_like(self._mask), torch.ones(len(covered), 1, device=device)], learning_rate)

    @property
    def weights(self) -> Tensor:
        return (self.parameters[0] + self._mask).softmax(1)

    @property
    def gammas(self) -> Tensor:
        return self.parameters[1]

    def forward(self, vectors: Tensor) -> Tensor:
        """From (layer, word, dimension) to (mix, word, dimension)."""
        return product((self.gammas * self.weights)[None], vectors.flatten(1)[None]).view(-1, *vectors.shape[1:])

    def learn(self, vectors: Tensor, gradient: Tensor) -> None:
        by_layer = product(gradient.flatten(1)[None], vectors.flatten(1).T[None])[0]
        weights = self.weights
        by_gamma = (by_layer * weights).sum(1, keepdim=True)
        self._update([self.gammas * weights * (by_layer - by_gamma), by_gamma])


def initial_weights(seed: int, sides: int, outputs: int, hidden_size: int) -> tuple[np.ndarray, np.ndarray]:
    """A matrix per side and a bias, drawn as torch draws those of a linear layer, and alike on every device."""
    random, bound = np.random.default_rng([seed, sides, outputs]), (sides * hidden_size) ** -0.5
    matrices, bias = (random.uniform(-bound, bound, shape) for shape in [(sides, outputs, hidden_size), (1, outputs)])
    return matrices.astype(np.float32), bias.astype(np.float32)


class Heads(_Trainable):
    """The linear layers of probes with the same examples and the same number of classes."""

    def __init__(self, probes: Sequence[Probe], hidden_size: int, learning_rate: float, device: torch.device) -> None:
        first = probes[0]
        self._is_regression = not first.classes
        matrices, bias = initial_weights(first.seed, len(first.inputs), first.outputs, hidden_size)
        stacks = [torch.tensor(part, device=device).repeat(len(probes), 1, 1) for part in (bias, *matrices)]
        super().__init__(stacks, learning_rate)

    def linear_layer(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        bias, *matrices = (parameter[index] for parameter in self.parameters)
        return torch.cat(matrices, 1).cpu().numpy(), bias[0].cpu().numpy()

    def predict(self, sides: Sequence[Tensor], targets: Tensor) -> Tensor:
        """Predictions and losses, stacked. `sides` run over (probe, example, dimension)."""
        outputs = self._outputs(sides)
        predictions = outputs if self._is_regression else outputs.argmax(2, keepdim=True).float()
        return torch.stack([predictions, self._loss(outputs, targets)[0]])[..., 0]

    def learn(self, sides: Sequence[Tensor], targets: Tensor, weights: Tensor) -> Tensor:
        """One step. Returns the losses, and overwrites each of `sides` with its gradient."""
        losses, gradient = self._loss(self._outputs(sides), targets)
        gradient *= weights
        gradients = [gradient.sum(1, keepdim=True)]
        for side, matrix in zip(sides, self.parameters[1:], strict=True):
            gradients.append(product(gradient.mT, side))
            product(gradient, matrix, out=side)
        self._update(gradients)
        return losses

    def _outputs(self, sides: Sequence[Tensor]) -> Tensor:
        outputs = self.parameters[0]
        for side, matrix in zip(sides, self.parameters[1:], strict=True):
            outputs = product(side, matrix.mT).add_(outputs)
        return outputs

    def _loss(self, outputs: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        """Smooth L1 or cross-entropy for each example, and its gradient."""
        if self._is_regression:
            errors = outputs - targets
            clipped = errors.clamp(-1, 1)
            return clipped * (errors - clipped / 2), clipped
        logs = outputs.log_softmax(2)
        gold = logs.gather(2, targets)
        return -gold, logs.exp_().scatter_(2, targets, gold.expm1())
