"""Cut the example data from the published files.

    python cut.py goa_human.gaf.gz go.obo.gz ipi_pairs.tsv.gz

Every gene and every term stays. What goes: repeats of a gene and term, and the columns and tags
that genenet does not read. A gene's name and synonyms stand on its first row only.
"""

import gzip
import sys
from pathlib import Path

import genenet as gn

HERE = Path(__file__).parent
HEADER_TAGS = ("format-version:", "data-version:")
TERM_TAGS = (
    "id:",
    "name:",
    "namespace:",
    "alt_id:",
    "is_a:",
    "relationship: part_of",
    "is_obsolete:",
    "replaced_by:",
)


def save(name: str, lines: list[str]) -> None:
    (HERE / name).write_bytes(gzip.compress("\n".join([*lines, ""]).encode(), mtime=0))


def cut_annotations(path: str) -> None:
    lines = gzip.decompress(Path(path).read_bytes()).decode().splitlines()
    kept = [line for line in lines if line.startswith(("!gaf-version", "!Generated"))]
    rows: dict[tuple[str, str, str, tuple[bool, str]], list[str]] = {}
    named = set()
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


def cut_ontology(path: str) -> None:
    header, *stanzas = gzip.decompress(Path(path).read_bytes()).decode().split("\n\n")
    kept = [line for line in header.splitlines() if line.startswith(HEADER_TAGS)]
    for stanza in stanzas:
        if stanza.startswith("[Term]"):
            lines = [line for line in stanza.splitlines() if line.startswith(TERM_TAGS)]
            without_comments = [line.split(" ! ")[0] for line in lines]
            kept += ["", "[Term]", *without_comments]
    save("go.obo.gz", kept)


def cut_interactions(path: str) -> None:
    pairs = gn.read_network(path).to_pandas()
    save("interactions.tsv.gz", ["gene_a\tgene_b", *(pairs["source"] + "\t" + pairs["target"])])


if __name__ == "__main__":
    annotations, ontology, interactions = sys.argv[1:]
    cut_annotations(annotations)
    cut_ontology(ontology)
    cut_interactions(interactions)
