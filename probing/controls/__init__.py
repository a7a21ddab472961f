"""The paper's probe and its controls: what each trains, and what its outcome means."""
