"""What the scalar mixes say: centres of gravity, and the anchor map."""

from itertools import product

import pandas as pd
from scipy.special import rel_entr

from probing.controls import MAIN
from probing.settings import Anchors
from probing.stats.results import typed, where
from tasks.registry import select

MIX = ["encoder", "corpus", "task", "variant", "side", "checkpoint"]
FIT = ["seed", "draw"]  # what tells the fits of one mix apart, and pairs those of two


def fit_centres(mixes: pd.DataFrame) -> pd.DataFrame:
    """One row for each mix and fit. `moved` is the share of weight that has left the uniform start."""
    mixes = mixes.assign(draw=mixes.draw.fillna(-1))
    depth = mixes.groupby([*MIX, *FIT]).layer.transform("max")
    terms = mixes.assign(centre=mixes.layer * mixes.weight, moved=(mixes.weight - 1 / depth).abs() / 2)
    return terms.groupby([*MIX, *FIT], as_index=False).agg(
        layers=("layer", "max"), centre=("centre", "sum"), moved=("moved", "sum")
    )


def centre_table(centres: pd.DataFrame) -> pd.DataFrame:
    table = centres.groupby(MIX, as_index=False).agg(
        layers=("layers", "max"),
        seeds=("seed", "size"),
        centre=("centre", "mean"),
        sd=("centre", "std"),
        lowest=("centre", "min"),
        highest=("centre", "max"),
        moved=("moved", "mean"),
    )
    return table.assign(relative_centre=table.centre / table.layers)


def anchor_table(mixes: pd.DataFrame, settings: Anchors) -> pd.DataFrame:
    """KL(target mix || anchor mix) in nats, within one seed."""
    rows = []
    for (encoder, corpus, checkpoint, seed), run in where(mixes, variant=MAIN).groupby(
        ["encoder", "corpus", "checkpoint", "seed"]
    ):
        weights = run.pivot(index=["task", "side"], columns="layer", values="weight")
        by_mix = dict(zip(weights.index, weights.to_numpy(float), strict=True))
        targets = [mix for mix in by_mix if select([mix[0]], settings.targets)]
        anchors = [mix for mix in by_mix if select([mix[0]], settings.anchors)]
        for target, anchor in product(targets, anchors):
            divergence = rel_entr(by_mix[target], by_mix[anchor]).sum()
            rows.append((encoder, corpus, checkpoint, *target, *anchor, seed, max(divergence, 0)))
    texts = ["encoder", "corpus", "checkpoint", "target", "target_side", "anchor", "anchor_side"]
    return typed(rows, texts, seed=int, kl=float)
