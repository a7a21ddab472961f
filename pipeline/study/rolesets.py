"""What a study file can say about the tagger."""

from probing.tagger.settings import TaggerSettings


class RoleSets(TaggerSettings):
    def for_tagger(self) -> TaggerSettings:
        return self
