"""Paths in a study file."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field, ValidationInfo


def _from_study_folder(path: Path, info: ValidationInfo) -> Path:
    assert info.context
    return info.context["folder"] / path.expanduser()


File = Annotated[Path, Field(strict=False), AfterValidator(_from_study_folder)]
