"""A paragraph for a paper's methods, in LaTeX, from the study's settings and from what was really run."""

from collections.abc import Iterator
from typing import NamedTuple

from probing.controls import CONTROLS
from probing.knowledge.variants import UNSEEN_VERBS, VERB_CLASS
from probing.report import paper
from probing.report.bibliography import Bibliography, model_source
from probing.report.opening.cautions import banners
from probing.report.signature import folder_names
from probing.report.tables.latex import escape, with_outlines
from probing.report.wording import counted, listed
from probing.stats.bootstrap import DRAWS
from probing.stats.results import Results
from probing.stats.shifts import NEGLIGIBLE

_POOLINGS = {"first": "its first wordpiece", "last": "its last wordpiece", "mean": "the mean of its wordpieces"}
_TESTS = {
    VERB_CLASS: "a verb's class from its mean vector, by cross-validated ridge regression at each layer, against the "
    "commonest class, the verb's spelling and a random encoder, with a permutation test",
    UNSEEN_VERBS: "its arguments' roles, with the same probe in folds of verbs, against shuffled lexicons, the verb's "
    "spelling and a random encoder",
}


class Methods(NamedTuple):
    paragraph: str
    bibliography: str


def methods(results: Results) -> Methods:
    cited = Bibliography()
    parts = (_data, _encoders, _probes, _intervals, _controls, _further_studies)
    sentences = [*map(escape, banners(results)), *(sentence for part in parts for sentence in part(results, cited))]
    uncited = [
        corpus.name for corpus in results.overview.corpora if not corpus.cites and not results.overview.synthetic
    ]
    notes = "".join(f"% Add the source of the corpus {name}, which roleprobe does not know.\n" for name in uncited)
    return Methods(with_outlines("\n".join(sentences) + "\n"), notes + str(cited))


def _data(results: Results, cited: Bibliography) -> Iterator[str]:
    corpora = results.overview.corpora
    named = listed([escape(corpus.name) + cited.cite(corpus.cites) for corpus in corpora])
    yield f"We used the {'corpora' if len(corpora) > 1 else 'corpus'} {named}."
    compared: dict[str, None] = {}
    for case in results.cases:
        names = [
            escape(case.comparison.name_of(task))
            + cited.cite(paper.LEXICONS.get(task, ()) * (not results.overview.synthetic))
            for task in case.comparison.tasks
        ]
        compared[listed(names)] = None
    yield from (f"We compared {names} on the same items." for names in compared)


def _encoders(results: Results, cited: Bibliography) -> Iterator[str]:
    local, described = folder_names(results), []
    for row in results.table("encoders").itertuples():
        name = escape(local.get(row.encoder, row.encoder))
        name += "" if row.encoder in local else cited.cite([model_source(row.encoder)])
        described.append(
            f"{name} ({counted(row.layers, 'layer')}, run in {row.precision}, a word being {_POOLINGS[row.pooling]})"
        )
    if described:
        yield f"We probed {listed(described)}, with frozen weights."


def _probes(results: Results, cited: Bibliography) -> Iterator[str]:
    training, metrics = results.overview.settings.probe, set(results.table("intervals").metric)
    if not results.has("mixes"):
        return
    yield (
        f"Following{cited.cite(['kuznetsov-gurevych-2020'], 'citet')}, a probe is one linear layer on a learned "
        "scalar mix of the outputs of the encoder's blocks, with a separate mix for each word that it reads."
    )
    losses = [
        loss for metric, loss in {"accuracy": "cross-entropy", "mse": "a smooth L1 loss"}.items() if metric in metrics
    ]
    yield (
        f"We trained it with Adam{' on ' * bool(losses)}{' or '.join(losses)} (learning rate "
        f"{training.learning_rate:g}, batches of {counted(training.batch_size, 'sentence')}) for "
        f"{counted(training.epochs, 'epoch')}, with {counted(len(results.overview.seeds), 'seed')}."
    )
    scored = "Scores are those of the best epoch on the development set. " * (
        "dev" in set(results.table("intervals").split)
    )
    yield f"{scored}A mix is summed up by its centre of gravity{cited.cite(['tenney-2019'])} at the last epoch."


def _intervals(results: Results, cited: Bibliography) -> Iterator[str]:
    if results.has("intervals"):
        yield rf"The 95\% intervals of scores and their differences come from {DRAWS:,} paired resamples of sentences."
    shifts = results.table("shifts").dropna(subset="low")
    if len(shifts):
        over = "retrainings on draws of the training data where those were run, and otherwise over seeds"
        yield (
            rf"A shift is the difference of two centres. Its 95\% interval is Student's $t$ over "
            rf"{over if 'draws' in set(shifts.interval) else 'seeds'}, and a shift below {100 * NEGLIGIBLE:g}\% of the "
            "depth counts as negligible. No interval is adjusted for multiple comparisons."
        )


def _controls(results: Results, cited: Bibliography) -> Iterator[str]:
    ran = {*results.table("scores").variant, *results.table("mixes").variant, *results.table("intervals").variant}
    phrases = [
        escape(control.method or f"the control “{control.title}”") + cited.cite(control.cites)
        for name, control in CONTROLS.items()
        if name in ran
    ]
    if phrases:
        yield f"We also trained {'; '.join(phrases[:-1])}{'; and ' * (len(phrases) > 1)}{phrases[-1]}."


def _further_studies(results: Results, cited: Bibliography) -> Iterator[str]:
    if results.has("knowledge"):
        tests = [words for test, words in _TESTS.items() if test in set(results.table("knowledge").test)]
        yield f"With all senses of a verb held out of training, we predicted {'; and '.join(tests)}."
    on_heads, on_spans = results.has("rolesets"), results.has("rolesets_spans")
    if on_heads or on_spans:
        tagged = ["heads"] * on_heads
        if on_spans:
            tagged.append(f"constituents, scored as in{cited.cite(['carreras-marquez-2005'], 'citet')}")
        yield (
            f"After{cited.cite(['zapirain-2008'], 'citet')}, we compared the role sets with a feature-based tagger of "
            f"{' and of '.join(tagged)}."
        )
