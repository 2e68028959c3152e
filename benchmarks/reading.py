"""Reading and writing files."""

import contextlib
import gzip
import io
import shutil
from pathlib import Path

import go3
import igraph
import inputs
import pandas as pd
from goatools.anno.gaf_reader import GafReader
from goatools.obo_parser import GODag
from goatools.semantic import TermCounts
from xopen import xopen

import genenet as gn
from benchmarks.measure import SCRATCH, call, row


def big_gene2go(data: Path) -> tuple[Path, Path]:
    """The human rows, amid copies under other taxa, up to 1 GB: plain and gzipped."""
    header, body = gzip.decompress((data / "human/gene2go.gz").read_bytes()).split(b"\n", 1)
    plain, packed = SCRATCH / "gene2go", SCRATCH / "gene2go.gz"
    with plain.open("wb") as file:
        file.write(header)
        for taxon in range(9590, 9590 + 10**9 // len(body) + 1):
            file.write((b"\n" + body.rstrip()).replace(b"\n9606\t", b"\n%d\t" % taxon))
    with plain.open("rb") as source, xopen(packed, "wb", compresslevel=2, threads=0) as target:
        shutil.copyfileobj(source, target)
    return plain, packed


def one_taxon(path: Path) -> dict:
    """We also take the file's checksum and make the matrix; pandas only keeps the rows."""

    def with_pandas():
        pieces = pd.read_csv(path, sep="\t", usecols=range(5), chunksize=500_000)
        return pd.concat(piece[piece["#tax_id"] == 9606] for piece in pieces)

    ours = call(lambda: gn.read_annotations(path, taxon="human"), 2)
    return row(f"1 GB {path.name} to one taxon", ours, "pandas", call(with_pandas, 2).seconds, "2x")


def read_back(data: Path, annotations: gn.Annotations) -> list[dict]:
    """A whole run with a reference, beside igraph's reading of the run's GraphML alone."""
    folder = SCRATCH / "run"
    gn.build(annotations, reference=inputs.interactions(data, "human")).write(folder, report=False)
    graphml = str(folder / "network.graphml")

    def load():
        result = gn.load(folder)
        return result.network, result.communities

    theirs = call(lambda: igraph.Graph.Read_GraphML(graphml)).seconds
    return [
        row("read human GraphML", call(lambda: gn.read_network(graphml)), "igraph", theirs, "1x"),
        row("load human results", call(load), "igraph", theirs, "3x"),
    ]


def main(data: Path) -> None:
    gaf, obo = str(SCRATCH / "human.gaf"), str(SCRATCH / "go.obo")  # the peers read no gzip
    for plain, name in zip((gaf, obo), inputs.GO["human"], strict=True):
        Path(plain).write_bytes(gzip.decompress((data / name).read_bytes()))
    ours = call(lambda: gn.read_annotations(gaf, ontology=obo))

    rows = [one_taxon(path) for path in big_gene2go(data)]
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
    rows += read_back(data, ours.result)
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
