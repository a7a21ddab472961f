"""A corpus on disk: its tables, its ledger and its exports."""
