"""How it is measured: encoders, probes, the role tagger, analysis, figures and the report."""
