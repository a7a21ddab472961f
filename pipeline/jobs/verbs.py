"""Testing one encoder on a corpus's unseen verbs."""

from pathlib import Path
from typing import Any

from pipeline.build.cost import Cost
from pipeline.build.job import FITS, CorpusJob, Job
from pipeline.jobs.encode import Encode, write_claims

_RIDGE_SECONDS = 0.3  # for each layer of each task, with some hundreds of verbs


class ProbeVerbs(CorpusJob):
    stage = "ProbeVerbs"

    def __init__(self, encode: Encode, datasets: Job) -> None:
        super().__init__(encode.run, encode.corpus, encode, datasets, encoder=encode.encoder)
        self._encode = encode

    def settings(self) -> dict[str, Any]:
        return self.run.study.model_dump(include={"probe", "comparisons", "verb_tests"}) | {
            "first seed": self.run.study.seeds[0]
        }

    def estimate(self, timed: bool) -> Cost:
        from probing.controls.plan import Plan
        from probing.knowledge.study import VerbTests
        from probing.probes.cost import training_bytes, training_seconds
        from probing.training import shapes

        run, forecast = self.run, self._encode.forecast()
        model = forecast.facts
        tests = VerbTests.read(run.folder, self.corpus, run.study, model)
        if not tests.datasets:
            return Cost()
        costs = [Cost(seconds=_RIDGE_SECONDS * model.layers * len(tests.datasets))]
        for training, experiments in tests.experiments.items():
            work = (shapes(experiments), model.hidden_size, training)
            costs.append(Cost(memory=training_bytes(*work), seconds=training_seconds(*work, run.device, timed)))
        encoded = Plan.read(run.folder, self.corpus, run.study, model).views.get(tests.random_view, [])
        if not {dataset.task for dataset in encoded} & {dataset.task for dataset in tests.datasets}:
            _, disk, memory, seconds = forecast.estimate({tests.random_view: tests.datasets}, timed)
            costs.append(Cost(disk=disk, memory=memory, seconds=seconds))
        return Cost.of_all(costs)

    def build(self, out: Path) -> str:
        from probing.knowledge.study import VerbTests
        from semlink.parquet import write_tables

        run, source = self.run, self._encode.source()
        tests = VerbTests.read(run.folder, self.corpus, run.study, source.facts)
        write_claims(self.private, source, {tests.random_view: tests.datasets} if tests.datasets else {})
        fits, again = self.private / FITS, bool(self.not_before)
        tables = tests.run(source, self._encode.encoder, self.corpus, fits, run.device, again)
        write_tables(tables, self.working_file("", out))
        return ", ".join("{task} {test} {finding}".format(**row) for row in tables["knowledge_verdicts"].to_pylist())
