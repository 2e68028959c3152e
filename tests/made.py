"""Made-up inputs for the tests."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

import genenet as gn

ROOT = Path(__file__).parents[1]
DATA = ROOT / "examples" / "data"
OBO = """format-version: 1.2
data-version: releases/2021-03-01

[Term]
id: GO:0000001
name: process
namespace: biological_process

[Term]
id: GO:0000002
name: repair
namespace: biological_process
alt_id: GO:0000012
is_a: GO:0000001 ! process

[Term]
id: GO:0000003
name: repair\\, quick {source="x"} ! a comment
namespace: biological_process
def: "Made up." []
is_a: GO:0000002 {source="y"} ! repair
relationship: part_of GO:0000004 ! cycle
relationship: regulates GO:0000005
relationship: has_part GO:0000005
relationship: part_of GO:0000007 ! another aspect

[Term]
id: GO:0000004
name: cycle
namespace: biological_process
is_a: GO:0000001

[Term]
id: GO:0000005
name: growth
namespace: biological_process
is_a: GO:0000001

[Term]
id: GO:0000006
name: component
namespace: cellular_component

[Term]
id: GO:0000007
name: nucleus
namespace: cellular_component
is_a: GO:0000006

[Term]
id: GO:0000008
name: old growth
namespace: biological_process
is_obsolete: true
replaced_by: GO:0000005

[Term]
id: GO:0000009
name: old and split
namespace: biological_process
is_obsolete: true
replaced_by: GO:0000004
replaced_by: GO:0000005

[Typedef]
id: part_of
is_a: overlaps
"""


def gaf_row(
    gene,
    term,
    qualifier="",
    evidence="IDA",
    kind="protein",
    taxon="taxon:9606",
    name="",
    synonyms="",
):
    aspect = "C" if term in (6, 7) else "P"
    cells = ["DB", f"ID{gene}", gene, qualifier, f"GO:{term:07}", "PMID:1", evidence, "", aspect]
    return "\t".join([*cells, name, synonyms, kind, taxon, "20200101", "DB", "", ""]) + "\n"


def gaf(*rows):
    return "!gaf-version: 2.2\n!date-generated: 2020-02-02\n" + "".join(rows)


def annotations(pairs, **options):
    return gn.Annotations.from_pandas(pd.DataFrame(list(pairs)), **options)


def network(edges, nodes=None):
    table = pd.DataFrame(list(edges))
    return gn.Network.from_pandas(
        table.set_axis(["source", "target", "weight"][: table.shape[1]], axis=1), nodes=nodes
    )


def random_annotations(seed=0, genes=60, terms=200, density=1.0):
    """Term sizes from one gene to nearly all, and some genes with identical terms."""
    random = np.random.default_rng(seed)
    matrix = random.random((genes, terms)) < density * 0.9 / np.arange(1, terms + 1) ** 0.7
    matrix[1:5] = matrix[0]
    names = [f"g{at}" for at in range(genes)]
    return gn.Annotations.from_scipy(matrix, genes=names, terms=[f"t{at}" for at in range(terms)])


def from_matrix(matrix):
    genes, terms = matrix.shape
    return gn.Annotations.from_scipy(
        matrix, genes=[f"g{at:04}" for at in range(genes)], terms=[f"t{at}" for at in range(terms)]
    )


def null_annotations(seed, genes=150, terms=400, term_spread=1.0):
    """Independent cells. Genes differ in size and, unless `term_spread` is 0, so do terms."""
    random = np.random.default_rng(seed)
    log_odds = random.normal(-2.5, 0.5, (genes, 1)) + random.normal(0, term_spread, terms)
    return from_matrix(random.logistic(size=log_odds.shape) < log_odds)


def random_ontology(seed=0, genes=45, terms=90):
    """Annotations over two aspects, and each term's parents as {parent: relation}."""
    random = np.random.default_rng(seed)
    parents = {"T0": {}, "T1": {}}
    for term in range(2, terms):
        above = random.choice(np.arange(term % 2, term, 2), random.integers(1, 3))
        parents[f"T{term}"] = {f"T{p}": str(random.choice(["is_a", "part_of"])) for p in above}
    links = [(child, *link) for child, these in parents.items() for link in these.items()]
    ontology = gn.Ontology.from_pandas(
        pd.DataFrame({"id": list(parents), "aspect": ["x", "y"] * (terms // 2)}),
        pd.DataFrame(links, columns=["child", "parent", "relation"]),
    )
    rows = [
        (f"g{g}", f"T{t}")
        for g in range(genes)
        for t in random.integers(2, terms, random.integers(1, 6))
    ]
    return annotations(rows, ontology=ontology), parents


ROOTS = {
    "GO:0008150": "biological_process",
    "GO:0003674": "molecular_function",
    "GO:0005575": "cellular_component",
}
COMPLEX, DEVELOPMENT = "GO:0032991", "GO:0032502"
PARTS = {"biological_process": 1, "molecular_function": 1 / 3, "cellular_component": 2 / 3}


def small_go(folder, seed=0, genes=70, terms=120):
    """Annotations read from a table with evidence codes, that table, and each term's parents."""
    random = np.random.default_rng(seed)
    aspects = ROOTS | {COMPLEX: "cellular_component", DEVELOPMENT: "biological_process"}
    parents = {root: [] for root in ROOTS} | {COMPLEX: ["GO:0005575"], DEVELOPMENT: ["GO:0008150"]}
    for number in range(terms):
        aspect = list(PARTS)[number % 3]
        earlier = [term for term in aspects if aspects[term] == aspect]
        term = f"GO:1{number:06}"
        parents[term] = sorted(set(random.choice(earlier, random.integers(1, 4)).tolist()))
        aspects[term] = aspect
    ontology = gn.Ontology.from_pandas(
        pd.DataFrame(aspects.items(), columns=["id", "aspect"]),
        pd.Series(parents).explode().dropna().rename_axis("child").reset_index(name="parent"),
    )
    rows = [
        (f"g{gene:03}", term, random.choice(["IDA", "IEA", "TAS"]))
        for gene in range(genes)
        for term in random.choice(list(parents)[3:], random.integers(1, 7))
    ]
    table = pd.DataFrame(rows, columns=["gene", "term", "evidence"])
    table.to_csv(folder / "go.tsv", sep="\t", index=False)
    return gn.read_annotations(folder / "go.tsv", ontology=ontology), table, parents


def random_reference(genes, seed=0, edges=200):
    ends = np.random.default_rng(seed).choice([*genes[3:], "unknown1", "unknown2"], (edges, 2))
    return network(ends.tolist())


def planted(seed=0, groups=20, size=15):
    """Groups of genes that share terms, and interact more often than others."""
    random, count = np.random.default_rng(seed), groups * size
    group, names = np.arange(count) // size, np.array([f"G{at:03}" for at in range(count)])
    own = (group[:, None] == np.arange(6 * groups) // 6) & (
        random.random((count, 6 * groups)) < 0.6
    )
    terms = [f"term{at:03}" for at in range(own.shape[1])]
    made = gn.Annotations.from_scipy(
        own | (random.random(own.shape) < 0.03), genes=names, terms=terms
    )
    chance = np.where(group[:, None] == group, 0.4, 0.004)
    first, second = np.nonzero(np.triu(random.random(chance.shape) < chance, 1))
    return made, network(zip(names[first], names[second], strict=True))


def tied_lists():
    """Lists of pairs on a chain of genes, and the chain.

    `one` and `other` tie on closeness, as 1/3 + 1/4 = 1/2 + 1/12, but not in floating point.
    """
    chain = network((f"g{at}", f"g{at + 1}") for at in range(20))
    distances = {"far": [19, 20], "one": [3, 4], "other": [2, 12], "near": [1, 2]}
    lists = {name: network(("g0", f"g{at}") for at in ends) for name, ends in distances.items()}
    return lists, chain


def expression(genes, seed=0, samples=24, size=15):
    """Each run of `size` genes follows one signal."""
    random = np.random.default_rng(seed)
    signals = random.normal(size=(len(genes) // size + 1, samples))
    values = signals[np.arange(len(genes)) // size] + random.normal(size=(len(genes), samples))
    return pd.DataFrame(values, list(genes), [f"s{at}" for at in range(samples)])


def pairs_of(annotations, direct=True):
    return set(annotations.to_pandas(direct=direct).itertuples(index=False, name=None))


def edges_of(network):
    return {(a, b): w for a, b, w in network.to_pandas().iloc[:, :3].itertuples(index=False)}


def write_study(folder):
    """A small genome in every kind of file, with something for every option to act on."""
    random = np.random.default_rng(0)
    terms, reference = planted(groups=8)
    genes, pairs = terms.genes, terms.to_pandas()

    def save(name, table):
        gn.write_table(pd.DataFrame(table), folder / name)

    def obo(parent_of):
        stanzas = [("GO:0000001", 0, ""), ("GO:0000002", 1, "")]
        stanzas += [(f"GO:{n:07}", n % 2, f"is_a: GO:{1 + n % 2:07}") for n in range(10, 26)]
        stanzas += [(f"GO:{n:07}", n % 2, f"is_a: GO:{parent_of(n):07}") for n in range(100, 148)]
        spaces = ("biological_process", "cellular_component")
        return "".join(f"[Term]\nid: {t}\nnamespace: {spaces[a]}\n{p}\n\n" for t, a, p in stanzas)

    (folder / "go.obo").write_text(obo(lambda n: 10 + (n - 100) // 6 * 2 + n % 2))
    (folder / "flat.obo").write_text(obo(lambda n: 1 + n % 2))
    codes = random.choice(["IDA", "IDA", "IEA", "IEA", "IPI", "IGI", "ND"], len(pairs))
    rows = [
        gaf_row(gene, 100 + int(term[4:]), evidence=code)
        for gene, term, code in zip(pairs["gene"], pairs["term"], codes, strict=True)
    ]
    rows += [gaf_row(gene, term) for gene in ("RICH1", "RICH2") for term in range(100, 125)]
    rows += [gaf_row("RNA1", term, kind="ncRNA") for term in range(100, 106)]
    rows += [gaf_row(gene, 100, taxon="taxon:10090") for gene in genes[:3]]
    (folder / "go.gaf").write_text(gaf(*rows))
    save("terms.tsv", pairs)
    save("terms2.tsv", pd.concat([pairs.iloc[::2], pairs.assign(term=pairs["term"] + "b")[:9]]))
    save("noise.tsv", {"gene1": random.choice(genes, 400), "gene2": random.choice(genes, 400)})
    save("ref.tsv", reference.to_pandas()[["source", "target"]])
    save("net.tsv", gn.threshold(gn.project(terms, "poisson"), top_k=6).to_pandas())
    save("expr.tsv", expression(genes).rename_axis("gene").reset_index())
    samples = {"sample": [f"s{number}" for number in range(24)]}
    save("classes.tsv", samples | {"condition": list("ab" * 12), "batch": list("aabb" * 6)})
    save("classes2.tsv", samples | {"condition": list("aaabbb" * 4)})
    save("genes.txt", {"gene": genes[:25]})
    save("half.txt", {"gene": genes[:60]})
    save("groups.tsv", {"gene": genes, "group": [f"set{n // 30}" for n in range(len(genes))]})
    merged = zip(genes[:30], genes[:15].repeat(2), strict=True)
    (folder / "names.tsv").write_text("".join(f"{old}\tnew{new}\n" for old, new in merged))
    save("list1.tsv", [{"source": a, "target": b} for a, b in combinations(genes[:5], 2)])
    save("list2.tsv", [{"source": a, "target": b} for a, b in combinations(genes[::20], 2)])
    save("regulation.tsv", {"tf": np.repeat(genes[:5], 8), "target": random.choice(genes[:20], 40)})
    for name, width in (("articles.tsv", 6), ("articles2.tsv", 4)):
        words = [f"word{number // width}" for number in range(len(terms.terms))]
        save(name, {"article": terms.terms, "term": words})
    save("diseases.tsv", {"gene": genes[:30:5], "disease": ["flu"] * 3 + ["cold"] * 3})
    save("disease_articles.tsv", {"disease": ["flu", "cold"], "article": terms.terms[:12:6]})


def redundant_sets(seed=0):
    """1,000 genes in blocks of 40. Each block is a set, with parts of it and sets that hold it."""
    random = np.random.default_rng(seed)
    genes = [f"g{number:03}" for number in range(1000)]
    sets = {}
    for start in range(0, 1000, 40):
        block = genes[start : start + 40]
        sets[f"block {start}"] = block
        for twin in range(3):
            sets[f"block {start} part {twin}"] = random.choice(block, 18, replace=False).tolist()
            sets[f"block {start} and more {twin}"] = [*block, *random.choice(genes, 40).tolist()]
    return genes, sets
