"""Arguments as spans, made of the constituents of a phrase-structure tree."""
