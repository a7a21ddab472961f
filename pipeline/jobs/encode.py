"""Storing the vectors that a corpus's probes will read."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline.build.job import CorpusJob, Job
from pipeline.build.run import VECTORS, Run
from pipeline.jobs.datasets import built_datasets
from probing.fingerprint import fingerprint
from probing.models import model_files
from probing.models.store import Store
from probing.models.text import Text
from semlink.io.atomic import atomic_path
from semlink.io.errors import InputError
from tasks.registry import select

if TYPE_CHECKING:
    from probing.probes.dataset import Dataset

CLAIMS = "claims.json"
_IDEAL_FIGURE_WORDS, _MOST_FIGURE_WORDS = 12, 60


def read_claims(path: Path) -> dict[str, set[bytes]]:
    """The keys of the texts that a job uses, by store."""
    return {store: set(map(bytes.fromhex, keys)) for store, keys in json.loads(path.read_bytes()).items()}


def controls_of(run: Run, task: str) -> list[str]:
    return run.study.controls if select([task], run.study.control_tasks) else []


class Encode(CorpusJob):
    stage = "Encode"

    def __init__(self, run: Run, corpus: str, encoder: str, datasets: Job) -> None:
        super().__init__(run, corpus, datasets, encoder=encoder)
        self.encoder = encoder

    def settings(self) -> dict[str, Any]:
        study = self.run.study
        random_for = study.control_tasks if "random-encoder" in study.controls else []
        return {"pooling": study.pooling, "random-encoder": random_for, "figure_sentence": self.options.figure_sentence}

    def sources(self) -> dict[str, Path]:
        folder = self._model_folder()
        return {f"{path.name} of {self.encoder}": path for path in model_files.model_files(folder)} if folder else {}

    def fetch(self) -> None:
        if not self._model_folder():
            model_files.download(self.encoder)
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

    def store(self, random_weights: bool = False) -> Store:
        key = fingerprint(self.version, self._model_digest(), self.run.study.pooling, random_weights)
        return Store(self.run.workspace / VECTORS / key)

    def datasets(self) -> dict[str, "Dataset"]:
        from probing.probes.dataset import Dataset

        return {task: Dataset.read(task, path) for task, path in built_datasets(self.run, self.corpus).items()}

    def build(self, out: Path) -> str:
        import pyarrow as pa

        from probing.models.similarity import similarity_table
        from semlink.parquet import write_table

        datasets = self.datasets()
        figure = self._figure_sentence(datasets)
        controlled = [own for task, own in datasets.items() if "random-encoder" in controls_of(self.run, task)]
        wanted = {
            random: list(dict.fromkeys([*extra, *(text for own in users for text in own.texts)]))
            for random, users, extra in [(False, datasets.values(), figure.values()), (True, controlled, ())]
        }
        # Claimed first, so that Prune spares what an interrupted run has stored.
        claims = {self.store(random).folder.name: [text.key.hex() for text in own] for random, own in wanted.items()}
        with atomic_path(self.private / CLAIMS) as partial:
            partial.write_text(json.dumps(claims))
        encoded = [self._fill(texts, random) for random, texts in wanted.items()]

        store, folder = self.store(), self._model_folder()
        about = {
            "encoder": self.encoder,
            "revision": folder.name if folder and not self.run.encoder_folder(self.encoder) else "local folder",
            "digest": self._model_digest(),
            "layers": store.layout.layers - 1,
            "hidden_size": store.layout.hidden_size,
        }
        write_table(
            pa.Table.from_pylist([about | store.notes])[: len(datasets)], self.working_file("encoders.parquet", out)
        )
        write_table(
            similarity_table(self.encoder, self.corpus, figure, store), self.working_file("similarities.parquet", out)
        )
        control = f", and {encoded[True]:,} with random weights" if encoded[True] else ""
        return f"encoded {encoded[False]:,} of {len(wanted[False]):,} sentences{control}"

    def _fill(self, texts: list[Text], random_weights: bool) -> int:
        store, folder = self.store(random_weights), self._model_folder()
        texts = texts if self.not_before else store.missing(texts)
        if texts:
            from probing.hardware.device import reserve_device
            from probing.models.encoder import Encoder
            from probing.models.fill import encode

            assert folder
            with reserve_device(self.run.device) as device:
                label = f"Encode {self.corpus}{' with random weights' * random_weights}"
                encode(Encoder(folder, device, self.run.study.pooling, random_weights), texts, store, label)
        return len(texts)

    def _model_folder(self) -> Path | None:
        return self.run.encoder_folder(self.encoder) or model_files.cached_snapshot(self.encoder)

    def _model_digest(self) -> str:
        return fingerprint({path.name: self.run.digests.of(path) for path in self.sources().values()})

    def _figure_sentence(self, datasets: dict[str, "Dataset"]) -> dict[str, Text]:
        """The sentence that the study names, or else a probed one of a size that draws well."""
        from semlink.parquet import read_table

        name = self.options.figure_sentence
        if name is None:
            probed = next((own.sentences() for own in datasets.values() if own.sides), [])
            fitting = [item for item in probed if item[1].rows <= _MOST_FIGURE_WORDS]
            return dict(sorted(fitting, key=lambda item: abs(item[1].rows - _IDEAL_FIGURE_WORDS))[:1])
        path = self.run.folder / "corpora" / self.corpus / "tokens.parquet"
        tokens = read_table(path, ["split", "sentence_id", "form"]).to_pandas().query("sentence_id == @name")
        words = tuple(tokens["form"][tokens["split"] == tokens["split"].min()])
        if not 0 < len(words) <= _MOST_FIGURE_WORDS:
            problem = f"the sentence has over {_MOST_FIGURE_WORDS} words" if words else f"there is no sentence {name}"
            raise self.run.file.error(
                ["corpora", self.corpus, "figure_sentence"], problem, f"Pick another id from {path}."
            )
        return {name: Text(words)}
