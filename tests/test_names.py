import made
import pandas as pd
import pytest

import genenet as gn

GENES = pd.DataFrame(
    {
        "accession": ["P04637", "Q1", "", "", ""],
        "synonyms": ["p53|twice|MDM2", "twice", "", "", ""],
    },
    index=["TP53", "MDM2", "dl", "Dl", "SEPT2"],
)


@pytest.mark.parametrize(
    ("name", "gene", "how"),
    [
        ("MDM2", "MDM2", "by symbol"),
        ("P04637", "TP53", "by accession"),
        ("P04637-2", "TP53", "by accession"),
        ("p53", "TP53", "by synonym"),
        ("tp53", "TP53", "ignoring letter case"),
        ("Dl", "Dl", "by symbol"),
        ("DL", None, "fitting several genes"),
        ("twice", None, "fitting several genes"),
        ("2-Sep", None, "turned into a date"),
    ],
)
def test_matching(name, gene, how):
    match = gn.match_names([name], GENES)
    assert ([*GENES.index, None][match.positions[0]], match.how[0]) == (gene, how)


def test_a_list_that_tells_two_spellings_apart():
    assert gn.match_names(["Dl", "dl"], GENES.drop(index="dl")).positions.tolist() == [2, -1]


def test_a_filtered_gene_does_not_become_another(write):
    rows = [made.gaf_row("A", 2, synonyms="B|other"), made.gaf_row("B", 2, evidence="IPI")]
    rows += [made.gaf_row("Dl", 2), made.gaf_row("dl", 2, evidence="ND")]
    annotations = gn.read_annotations(write(made.gaf(*rows)))
    assert gn.match_names(["B", "dl", "other"], annotations.gene_data).positions.tolist() == [
        -1,
        -1,
        0,
    ]


def test_a_few_accidental_matches_are_an_error():
    genes = pd.DataFrame(index=[f"YAL{at}" for at in range(600)])
    with pytest.raises(gn.InputError, match="Only 20 of the 620"):
        gn.match_names(
            [*genes.index[:20], *(f"S{at}" for at in range(600))], genes, what="the list"
        )


def test_gene2go_meets_a_symbol_reference(write):
    header = "#tax_id\tGeneID\tSymbol\tLocusTag\tSynonyms\tdbXrefs\tdescription\n"
    info = header + (
        "9606\t1\tAAA\t-\tOLD|BBB\tMIM:2|Ensembl:ENSG01\tfirst\n"
        "9606\t2\tBBB\t-\t-\t-\t-\n"
        "10090\t3\tAaa\t-\t-\t-\t-\n"
    )
    rows = "".join(f"9606\t{gene}\tGO:0000002\tIDA\t-\trepair\t-\tProcess\n" for gene in (1, 7))
    annotations = gn.read_annotations(write(rows), names=write(info, "gene_info"))
    assert annotations.genes.tolist() == ["7", "AAA"]
    assert gn.match_names(
        ["1", "ENSG01", "OLD", "BBB", "2"], annotations.gene_data
    ).positions.tolist() == [1, 1, 1, -1, -1]


def test_string_names_and_aliases(write):
    info = write(
        "#string_protein_id\tpreferred_name\tprotein_size\tannotation\n9606.ENSP1\tAAA\t5\tx\n9606.ENSP2\tBBB\t5\ty\n",
        "info",
    )
    aliases = write("#string_protein_id\talias\tsource\n9606.ENSP1\tP11111\tUniProt\n", "aliases")
    links = write("protein1 protein2 combined_score\n9606.ENSP1 9606.ENSP2 900\n")
    for names in ([info, aliases], [aliases, info]):
        network = gn.read_network(links, names=names)
        assert network.nodes.tolist() == ["AAA", "BBB"]
        assert gn.match_names(["P11111"], network.gene_data).positions.tolist() == [0]


def test_an_id_with_two_names_is_not_guessed(write):
    names = gn.read_names(write("id\tsymbol\nx1\tAAA\nx2\tBBB\nx2\tCCC\n"))
    assert made.network([("x1", "x2")]).relabel(names).nodes.tolist() == ["AAA", "x2"]
