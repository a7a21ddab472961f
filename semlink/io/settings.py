"""The base of every table of settings, whether it comes from a study file or from keyword arguments."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field


def distinct(values: list) -> list:
    if len(set(values)) < len(values):
        raise ValueError("an entry is listed twice")
    return values


Name = Annotated[str, Field(pattern=r"^\w[\w.+-]*$")]  # becomes a file name
Names = Annotated[list[str], AfterValidator(distinct)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)
