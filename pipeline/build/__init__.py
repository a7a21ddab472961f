"""Running work only when it is out of date: jobs, receipts and the workspace."""
