"""Co-expression: CLR beside its matrix product, Pearson beside NumPy, and single cells."""

from pathlib import Path

import inputs
import numpy as np
import pandas as pd

import genenet as gn
from benchmarks.measure import SCRATCH, call, command, row
from genenet.scorers.coexpression import BINS, METHODS

BULK = 2000, 1000  # genes by samples
SINGLE_CELLS = 400, 20_000  # the target is 2,000 by 50,000 in 3 GB, which takes minutes
MODULE_GENES = 20
STRIP_ROWS = 2000  # of the float32 product, which is too large to hold


def float32_pass(genes: int, samples: int) -> float:
    """The seconds for the upper half of CLR's product: genes times bins, by samples, squared."""
    weights = np.random.default_rng(0).random((genes * BINS, samples), dtype=np.float32)

    def product():
        for top in range(0, len(weights), STRIP_ROWS):
            weights[top : top + STRIP_ROWS] @ weights[top:].T

    return call(product, 2).seconds


def numpy_best(values: np.ndarray) -> np.ndarray:
    """Each gene's ten best partners by Pearson's r, and itself."""
    return np.argpartition(np.corrcoef(values), -11, axis=1)[:, -11:]


def beside_peers(name: str, expression: gn.Expression) -> list[dict]:
    clr = call(lambda: gn.threshold(gn.coexpress(expression)), 2)
    one_pass = float32_pass(*expression.values.shape)
    pearson = call(lambda: gn.threshold(gn.coexpress(expression, "pearson")))
    by_numpy = call(lambda: numpy_best(expression.values)).seconds
    return [
        row(f"CLR on {name}, 10 best", clr, "its float32 product, upper half", one_pass, "1x"),
        row(f"Pearson on {name}, 10 best", pearson, "numpy.corrcoef", by_numpy, "2x"),
    ]


def module_activity(genes: int, samples: int, random: np.random.Generator) -> np.ndarray:
    """Genes by samples. Each run of `MODULE_GENES` genes follows one hidden factor."""
    return random.normal(size=(genes // MODULE_GENES, samples)).repeat(MODULE_GENES, axis=0)


def named(values: np.ndarray) -> pd.DataFrame:
    genes, samples = values.shape
    rows = [f"G{gene}" for gene in range(genes)]
    return pd.DataFrame(values, rows, [f"S{sample}" for sample in range(samples)], copy=False)


def bulk(genes: int, samples: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    activity = module_activity(genes, samples, random)
    return named((activity + random.normal(size=activity.shape)).round(3))


def single_cells(genes: int, cells: int) -> pd.DataFrame:
    """Logarithms of counts that are scaled by each cell's depth. About nine in ten are 0."""
    random = np.random.default_rng(0)
    depth = random.lognormal(0, 0.4, cells)
    values = np.exp(0.7 * module_activity(genes, cells, random))
    for gene in values:
        level = random.lognormal(-2.7, 0.8)
        gene[:] = np.log1p(random.poisson(level * gene * depth) / depth).round(3)
    return named(values)


def share_in_modules(folder: Path) -> float:
    """The share of a run's edges that join two genes of one planted module."""
    edges = gn.read_network(folder).to_pandas()
    modules = [edges[end].str[1:].astype(int) // MODULE_GENES for end in ("source", "target")]
    return (modules[0] == modules[1]).mean()


def whole_commands(name: str, table: pd.DataFrame, methods: tuple[str, ...]) -> list[dict]:
    """From the text file to the report, with the module test's shuffled data."""
    path = SCRATCH / "expression.csv"
    table.to_csv(path)
    chance = (MODULE_GENES - 1) / (len(table) - 1)
    rows = []
    for method in methods:
        folder = SCRATCH / f"{name} {method}"
        run = command("coexpress", path, "--method", method, "-o", folder, repeats=1)
        found = {"edges in modules": share_in_modules(folder), "by chance": chance}
        figures = {"seconds": run.seconds, "MB": round(run.megabytes)}
        rows.append({"data": name, "method": method} | figures | found)
    return rows


def main(data: Path) -> None:
    bulk_name = "{:,} genes by {:,} samples".format(*BULK)
    rows = beside_peers("Gasch", gn.read_expression(data / inputs.EXPRESSION["yeast"]))
    rows += beside_peers(bulk_name, gn.Expression.from_pandas(bulk(*BULK)))
    inputs.show("Co-expression", rows)

    cells_name = "{:,} genes by {:,} cells".format(*SINGLE_CELLS)
    rows = whole_commands(bulk_name, bulk(*BULK), ("clr",))
    rows += whole_commands(cells_name, single_cells(*SINGLE_CELLS), METHODS)
    inputs.show("`genenet coexpress -o FOLDER`", rows)
