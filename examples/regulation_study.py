"""Annotations, CLR and the two together against known regulation.

python examples/regulation_study.py DATA
"""

import sys
from pathlib import Path

import inputs
import numpy as np
import pandas as pd

import genenet as gn


def load(data: Path, organism: str) -> tuple[dict[str, gn.PairScores], pd.DataFrame]:
    """The three scores and the known pairs, on the genes that all have, under one kind of name."""
    annotations = inputs.go(data, organism)

    def symbols(names: pd.Index) -> np.ndarray:
        return np.append(annotations.genes, "")[
            gn.match_names(names, annotations.gene_data).positions
        ]

    table = gn.read_expression(data / inputs.EXPRESSION[organism]).to_pandas()
    clr = gn.coexpress(table.set_axis(symbols(table.index)))
    known = gn.read_pairs(data / inputs.REGULATION[organism]).apply(symbols)
    known = known[known.isin(list(clr.nodes)).all(axis=1) & (known["source"] != known["target"])]
    sources = {"annotations": gn.project(annotations, "glass", genes=clr.nodes), "clr": clr}
    return sources | {"together": gn.combine(sources).scores}, known


def true_calls(scores: gn.PairScores, known: gn.Network, regulators: pd.Series) -> set:
    """The true ones among the best regulator-gene pairs, calling as many as are known."""
    pairs = scores.select(known.nodes).select(regulators, around=True)
    called, true = (
        x.to_pandas()[["source", "target"]]
        for x in (gn.threshold(pairs, top_edges=len(known)), known)
    )
    return set(called.merge(true).itertuples(index=False))


def main(data: Path) -> None:
    accuracy, overlap, importance = [], [], []
    for organism in inputs.REGULATION:
        scores, pairs = load(data, organism)
        known = gn.Network.from_pandas(pairs)
        for name, these in scores.items():
            found = gn.evaluate(these, known, regulators=True)
            row = {"AP": found.average_precision, "chance": found.base_rate, "best F": found.best_f}
            accuracy.append({"organism": organism, "score": name} | row)
        a, b = (true_calls(scores[name], known, pairs["source"]) for name in ("annotations", "clr"))
        row = {
            "calls": len(known),
            "true, annotations": len(a),
            "true, CLR": len(b),
            "in both": len(a & b),
        }
        overlap.append(
            {"organism": organism} | row | {"expected in both": len(a) * len(b) / len(known)}
        )
        weight = scores["annotations"].pairs(known.nodes[known.source], known.nodes[known.target])
        steps = gn.structural_importance(known)
        for name, rows in {
            "top tenth": weight > np.quantile(weight, 0.9),
            "all": weight >= 0,
        }.items():
            row = {
                "mean detour": steps[rows & np.isfinite(steps)].mean(),
                "bridges": np.isinf(steps[rows]).mean(),
            }
            importance.append({"organism": organism, "known edges, by GO score": name} | row)
    inputs.show("Regulators by genes", accuracy)
    inputs.show("Overlap of the true positives", overlap)
    inputs.show("Structural importance in the known network", importance)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
