"""What can be found wrong with a study before any work is done."""

import os
from collections.abc import Iterable
from pathlib import Path

from pipeline.build.job import Job
from pipeline.build.run import StudyRun
from pipeline.study.downloads import pin_for, published
from probing.controls import CONTROLS
from probing.models.model_files import lacking
from semlink.io.errors import InputError
from semlink.io.registry import Registry
from semlink.readers import READERS
from semlink.readers.nli import PAIR_READERS
from semlink.readers.protoroles import RATING_READERS
from tasks.registry import NLI, select, suggest, task_names

DEVICES = ("auto", "cpu", "cuda", "mps")
# By the folder that the `paper` study expects in the data folder.
_LICENSED = {
    "conll2009": "CoNLL-2009 Part 2, from the Linguistic Data Consortium: https://catalog.ldc.upenn.edu/LDC2012T04",
    "sr3de": "SR3de, from Heidelberg University (Mújdricza-Maydt et al. 2016); it builds on SALSA and TIGER",
    "xnli": "XNLI 1.0, for non-commercial use: https://github.com/facebookresearch/XNLI",
}


def check_study(run: StudyRun) -> None:
    """The names in a study file that only the registries can vouch for, so the plugins must be active."""
    study = run.study
    for name, corpus in study.corpora.items():
        formats: list[tuple[tuple[str, ...], str, Registry]] = []
        formats += [((), corpus.format, READERS)] if corpus.format is not None else []
        formats += [(("spr",), corpus.spr.format, RATING_READERS)] if corpus.spr else []
        formats += [(("nli",), corpus.nli.format, PAIR_READERS)] if corpus.nli else []
        for key, chosen, readers in formats:
            if chosen not in readers:
                problem = f"{chosen!r} is not a format of `{key[0]}`" if key else f"{chosen!r} is not a corpus format"
                raise run.file.error(["corpora", name, *key, "format"], problem, suggest(chosen, [*readers], "formats"))
    _check_tasks(run)
    controls: dict[tuple[str, ...], list[str] | None] = {("controls",): study.controls}
    controls |= {("comparisons", name, "controls"): declared.controls for name, declared in study.comparisons.items()}
    for keys, names in controls.items():
        for name in names or ():
            if name not in CONTROLS:
                raise run.file.error(keys, f"there is no control {name!r}", suggest(name, [*CONTROLS], "controls"))


def possible_tasks(run: StudyRun, corpus: str) -> list[str]:
    options = run.study.corpora[corpus]
    return [*(task_names(options.trees) if options.has_treebank else [NLI]), *options.datasets]


def _check_tasks(run: StudyRun) -> None:
    study = run.study
    known = list(dict.fromkeys(task for corpus in study.corpora for task in possible_tasks(run, corpus)))
    patterns: dict[tuple[str, ...], list[str] | None] = {
        ("tasks",): study.tasks,
        ("control_tasks",): study.control_tasks,
    }
    patterns |= {("anchors", key): listed for key, listed in study.anchors if key in study.anchors.model_fields_set}
    patterns |= {("corpora", name, "tasks"): corpus.tasks for name, corpus in study.corpora.items()}
    for keys, listed in patterns.items():
        for pattern in listed or ():
            if not select(known, [pattern]):
                raise run.file.error(keys, f"no task matches {pattern!r}", suggest(pattern, known))
    selections = [select(possible_tasks(run, corpus), run.task_patterns(corpus)) for corpus in study.corpora]
    for name, comparison in study.comparisons.items():
        keys = ("comparisons", name, "tasks")
        if unknown := [task for task in comparison.tasks if task not in known]:
            raise run.file.error(keys, f"there is no task {unknown[0]!r}", suggest(unknown[0], known))
        together = any(
            comparison.reference in tasks and len({*comparison.tasks} & {*tasks}) > 1 for tasks in selections
        )
        if not together and run.file.declares("comparisons", name):
            problem = f"no corpus has both {comparison.reference} and another task of the comparison {name}"
            raise run.file.error(keys, problem, "Give one corpus both, and see that `tasks` selects them.")


def check_inputs(run: StudyRun, jobs: list[Job]) -> None:
    """Everything that `jobs` will read is there or can be downloaded, and the device exists."""
    paths = dict.fromkeys(path for job in jobs for path in job.sources().values())
    if missing := [path for path in paths if not path.is_file() and not pin_for(path, run.data)]:
        raise _missing_files(run, missing)
    for path in paths:
        pin = pin_for(path, run.data)
        if pin and path.exists() and not published(path, run.data, run.digests) and not run.file.names(path):
            remedy = f"Delete it to download {pin.url} again. If it is your own, name it in a study file."
            raise InputError("this is not the published file", remedy, path)
    for encoder in run.study.encoders if any(job.stage == "Encode" for job in jobs) else ():
        if (folder := run.encoder_folder(encoder)) and (absent := lacking(folder)):
            problem = f"{folder} is no folder with a model: it lacks {absent}"
            raise run.file.error(["encoders"], problem, "Save both the model and its tokenizer with `save_pretrained`.")
    if run.device not in DEVICES:
        raise InputError(f"{run.device!r} is not a device", suggest(run.device, DEVICES, "devices"))
    if run.device not in ("auto", "cpu"):
        os.environ.setdefault("PYTORCH_NVML_BASED_CUDA_CHECK", "1")  # the other check bars forked workers from CUDA
        from probing.hardware.device import choose_device

        choose_device(run.device)


def _missing_files(run: StudyRun, missing: Iterable[Path]) -> InputError:
    by_origin: dict[str | None, list[Path]] = {}
    for path in missing:
        origin = next((text for folder, text in _LICENSED.items() if path.is_relative_to(run.data / folder)), None)
        by_origin.setdefault(origin, []).append(path)
    if None in by_origin and len(by_origin) == len(by_origin[None]) == 1:
        (path,) = by_origin[None]
        line = next((number for number, text in enumerate(run.file.lines, 1) if path.name in text), None)
        remedy = "Correct the path, which starts at the study file's folder."
        return InputError(f"there is no file {path}", remedy, run.file.path, line)
    listing = "".join(
        f"\n{origin or 'Your own files'}" + "".join(f"\n    {path}" for path in paths)
        for origin, paths in by_origin.items()
    )
    return InputError(f"the study {run.name} lacks files", f"Put them at these paths, or correct the paths:{listing}")
