"""The tagger's control: each roleset takes the roles of another with the same numbers and a similar frequency."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from probing.controls.lexicon import shuffle_lexicon
from probing.tagger.mapping import rename
from probing.tagger.propositions import Proposition, Tagging
from probing.tagger.role_sets import REFERENCE


def shuffled_taggings(propositions: Sequence[Proposition], formalism: str, seed: int) -> list[Tagging]:
    """The verb stands in for a roleset that the corpus does not name."""
    entries = [one.predicate.roleset or one.verb for one in propositions]
    arguments = pd.DataFrame(
        [
            (entry, str(argument.pb), getattr(argument, formalism))
            for entry, proposition in zip(entries, propositions, strict=True)
            for argument in proposition.predicate.numbered
        ],
        columns=["entry", "number", "role"],
    )
    roles = shuffle_lexicon(arguments.entry, arguments.number, arguments.role, seed)
    lexicon: dict[str, dict[str, str]] = defaultdict(dict)
    for entry, number, role in zip(arguments.entry.tolist(), arguments.number.tolist(), roles.tolist(), strict=True):
        lexicon[entry][number] = role
    return [rename(one.gold[REFERENCE], lexicon[entry]) for entry, one in zip(entries, propositions, strict=True)]
