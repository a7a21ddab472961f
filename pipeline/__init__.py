"""Wiring: stages, studies, downloads and the sample."""
