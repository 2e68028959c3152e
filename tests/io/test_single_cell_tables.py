"""Tables with more columns than a preview splits, and a header that fills the file's head."""

import csv

import numpy as np
import pandas as pd
import pytest

import genenet as gn

WRITERS = {
    "csv": lambda table: table.to_csv(),
    "tsv": lambda table: table.to_csv(sep="\t", index_label="gene"),
    "R": lambda table: table.to_csv(sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC),
    "remarks at the end": lambda table: table.assign(length=2512, note="a, b").to_csv(),
    "GCT": lambda table: (
        "#1.2\n{}\t{}\n".format(*table.shape)
        + table.set_index(table.index.rename("Description"), append=True).to_csv(sep="\t")
    ),
}


@pytest.mark.parametrize("cells", [5001, 14_000])
@pytest.mark.parametrize("style", WRITERS)
def test_every_cell_is_read(style, cells, tmp_path):
    counts = np.random.default_rng(0).poisson(0.1, size=(5, cells))
    barcodes = [f"AAACCTGAGCTA{cell:05}-1" for cell in range(cells)]
    table = pd.DataFrame(counts, ["ACTB", "CD4", "CD8A", "LYZ", "MS4A1"], barcodes)
    path = tmp_path / "cells.txt"
    path.write_text(WRITERS[style](table))
    expression = gn.read_expression(path)
    assert expression.genes.tolist() == table.index.tolist()
    assert expression.samples.tolist() == barcodes
    assert (expression.values == counts).all()
