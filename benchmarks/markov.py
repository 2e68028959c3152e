"""Markov clustering beside the program `mcl`, which must be on the path."""

import subprocess
from functools import partial
from pathlib import Path

import igraph
import inputs
import numpy as np
import pandas as pd

import genenet as gn
from benchmarks.measure import SCRATCH, call, row
from genenet._utils.threads import thread_count, thread_limit
from genenet.community.mcl import mcl

INFLATIONS = (2, 4)
EDGES = SCRATCH / "edges.abc"
CLUSTERS = SCRATCH / "clusters.txt"


def write_edges(network: gn.Network) -> None:
    edges = pd.DataFrame({"a": network.source, "b": network.target, "weight": network.weight})
    edges.to_csv(EDGES, sep="\t", header=False, index=False)


def run_program(inflation: float, threads: int) -> None:
    words = ["mcl", EDGES, "--abc", "-I", inflation, "-te", threads, "-o", CLUSTERS]
    subprocess.run([str(word) for word in words], capture_output=True, check=True)


def program_labels(size: int) -> list[int]:
    labels = np.zeros(size, dtype=int)
    for label, line in enumerate(CLUSTERS.read_text().splitlines()):
        labels[[int(word) for word in line.split()]] = label
    return labels.tolist()


def compare(name: str, network: gn.Network, inflation: float, threads: int) -> dict:
    """The program's time includes reading the edges, which takes about a tenth of a second."""
    with thread_limit(threads):
        ours = call(partial(mcl, network, inflation), repeats=2)
    theirs = call(partial(run_program, inflation, threads), repeats=2)
    labels = program_labels(len(network.nodes))
    agreement = igraph.compare_communities(ours.result.tolist(), labels, "adjusted_rand")
    target = "2x" if name == "human" else ""
    timing = row(name, ours, "mcl", theirs.seconds, target)
    return timing | {"inflation": inflation, "threads": threads, "ARI": agreement}


def main(data: Path) -> None:
    networks = {
        organism: gn.threshold(gn.project(inputs.go(data, organism)))
        for organism in ("yeast", "human")
    }
    rows = []
    for name, whole in networks.items():
        network = whole.without_isolated()  # the program never sees them
        write_edges(network)
        rows += [compare(name, network, inflation, thread_count(None)) for inflation in INFLATIONS]
    inputs.show("Markov clustering", rows)
