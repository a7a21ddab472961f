"""What the scalar mixes say: centres of gravity, their shifts between formalisms, and the anchor map."""

from itertools import product

import numpy as np
import pandas as pd
from scipy.special import rel_entr, stdtrit

from probing.settings import Anchors
from probing.stats.bootstrap import CONFIDENCE
from probing.stats.names import ROLE_PAIRS
from probing.stats.results import typed, where
from tasks.registry import select

MIX = ["encoder", "corpus", "task", "variant", "side", "checkpoint"]

# Seeds can agree so closely that any difference is significant. Below this share of the depth, a shift is none.
NEGLIGIBLE = 0.02

# These variants relabel PropBank's roles, so what they are compared with is PropBank itself.
_RELABELLED = ("verb-groups", "lemma-groups")


def seed_interval(values: np.ndarray) -> tuple[float, float, float]:
    """The mean and its Student's t interval. One seed gives no interval."""
    mean, count = values.mean(), len(values)
    if count < 2:
        return mean, np.nan, np.nan
    half = stdtrit(count - 1, (1 + CONFIDENCE) / 2) * values.std(ddof=1) / np.sqrt(count)
    return mean, mean - half, mean + half


def seed_centres(mixes: pd.DataFrame) -> pd.DataFrame:
    """One row for each mix and seed. `moved` is the share of weight that has left the uniform start."""
    depth = mixes.groupby([*MIX, "seed"]).layer.transform("max")
    terms = mixes.assign(centre=mixes.layer * mixes.weight, moved=(mixes.weight - 1 / depth).abs() / 2)
    return terms.groupby([*MIX, "seed"], as_index=False).agg(
        layers=("layer", "max"), centre=("centre", "sum"), moved=("moved", "sum")
    )


def centre_table(centres: pd.DataFrame) -> pd.DataFrame:
    return centres.groupby(MIX, as_index=False).agg(
        layers=("layers", "max"),
        seeds=("seed", "size"),
        centre=("centre", "mean"),
        sd=("centre", "std"),
        lowest=("centre", "min"),
        highest=("centre", "max"),
        moved=("moved", "mean"),
    )


def shift_table(centres: pd.DataFrame) -> pd.DataFrame:
    """A role task's centre less its baseline's, paired by seed. Below zero, the task reads lower layers."""
    rows = []
    for place, mixes in centres.groupby(["encoder", "corpus", "side", "checkpoint"]):
        layers = mixes.layers.max()
        by_seed = mixes.pivot(index="seed", columns=["task", "variant"], values="centre")
        for variant, (task, baseline) in product(sorted(set(mixes.variant)), ROLE_PAIRS):
            against = "main" if variant in _RELABELLED and baseline == "role.pb" else variant
            if (task, variant) in by_seed and (baseline, against) in by_seed:
                shifts = (by_seed[task, variant] - by_seed[baseline, against]).dropna().to_numpy()
                estimate = seed_interval(shifts)
                found = finding(*estimate, layers)
                rows.append((*place, task, variant, baseline, against, found, *estimate, len(shifts), layers))
    texts = ["encoder", "corpus", "side", "checkpoint", "task", "variant", "baseline", "baseline_variant", "finding"]
    return typed(rows, texts, difference=float, low=float, high=float, seeds=int, layers=int)


def finding(shift: float, low: float, high: float, layers: int) -> str:
    """One of lower, higher, negligible, unclear and untested."""
    margin = NEGLIGIBLE * layers
    if np.isnan(low):
        return "untested"
    if abs(shift) >= margin and (high < 0 or low > 0):
        return "lower" if shift < 0 else "higher"
    return "negligible" if -margin < low and high < margin else "unclear"


def anchor_table(mixes: pd.DataFrame, settings: Anchors) -> pd.DataFrame:
    """KL(target mix || anchor mix) in nats, within one seed."""
    rows = []
    for (encoder, corpus, checkpoint, seed), run in where(mixes, variant="main").groupby(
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
