"""The base of every table of settings, whether it comes from a study file or from keyword arguments."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Annotated, Any, Self, get_args, get_origin

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from semlink.io.errors import InputError


def distinct(values: list) -> list:
    if len(set(values)) < len(values):
        raise ValueError("an entry is listed twice")
    return values


def did_you_mean(name: str, known: Iterable[str], form: str = "{}") -> str:
    """A sentence to put before a remedy, or nothing."""
    spellings = {option.casefold(): option for option in known}
    guesses = get_close_matches(name.casefold(), spellings, 1)
    return "".join(f"Did you mean {form.format(spellings[guess])}? " for guess in guesses)


Name = Annotated[str, Field(pattern=r"^\w[\w.+-]*$")]  # becomes a file name
Names = Annotated[list[str], AfterValidator(distinct)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> Self:
        """A tuple or a range will do for a list."""
        try:
            return cls.model_validate(keywords, strict=False)
        except ValidationError as error:
            raise InputError(*cls.explain(error)[1:]) from None

    @classmethod
    def explain(cls, failure: ValidationError) -> tuple[list[str], str, str]:
        """The nested keys at fault, the problem and the remedy."""
        # A misspelt key also shows as a missing one, and the misspelling is the cause.
        error = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
        keys = [key for key in error["loc"] if isinstance(key, str) and key != "[key]"]
        name = ".".join(keys)
        if error["type"] == "extra_forbidden":
            valid = list(cls._section_at(keys[:-1]).model_fields)
            guess = did_you_mean(keys[-1], valid, "`{}`")
            return keys, f"unknown key `{name}`", f"{guess}The keys here are: {', '.join(valid)}."
        if error["type"] == "missing":
            return keys[:-1], f"`{name}` is missing", "Add it."
        return keys, f"`{name}`: {error['msg'].removeprefix('Value error, ')}", "Correct the value."

    @classmethod
    def _section_at(cls, keys: Sequence[str]) -> type["Section"]:
        section: type[Section] = cls
        remaining = iter(keys)
        for key in remaining:
            kind = section.model_fields[key].annotation
            if get_origin(kind) is dict:
                next(remaining)  # the name that the user gave it
            parts = (*get_args(kind), kind)
            section = next(part for part in parts if isinstance(part, type) and issubclass(part, Section))
        return section
