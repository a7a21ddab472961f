"""Whether an encoder knows the classes of verbs that no probe was trained on."""
