"""Controls that give the same items labels which mean nothing."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from probing.controls.control import Control, NotApplicableError, Scores

if TYPE_CHECKING:
    from probing.controls.experiment import Experiment, Outcome, Subject
    from probing.probes.dataset import Dataset


def _reference(subject: "Subject") -> "Dataset":
    if subject.reference is None:
        raise NotApplicableError("it stands in for a task that is compared with a reference")
    if subject.dataset.is_regression or subject.reference.is_regression:
        raise NotApplicableError("it needs classes")
    return subject.reference


def _shuffled_lexicon(subject: "Subject", seed: int) -> Iterator["Experiment"]:
    from probing.controls.lexicon import LEAST_CHANGE, UNCHANGED, shuffle_lexicon

    numbers = _reference(subject).rows["label"]
    if not subject.has("entry"):
        raise NotApplicableError("it needs the column `entry`, which names each row's entry in the lexicon")
    labels = subject.rows["label"]
    shuffled = shuffle_lexicon(subject.rows["entry"], numbers, labels, seed)
    if (shuffled.to_numpy() != labels.to_numpy()).mean() < LEAST_CHANGE:
        raise NotApplicableError(UNCHANGED)
    yield subject.probe(shuffled)


SHUFFLED_LEXICON = Control(
    _shuffled_lexicon,
    "shuffled lexicon",
    "Is needing to know the verb enough?",
    "needing to know the verb is enough to move the mix",
    method="probes on a shuffled lexicon, in which rolesets with the same argument numbers and a similar frequency "
    "exchange their labels",
    by_default=lambda subject: subject.reference is not None and subject.has("entry"),
    relabels_reference=True,
)


def _random_groups(column: str, subject: "Subject", seed: int) -> Iterator["Experiment"]:
    from probing.probes.labels import split_roles

    rows, count = _reference(subject).rows, subject.labels.classes
    labels = split_roles(rows["label"], rows[column], subject.in_training, count, seed)
    if labels is None:
        raise NotApplicableError(f"the reference's labels cannot be split into {count} this way")
    yield subject.probe(labels)


VERB_GROUPS = Control(
    partial(_random_groups, "src_lemma"),
    "random verb groups",
    "Is the verb's identity enough?",
    "a harder task that needs the verb moves the mix too",
    method="probes on the reference's labels, split by random groups of verbs",
    by_default=lambda subject: False,
    relabels_reference=True,
    beside_main=False,
)
LEMMA_GROUPS = Control(
    partial(_random_groups, "tgt_lemma"),
    "random lemma groups",
    "Do more labels move it, if they depend on the argument?",
    "more labels can move the mix without any need for the verb",
    method="probes on the reference's labels, split by random groups of the argument's lemmas",
    by_default=lambda subject: False,
    relabels_reference=True,
    beside_main=False,
)


def _control_task(subject: "Subject", seed: int) -> Iterator["Experiment"]:
    from probing.probes.labels import label_by_type

    subject.require_words()
    sides = subject.dataset.sides
    # Labels that depend on the other word alone would leave the mix in question with nothing to learn.
    side = subject.comparison.side if subject.comparison and subject.comparison.side in sides else sides[-1]
    yield subject.probe(label_by_type(subject.rows["label"], subject.rows[f"{side}_word"], subject.in_training, seed))


def _with_selectivity(outcomes: Sequence["Outcome"], main: "Outcome") -> Scores:
    metric = main.rising_metric
    return {
        split: {**scores, "selectivity": main.scores[split][metric] - scores[metric]}
        for split, scores in outcomes[0].scores.items()
    }


CONTROL_TASK = Control(
    _control_task,
    "control task",
    "Does it arise with a random label for each word?",
    "the labels need no meaning",
    method="probes on a control task, in which each word type has one random label",
    cites=("hewitt-liang-2019",),
    metrics={"selectivity": "selectivity"},
    summarise=_with_selectivity,
)
