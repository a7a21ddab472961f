"""What the analysis, the figures and the report need to know about a study."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from probing.settings import Settings


@dataclass(frozen=True)
class CorpusInfo:
    name: str
    roles: str = "none"  # instances, maps, instances+maps, none or given
    quote: bool = False  # may the report show its words?
    language: str | None = None  # "en" or "de": which of the paper's columns to show beside it
    note: str | None = None  # a caveat to show
    is_papers: bool = False
    has_treebank: bool = False  # otherwise it is datasets alone
    cites: tuple[str, ...] = ()  # its sources, as keys of the report's bibliography


@dataclass(frozen=True)
class Overview:
    name: str
    synthetic: bool
    corpora: tuple[CorpusInfo, ...]
    encoders: tuple[str, ...]
    seeds: tuple[int, ...]
    signature: Mapping[str, str] = field(default_factory=dict)  # printed as given
    settings: Settings = field(default_factory=Settings)
