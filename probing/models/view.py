"""Which vectors of an encoder are meant, and what is known of the encoder before they are made."""

from typing import NamedTuple


class View(NamedTuple):
    """The default is the trained model, reading each text once."""

    random_seed: int | None = None  # the same architecture, with weights drawn from this seed
    twice: bool = False  # the text is given twice, and the second copy is read


TRAINED = View()


class ModelFacts(NamedTuple):
    layers: int  # the embeddings included
    hidden_size: int
    parameters: int
    causal: bool

    def pooling(self, setting: str) -> str:
        """In a causal model, a word's first piece has not seen the rest of the word."""
        return setting if setting != "auto" else "last" if self.causal else "first"
