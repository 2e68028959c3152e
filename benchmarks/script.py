"""The job of `genenet project --scorer ochiai`, as a good script of other libraries does it.

    python benchmarks/script.py ANNOTATIONS OUTPUT TOP_K [ONTOLOGY [ASPECT]]

It is the peer of the whole command, so it imports nothing of genenet.
"""

import gzip
import os
import re
import sys

import numpy as np
import pandas as pd
import similaripy
from scipy import sparse

CORES = len(os.sched_getaffinity(0))


def best_partners(matrix: sparse.csr_matrix, k: int) -> sparse.coo_matrix:
    """Each row's k best by cosine, as the upper triangle of an undirected network."""
    # One more than k, since a row finds itself too.
    best = similaripy.cosine(
        matrix.astype(np.float32), k=k + 1, num_threads=CORES, format_output="csr", verbose=False
    )
    return sparse.triu(best.maximum(best.T), 1).tocoo()


def ancestors(path: str) -> tuple[pd.Index, sparse.csr_matrix]:
    with gzip.open(path, "rt") as file:
        stanzas = file.read().split("\n[Typedef]")[0].split("\n[Term]\nid: ")[1:]
    terms = pd.Index([stanza[:10] for stanza in stanzas])
    aspects = pd.factorize(np.array([s[s.index("\nnamespace: ") + 12] for s in stanzas]))[0]
    link = re.compile(r"\n(?:is_a: |relationship: part_of )(GO:\d+)")
    children, parents = zip(
        *((at, p) for at, s in enumerate(stanzas) for p in link.findall(s)), strict=True
    )
    children, parents = np.array(children), terms.get_indexer(parents)
    same = aspects[children] == aspects[parents]
    cells = (np.ones(same.sum(), dtype=bool), (children[same], parents[same]))
    above = sparse.csr_matrix(cells, (len(terms),) * 2) + sparse.eye(len(terms), dtype=bool)
    while (further := above @ above).nnz > above.nnz:
        above = further
    return terms, above


def main(path: str, output: str, k: str, ontology: str = "", aspect: str = "") -> None:
    import igraph

    if ontology:
        rows = pd.read_csv(
            path,
            sep="\t",
            comment="!",
            header=None,
            usecols=[2, 3, 4, 6, 8, 9],
            dtype="category",
            quoting=3,
        )
        rows = rows[~rows[3].str.contains("NOT", na=False) & ~rows[6].isin(["ND", "IPI"])]
        rows = rows[rows[8] == aspect[-1]] if aspect else rows
        terms, above = ancestors(ontology)
        columns = terms.get_indexer(rows[4])
        rows, columns = rows[columns >= 0], columns[columns >= 0]
        genes, names = pd.factorize(rows[2])
        matrix = (
            sparse.csr_matrix(
                (np.ones(len(genes), dtype=bool), (genes, columns)), (len(names), len(terms))
            )
            @ above
        )
        nodes = {"description": rows.drop_duplicates(2)[9].astype(str).tolist()}
    else:
        rows = pd.read_csv(path, sep="\t", engine="pyarrow")
        (genes, names), (columns, _), nodes = (
            pd.factorize(rows.iloc[:, 0]),
            pd.factorize(rows.iloc[:, 1]),
            {},
        )
        matrix = sparse.csr_matrix((np.ones(len(genes), dtype=bool), (genes, columns)))
    edges = best_partners(matrix, int(k))
    ends = list(zip(edges.row.tolist(), edges.col.tolist(), strict=True))
    nodes["name"] = list(map(str, names))
    graph = igraph.Graph(
        len(names), ends, vertex_attrs=nodes, edge_attrs={"weight": edges.data.tolist()}
    )
    graph.write_graphml(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
