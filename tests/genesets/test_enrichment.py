import made
import numpy as np
import pytest
from scipy import stats

import genenet as gn


def test_against_fisher_and_scipy():
    annotations, _ = made.planted()
    listed, universe = (
        [*annotations.genes[:20], "unknown", annotations.genes[-1]],
        annotations.genes[:200],
    )
    found = gn.enrich(listed, annotations, universe=universe)
    sets = annotations.to_pandas().query("gene in @universe").groupby("term")["gene"].agg(set)
    overlap = sets.map(lambda genes: len(genes & set(listed)))
    p = [
        stats.fisher_exact([[d, 20 - d], [len(s) - d, 180 - len(s) + d]], "greater").pvalue
        for d, s in zip(overlap, sets, strict=True)
    ]
    table = found.table.set_index("term").sort_index()
    np.testing.assert_allclose(table["p"], np.array(p)[overlap > 0])
    np.testing.assert_allclose(table["fdr"], stats.false_discovery_control(p)[overlap > 0])
    assert table[["list_size", "background"]].drop_duplicates().to_numpy().tolist() == [[20, 200]]
    assert "dropped 1 listed genes" in str(found)
    assert gn.enrich(listed, annotations, rank_by="oscal").table["oscal"].is_monotonic_decreasing


def test_a_list_outside_the_background():
    annotations, _ = made.planted()
    with pytest.raises(gn.InputError, match="background"):
        gn.enrich(annotations.genes[:5], annotations, universe=annotations.genes[5:])
