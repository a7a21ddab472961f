"""The synthetic corpus of the default study, and the seeded grammar that writes it."""

from pathlib import Path

DATA = Path(__file__).parent / "data"
