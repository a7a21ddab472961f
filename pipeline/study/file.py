"""Reading a study file, with errors that give the line."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from pipeline.study.schema import FORMAT_VERSION, Study
from semlink.io.errors import InputError
from semlink.io.settings import did_you_mean
from semlink.text import read_lines, with_home

_PACKAGE = Path(__file__).parents[1]
BUILT_IN = tuple(sorted(path.stem for path in (_PACKAGE / "studies").glob("*.toml")))


@dataclass(frozen=True)
class StudyFile:
    path: Path
    lines: list[str]
    folder: Path  # where its relative paths start
    is_built_in: bool

    @classmethod
    def find(cls, name: str, data: Path) -> "StudyFile":
        """`name` is a built-in study or a path."""
        if name in BUILT_IN:
            path, folder = (
                _PACKAGE / "studies" / f"{name}.toml",
                _PACKAGE / "sample" / "data" if name == "sample" else data,
            )
        else:
            path = with_home(name).absolute()
            folder = path.parent
            if not path.is_file():
                guess = did_you_mean(name, [*BUILT_IN, *map(str, Path(name).parent.glob("*.toml"))])
                remedy = f"{guess}Name a TOML file or one of: {', '.join(BUILT_IN)}."
                raise InputError("there is no such study", remedy, name)
        return cls(path, [line for _, line in read_lines(path)], folder, name in BUILT_IN)

    def study(self, data: Path) -> Study:
        try:
            content = self._content()
        except tomllib.TOMLDecodeError as error:
            found = re.search(r"at line (\d+)", str(error))
            remedy = "Put text in plain quotes, use / in paths, and give each key once."
            line = int(found[1]) if found else len(self.lines)
            raise InputError(f"this is not valid TOML: {error}", remedy, self.path, line) from error
        if isinstance(version := content.get("version"), int) and version > FORMAT_VERSION:
            problem = f"this study has format {version}, and this roleprobe reads formats up to {FORMAT_VERSION}"
            raise self.error(["version"], problem, "Upgrade roleprobe.")
        if "base" in content:
            if content["base"] not in BUILT_IN:
                raise self.error(["base"], "`base` is no built-in study", f"Use one of: {', '.join(BUILT_IN)}.")
            content = _merged(StudyFile.find(content["base"], data).study(data).model_dump(exclude_unset=True), content)
        try:
            return Study.model_validate(content, context={"folder": self.folder})
        except ValidationError as error:
            raise self.error(*Study.explain(error)) from error

    def declares(self, table: str, name: str) -> bool:
        """Whether this file has [table.name] itself, and not through `base`."""
        return name in self._content().get(table, ())

    def names(self, path: Path) -> bool:
        """Whether a user wrote `path` into this file, in full or as a pattern. What `base` brings does not count."""
        texts = () if self.is_built_in else _texts(self._content())
        written = [self.folder / with_home(text) for text in texts]
        return any(entry.resolve() == path.resolve() or path.match(str(entry)) for entry in written)

    def error(self, keys: Sequence[str], problem: str, remedy: str) -> InputError:
        """Points at the line where the nested `keys` stand, or as many of them as are there."""
        line = None
        for key in keys:
            pattern = re.compile(rf"""^(?:[^#]*[\s\[.{{,"'])?{re.escape(key)}["']?\s*[=.\]]""")
            later = (i for i, text in enumerate(self.lines, 1) if i >= (line or 1) and pattern.match(text))
            line = next(later, line)
        return InputError(problem, remedy, self.path, line)

    def _content(self) -> dict[str, Any]:
        return tomllib.loads("\n".join([*self.lines, ""]))


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    both = {key for key in changes if isinstance(changes[key], dict) and isinstance(base.get(key), dict)}
    return base | changes | {key: _merged(base[key], changes[key]) for key in both}
