"""The cases that a person decides, and their decisions."""
