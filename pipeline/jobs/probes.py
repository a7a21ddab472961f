"""Training one encoder's probes on one corpus."""

from pathlib import Path
from typing import Any

from pipeline.build.job import CorpusJob, Job
from pipeline.jobs.encode import Encode, controls_of


class TrainProbes(CorpusJob):
    stage = "TrainProbes"

    def __init__(self, encode: Encode, datasets: Job) -> None:
        super().__init__(encode.run, encode.corpus, encode, datasets, encoder=encode.encoder)
        self._encode = encode

    def settings(self) -> dict[str, Any]:
        return self.run.study.model_dump(include={"seeds", "probe", "controls", "control_tasks"})

    def build(self, out: Path) -> str:
        from probing.controls.plan import plan
        from probing.controls.tables import result_tables
        from probing.probes.cache import fit_all
        from semlink.parquet import write_tables

        encode, study = self._encode, self.run.study
        datasets = encode.datasets()
        controls = {task: controls_of(self.run, task) for task in datasets}
        experiments, skipped = plan(self.corpus, datasets, controls, study.seeds, encode.store(), encode.store(True))
        fits, trained = fit_all(
            experiments,
            study.probe,
            self.private / "fits",
            self.version,
            self.run.device,
            f"TrainProbes {self.corpus}",
            again=bool(self.not_before),
        )
        tables = result_tables(encode.encoder, self.corpus, experiments, fits) | {"controls_skipped": skipped}
        write_tables(tables, self.working_file("", out))
        return f"trained {trained:,} of {len(set(fits.values())):,} probes"
