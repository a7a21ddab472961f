"""Arguments as their head words in a dependency tree."""
