"""The jobs of each stage. Each imports its library inside `build`, so that a run with nothing to do stays quick."""
