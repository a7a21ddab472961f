"""What a study file can say about the tagger."""

from probing.tagger.settings import TaggerSettings
from semlink.io.settings import Names, Section


class RoleSets(Section):
    settings: Names = list(TaggerSettings.settings)
    groups: dict[str, list[str]] | None = None
    ood_genre: str | None = None
    draws: int = TaggerSettings.draws
    seed: int = TaggerSettings.seed

    def for_tagger(self) -> TaggerSettings:
        return TaggerSettings(tuple(self.settings), **self.model_dump(exclude={"settings"}))
