"""The features of a constituent. Each template is a conjunction of facts, and the empty one is the bias."""

from probing.tagger.facts import SENSE_FACTS

TEMPLATES = (
    # The constituent and its neighbours
    (), ("phrase",), ("word",), ("lemma",), ("tag", "phrase"), ("marker",), ("rule",), ("first",), ("last",),
    ("first", "second"), ("first_tag", "last_tag", "phrase"), ("suffix", "content_tag"), ("word_before",),
    ("word_after",), ("tags_around", "phrase"), ("sibling_before", "phrase", "sibling_after"),
    ("head_before", "phrase"), ("head_after", "phrase"), ("lemma", "marker"), ("marker", "content_tag", "shape"),
    ("time", "phrase", "in_clause"), ("time", "marker"), ("size", "phrase", "side"), ("stem", "phrase"),
    ("phrase", "inner_markers"), ("marker", "second"), ("marker", "first_tag", "last_tag"), ("tags_before", "phrase"),
    # Its place in the tree
    ("path",), ("short_path",), ("path_ends",), ("rise", "side"), ("in_clause", "side", "distance"),
    ("clauses", "nearer", "side", "phrase"), ("short_path", "nearer"), ("path_ends", "nearer", "in_clause"),
    ("path_ends", "between"), ("short_path", "between"), ("path_ends", "beyond"), ("short_path", "word"),
    ("short_path", "marker"), ("short_path", "tag"), ("short_path", "top"), ("short_path", "coordinated"),
    ("short_path", "tags_around"), ("path_ends", "governor", "nearer"), ("short_path", "objects", "nearer"),
    ("short_path", "auxiliary", "objects"), ("short_path", "setting"), ("path_ends", "subcategorisation", "between"),
    ("word", "in_clause", "side"), ("lemma", "side", "phrase"), ("marker", "in_clause", "side"),
    ("rise_ends", "in_clause", "nearer", "coordinated", "side"), ("short_path", "commas"),
    ("path_ends", "commas", "nearer"), ("in_clause", "phrase", "side", "top", "setting"),
    ("setting", "nearer", "phrase", "side", "in_clause", "clauses"), ("word", "side", "clauses", "nearer"),
    ("marker", "lemma", "in_clause"),
    # The verb's voice and form
    ("short_path", "voice"), ("path_ends", "voice", "objects", "nearer"), ("short_path", "verb_tag", "auxiliary"),
    ("marker", "voice", "side"), ("function",), ("function", "objects"), ("function", "lemma"),
    ("function", "content_tag", "shape"), ("function", "time"), ("function", "objects", "markers"),
    ("verb_tag", "function", "objects", "setting"), ("function", "extraction", "objects", "voice"),
    ("function", "word", "objects", "voice"), ("function", "subject_tag", "objects"),
    # The verb
    ("verb",), ("verb", "short_path"), ("verb", "phrase", "side"), ("verb", "side", "voice"), ("verb", "marker"),
    ("verb", "lemma"), ("verb", "objects", "side", "voice"), ("verb", "in_clause", "side"),
    ("verb", "path_ends", "between", "beyond"), ("verb", "function"), ("verb", "function", "objects"),
    ("verb", "function", "content_tag"), ("verb", "function", "particle"), ("verb", "function", "lemma"),
    ("verb", "function", "time"), ("verb", "function", "object_lemmas"), ("verb", "function", "markers"),
    ("verb", "function", "next_word"), ("verb_word", "function"), ("verb", "phrase", "inner_markers"),
    ("verb", "function", "marker_after"), ("verb", "function", "shape", "first_tag"),
    ("verb", "function", "subject_tag"), ("verb", "function", "subject"), ("verb", "function", "extraction", "objects"),
    ("verb", "function", "subcategorisation"), ("verb", "phrase", "suffix"),
    # Its senses
    *((sense, *facts) for sense in sorted(SENSE_FACTS) for facts in (["function"], ["marker"], ["side", "voice"])),
)  # fmt: skip
