"""What work that is still to do will take."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    download: int = 0  # bytes, into the Hugging Face cache
    disk: int = 0  # bytes, in the workspace
    memory: int = 0  # bytes of the machine's own memory, at the peak
    seconds: float = 0

    @classmethod
    def of_all(cls, costs: Iterable["Cost"]) -> "Cost":
        """Of doing one after another."""
        parts = [cls(), *costs]
        return cls(
            sum(part.download for part in parts),
            sum(part.disk for part in parts),
            max(part.memory for part in parts),
            sum(part.seconds for part in parts),
        )

    def __str__(self) -> str:
        sizes = {"download": self.download, "disk": self.disk, "memory": self.memory}
        parts = [f"{name} {size_text(size)}" for name, size in sizes.items() if size]
        return ", ".join([*parts, f"time {duration_text(self.seconds)}"])


def size_text(size: int) -> str:
    return f"{size / 1e9:.2f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"


def duration_text(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"
