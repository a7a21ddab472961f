"""The probe written the ordinary way: autograd, one model, one optimiser. The reference for tests and benchmarks."""

import numpy as np
import torch
from torch import nn

from probing.probes.batches import training_order
from probing.probes.layers import initial_weights
from probing.probes.probe import DEV, TRAIN


class PlainProbe(nn.Module):
    def __init__(self, probe, hidden_size, learning_rate):
        super().__init__()
        inputs = len(probe.inputs)
        self.probe = probe
        self.logits = nn.ParameterList(torch.zeros(len(layers)) for _, layers in probe.inputs)
        self.gammas = nn.Parameter(torch.ones(inputs))
        self.linear = nn.Linear(inputs * hidden_size, probe.outputs)
        matrices, bias = initial_weights(probe.seed, inputs, probe.outputs, hidden_size)
        self.linear.load_state_dict({"weight": torch.tensor(np.hstack(matrices)), "bias": torch.tensor(bias[0])})
        self.optimiser = torch.optim.Adam(self.parameters(), learning_rate)

    def forward(self, sides):
        """Each of the probe's inputs runs over (example, covered layer, dimension)."""
        weights = [gamma * logits.softmax(0) for gamma, logits in zip(self.gammas, self.logits, strict=True)]
        return self.linear(torch.cat([mix @ side for mix, side in zip(weights, sides, strict=True)], 1))

    def step(self, sides, rows):
        outputs, targets = self(sides), torch.tensor(self.probe.targets[rows])
        if self.probe.classes:
            loss = nn.functional.cross_entropy(outputs, targets, reduction="sum")
        else:
            loss = nn.functional.smooth_l1_loss(outputs[:, 0], targets.float(), reduction="sum")
        self.optimiser.zero_grad()
        (loss / max(1, len(rows))).backward()
        self.optimiser.step()
        return loss.item() / max(1, len(rows))

    @torch.no_grad()
    def predict(self, sides):
        outputs = self(sides)
        return (outputs.argmax(1) if self.probe.classes else outputs[:, 0]).numpy()


def batches(examples, split, order, batch_size):
    rows = np.flatnonzero(examples.split == split)
    batch = (np.argsort(order) // batch_size)[examples.sentence[rows]]
    return [rows[batch == number] for number in range(-(-len(order) // batch_size))]


def train_plain(probe, read, hidden_size, training):
    """`read(rows)` gives each input's vectors. Returns a record of every epoch."""
    model, examples, history = PlainProbe(probe, hidden_size, training.learning_rate), probe.examples, []
    for epoch in range(training.epochs):
        order = training_order(probe.seed, epoch, examples.pool_sizes[TRAIN])
        losses = [model.step(read(rows), rows) for rows in batches(examples, TRAIN, order, training.batch_size)]
        dev = batches(examples, DEV, np.arange(examples.pool_sizes[DEV]), training.batch_size)
        predictions = [model.predict(read(rows)) for rows in dev]
        weights = np.stack([model.logits[side].detach().softmax(0) for side in range(len(examples.words))])
        record = {"loss": np.mean(losses), "weights": weights, "dev": np.concatenate(predictions or [[]])}
        history.append(record | {name: value.numpy().copy() for name, value in model.linear.state_dict().items()})
    return history
