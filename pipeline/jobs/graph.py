"""A study's jobs and what each needs."""

from pipeline.build.job import Job
from pipeline.build.run import StudyRun
from pipeline.jobs.align import Align
from pipeline.jobs.annotations import AlignRatings, ParsePairs, ParseRatings
from pipeline.jobs.datasets import BuildDatasets
from pipeline.jobs.encode import Encode
from pipeline.jobs.maps import ParseMaps
from pipeline.jobs.parse import ParseCorpus
from pipeline.jobs.probes import TrainProbes
from pipeline.jobs.results import Analyse, CollectKnowledge, CollectProbes, CollectRoleSets, Plot, Report
from pipeline.jobs.review import WriteReview
from pipeline.jobs.rolesets import CompareRoleSets
from pipeline.jobs.room import CheckRoom
from pipeline.jobs.tidy import Tidy
from pipeline.jobs.verbs import ProbeVerbs
from probing.controls import CONTROLS
from semlink.readers import READERS
from semlink.readers.nli import PAIR_READERS
from semlink.readers.protoroles import RATING_READERS
from tasks.registry import TASKS, select


def study_jobs(run: StudyRun) -> list[Job]:
    """Each job comes after those that it needs. The study's plugins must be active."""
    maps = ParseMaps(run)
    data: list[Job] = []
    probes: list[Job] = []
    verbs: list[Job] = []
    taggers: list[Job] = []
    for corpus, options in run.study.corpora.items():
        labelled: list[Job] = []
        has_roles = bool(options.format and (READERS[options.format].has_predicates or options.spans))
        if options.has_treebank:
            lexicon = maps if options.needs_maps else None
            parsed = ParseCorpus(run, corpus)
            aligned = Align(run, corpus, lexicon, parsed)
            labelled = [aligned, WriteReview(run, corpus, aligned)]
            if options.spr:
                labelled.append(AlignRatings(run, corpus, parsed, ParseRatings(run, corpus)))
            data.append(aligned)
            taggers += [CompareRoleSets(run, corpus, lexicon, aligned)] if has_roles else []
        datasets = BuildDatasets(run, corpus, *labelled, ParsePairs(run, corpus) if options.nli else None)
        data.append(datasets)
        for encoder in run.study.encoders:
            encode = Encode(run, corpus, encoder, datasets)
            probes += [encode, TrainProbes(encode, datasets)]
            verbs += [ProbeVerbs(encode, datasets)] if has_roles or options.datasets else []
    collected = CollectProbes(run, probes)
    results = [*data, collected, Analyse(run, [*data, collected]), CollectKnowledge(run, verbs)]
    results.append(CollectRoleSets(run, taggers))
    report = Report(run, [*results, Plot(run, results)])
    jobs = [*report.upstream(), report]
    room = CheckRoom(run, jobs)
    for job in jobs:
        job.plugged_in = _plugged_in(job)
        job.after = [room] if isinstance(job, Encode) else []
    return [Tidy(run, [*jobs, room]), *jobs]


def _plugged_in(job: Job) -> list[str]:
    if isinstance(job, ParseCorpus):
        return [name for name in READERS.added if name == job.options.format]
    if isinstance(job, ParseRatings) and job.options.spr:
        return [name for name in RATING_READERS.added if name == job.options.spr.format]
    if isinstance(job, ParsePairs) and job.options.nli:
        return [name for name in PAIR_READERS.added if name == job.options.nli.format]
    if isinstance(job, BuildDatasets):
        return select(TASKS.added, job.run.task_patterns(job.corpus)) if job.options.has_treebank else []
    if isinstance(job, Encode | TrainProbes | Analyse | Plot | Report):
        return select(CONTROLS.added, job.run.study.controls)
    return []
