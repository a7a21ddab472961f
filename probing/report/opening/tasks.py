"""The opening of a study that compares nothing: what each probe learned, and from which layers."""

import pandas as pd

from probing.controls import MAIN, variants
from probing.report.opening.shift import UNTRAINED
from probing.report.parts import Answer
from probing.report.scoring import quoted, score_name, unitless
from probing.report.wording import METRIC_NAMES, difference, estimate, listed, number
from probing.stats.names import in_order, slug
from probing.stats.results import Results, first, where

_MOST_SHOWN = 4


def answers(results: Results) -> list[Answer]:
    pairs = ((encoder, corpus.name) for encoder, corpus in results.pairs())
    return [_answer(results, *pair) for pair in pairs if len(results.table("centres", encoder=pair[0], corpus=pair[1]))]


def _answer(results: Results, encoder: str, corpus: str) -> Answer:
    scores, contrasts, centres = (
        results.table(name, encoder=encoder, corpus=corpus, variant=MAIN)
        for name in ("intervals", "contrasts", "centres")
    )
    sentences = []
    ahead: list[str] = []
    behind: list[str] = []
    for task in in_order(centres.task):
        score = quoted(where(scores, task=task))
        text = f"{task}: no rows outside training, so no score."
        if row := first(score):
            text = f"{task}: {score_name(score)} {estimate(row.value, row.low, row.high)}."
            leads = _leads(unitless(where(contrasts, task=task)))
            if len(leads):
                each = [
                    f"{difference(lead)} over {variants()[lead.baseline_variant][0]}" for lead in leads.itertuples()
                ]
                text += f" Its lead in {METRIC_NAMES[leads.metric.iloc[0]]} is {listed(each)}."
                (ahead if (leads.low > 0).all() else behind).append(task)
        sentences.append(f"{text} {_layers(where(centres, task=task, checkpoint='last'))}")
    parts = [f"For {listed(ahead)}, the probe clearly beats every baseline and control that was run."] * bool(ahead)
    parts += [f"For {listed(behind)}, the probe is not clearly ahead of every baseline and control."] * bool(behind)
    headline = " ".join(parts) or "No baseline or control was scored, so the scores have nothing to stand against."
    short = results.encoder_names[encoder]
    shown, folded, plot = sentences[:_MOST_SHOWN], sentences[_MOST_SHOWN:], slug("figure2-mixes", short, corpus)
    return Answer(f"{corpus} · {short}", "effect" if ahead else "open", headline, shown, folded, plot=plot)


def _leads(contrasts: pd.DataFrame) -> pd.DataFrame:
    """Over what the probe should beat. A check is another way to read the same encoder."""
    nulls = [variant for variant, (_, control) in variants().items() if control.kind in ("baseline", "rival")]
    return contrasts[contrasts.baseline_variant.isin(nulls)]


def _layers(centres: pd.DataFrame) -> str:
    if centres.moved.max() < UNTRAINED:
        return "Its mix has barely left the uniform start, so it says little about layers."
    each = [number(row.centre, 1) + f" for {row.side}" * (len(centres) > 1) for row in centres.itertuples()]
    layers = centres.layers.max()
    return f"Of {layers} layers, its mix is centred on {listed(each)}; a uniform one is on {(layers + 1) / 2:g}."
