"""What a study file can say."""

from pydantic import Field, field_validator

from pipeline.study.annotations import SemLink
from pipeline.study.corpus import Corpus
from pipeline.study.paths import File
from probing.settings import Settings
from probing.tagger.settings import TaggerSettings
from semlink.io.settings import Name, Names

FORMAT_VERSION = 1


class Study(Settings):
    version: int = FORMAT_VERSION
    base: str | None = None
    synthetic: bool = False
    plugins: list[File] = []
    encoders: Names = Field(["google-bert/bert-base-multilingual-cased"], min_length=1)
    tasks: Names | None = None
    semlink: SemLink = Field(default_factory=SemLink)
    rolesets: TaggerSettings = Field(default_factory=TaggerSettings)
    corpora: dict[Name, Corpus] = Field(min_length=1)

    @field_validator("corpora")
    @classmethod
    def _distinct_folders(cls, corpora: dict[str, Corpus]) -> dict[str, Corpus]:
        if len({name.casefold() for name in corpora}) < len(corpora):
            raise ValueError("two corpora have names that differ only in letter case")
        return corpora
