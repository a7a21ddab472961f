"""The publications behind a corpus, as keys of the report's bibliography."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from pipeline.build.run import StudyRun
from pipeline.study.downloads import published

# Formats that one resource alone has. A general layout, such as CoNLL-U, says nothing about whose text it holds.
_BY_FORMAT = {
    "up1": "akbik-2015",
    "up2": "jindal-2022",
    "sr3de": "mujdricza-maydt-2016",
    "spr1": "reisinger-2015",
    "spr1-json": "reisinger-2015",
    "uds": "white-2016",
    "xnli": "conneau-2018",
    "propbank-skel": "pradhan-2022",
    "conll2012": "pradhan-2013",
}
# Pinned files, by their folder.
_TREEBANKS = {
    "up-english-ewt": ["silveira-2014"],
    "up-german-gsd": ["mcdonald-2013"],
    "sequoia": ["candito-seddah-2012"],
    "sud": ["candito-seddah-2012", "gerdes-2018"],
}
_PAIRS = {"snli-subset": ["bowman-2015", "kaushik-2020"]}


def corpus_citations(run: StudyRun, corpus: str, sources: Iterable[Path], tasks: Iterable[str]) -> tuple[str, ...]:
    """`sources` are the files that were read for it, and `tasks` those that it has."""
    if run.study.synthetic:
        return ()
    folders = [path.parent.name for path in sources if published(path, run.data, run.digests)]
    return tuple(dict.fromkeys(_citations(run, corpus, folders, {task.partition(".")[0] for task in tasks})))


def _citations(run: StudyRun, corpus: str, folders: list[str], families: set[str]) -> Iterator[str]:
    options = run.study.corpora[corpus]
    pinned = _TREEBANKS | (_PAIRS if "nli" in families else {})
    yield from (key for folder in folders for key in pinned.get(folder, ()))
    used = [
        options,
        options.spans,
        options.spr if "spr" in families else None,
        options.nli if "nli" in families else None,
    ]
    yield from (_BY_FORMAT[part.format] for part in used if part and part.format in _BY_FORMAT)
    if options.is_papers and options.format == "conll2009":
        yield "hajic-2009"
    if options.needs_maps:
        yield "bonial-2013"
    if options.labels_from_maps and run.study.semlink.newer_maps:
        yield from ("stowe-2021", "pradhan-2022")
