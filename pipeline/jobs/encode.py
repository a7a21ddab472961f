"""Storing the vectors that a corpus's probes will read."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline.build.cost import Cost
from pipeline.build.job import CorpusJob, Job
from pipeline.build.run import VECTORS, StudyRun
from probing.models import hub
from probing.models.estimate import Forecast
from probing.models.model_files import model_files
from probing.models.needs import AllWords, Reading
from probing.models.source import VECTORS_VERSION, Source
from probing.models.store import Store
from probing.models.text import Text
from probing.models.view import TRAINED, ModelFacts, View
from semlink.io.atomic import atomic_path
from semlink.io.errors import InputError

if TYPE_CHECKING:
    from probing.probes.dataset import Dataset

CLAIMS = "claims.json"
_ABOUT = "encoders.parquet"
_IDEAL_FIGURE_WORDS, _MOST_FIGURE_WORDS = 12, 60


def read_claims(path: Path) -> dict[str, set[bytes]]:
    """The keys of the entries that a job uses, by store."""
    return {store: set(map(bytes.fromhex, keys)) for store, keys in json.loads(path.read_bytes()).items()}


def write_claims(folder: Path, source: Source, views: Mapping[View, Iterable[Reading]]) -> dict[View, int]:
    """Comes before encoding, so that Prune spares what an interrupted run has stored. Counts each view's texts."""
    used = {view: source.entries(datasets, view) for view, datasets in views.items()}
    claims = {
        source.store(view).folder.name: [entry.key.hex() for entries in by_text.values() for entry in entries]
        for view, by_text in used.items()
    }
    with atomic_path(folder / CLAIMS) as partial:
        partial.write_text(json.dumps(claims))
    return {view: len(by_text) for view, by_text in used.items()}


class Encode(CorpusJob):
    stage = "Encode"
    version = 1 + VECTORS_VERSION

    def __init__(self, run: StudyRun, corpus: str, encoder: str, datasets: Job) -> None:
        super().__init__(run, corpus, datasets, encoder=encoder)
        self.encoder = encoder

    def settings(self) -> dict[str, Any]:
        deciding = {"pooling", "precision", "seeds", "controls", "control_tasks", "comparisons"}
        return self.run.study.model_dump(include=deciding) | {"figure_sentence": self.options.figure_sentence}

    def sources(self) -> dict[str, Path]:
        folder = self._model_folder()
        return {f"{path.name} of {self.encoder}": path for path in model_files(folder)} if folder else {}

    def fetch(self) -> None:
        if not self._model_folder():
            hub.download(self.encoder)
        if not self.sources():
            raise InputError(f"the encoder {self.encoder} has no usable files", "Save it to a folder and name that.")

    def damage(self) -> str | None:
        try:
            claims = read_claims(self.private / CLAIMS)
        except (FileNotFoundError, ValueError):
            return "its list of stored vectors is missing"
        if any(keys - Store(self.run.workspace / VECTORS / store).entries.keys() for store, keys in claims.items()):
            return "some stored vectors are missing"
        return super().damage()

    def source(self) -> Source:
        """The vectors that this job made. A later job may run on a device for which `auto` means another precision."""
        from semlink.parquet import read_table

        return self._source(*read_table(self.working_file(_ABOUT))["precision"].to_pylist())

    def forecast(self) -> Forecast:
        return Forecast(self._source())

    def estimate(self, timed: bool) -> Cost:
        forecast = self.forecast()
        views, _ = self._wanted(forecast.facts)
        return Cost(*forecast.estimate(views, timed, bool(self.not_before)))

    def build(self, out: Path) -> str:
        import pyarrow as pa

        from probing.models.similarity import similarity_table
        from semlink.parquet import write_table

        source = self._source()
        views, figure = self._wanted(source.facts)
        used = write_claims(self.private, source, views)
        label = f"Encode {self.corpus}"
        encoded = [source.fill(datasets, view, bool(self.not_before), label) for view, datasets in views.items()]

        snapshot = None if self.run.encoder_folder(self.encoder) else self._model_folder()
        revision = snapshot.name if snapshot else "local folder"
        about = {"encoder": self.encoder, "revision": revision} | source.description()
        write_table(pa.Table.from_pylist([about])[: used[TRAINED]], self.working_file(_ABOUT, out))
        similarities = similarity_table(self.encoder, self.corpus, figure, source.store())
        write_table(similarities, self.working_file("similarities.parquet", out))
        controls = f", and {sum(encoded[1:]):,} for controls" if any(encoded[1:]) else ""
        return f"encoded {encoded[0]:,} of {used[TRAINED]:,} sentences{controls}"

    def _wanted(self, facts: ModelFacts) -> tuple[dict[View, list[Reading]], dict[str, Text]]:
        """What is read in each view, and the sentence of the similarity figure by its id."""
        from probing.controls.plan import Plan

        plan = Plan.read(self.run.folder, self.corpus, self.run.study, facts)
        figure = self._figure_sentence(plan.datasets)
        views: dict[View, list[Reading]] = {view: list(datasets) for view, datasets in plan.views.items()}
        views[TRAINED].append(AllWords(list(figure.values())))
        return views, figure

    def _source(self, precision: str | None = None) -> Source:
        settings = self.run.study.model_copy(update={"precision": precision or self.run.study.precision})
        encoder = self._model_folder() or self.encoder
        return Source(encoder, settings, self.run.workspace / VECTORS, self.run.device, self.run.digests.of)

    def _model_folder(self) -> Path | None:
        return self.run.encoder_folder(self.encoder) or hub.cached_snapshot(self.encoder)

    def _figure_sentence(self, datasets: Mapping[str, "Dataset"]) -> dict[str, Text]:
        """The sentence that the study names, or else a probed one of a size that draws well."""
        name = self.options.figure_sentence
        if name is None:
            probed = next((dataset.sentences() for dataset in datasets.values() if dataset.sides), [])
            fitting = [item for item in probed if len(item[1].words) <= _MOST_FIGURE_WORDS]
            return dict(sorted(fitting, key=lambda item: abs(len(item[1].words) - _IDEAL_FIGURE_WORDS))[:1])
        probed = [item for dataset in datasets.values() for item in dataset.sentences() if item[1].second is None]
        text = next((text for sentence_id, text in probed if sentence_id == name), None) or self._unprobed(name)
        if not 0 < len(text.words) <= _MOST_FIGURE_WORDS:
            problem = (
                f"the sentence has over {_MOST_FIGURE_WORDS} words" if text.words else f"there is no sentence {name}"
            )
            remedy = f"Pick another `sentence_id` from a table in {self.run.folder / 'datasets' / self.corpus}."
            raise self.run.file.error(["corpora", self.corpus, "figure_sentence"], problem, remedy)
        return {name: text}

    def _unprobed(self, sentence_id: str) -> Text:
        """A sentence of the treebank, if there is one. It has no words if it is not found."""
        from semlink.parquet import read_table

        path = self.run.folder / "corpora" / self.corpus / "tokens.parquet"
        if not path.exists():
            return Text(())
        tokens = read_table(path, ["split", "sentence_id", "form"]).to_pandas()
        tokens = tokens[tokens["sentence_id"] == sentence_id]
        return Text(tuple(tokens["form"][tokens["split"] == tokens["split"].min()]))
