"""`diff` against brute force with sets, on planted changes, and on null data."""

import json
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import genenet as gn

TOY = gn.toy_data()


def network(edges, nodes=None):
    return gn.Network.from_pandas(pd.DataFrame(list(edges), columns=["a", "b"]), nodes=nodes)


def random_edges(genes, count, random):
    pairs = list(combinations(genes, 2))
    return [pairs[at] for at in random.choice(len(pairs), count, replace=False)]


def pairs_of(edges):
    return set(map(frozenset, edges))


def edges_of(table, change=None):
    rows = table[table["change"] == change] if change else table
    pairs = pairs_of(zip(rows["source"], rows["target"], strict=True))
    assert len(pairs) == len(rows)
    return pairs


@pytest.fixture
def diff(run, tmp_path):
    """Run the command on two networks, and load its folder."""

    def diff(first, second, *options):
        paths = tmp_path / "first.graphml", tmp_path / "second.graphml"
        gn.write_network(first, paths[0])
        gn.write_network(second, paths[1])
        status, printed = run("diff", *paths, "-o", tmp_path / "out", *options)
        assert status == 0, printed
        return gn.load(tmp_path / "out")

    return diff


@pytest.mark.parametrize("seed", range(3))
def test_edges_and_genes_are_those_of_sets(diff, seed):
    random = np.random.default_rng(seed)
    genes = [f"G{number}" for number in range(40)]
    before, after = random_edges(genes[:30], 120, random), random_edges(genes[8:], 150, random)
    first, second = network(before, genes[:32]), network(after, genes[5:])
    both = set(genes[5:32])
    old, new = ({pair for pair in pairs_of(edges) if pair <= both} for edges in (before, after))
    expected = {"kept": old & new, "lost": old - new, "gained": new - old}

    tables = diff(first, second, "--no-report").tables
    assert {kind: edges_of(tables["edge_changes.tsv"], kind) for kind in expected} == expected
    assert edges_of(tables["edges_not_compared.tsv"]) == pairs_of(before + after) - old - new
    by_gene = tables["gene_changes.tsv"].set_index("gene")
    assert set(by_gene.index[by_gene["change"] == "only in first"]) == set(genes[:5])
    assert set(by_gene.index[by_gene["change"] == "only in second"]) == set(genes[32:])
    rate = len(old ^ new) / len(old | new)
    for gene in both:
        row = by_gene.loc[gene]
        partners = {
            kind: {other for pair in pairs if gene in pair for other in pair} - {gene}
            for kind, pairs in expected.items()
        }
        assert {kind: row[kind] for kind in partners} == {k: len(v) for k, v in partners.items()}
        if row["lost"]:
            assert set(row["partners_lost"].split(", ")) <= partners["lost"]
        changed = row["lost"] + row["gained"]
        tail = stats.binom.sf(changed - 1, changed + row["kept"], rate)
        assert row["rewiring"] == pytest.approx(-np.log10(tail), abs=1e-6)

    swapped = diff(second, first, "--no-report").tables["edge_changes.tsv"]
    assert edges_of(swapped, "gained") == expected["lost"]
    assert edges_of(swapped, "lost") == expected["gained"]


@pytest.mark.parametrize("seed", range(3))
def test_many_to_many_orthologs_in_an_export_from_biomart(diff, write, seed):
    random = np.random.default_rng(seed)
    human, mouse = [f"HS{n}" for n in range(30)], [f"Mm{n}" for n in range(30)]
    before, after = random_edges(human, 150, random), random_edges(mouse, 100, random)
    pairs = {*zip(human[:20], mouse[:20], strict=True), ("HS20", "Mm20"), ("HS21", "Mm20")}
    pairs |= set(zip(random.choice(human[12:20], 6), random.choice(mouse[12:25], 6), strict=True))
    before.append(("HS20", "HS21"))
    rows = [("", gene) for gene in human[25:]] + [(m, h) for h, m in sorted(pairs)] * 2
    lines = [
        f"ENSG{at:011},{m},{m and 'ortholog_one2one'},{h},8.5" for at, (m, h) in enumerate(rows)
    ]
    header = "Gene stable ID,Mouse gene name,Mouse homology type,Gene name,%id"
    table = write("\n".join([header, *lines, ""]), "mart_export.txt")

    def fates(edges, others, links):
        fate = {}
        for a, b in edges:
            images = {frozenset((x, y)) for i, x in links if i == a for j, y in links if j == b}
            images = {pair for pair in images if len(pair) == 2}
            fate[frozenset((a, b))] = bool(images & pairs_of(others)) if images else None
        return {value: {e for e in fate if fate[e] is value} for value in (True, False, None)}

    old, new = fates(before, after, pairs), fates(after, before, {(m, h) for h, m in pairs})
    alone = {m: h for h, m in pairs if sum(h == i or m == j for i, j in pairs) == 1}
    result = diff(network(before, human), network(after, mouse), "--orthologs", table)
    changes = result.tables["edge_changes.tsv"]
    assert edges_of(changes, "kept") == old[True]
    assert edges_of(changes, "lost") == old[False]
    assert edges_of(changes, "gained") == pairs_of([alone.get(g, g) for g in e] for e in new[False])
    assert edges_of(result.tables["edges_not_compared.tsv"]) == old[None] | new[None]
    assert result.summary()["counts"]["gene_changes"]["only_in_first"] == 8
    account = result.inputs["table of orthologs"]
    assert (account.kept, account.dropped["a blank in place of a gene"]) == (len(pairs), 5)


def test_letter_case_tells_the_columns_of_two_organisms_apart():
    first = network([("AA", "BB"), ("BB", "CC")])
    second = network([("Aa", "Cc"), ("Bb", "Cc")])
    table = pd.DataFrame({"mouse": ["Bb", "Cc", "Aa"], "human": ["AA", "BB", "CC"]})
    changes = gn.diff(first, second, orthologs=table).tables["edge_changes.tsv"]
    assert changes["change"].tolist() == ["kept", "kept"]


def test_orthologs_may_be_numbers_beside_blanks():
    table = pd.DataFrame({"human": ["A", "B", "C"], "mouse": [11, 12, None]})
    result = gn.diff(network([("A", "B"), ("B", "C")]), network([("11", "12")]), orthologs=table)
    assert result.tables["edge_changes.tsv"].to_numpy().tolist() == [["A", "B", "kept"]]
    assert "first network, 1 have no ortholog in the table" in str(result)


def test_a_renamed_gene_is_one_gene_and_a_synonym_takes_no_other_genes_place():
    first = network([("SEPT2", "A"), ("GONE", "A"), ("A", "B")])
    names = pd.DataFrame({"synonyms": ["SEPT2", "", "GONE"]}, index=["SEPTIN2", "A", "B"])
    second = network([("SEPTIN2", "A"), ("A", "B")], names)
    for pair in ((first, second), (second, first)):
        tables = gn.diff(*pair).tables
        assert tables["edge_changes.tsv"]["change"].tolist() == ["kept", "kept"]
        assert edges_of(tables["edges_not_compared.tsv"]) == pairs_of([("GONE", "A")])


def test_a_folder_beside_itself_keeps_all_and_loads_again(run, tmp_path):
    built = gn.build(TOY.annotations)
    built.write(tmp_path / "toy", report=False)
    status, printed = run("diff", tmp_path / "toy", tmp_path / "toy", "-o", tmp_path / "out")
    assert (status, "was clustered" in printed) == (0, False)
    loaded = gn.load(tmp_path / "out")
    assert loaded.tables["edge_changes.tsv"]["change"].tolist() == ["kept"] * len(built.network)
    modules = loaded.tables["module_matches.tsv"]
    assert set(modules["change"]) == {"matched"}
    assert modules["first_name"].tolist() == built.communities.table("module")["name"].tolist()
    for name in loaded.write(tmp_path / "again"):
        assert (tmp_path / "again" / name).read_bytes() == (tmp_path / "out" / name).read_bytes()


def test_what_cannot_be_compared_or_written_is_refused(run, write, tmp_path):
    first, second = write("A1\tB1\nB1\tC1\n", "a.tsv"), write("X1\tY1\nY1\tZ1\n", "b.tsv")
    out = tmp_path / "out"
    for words, advice in (
        ([second, "-o", out], "--orthologs"),
        ([second, "--orthologs", first, "-o", out], "No row of"),
        ([first, "-o", tmp_path / "out.tsv"], "Give a folder"),
        ([first, "--level", "level_9", "-o", out], "level_9"),
    ):
        status, printed = run("diff", first, *words)
        assert (status, advice in printed, out.exists()) == (2, True, False)


def test_networks_without_edges_have_a_report(diff):
    empty = network([], TOY.reference.nodes)
    for first, second, change in ((empty, TOY.reference, "gained"), (TOY.reference, empty, "lost")):
        changes = diff(first, second).tables["edge_changes.tsv"]
        assert changes["change"].tolist() == [change] * len(TOY.reference)
    assert diff(empty, empty).tables["edge_changes.tsv"].empty


def grouped(groups):
    """A network of cliques, which are its modules. Each other gene up to 79 stands alone."""
    genes = [f"G{number:02}" for number in range(80)]
    labels = {gene: gene for gene in genes}
    labels |= {genes[at]: name for name, group in groups.items() for at in group}
    edges = [(genes[a], genes[b]) for group in groups.values() for a, b in combinations(group, 2)]
    nodes = pd.DataFrame({"community": pd.Series(labels)})
    return network(edges, nodes.assign(community_name=nodes["community"]))


def test_planted_changes_of_modules_are_found():
    first = {"same": range(6), "whole": range(10, 20), "m1": range(20, 25), "m2": range(25, 29)}
    first |= {"old": range(30, 34), "small": range(50, 53)}
    second = {"same": range(7), "s1": range(10, 16), "s2": range(16, 20), "both": range(20, 29)}
    second |= {"young": range(40, 45), "large": range(50, 60)}
    expected = {
        ("matched", "same", "same"),
        ("split", "whole", "s1"),
        ("split", "whole", "s2"),
        ("merged", "m1", "both"),
        ("merged", "m2", "both"),
        ("grown", "small", "large"),
        ("gone", "old", ""),
        ("new", "", "young"),
    }

    def found(before, after):
        table = gn.diff(grouped(before), grouped(after), level="community").tables
        names = table["module_matches.tsv"][["change", "first_name", "second_name"]]
        return set(names.fillna("").itertuples(index=False, name=None))

    assert found(first, second) == expected
    reverse = {
        "split": "merged",
        "merged": "split",
        "gone": "new",
        "new": "gone",
        "grown": "shrunk",
    }
    assert found(second, first) == {(reverse.get(kind, kind), b, a) for kind, a, b in expected}


def test_a_rewired_gene_comes_before_a_hub_and_a_gene_with_one_edge():
    others = [f"G{number}" for number in range(60)]
    ring = list(pairwise(others))
    first = [*ring, ("LEAF", "G0"), *(("HUB", gene) for gene in others)]
    second = [*ring, ("LEAF", "G1"), *(("HUB", gene) for gene in others[12:])]
    first += [("MOVED", gene) for gene in others[20:25]]
    second += [("MOVED", gene) for gene in others[30:35]]
    top = gn.diff(network(first), network(second)).tables["gene_changes.tsv"].iloc[0]
    assert (top["gene"], top["partners_gained"]) == ("MOVED", ", ".join(others[30:35]))


def test_networks_that_share_only_their_hubs_overlap_as_by_chance():
    random = np.random.default_rng(0)
    genes = np.array([f"G{number}" for number in range(150)])
    pull = 1 / np.arange(3, 153)

    def drawn():
        ends = random.choice(genes, (500, 2), p=pull / pull.sum())
        return network(ends, genes).with_node_data(community=1)

    runs = [gn.diff(drawn(), drawn()).sections[0].difference.chance for _ in range(30)]
    kept, expected = np.mean([(one.kept, one.expected) for one in runs], axis=0)
    assert kept > 3 * 400 * 400 / (150 * 149 / 2)  # what chance would be without the degrees
    assert expected == pytest.approx(kept, rel=0.04)
    assert sum(one.p <= 0.05 for one in runs) <= 4
    same = drawn()
    assert gn.diff(same, same).summary()["counts"]["edge_changes"]["p"] == 0.01


def test_the_cx2_is_placed_labelled_and_coloured_by_change(diff, tmp_path):
    first = network([("A", "B"), ("B", "<C>"), ("A", "OLD")])
    result = diff(first, network([("A", "B"), ("A", "<C>")]))
    written = gn.read_network(tmp_path / "out" / "network.cx2")
    for change in ("kept", "lost", "gained"):
        expected = edges_of(result.tables["edge_changes.tsv"], change)
        assert edges_of(written.to_pandas(), change) == expected
    assert written.node_data["change"]["OLD"] == "only in first"
    assert not written.node_data.duplicated(["x", "y"]).any()
    aspects = json.loads((tmp_path / "out" / "network.cx2").read_text())
    (style,) = next(one["visualProperties"] for one in aspects if "visualProperties" in one)
    rules = style["edgeMapping"]["EDGE_LINE_COLOR"]["definition"]["map"]
    assert len({rule["vp"] for rule in rules}) == 3
    assert style["nodeMapping"]["NODE_BACKGROUND_COLOR"]["definition"]["attribute"] == "change"
    assert "NODE_LABEL" in style["nodeMapping"]
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert ("<C>" in page, "was clustered" in page) == (False, True)


def test_the_report_says_how_two_runs_differ(run, tmp_path):
    for scorer in ("oscal", "jaccard"):
        gn.build(gn.toy_data().annotations, scorer=scorer).write(tmp_path / scorer, report=False)
    run("diff", tmp_path / "oscal", tmp_path / "jaccard", "-o", tmp_path / "out")
    assert "scorer (oscal against jaccard)" in (tmp_path / "out" / "report.html").read_text("utf-8")
