"""How often the 95% intervals of `compare` hold the truth.

A real genome is the population. Each trial draws a tenth of its genes, and asks whether the
intervals from those genes hold the figure of the whole genome. The PPV of a fixed number of pairs
depends on the number of genes, so its truth is the mean over the trials.
"""

from pathlib import Path

import inputs
import numpy as np
import pandas as pd

import genenet as gn

TRIALS = 200
SHARE_OF_GENES = 0.1
SCORERS = ("accretion", "oscal", "glass")
TOP = 100


def coverage(annotations: gn.Annotations, reference: gn.Network) -> pd.DataFrame:
    def intervals(genes: np.ndarray | None) -> pd.DataFrame:
        table = gn.compare(annotations, reference, SCORERS, genes=genes, calls=TOP).intervals
        return table[table["scorer"].isin(SCORERS)]

    random = np.random.default_rng(1)
    size = int(SHARE_OF_GENES * len(annotations.genes))
    draws = (random.choice(annotations.genes, size, replace=False) for _ in range(TRIALS))
    trials = pd.concat(map(intervals, draws), ignore_index=True)
    truth = intervals(None).set_index(["figure", "scorer"])["value"]
    truth[f"ppv_at_{TOP}"] = (
        trials.groupby(["figure", "scorer"], sort=False)["value"].mean()[f"ppv_at_{TOP}"].to_numpy()
    )

    own = truth[pd.MultiIndex.from_frame(trials[["figure", "scorer"]])].to_numpy()
    of_best = truth[pd.MultiIndex.from_frame(trials[["figure", "best"]])].to_numpy()
    gap = own - of_best
    trials["covered"] = (trials["low"] <= own) & (own <= trials["high"])
    holds_gap = (trials["difference_low"] <= gap) & (gap <= trials["difference_high"])
    trials["difference covered"] = holds_gap.astype(float).where(trials["scorer"] != trials["best"])
    shares = trials.groupby("figure", sort=False)[["covered", "difference covered"]].mean()
    return shares.reset_index()


def main(data: Path) -> None:
    for organism in ("yeast", "human"):
        table = coverage(inputs.go(data, organism), inputs.interactions(data, organism))
        inputs.show(f"Coverage, {organism}", table)
