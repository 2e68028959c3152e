"""Communities of the term network against the ontology's branches, and both in cancer signatures.

python examples/term_communities.py DATA
"""

import sys
from pathlib import Path

import inputs
import numpy as np
import pandas as pd

import genenet as gn


def branches(annotations: gn.Annotations) -> pd.DataFrame:
    """Each term with the children of the root that it lies under, the smallest first."""
    ontology = annotations.ontology
    above = ontology.ancestors(ontology.terms.get_indexer(annotations.terms)).tocoo()
    under_root = ontology.depths[above.col] == 1
    table = pd.DataFrame(
        {"term": annotations.terms[above.row], "group": ontology.terms[above.col]}
    )[under_root]
    return table.assign(size=table.groupby("group")["term"].transform("size")).sort_values("size")


def best_enrichment(
    annotations: gn.Annotations, groups: pd.DataFrame, signatures: pd.Series
) -> np.ndarray:
    """For each signature, -log10 p of its best group. A group has the genes of its terms."""
    genes = annotations.to_pandas(direct=True).merge(groups, on="term")
    sets = gn.Annotations.from_pandas(genes, gene="gene", term="group")
    return np.array([-gn.enrich(members, sets).table["log10_p"].min() for members in signatures])


def main(data: Path) -> None:
    annotations = inputs.go(data, "human", "BP")
    found = gn.cluster(gn.threshold(gn.project(annotations, nodes="terms")), split=False)
    tree = branches(annotations)
    agreement = gn.compare_partitions(
        found, tree.drop_duplicates("term").set_index("term")["group"]
    )
    counts = {"communities": found.count(), "branches": tree["group"].nunique()}
    inputs.show("Human BP terms", [counts | {k: agreement[k] for k in ("ari", "nmi", "jaccard")}])

    cancer = gn.read_annotations(data / "human/c6.all.v7.0.symbols.gmt").to_pandas()
    signatures = cancer.groupby("term")["gene"].agg(list)
    communities = pd.DataFrame({"term": found.nodes, "group": found.labels()})
    shuffled = communities.assign(group=np.random.default_rng(0).permutation(found.labels()))
    kinds = {"branches": tree, "communities": communities, "shuffled communities": shuffled}
    best = {
        name: best_enrichment(annotations, groups, signatures) for name, groups in kinds.items()
    }
    rows = [
        {"groups": name, "median best -log10 p": np.median(values)}
        | {
            "signatures at Bonferroni 0.05": int(
                (values > np.log10(kinds[name]["group"].nunique() / 0.05)).sum()
            )
        }
        | {"signatures above the branches": int((values > best["branches"]).sum())}
        for name, values in best.items()
    ]
    inputs.show(f"{len(signatures)} cancer signatures", rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
