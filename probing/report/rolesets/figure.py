"""How much F1 each role set loses under each setting."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from probing.report.figures.forest import forest, legend_above, mark_no_shift
from probing.report.figures.style import column_figure, looks_of
from probing.report.parts import Plot, Skipped
from probing.report.rolesets.findings import LOSSES, all_findings
from probing.stats.results import Results, where
from probing.tagger.differences import DROPS
from probing.tagger.role_sets import NAMES

_CAPTION = (
    "The F1 that the tagger loses in each setting, against the setting named below it. Further right is less robust. "
    "Lines are 95% bootstrap intervals over sentences, and over verbs for unseen verbs. Within a plot, all role sets "
    "are scored on the same propositions. In a shuffled one, each roleset has the roles of another."
)


def plots(results: Results) -> Iterator[Plot | Skipped]:
    for findings in all_findings(results):
        if len(findings.formalisms) == 1:
            continue
        covering = NAMES[findings.formalisms[-1]]
        title = f"Drop in F1, on the verbs that {covering} covers: {findings.corpus}, {findings.kind}"
        drops = where(findings.differences, kind="drop", scope="all")
        data = drops[drops.setting.isin(LOSSES)].reset_index(drop=True)
        if not data.empty:
            yield Plot(findings.file_stem(findings.corpus, findings.comparison), title, _CAPTION, data, draw_drops)
        elif findings.scores.empty:
            yield Skipped(title, str(findings.text("skipped")))
        else:
            yield Skipped(title, "no setting was run together with the one that it drops from")


def draw_drops(data: pd.DataFrame) -> Figure:
    names = {setting: setting for setting in LOSSES if setting in set(data.setting)}
    figure, grid = column_figure(0.6 + 0.36 * len(names))
    axes = grid[0, 0]
    forest(axes, data, "setting", names, "difference", looks_of(NAMES), series="formalism")
    axes.set_yticklabels([f"{setting}\nfrom {DROPS[setting]}" for setting in names])
    mark_no_shift(axes, 0)
    axes.set_xlabel("drop in F1")
    legend_above(figure, axes)
    return figure
