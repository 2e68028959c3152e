"""Reading and writing files."""

import contextlib
import gzip
import io
from pathlib import Path

import go3
import igraph
import inputs
import pandas as pd
from goatools.anno.gaf_reader import GafReader
from goatools.obo_parser import GODag
from goatools.semantic import TermCounts

import genenet as gn
from benchmarks.measure import SCRATCH, call, command, row


def big_gene2go(data: Path) -> Path:
    """The human rows, amid copies under other taxa, up to 1 GB."""
    header, body = gzip.decompress((data / "human/gene2go.gz").read_bytes()).split(b"\n", 1)
    with (path := SCRATCH / "gene2go").open("wb") as file:
        file.write(header)
        for taxon in range(9590, 9590 + 10**9 // len(body) + 1):
            file.write((b"\n" + body.rstrip()).replace(b"\n9606\t", b"\n%d\t" % taxon))
    return path


def main(data: Path) -> None:
    gaf, obo = str(SCRATCH / "human.gaf"), str(SCRATCH / "go.obo")  # the peers read no gzip
    for plain, name in zip((gaf, obo), inputs.GO["human"], strict=True):
        Path(plain).write_bytes(gzip.decompress((data / name).read_bytes()))
    ours = call(lambda: gn.read_annotations(gaf, ontology=obo))

    path = big_gene2go(data)
    filtered = command("inspect", path, "--taxon", "human")

    def with_pandas():
        pieces = pd.read_csv(path, sep="\t", usecols=range(5), chunksize=500_000)
        return pd.concat(piece[piece["#tax_id"] == 9606] for piece in pieces)

    rows = [
        row(
            "1 GB gene2go to one taxon, command",
            filtered,
            "pandas",
            call(with_pandas, 1).seconds,
            "500 MB",
        )
    ]
    network = gn.threshold(gn.project(ours.result))
    graph, graphml = network.to_igraph(), str(SCRATCH / "network.graphml")
    theirs = call(lambda: graph.write_graphml(str(SCRATCH / "other.graphml"))).seconds
    rows.append(
        row(
            "write human GraphML",
            call(lambda: gn.write_network(network, graphml)),
            "igraph",
            theirs,
        )
    )
    theirs = call(lambda: igraph.Graph.Read_GraphML(graphml)).seconds
    rows.append(row("read human GraphML", call(lambda: gn.read_network(graphml)), "igraph", theirs))
    table = network.to_pandas()
    theirs = call(lambda: table.to_csv(SCRATCH / "other.tsv", sep="\t", index=False)).seconds
    rows.append(
        row(
            "write human edge table",
            call(lambda: gn.write_network(network, SCRATCH / "a.tsv")),
            "pandas",
            theirs,
        )
    )
    biogrid = data / inputs.INTERACTIONS["human"]
    theirs = call(
        lambda: igraph.Graph.DataFrame(
            pd.read_csv(biogrid, sep=" "), False, use_vids=False
        ).simplify()
    ).seconds
    rows.append(
        row(
            "read BioGRID edge list",
            call(lambda: gn.read_network(biogrid)),
            "pandas, igraph",
            theirs,
        )
    )
    gasch = data / inputs.EXPRESSION["yeast"]
    theirs = call(lambda: pd.read_csv(gasch, sep="\t", index_col=0)).seconds
    rows.append(
        row("read Gasch expression", call(lambda: gn.read_expression(gasch)), "pandas", theirs)
    )

    def with_go3():
        go3.load_go_terms(obo)
        return go3.build_term_counter(go3.load_gaf(gaf))

    def with_goatools():
        with contextlib.redirect_stdout(io.StringIO()):
            terms = GODag(obo, optional_attrs={"relationship"}, prt=None)
            return TermCounts(terms, GafReader(gaf).get_id2gos_nss(), {"part_of"})

    for name, work, target in (("goatools", with_goatools, "10x"), ("GO3", with_go3, "3x")):
        rows.insert(
            0, row("human GAF and ontology, propagated", ours, name, call(work, 2).seconds, target)
        )
    inputs.show("Reading and writing", rows)
