import json

import made
import pytest
from made import gaf, gaf_row

import genenet as gn

EXPECTED = {("A", "GO:0000002"), ("A", "GO:0000007"), ("B", "GO:0000002")}
GENE2GO = "#tax_id\tGeneID\tGO_ID\tEvidence\tQualifier\tGO_term\tPubMed\tCategory\n"
MD5 = "0" * 32
FORMATS = {
    "gaf 1": "".join(gaf_row(g, t)[:-3] + "\n" for g, t in [("A", 2), ("A", 7), ("B", 2)]),
    "gaf as csv": gaf(gaf_row("A", 2, name='"x, y"'), gaf_row("A", 7), gaf_row("B", 2)).replace(
        "\t", ","
    ),
    "gpad 1": "!gpa-version: 1.1\n"
    + "".join(
        f"DB\t{g}\t{q}\tGO:000000{t}\tPMID:1\tECO:0000{e}\t\t\t20200101\tDB\t\t\n"
        for g, q, t, e in [
            ("A", "enables", 2, 314),
            ("A", "part_of", 7, 501),
            ("B", "enables", 2, 314),
            ("B", "NOT|part_of", 7, 314),
            ("B", "enables", 4, 353),
        ]
    ),
    "gene2go": GENE2GO
    + "".join(
        f"9606\t{g}\tGO:000000{t}\tIDA\t{q}\tname\t-\tProcess\n"
        for g, t, q in [
            ("A", 2, "-"),
            ("A", 7, "located_in"),
            ("B", 2, "-"),
            ("B", 7, "NOT located_in"),
        ]
    ),
    "topgo": "A\tGO:0000002, GO:0000007\nB\tGO:0000002\n",
    "wide": "A\tGO:0000002\tGO:0000007\nB\tgo:0000002\n",
    "term first": "GO:0000002\tA,B\nGO:0000007\tA\n",
    "eggnog": (
        "## run\n"
        "#query\tseed_ortholog\tPreferred_name\tGOs\n"
        "A\t1.x\tabc\tGO:0000002,GO:0000007\n"
        "B\t1.y\t-\tGO:0000002\n"
        "C\t1.z\t-\t-\n"
        "## 3 queries\n"
    ),
    "interproscan": "".join(
        f"{g}\t{MD5}\t99\tPfam\tPF1\tx\t1\t9\t1E-5\tT\t01-01-2020{rest}\n"
        for g, rest in [
            ("A", "\tIPR1\tx\tGO:0000002(InterPro)|GO:0000007(PANTHER)"),
            ("B", ""),
            ("B", "\tIPR2\ty\tGO:0000002"),
        ]
    ),
    "biomart": (
        "Gene stable ID,GO term name,GO term accession,GO term evidence code,Gene name\n"
        "ENSG1,repair,GO:0000002,IDA,A\n"
        "ENSG1,nucleus,GO:0000007,IEA,A\n"
        "B,repair,GO:0000002,IDA,\n"
        "B,cycle,GO:0000004,IPI,\n"
        "ENSG3,,,,C\n"
    ),
    "uniprot": (
        "Entry\tGene Names\tGene Ontology (GO)\n"
        "P1\tA OLD\trepair, quick [GO:0000002]; nucleus [GO:0000007]\n"
        "B\t\trepair [GO:0000002]\n"
    ),
}


@pytest.fixture
def ontology(write):
    return gn.read_ontology(write(made.OBO, "go.obo"))


@pytest.mark.parametrize("name", FORMATS)
def test_formats(write, name):
    annotations = gn.read_annotations(write(FORMATS[name]))
    assert made.pairs_of(annotations) == EXPECTED
    assert annotations.account.kept == 3


def test_every_row_is_accounted_for(write, ontology):
    rows = [
        gaf_row("A", 3, name='5" "odd'),
        gaf_row("A", 3, evidence="IEA"),
        gaf_row("B", 2),
        gaf_row("B", 12),
    ]
    rows += [
        gaf_row("C", 8, taxon="taxon:9606|taxon:11676"),
        gaf_row("C", 9),
        gaf_row("C", 99),
        gaf_row("C", 1),
    ]
    rows += [
        gaf_row("D", 4, qualifier)
        for qualifier in ("NOT", "contributes_to|NOT", "NOT|enables", "not")
    ]
    rows += [gaf_row("D", 4, evidence="IPI"), gaf_row("D", 1, evidence="ND")]
    rows += [
        gaf_row("E", 4, kind="protein_complex"),
        gaf_row("F", 4, kind="miRNA"),
        gaf_row("G", 4, taxon="taxon:10090"),
    ]
    annotations = gn.read_annotations(write(gaf(*rows)), ontology=ontology)
    carried = {(gene, int(term[3:])) for gene, term in made.pairs_of(annotations, direct=False)}
    assert carried == {
        ("A", 1),
        ("A", 2),
        ("A", 3),
        ("A", 4),
        ("B", 1),
        ("B", 2),
        ("C", 1),
        ("C", 5),
    }
    account = annotations.account
    assert (account.rows, account.kept, annotations.background, annotations.ipi) == (
        17,
        3,
        5,
        "dropped",
    )
    assert account.mapped == {"alt_id": 1, "obsolete term, replaced": 1}
    assert sorted(account.dropped.values()) == [1] * 8 + [2, 4]
    assert sum("2020-02-02" in note and "2021-03-01" in note for note in account.notes) == 2
    assert annotations.term_data["description"]["GO:0000003"] == "repair, quick"


def test_filters(write, ontology):
    path = write(
        gaf(gaf_row("A", 2, evidence="IEA"), gaf_row("B", 7, evidence="IPI"), gaf_row("C", 7))
    )
    for options, genes in [
        ({"exclude_evidence": "iea"}, "C"),
        ({"keep_evidence": ["IPI"]}, "ABC"),
        ({"only_evidence": "IEA,IPI"}, "AB"),
        ({"aspect": "BP"}, "A"),
        ({"aspect": "cc", "ontology": ontology}, "C"),
    ]:
        assert "".join(gn.read_annotations(path, **options).genes) == genes
    for options in ({"exclude_evidence": "IAE"}, {"aspect": "XX"}, {"background": 1}):
        with pytest.raises(gn.OptionError):
            gn.read_annotations(path, **options)


def test_several_taxa(write):
    path = write(
        GENE2GO
        + "".join(
            f"{taxon}\t{taxon}1\tGO:0000002\tIDA\t-\tx\t-\tProcess\n" for taxon in (9606, 10090)
        )
    )
    assert gn.read_annotations(path, taxon="mouse").genes.tolist() == ["100901"]
    for taxon, message in [(None, "mixes several taxa"), (7227, "no rows for taxon 7227")]:
        with pytest.raises(gn.InputError, match=message):
            gn.read_annotations(path, taxon=taxon)


def test_gpad_2_with_its_gpi(write):
    rows = [
        ("X:1", "", 314),
        ("X:2", "NOT", 314),
        ("X:3", "", 314),
        ("X:4", "", 999_999),
        ("X:2", "", 353),
    ]
    gpad = "!gpad-version: 2.0\n" + "".join(
        f"X:{g}\t{no}\tRO:1\tGO:0000002\tPMID:1\tECO:{e:07}\t\t\t2020-01-01\tX\t\t\n"
        for g, no, e in rows
    )
    objects = [(1, "Abc", "SO:0001217"), (2, "Def", "SO:0001217"), (3, "Big", "GO:0032991")]
    gpi = "!gpi-version: 2.0\n" + "".join(
        f"X:X:{n}\t{name}\tx\t\t{kind}\tNCBITaxon:10090\t\t\t\t\t\n" for n, name, kind in objects
    )
    annotations = gn.read_annotations(write(gpad), gpi=write(gpi, "a.gpi"))
    assert annotations.genes.tolist() == ["Abc", "X:4"]
    assert annotations.account.dropped == {"NOT": 1, "a complex, not a gene": 1, "evidence IPI": 1}
    assert "without a GO evidence code" in str(annotations.account)


@pytest.mark.parametrize(
    "second", ["", "na\t", "\t", "a description\t", "http://x.example/{}\t", "R-HSA-1{}\t"]
)
def test_gmt(write, second):
    sets = {"S1": "TP53 MYC EGFR", "S2": "MYC TP53", "S3": "EGFR"}
    text = "".join(
        f"{name}\t{second.format(name)}" + "\t".join(genes.split()) + "\t\n"
        for name, genes in sets.items()
    )
    expected = {(gene, name) for name, genes in sets.items() for gene in genes.split()}
    annotations = gn.read_annotations(path := write(text, "sets.gmt"))
    assert (made.pairs_of(annotations), annotations.account.kept) == (expected, 6)
    assert gn.read_annotations(path, transpose=True).genes.tolist() == list(sets)


def test_a_gmt_that_could_be_either(write):
    path = write("S1\tTP53\tMYC\nS2\tBRCA1\tEGFR\n", "sets.gmt")
    with pytest.raises(gn.InputError, match="`gmt_descriptions=True`"):
        gn.read_annotations(path)
    assert len(gn.read_annotations(path, gmt_descriptions=False).genes) == 4


def test_interactions_give_partners_but_regulation_does_not(write):
    body = "A\tB\nB\tC\nC\tA\nC\tD\n"
    assert len(made.pairs_of(gn.read_annotations(write(body)))) == 8
    assert len(made.pairs_of(gn.read_annotations(write("protein1\tprotein2\nA\tB\nC\tD\n")))) == 4
    assert len(made.pairs_of(gn.read_annotations(write("TF\tTarget\n" + body)))) == 4


def test_cut_off_files(write):
    for lost in (12, 45):
        with pytest.raises(gn.InputError, match=r"line 4.*cut off"):
            gn.read_annotations(write(gaf(gaf_row("A", 2), gaf_row("B", 2))[:-lost]))
    with pytest.raises(gn.InputError, match="cut off"):
        gn.read_ontology(
            write(
                made.OBO[: made.OBO.index("[Term]\nid: GO:0000004")].replace(
                    "is_a: GO:0000002", "is_a: GO:0000005"
                )
            )
        )


def test_a_cycle(write):
    with pytest.raises(gn.InputError, match=r"cycle.*GO:0000003 -> GO:0000002"):
        gn.read_ontology(write(made.OBO.replace("alt_id: GO:0000012", "is_a: GO:0000003")))


def test_obo_graphs_json(write):
    address = "http://purl.obolibrary.org/obo/"
    replaced = {
        "deprecated": True,
        "basicPropertyValues": [{"pred": address + "IAO_0100001", "val": "HP:3"}],
    }
    nodes = [{"id": f"{address}HP_{n}", "lbl": f"term {n}", "type": "CLASS"} for n in (1, 2, 3)]
    nodes += [
        {"id": address + "HP_4", "meta": replaced},
        {"id": address + "BFO_0000050", "type": "PROPERTY"},
    ]
    links = [(2, "is_a", 1), (3, address + "BFO_0000050", 2), (1, address + "BFO_0000051", 3)]
    edges = [
        {"sub": f"{address}HP_{a}", "pred": kind, "obj": f"{address}HP_{b}"} for a, kind, b in links
    ]
    ontology = gn.read_ontology(write(json.dumps({"graphs": [{"nodes": nodes, "edges": edges}]})))
    assert made.annotations([("A", "HP:4")], ontology=ontology).terms.tolist() == [
        "HP:1",
        "HP:2",
        "HP:3",
    ]


def test_articles_count_toward_the_mesh_tree(write):
    tree = write(
        "D1\tNeoplasms\tC04\nD2\tLung Neoplasms\tC04.588|C08.785\nD3\tLung "
        "Diseases\tC08\nD4\tHumans\tB01\n",
        "mesh.tsv",
    )
    medline = (
        "PMID- 11\nTI  - A title\nMH  - *Lung\n      Neoplasms/therapy\n\nPMID- 12\nMH  - "
        "Humans\n\nPMID- 13\n"
    )
    heading = '<MeshHeading><DescriptorName UI="{}">x</DescriptorName></MeshHeading>'
    heading = f"<MeshHeadingList>{heading}</MeshHeadingList>"
    cited = "<CommentsCorrections><PMID>99</PMID></CommentsCorrections>"
    records = (
        f"<PubmedArticle><MedlineCitation><PMID>{n}</PMID>{cited}{heading.format(t)}</MedlineCitation></PubmedArticle>"
        for n, t in [(11, "D2"), (12, "D4")]
    )
    expected = {("11", term) for term in ("D1", "D2", "D3", "MeSH")} | {
        ("12", "D4"),
        ("12", "MeSH"),
    }
    for text in (
        medline,
        f"<PubmedArticleSet>{''.join(records)}</PubmedArticleSet>",
        "pmid,mesh\n11,D2\n12,D4\n",
    ):
        assert made.pairs_of(gn.read_articles(write(text), ontology=tree), direct=False) == expected


def test_gmt_whose_first_genes_hardly_recur(write):
    text = "S1 TP53 MDM2 ATM\nS2 BRCA1 MDM2 ATM\nS3 EGFR KRAS ATM\nS4 KRAS MYC MDM2\n"
    assert len(gn.read_annotations(write(text.replace(" ", "\t"), "a.gmt")).genes) == 7
    sized = write("S1\t3\t7157\t4193\t472\nS2\t2\t4193\t672\n", "b.gmt")
    assert gn.read_annotations(sized).genes.tolist() == ["4193", "472", "672", "7157"]


def test_eggnog_names_never_merge_proteins(write):
    rows = "".join(
        f"q{at}\t1.x\t{name}\tGO:0000002\n" for at, name in enumerate(["thrA", "icd", "icd", "-"])
    )
    path = write("#query\tseed_ortholog\tPreferred_name\tGOs\n" + rows)
    assert gn.read_annotations(path, columns="Preferred_name,GOs").genes.tolist() == [
        "q1",
        "q2",
        "q3",
        "thrA",
    ]


def test_missing_and_retired_terms_are_blamed_on_their_own_causes(write):
    rows = [made.gaf_row("A", 6915), made.gaf_row("B", 9999999), made.gaf_row("C", 8632)]
    annotations = gn.read_annotations(write(made.gaf(*rows)), ontology=made.DATA / "go.obo.gz")
    missing, retired = annotations.account.notes
    assert "GO:9999999, so 1 rows were dropped. It is probably older" in missing
    assert "GO:0008632: 1 rows were mapped to current terms and 0 dropped" in retired


def test_a_newer_ontology_is_not_called_older(write):
    text = made.gaf(made.gaf_row("A", 4), made.gaf_row("B", 9999999))
    annotations = gn.read_annotations(write(text), ontology=write(made.OBO, "go.obo"))
    assert "It is the newer of the two" in annotations.account.notes[0]


def test_the_example_ontology_serves_other_organisms(write):
    # Photosynthesis, sporulation, imaginal disc development, and an obsolete term.
    rows = [made.gaf_row("A", term, taxon="taxon:7227") for term in (15979, 30435, 7444, 5)]
    annotations = gn.read_annotations(write(made.gaf(*rows)), ontology=made.DATA / "go.obo.gz")
    assert annotations.account.dropped == {"obsolete term": 1}
