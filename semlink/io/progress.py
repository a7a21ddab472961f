"""The progress bar of all long work."""

import sys

from tqdm import tqdm


def progress(label: str, total: int, unit: str) -> tqdm:
    """Shows after a few seconds, so that quick work stays quiet, and redraws seldom in a log file."""
    interval = 0.2 if sys.stderr.isatty() else 30
    return tqdm(desc=label, total=total, unit=unit, unit_scale=total > 9999, delay=2, mininterval=interval, leave=False)
