"""Cut the example data from the published files.

    python cut.py goa_human.gaf.gz go.obo.gz ipi_pairs.tsv.gz

Every gene stays. What goes: repeats of a gene and term, the columns that genenet does not read,
and the terms that no gene carries. A gene's name and synonyms stand on its first row only.
"""

import gzip
import sys
from pathlib import Path

import genenet as gn

HERE = Path(__file__).parent
TAGS = ("id:", "name:", "namespace:", "alt_id:", "is_a:", "relationship: part_of")


def save(name: str, lines: list[str]) -> None:
    (HERE / name).write_bytes(gzip.compress("\n".join([*lines, ""]).encode(), mtime=0))


def cut_annotations(path: str) -> set[str]:
    lines = gzip.decompress(Path(path).read_bytes()).decode().splitlines()
    kept = [line for line in lines if line.startswith(("!gaf-version", "!Generated"))]
    rows, named = {}, set()
    for cells in (line.split("\t") for line in lines if not line.startswith("!")):
        # Rows that the default filters drop stay apart, so that the example shows them.
        fate = "NOT" in cells[3], cells[6] if cells[6] in ("ND", "IPI") else ""
        rows.setdefault((cells[2], cells[1], cells[4], fate), cells)
    for key in sorted(rows):
        cells = rows[key]
        unused = [5, 7, 13, 14, 15, 16, *([9, 10] if key[:2] in named else [])]
        kept.append("\t".join("" if at in unused else cell for at, cell in enumerate(cells)))
        named.add(key[:2])
    save("human.gaf.gz", kept)
    return {key[2] for key in rows}


def cut_ontology(path: str, used: set[str]) -> None:
    ontology = gn.read_ontology(path)
    places = ontology.locate(ontology.terms[ontology.terms.isin(used)])[0]
    wanted = set(ontology.terms[ontology.ancestors(places).indices])
    kept = ["format-version: 1.2", f"data-version: {ontology.release}"]
    for stanza in gzip.decompress(Path(path).read_bytes()).decode().split("\n\n"):
        lines = [line.split(" ! ")[0] for line in stanza.splitlines() if line.startswith(TAGS)]
        if stanza.startswith("[Term]") and lines[0].split()[1] in wanted:
            links = ("is_a", "relationship")
            lines = [x for x in lines if not x.startswith(links) or x.split()[-1] in wanted]
            kept += ["", "[Term]", *lines]
    save("go.obo.gz", kept)


def cut_interactions(path: str) -> None:
    pairs = gn.read_network(path).to_pandas()
    save("interactions.tsv.gz", ["gene_a\tgene_b", *(pairs["source"] + "\t" + pairs["target"])])


if __name__ == "__main__":
    annotations, ontology, interactions = sys.argv[1:]
    cut_ontology(ontology, cut_annotations(annotations))
    cut_interactions(interactions)
