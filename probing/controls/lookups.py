"""Baselines that need no encoder."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from probing.controls.control import Control

if TYPE_CHECKING:
    from probing.controls.experiment import Experiment, Subject

_FIRST_LEMMA = "predicate-lemma"


def _word_identity(subject: "Subject", seed: int) -> Iterator["Experiment"]:
    subject.require_words()
    if subject.dataset.sides == ["src"]:
        yield subject.baseline(["src_word"], ["src_lemma"])
    else:
        yield subject.baseline(["src_lemma", "tgt_lemma"], ["src_lemma"], ["tgt_lemma"])
        yield subject.baseline(["src_lemma"], variant=_FIRST_LEMMA)


MAJORITY = Control(
    lambda subject, seed: [subject.baseline()],
    "majority label",
    kind="baseline",
    method="a majority baseline",
    purpose="floor",
)
WORD_IDENTITY = Control(
    _word_identity,
    "word identity",
    kind="baseline",
    method="a look-up of the training labels by word and lemma",
    further_variants={_FIRST_LEMMA: "src lemma alone"},
)
