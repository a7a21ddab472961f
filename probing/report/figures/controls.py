"""The probe beside its controls: the shift of the predicate's mix, and accuracy."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from probing.report.figures.forest import forest, legend_above, mark_no_shift
from probing.report.figures.style import column_figure, task_looks
from probing.report.parts import Plot, Skipped
from probing.stats.mixes import NEGLIGIBLE
from probing.stats.names import ROLE_TASKS, slug
from probing.stats.results import Results, where
from probing.stats.verdicts import VARIANT_NAMES, predicate_shifts
from tasks.comparisons import BUILT_IN_COMPARISONS

_SHIFT_CAPTION = (
    "How far the centre of the predicate's mix lies from PropBank's at the last epoch, for the probe and under each "
    "control. Left of zero, the probe reads lower layers. Lines are 95% intervals over seeds, and shifts in the grey "
    "band count as negligible. The random groups are PropBank's roles, split into as many labels as the formalism has."
)
_ACCURACY_CAPTION = (
    "Dev accuracy of the role probes, their controls and the baselines that use no encoder. Lines are 95% intervals "
    "over sentences. The random groups and the control task have labels of their own."
)


def shift_plots(results: Results) -> Iterator[Plot | Skipped]:
    for encoder, corpus in results.pairs():
        title = f"Shift of the predicate's mix: {results.describe(encoder, corpus.name)}"
        data = where(predicate_shifts(results.table("shifts")), encoder=encoder, corpus=corpus.name)
        if data.empty:
            yield Skipped(title, "it needs role.pb and another role task")
        else:
            name = slug("shifts", results.encoder_names[encoder], corpus.name)
            yield Plot(name, title, _SHIFT_CAPTION, data, draw_shifts)


def accuracy_plots(results: Results) -> Iterator[Plot | Skipped]:
    for encoder, corpus in results.pairs():
        title = f"Accuracy beside the controls: {results.describe(encoder, corpus.name)}"
        data = results.table("intervals", encoder=encoder, corpus=corpus.name, split="dev", metric="accuracy")
        data = data[data.task.isin(ROLE_TASKS) & data.variant.isin(VARIANT_NAMES)]
        if data.variant.nunique() < 2:
            yield Skipped(title, "no control was run on a role task")
        else:
            name = slug("controls", results.encoder_names[encoder], corpus.name)
            yield Plot(name, title, _ACCURACY_CAPTION, data, draw_accuracy)


def draw_shifts(data: pd.DataFrame) -> Figure:
    figure = _by_variant(data, "difference", "centre less PropBank's, in layers")
    mark_no_shift(figure.axes[0], NEGLIGIBLE * data.layers.max())
    return figure


def draw_accuracy(data: pd.DataFrame) -> Figure:
    return _by_variant(data, "value", "dev accuracy")


def _by_variant(data: pd.DataFrame, value: str, label: str) -> Figure:
    names = {variant: name for variant, name in VARIANT_NAMES.items() if variant in set(data.variant)}
    figure, grid = column_figure(0.6 + 0.25 * len(names))
    forest(
        grid[0, 0], data[data.variant.isin(names)], "variant", names, value, task_looks(BUILT_IN_COMPARISONS["roles"])
    )
    grid[0, 0].set_xlabel(label)
    legend_above(figure, grid[0, 0])
    return figure
