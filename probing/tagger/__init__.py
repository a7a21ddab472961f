"""Which role set is more robust? The study of Zapirain, Agirre and Màrquez (2008), with its role tagger."""
