"""The HTML report, and its tables as LaTeX."""
