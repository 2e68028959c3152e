"""OScal against Ochiai and Poisson, on the three kinds of data of its paper.

python examples/oscal_study.py DATA
"""

import sys
from pathlib import Path

import inputs
import numpy as np

import genenet as gn
from genenet.evaluation.compare import steadiness

PAPER_CUTOFFS = {"ochiai": 0.141, "poisson": 2.92, "oscal-base": 2.76}


def called(scores: gn.PairScores, reference: gn.Network, cutoff: float) -> dict:
    curve = gn.evaluate(scores, reference, cutoffs=[cutoff]).curves[0]
    at = np.argmax(curve.cutoffs == cutoff)
    return {"calls": int(curve.calls[at]), "PPV": curve.ppv[at], "chance": curve.base_rate}


def main(data: Path) -> None:
    reference = inputs.interactions(data, "human")
    targets = gn.Annotations.from_pandas(inputs.chea(data)).with_background(inputs.HUMAN_GENES)
    rows = [
        {"scorer": name, "cutoff": cutoff, "all calls": len(gn.threshold(scores, cutoff=cutoff))}
        | called(scores, reference, cutoff)
        for name, cutoff in PAPER_CUTOFFS.items()
        for scores in [gn.project(targets, name)]
    ]
    inputs.show("TF targets at the paper's cutoffs", rows)

    kinds = {"TF targets": targets, "GO BP": inputs.go(data, "human", "BP")}
    kinds["partners"] = gn.Annotations.from_network(reference)
    rows = []
    for kind, annotations in kinds.items():
        for name in ("oscal", "poisson", "ochiai"):
            scores = gn.project(annotations, name)
            curve = gn.evaluate(scores, reference).curves[0]
            row = {"data": kind, "scorer": name, "AP": curve.average_precision}
            row |= {"PPV, top 1,000": curve.ppv_at(1000), "steadiness": steadiness(curve)}
            at_two = called(scores, reference, 2) if name != "ochiai" else {}
            rows.append(
                row | {f"{key} at 2": value for key, value in at_two.items() if key != "chance"}
            )
    inputs.show("All three kinds of data", rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
