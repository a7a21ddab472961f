"""What every reader and writer needs: errors, sheets, settings, registries, atomic files and progress."""
