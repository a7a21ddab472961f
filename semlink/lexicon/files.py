"""Where the SemLink and PropBank sources lie."""

from dataclasses import dataclass, replace
from pathlib import Path


@dataclass(frozen=True)
class MapFiles:
    """The four files of SemLink 1.2.2c, and the newer sources that speak where it is silent."""

    pb_vn: Path
    vn_fn: Path
    vn_fn_roles: Path
    instances: Path
    pb_vn2: Path | None = None
    vn_fn2: Path | None = None
    frames: Path | None = None

    @classmethod
    def in_folder(cls, data: Path) -> "MapFiles":
        """All seven, at their usual places in a data folder."""
        return cls(
            pb_vn=data / "semlink-1.2.2c" / "vnpbMappings",
            vn_fn=data / "semlink-1.2.2c" / "VNC-FNF.s",
            vn_fn_roles=data / "semlink-1.2.2c" / "VN-FNRoleMapping.txt",
            instances=data / "semlink-1.2.2c" / "1.2.2c.okay",
            pb_vn2=data / "semlink-2" / "pb-vn2.json",
            vn_fn2=data / "semlink-2" / "vn-fn2.json",
            frames=data / "propbank-frames" / "frames-3.4.0.tar.gz",
        )

    def without_absent_extras(self) -> "MapFiles":
        pb_vn2, vn_fn2, frames = (p if p and p.exists() else None for p in (self.pb_vn2, self.vn_fn2, self.frames))
        return replace(self, pb_vn2=pb_vn2, vn_fn2=vn_fn2, frames=frames)


def frame_files_in(folder: Path) -> list[Path]:
    """The XML files of the folder, or of its folder `frames`."""
    inner = folder / "frames" if (folder / "frames").is_dir() else folder
    return sorted(path for path in inner.glob("*.xml") if not path.name.startswith("."))
