"""The probe's score beside its controls'."""

from collections.abc import Iterator
from functools import partial

from probing.controls import MAIN, variants
from probing.report.figures.forest import forest_figure
from probing.report.figures.style import group_looks
from probing.report.parts import Plot
from probing.report.scoring import one_metric, quoted, score_name
from probing.stats.names import slug
from probing.stats.results import Results

_CAPTION = (
    "The probe, its controls and the baselines that use no encoder. Lines are 95% intervals over sentences. A control "
    "that changes the labels is scored on its own."
)


def plots(results: Results) -> Iterator[Plot]:
    names = {variant: title for variant, (title, _) in variants().items()}
    for encoder, corpus in results.pairs():
        scores = results.table("intervals", encoder=encoder, corpus=corpus.name)
        for group, tasks in results.task_groups(corpus.name, scores.task[scores.variant != MAIN]).items():
            data = one_metric(quoted(scores[scores.task.isin(tasks)]))
            looks = group_looks(results, corpus.name, group, tasks)
            draw = partial(forest_figure, by="variant", names=names, value="value", looks=looks, label=score_name(data))
            title = f"Scores beside the controls, {group}: {results.describe(encoder, corpus.name)}"
            yield Plot(
                slug("controls", results.encoder_names[encoder], corpus.name, group), title, _CAPTION, data, draw
            )
