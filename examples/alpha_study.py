"""How well GO alone finds regulatory pairs as glass's alpha grows, beside Resnik and kappa.

python examples/alpha_study.py DATA
"""

import sys
from pathlib import Path

import inputs
import pandas as pd

import genenet as gn

SCORERS = ["glass:alpha=0,0.5,1,2,5,10,50", "resnik:average", "resnik", "kappa"]


def main(data: Path) -> None:
    columns = {}
    for organism, path in inputs.REGULATION.items():
        found = gn.compare(
            inputs.go(data, organism), gn.read_network(data / path), SCORERS, regulators=True
        )
        rate = found.evaluation.base_rate
        for figure, chance in {"best_f": 2 * rate / (1 + rate), "average_precision": rate}.items():
            values = found.metrics.set_index("scorer")[figure]
            columns[f"{organism} {figure}"] = pd.concat([values, pd.Series({"chance": chance})])
    inputs.show("Regulators by genes", pd.DataFrame(columns).reset_index(names="scorer"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
