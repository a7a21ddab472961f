"""Users' own datasets, as files or as tables in memory, checked before they are probed."""
