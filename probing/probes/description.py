"""What is saved with a probe's weights."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Description:
    corpus: str
    task: str
    seed: int
    labels: list[str]  # in the order of the outputs; empty for a regression
    sides: list[str]  # empty where a whole text has the label
    reads_pairs: bool
    encoder: str  # without the path to it
    revision: str | None  # on the hub
    identity: str  # a digest of the encoder's weights, configuration and tokenizer
    pooling: str
    precision: str
    vectors_version: int
