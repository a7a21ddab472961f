"""The progress of all long work: a bar on a screen, and whole lines in a log."""

import logging
import multiprocessing
import sys
from typing import Any

from tqdm import tqdm

QUIET_SECONDS = 2  # so that quick work shows nothing
SECONDS_PER_LINE = 30
_LINE = "{desc}: {percentage:.0f}% ({n_fmt} of {total_fmt} {unit}), {remaining} left"
_SHARE_LINE, _SHARE_BAR = "{desc}: {percentage:.0f}%, {remaining} left", "{l_bar}{bar}| {remaining} left"


class _Progress(tqdm):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        # Several workers would draw over each other's bars.
        self._has_screen = (sys.stderr.isatty() or "ipykernel" in sys.modules) and not multiprocessing.parent_process()
        self._next_line = SECONDS_PER_LINE / 3
        super().__init__(*arguments, **options)

    def display(self, msg: str | None = None, pos: int | None = None) -> Any:
        state: dict[str, Any] = dict(self.format_dict)
        if msg is None and self.n and state["elapsed"] >= self._next_line:
            self._next_line = state["elapsed"] + SECONDS_PER_LINE
            form = _LINE if self.unit else _SHARE_LINE
            state.update(bar_format=form, ncols=None, unit=self.unit.strip())
            line = self.format_meter(**state)
            logging.getLogger("roleprobe").debug("%s", line)
            if not self._has_screen:
                print(line, file=sys.stderr, flush=True)
        return self._has_screen and super().display(msg, pos)


def progress(label: str, total: int, unit: str = "") -> tqdm:
    """The time left comes from the mean rate so far, since steps differ widely in length.

    Without a `unit`, only the share that is done is shown.
    """
    scaled = total > 9999
    return _Progress(
        desc=label,
        total=total,
        unit=unit,
        unit_scale=scaled,
        delay=QUIET_SECONDS,
        smoothing=0,
        leave=False,
        bar_format=None if unit else _SHARE_BAR,
    )
