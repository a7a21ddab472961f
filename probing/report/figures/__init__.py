"""Figures: each is a table of data and a function that draws it."""
