"""Putting VerbNet roles, frame elements and ratings on a corpus's words."""
