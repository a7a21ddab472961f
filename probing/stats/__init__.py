"""Statistics computed from the tables that training leaves behind."""
