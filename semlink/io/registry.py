"""The one pattern for everything that plugs in: readers, tasks and controls."""

from collections.abc import Callable, Iterator, Mapping
from typing import ClassVar, TypeVar

from semlink.io.errors import InputError

Item = TypeVar("Item")


class Registry(Mapping[str, Item]):
    """What is built in, then what plugins added, by name."""

    every: ClassVar[list["Registry"]] = []  # so that what one study's plugins added can be taken out again
    watchers: ClassVar[list[Callable[[str, str], None]]] = []  # told the kind and name of each new item

    def __init__(self, kind: str, built_in: Mapping[str, Item]) -> None:
        self.kind, self.built_in = kind, dict(built_in)
        self.added: dict[str, Item] = {}
        Registry.every.append(self)

    def register(self, name: str, item: Item) -> None:
        if name.lower() in map(str.lower, self.built_in):
            raise InputError(f"there is already a {self.kind} named {name!r}", "Give yours another name.")
        for watcher in Registry.watchers:
            watcher(self.kind, name)
        self.added[name] = item

    def __getitem__(self, name: str) -> Item:
        return self.built_in[name] if name in self.built_in else self.added[name]

    def __iter__(self) -> Iterator[str]:
        return iter([*self.built_in, *self.added])

    def __len__(self) -> int:
        return len(self.built_in) + len(self.added)
