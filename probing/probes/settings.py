"""What a study can say about its probes."""

from dataclasses import dataclass

CONTROLS = (
    "control-task",
    "random-encoder",
    "majority",
    "word-identity",
    "verb-groups",
    "lemma-groups",
    "no-provisional",
    "standardised",
    "single-layer",
    "cumulative",
    "online-code",
)


@dataclass(frozen=True)
class Training:
    """The defaults are those of Kuznetsov and Gurevych (2020)."""

    epochs: int = 20
    batch_size: int = 32  # sentences
    learning_rate: float = 0.001
