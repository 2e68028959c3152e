"""How well modules match known complexes and pathways, and how quickly they are found."""

from dataclasses import replace
from pathlib import Path

import inputs
import leidenalg
import numpy as np
import pandas as pd

import genenet as gn
from benchmarks.measure import SCRATCH, call, command, row
from genenet._utils.arrays import name_hashes, overlaps
from genenet.community.naming import name_communities
from genenet.data.shuffling import shuffled_annotations
from genenet.scorers.accretion import are_complexes

SEEDS = range(3)
FIGURES = ["sets", "recall", "precision", "f1", "recall_of_large"]
QUICK_METHODS = ["leiden", "mcl", "surprise", "significance", "infomap", "label-propagation"]
CPM_RESOLUTIONS = (0.5, 1, 1.5, 2, 3, 4)


def untuned_half(known: gn.Annotations) -> gn.Annotations:
    return known.keep_terms(name_hashes(known.terms) % 2 == 1)


def matching(network: gn.Network, known: gn.Annotations, **options) -> pd.DataFrame:
    """The mean over seeds, by level."""
    runs = [gn.match_known(gn.cluster(network, seed=seed, **options), known) for seed in SEEDS]
    return pd.concat(runs).groupby("level", sort=False)[FIGURES].mean()


def best_stock(network: gn.Network, known: gn.Annotations) -> pd.DataFrame:
    bare = replace(network, annotations=None)
    rows = {name: matching(bare, known, method=name, split=False) for name in QUICK_METHODS}
    return pd.concat(rows).droplevel("level").nlargest(1, "f1")


def tuned_cpm(network: gn.Network, known: gn.Annotations) -> pd.DataFrame:
    """CPM at the resolution that does best on the half of the sets that is for tuning."""
    bare = replace(network, annotations=None)
    tuning = known.keep_terms(~known.terms.isin(untuned_half(known).terms))
    found = {one: gn.cluster(bare, method="cpm", resolution=one) for one in CPM_RESOLUTIONS}
    best = max(found, key=lambda one: gn.match_known(found[one], tuning)["f1"].iloc[0])
    judged = gn.match_known(found[best], untuned_half(known))
    return judged[FIGURES].set_axis([f"cpm at {best}"])


def complex_names(network: gn.Network, known: gn.Annotations) -> str:
    """Of the modules that match a known complex and one of GO, those named after the latter."""
    communities, annotations = gn.cluster(network), network.annotations
    found = gn.best_modules(communities, known).query("found")["module"].unique()
    go = annotations.keep_terms(are_complexes(annotations))
    module, term, d, m, n = overlaps(communities.members_matrix("module")[found - 1], go.matrix)
    matches = d / (m + n - d) >= 0.5
    names = communities.names["module"][found[module[matches]] - 1]
    is_named = pd.Series(map(str.startswith, names, go.term_names[term[matches]]))
    by_module = is_named.groupby(module[matches]).any()
    return f"{by_module.mean():.0%} of {len(by_module)}"


def accuracy(data: Path) -> None:
    for organism, path in inputs.COMPLEXES.items():
        all_sets = gn.read_sets(data / path)
        known = untuned_half(all_sets)
        for aspect in (None, "BP,MF"):
            network = gn.threshold(gn.project(inputs.go(data, organism, aspect)))
            rivals = [best_stock(network, known), tuned_cpm(network, all_sets)]
            table = pd.concat([matching(network, known), *rivals])
            inputs.show(f"{path}, from {aspect or 'all aspects'}", table.reset_index())
        annotations = inputs.go(data, organism)
        print("\nNamed as in GO:", complex_names(gn.threshold(gn.project(annotations)), known))
        noise = gn.cluster(gn.threshold(gn.project(shuffled_annotations(annotations, 99))))
        print("On shuffled annotations:", noise)

    human = gn.threshold(gn.project(inputs.go(data, "human")))
    pathways = untuned_half(gn.read_sets(data / "human/ReactomePathways.gmt"))
    pathways = pathways.keep_terms(pathways.term_sizes.between(5, 50))
    table = pd.concat([matching(human, pathways), best_stock(human, pathways)])
    inputs.show("Reactome pathways of 5 to 50 genes", table.reset_index())


def main(data: Path) -> None:
    human = gn.threshold(gn.project(inputs.go(data, "human")))
    bare, graph = replace(human, annotations=None), human.to_igraph()
    ours = call(lambda: gn.cluster(bare, split=False))
    flat = call(
        lambda: leidenalg.find_partition(
            graph, leidenalg.ModularityVertexPartition, weights="weight", seed=0
        )
    )
    rows = [row("communities", ours, "leidenalg", flat.seconds, "2x")]
    ours = call(lambda: gn.cluster(human))
    rows.append(row("with modules, their test and all names", ours))
    rows.append(
        row(
            "naming all groups",
            call(lambda: name_communities(ours.result, human.annotations)),
            target="2 s",
        )
    )
    labelled = ours.result.label(human)
    theirs = call(lambda: graph.layout_fruchterman_reingold(weights="weight"), 2).seconds
    rows.append(row("layout", call(lambda: gn.with_layout(labelled)), "igraph", theirs))

    def detours(edges):
        for edge in edges:
            without = np.ones(len(human))
            without[edge] = np.inf
            graph.distances(*graph.es[edge].tuple, weights=without.tolist())

    theirs = call(lambda: detours(range(0, len(human), 1000)), 2).seconds * 1000
    rows.append(
        row(
            "structural importance",
            call(lambda: gn.structural_importance(human)),
            "igraph, from a sample",
            theirs,
        )
    )
    gn.write_network(human, path := SCRATCH / "edges.tsv")
    rows.append(
        row("`genenet cluster`, with report", command("cluster", path, "-o", SCRATCH / "out"))
    )
    inputs.show("The default human network", rows)
    stock = [
        leidenalg.find_partition(
            graph, leidenalg.ModularityVertexPartition, weights="weight", seed=s
        )
        for s in SEEDS
    ]
    theirs = np.mean([graph.modularity(found.membership, weights="weight") for found in stock])
    own = np.mean([gn.cluster(bare, split=False, seed=seed).modularity for seed in SEEDS])
    print(f"\nModularity: {own:.4f}; leidenalg's {theirs:.4f}")

    accuracy(data)
