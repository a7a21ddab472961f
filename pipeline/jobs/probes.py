"""Training one encoder's probes on one corpus."""

from pathlib import Path
from typing import Any

from pipeline.build.cost import Cost
from pipeline.build.job import FITS, CorpusJob, Job
from pipeline.jobs.encode import Encode


class TrainProbes(CorpusJob):
    stage = "TrainProbes"
    version = 3

    def __init__(self, encode: Encode, datasets: Job) -> None:
        super().__init__(encode.run, encode.corpus, encode, datasets, encoder=encode.encoder)
        self._encode = encode

    def settings(self) -> dict[str, Any]:
        return self.run.study.model_dump(include={"seeds", "probe", "controls", "control_tasks", "comparisons"})

    def estimate(self, timed: bool) -> Cost:
        from probing.controls.plan import Plan
        from probing.probes.cost import training_bytes, training_seconds
        from probing.training import shapes

        run, model = self.run, self._encode.forecast().facts
        sizes = shapes(Plan.read(run.folder, self.corpus, run.study, model).experiments)
        work = (sizes, model.hidden_size, run.study.probe)
        return Cost(memory=training_bytes(*work), seconds=training_seconds(*work, run.device, timed))

    def build(self, out: Path) -> str:
        from probing.controls.plan import Plan
        from probing.training import fit_experiments, write_fits

        run, source, label = self.run, self._encode.source(), f"TrainProbes {self.corpus}"
        plan = Plan.read(run.folder, self.corpus, run.study, source.facts)
        fits, trained = fit_experiments(
            plan.experiments, source, run.study.probe, self.private / FITS, run.device, label, bool(self.not_before)
        )
        write_fits(plan, fits, source, self._encode.encoder, self.corpus, self.working_file("", out), out, run.folder)
        return f"trained {trained:,} of {len(set(fits.values())):,} probes"
