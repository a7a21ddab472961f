"""The stages, as Luigi and the command line show them."""
