"""A regression's unit. Adam's steps have a fixed size, so values such as milliseconds would be out of its reach."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from probing.probes.probe import Fit


class Scale(NamedTuple):
    mean: float
    deviation: float

    @classmethod
    def of(cls, training_values: np.ndarray) -> "Scale":
        return cls(float(training_values.mean(dtype=float)), float(training_values.std(dtype=float)) or 1.0)

    def apply(self, values: np.ndarray) -> np.ndarray:
        return (values.astype(float) - self.mean) / self.deviation

    def undo(self, fit: Fit, dev_metric: str) -> Fit:
        """The fit in the task's unit. Its losses stay those of training."""
        return replace(
            fit,
            predictions=fit.predictions.astype(float) * self.deviation + self.mean,
            dev_value=fit.dev_value * self.deviation**2 if dev_metric == "mse" else fit.dev_value,
            matrix=fit.matrix * self.deviation,
            bias=fit.bias * self.deviation + self.mean,
        )
