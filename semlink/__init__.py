"""Corpora and lexicons: typed records, readers, the maps, alignment and review."""
