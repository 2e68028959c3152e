"""An input of the wrong kind gets a message that says what to do."""

import pytest

SETS = "S\tfirst\tA\tB\tC\tD\nT\tsecond\tE\tF\tG\tH\tI\tJ\tK\tL\n"


@pytest.mark.parametrize("genes", ["A\nB\nC\n", "7157\n4193\n672\n"])
def test_gsa_sends_a_plain_list_to_enrich(run, write, tmp_path, genes):
    sets = write(SETS, "sets.gmt")
    status, printed = run("gsa", write(genes), "--sets", sets, "-o", tmp_path / "out.tsv")
    assert (status, "use `enrich`" in printed) == (2, True)


def test_a_results_folder_without_a_network_says_what_it_holds(run, write, tmp_path):
    folder = tmp_path / "themes"
    sets = write(SETS, "sets.gmt")
    assert run("enrich", write("A\nB\nC\nD\n"), "--sets", sets, "--no-report", "-o", folder)[0] == 0
    status, printed = run("cluster", folder, "-o", tmp_path / "out")
    assert status == 2
    assert "holds the results of enrich, with no network.graphml" in printed


def test_one_of_a_thing_is_singular(run, write, tmp_path):
    sets = write(SETS, "sets.gmt")
    _, printed = run("enrich", write("A\nB\nC\nD\n"), "--sets", sets, "-o", tmp_path / "out.tsv")
    assert "in 1 theme\n" in printed
    _, printed = run("export", write("source\ttarget\nA\tB\n"), "-o", tmp_path / "out.sif")
    assert "1 edge among 2 nodes" in printed
