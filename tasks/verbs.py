"""The columns of a role dataset that depend on all its rows."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# By the fewest times that the verb is a predicate in the dataset's training split.
FREQUENCY_BANDS = {"unseen": 0, "rare (1-9)": 1, "common (10-99)": 10, "frequent (100+)": 100}
_LEAST_AGREEMENT = 0.2


def describe_verbs(table: pa.Table) -> pa.Table:
    """Add `verb_frequency`. Where rolesets are another language's, as in German UP, `verb` is the lemma."""
    verbs, lemmas = table["verb"], table["src_lemma"]
    has_lemma = pc.not_equal(lemmas, "_")
    if (pc.mean(pc.equal(verbs, lemmas).filter(has_lemma)).as_py() or 0) < _LEAST_AGREEMENT:
        verbs = pc.if_else(has_lemma, lemmas, verbs)
        table = table.set_column(table.schema.get_field_index("verb"), "verb", verbs)
    occurrences = table.select(["verb", "pool_index", "src"]).filter(pc.equal(table["split"], "train"))
    seen = pc.value_counts(occurrences.group_by(occurrences.column_names).aggregate([])["verb"])
    counts = seen.field("counts").take(pc.index_in(verbs, seen.field("values"))).fill_null(0)
    bands = np.searchsorted(list(FREQUENCY_BANDS.values()), counts.to_numpy(), side="right") - 1
    return table.append_column("verb_frequency", pa.array(list(FREQUENCY_BANDS)).take(bands))
