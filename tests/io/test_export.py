import csv
import errno
import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import igraph
import made
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ndex2.cx2 import RawCX2NetworkFactory

import genenet as gn
from genenet.io.writing.atomic import write_files
from genenet.io.writing.export import WRITERS

ODD = [
    "=1+1",
    "'=x",
    "+A",
    "-B",
    "@C",
    "#D",
    "!E",
    'a"b',
    '"q"',
    "<&>",
    "nan",
    "007",
    "1e5",
    "gene",
    "a,b",
    "\u03b2 c",
    "n0",
]
NAMES = st.sampled_from(ODD) | st.text(
    st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=6
).filter(lambda x: x not in ("-", "\ufffd"))
EDGES = st.lists(
    st.tuples(NAMES, NAMES, st.floats(1e-300, 1e300)).filter(lambda e: e[0] != e[1]),
    min_size=1,
    max_size=8,
)


@pytest.fixture(scope="module")
def result():
    annotations, reference = made.planted()
    return gn.build(annotations, reference=reference, top_terms=2)


@pytest.mark.parametrize("extension", ["tsv", "csv", "tsv.gz", "graphml", "cx2", "sif"])
@given(edges=EDGES)
def test_write_then_read(tmp_path, extension, edges):
    network = made.network(edges)
    gn.write_network(network, path := tmp_path / f"network.{extension}")
    expected = made.edges_of(network)
    assert made.edges_of(gn.read_network(path)) == (
        dict.fromkeys(expected, 1) if extension == "sif" else expected
    )


@given(
    rows=st.lists(
        st.tuples(
            NAMES.filter(lambda x: not set(x) & set(",;|")),
            st.sampled_from(["t1", "=t", "two words"]),
        ),
        min_size=1,
        max_size=8,
    )
)
def test_annotation_tables_read_back(tmp_path, rows):
    gn.write_table(made.annotations(rows).to_pandas(), path := tmp_path / "terms.tsv")
    assert made.pairs_of(gn.read_annotations(path)) == set(rows)


def test_no_cell_is_a_formula(tmp_path):
    gn.write_table(
        pd.DataFrame({"=name": [*ODD, " =x", "a\t=b"], "number": -1.5}),
        path := tmp_path / "table.tsv",
    )
    rows = list(csv.reader(path.read_text().splitlines(), delimiter="\t"))
    assert not any(row[0].startswith(tuple("=+-@ ")) for row in rows)
    assert {row[1] for row in rows[1:]} == {"-1.5"}


@pytest.mark.parametrize("extension", ["tsv", "graphml", "cx2"])
def test_columns_survive(result, tmp_path, extension):
    gn.write_network(
        result.network, path := tmp_path / f"network.{extension}", communities=result.communities
    )
    again = gn.read_network(path)
    pd.testing.assert_frame_equal(again.to_pandas(), result.network.to_pandas(), check_dtype=False)
    if extension != "tsv":
        assert gn.Communities.from_network(again).levels.equals(result.communities.levels)


def test_graphml_meets_the_checklist(result, tmp_path):
    network = result.network.with_edge_data(
        Weight=np.where(np.arange(len(result.network)) % 2, np.nan, np.inf),
        tags=[["a", "b"]] * len(result.network),
    )
    gn.write_network(
        network.with_node_data(SUID=2**40),
        path := tmp_path / "network.graphml",
        communities=result.communities,
    )
    text = path.read_text()
    assert "http://graphml.graphdrawing.org/xmlns" in text.splitlines()[1]
    assert "<default" not in text
    *keys, graph = ElementTree.parse(path).getroot()
    assert len({key.get("id") for key in keys}) == len(keys)
    types = {(key.get("for"), key.get("attr.name").lower()): key.get("attr.type") for key in keys}
    assert len(types) == len(keys)
    assert set(types.values()) == {"string", "int", "long", "double", "boolean"}
    assert ("node", "suid") not in types
    tags = [element.tag.split("}")[1] for element in graph]
    assert tags == ["node"] * 300 + ["edge"] * len(network)
    assert not {data.text for element in graph for data in element} & {
        "nan",
        "inf",
        "True",
        "False",
        None,
    }
    read = nx.read_graphml(path)
    assert {
        "name",
        "shared name",
        "label",
        "community",
        "module",
        "community_name",
        "x",
        "y",
    } <= set(read.nodes["G000"])
    first = network.to_pandas().iloc[0]
    edge = read.edges[first["source"], first["target"]]
    assert (edge["weight"], edge["in_reference"], edge["tags"]) == (
        first["weight"],
        first["in_reference"],
        "a|b",
    )
    assert {"interaction", "shared interaction", "shared_terms"} <= set(edge)
    assert igraph.Graph.Read_GraphML(str(path)).es["weight"] == network.weight.tolist()


def test_graphml_of_other_tools(result, tmp_path):
    bare = made.network(result.network.to_pandas().iloc[:, :3].to_numpy().tolist())
    nx.write_graphml(bare.to_networkx(), one := tmp_path / "one.graphml", named_key_ids=True)
    bare.to_igraph().write_graphml(str(two := tmp_path / "two.graphml"))
    assert made.edges_of(gn.read_network(one)) == made.edges_of(bare)
    assert made.edges_of(gn.read_network(two)) == pytest.approx(made.edges_of(bare))


def test_cx2(result, tmp_path):
    gn.write_network(
        result.network, path := tmp_path / "network.cx2", communities=result.communities
    )
    read = RawCX2NetworkFactory().get_cx2network(str(path))
    assert (len(read.get_nodes()), len(read.get_edges())) == (300, len(result.network))
    assert all(node["x"] is not None and node["v"]["name"] for node in read.get_nodes().values())
    aspects = json.loads(path.read_text())
    assert [next(iter(aspect)) for aspect in aspects][:3] == [
        "CXVersion",
        "metaData",
        "attributeDeclarations",
    ]
    style = read.get_visual_properties()
    assert len(style["nodeMapping"]["NODE_BACKGROUND_COLOR"]["definition"]["map"]) == len(
        result.communities
    )
    assert style["edgeMapping"]["EDGE_WIDTH"]["definition"]["attribute"] == "weight"


def test_cx2_names_its_edges_and_keeps_positions_as_columns(tmp_path):
    network = made.network([("A", 'b"\\', 2), ("A", "\u03b2", 1)])
    gn.write_network(network.with_edge_data(interaction=[None, "pp"]), path := tmp_path / "a.cx2")
    read = RawCX2NetworkFactory().get_cx2network(str(path))
    for column in ("name", "shared name"):
        names = [edge["v"][column] for edge in read.get_edges().values()]
        assert names == ['A (similar) b"\\', "A (pp) \u03b2"]
    for node in read.get_nodes().values():
        assert (node["v"]["x"], node["v"]["y"]) == (node["x"], node["y"])
    assert list(gn.read_network(path).edge_data) == ["interaction"]


def test_cx2_maps_width_and_height_alike(tmp_path):
    network = made.network([("A", "B")]).with_node_data(genes=[3, 40])
    gn.write_network(network, path := tmp_path / "sets.cx2")
    style = RawCX2NetworkFactory().get_cx2network(str(path)).get_visual_properties()
    assert style["nodeMapping"]["NODE_HEIGHT"] == style["nodeMapping"]["NODE_WIDTH"]


def test_sif_is_plain(tmp_path):
    edges = pd.DataFrame({"source": ["-x", "B b", "#D"], "target": ["A", 'C"q', '"q"']})
    edges.loc[3] = ["#D", "A"]
    network = gn.Network.from_pandas(edges, nodes=["lone one", "'=x", "!E"])
    gn.write_network(network, path := tmp_path / "odd.sif")
    assert set(path.read_text().splitlines()) == {
        "-x\tsimilar\tA",
        'B b\tsimilar\tC"q',
        '"q"\tsimilar\t#D',
        "A\tsimilar\t#D",
        "lone one\t\t",
        "'=x\t\t",
        "!E\t\t",
    }
    again = gn.read_network(path)
    assert again.nodes.equals(network.nodes)
    assert made.edges_of(again) == made.edges_of(network)
    with pytest.raises(gn.OutputError, match="tab or a line end"):
        gn.write_network(made.network([("a\tb", "c")]), path)


@pytest.mark.parametrize(
    "text", ['"A"\t"pp"\t"B"\n', "# by hand\nA\tpp\tB\n", "#C\tpp\tD\nA\tpp\tB\n"]
)
def test_sif_of_other_programs_may_have_quotes_and_comments(write, text):
    assert gn.read_network(write(text, "other.sif")).nodes.tolist() == ["A", "B"]


def test_control_characters_are_refused(tmp_path):
    with pytest.raises(gn.OutputError, match="control character"):
        gn.write_network(made.network([("a\x01", "b")]), tmp_path / "network.graphml")
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize(
    "fault", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()]
)
@pytest.mark.parametrize("nameless", [True, False])
def test_a_fault_in_mid_write_changes_nothing(tmp_path, fault, nameless, monkeypatch):
    def failing():
        yield b"half"
        raise fault

    if not nameless:
        monkeypatch.setattr(os, "O_TMPFILE", 0, raising=False)
    write_files(tmp_path, {"a": [b"old"], "b": [b"old"]})
    with pytest.raises((gn.OutputError, KeyboardInterrupt)):
        write_files(tmp_path, {"a": [b"new"], "b": failing()})
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        "a": b"old",
        "b": b"old",
    }


@pytest.mark.skipif(sys.platform != "linux", reason="needs files without a name")
def test_a_kill_in_mid_write_leaves_nothing(tmp_path):
    code = "import os; from genenet.io.writing.atomic import write_files\n"
    code += "write_files('.', {'a': [b'x' * 99999], 'b': (os.kill(os.getpid(), 9) for _ in 'x')})"
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=False).returncode == -9
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize("command", ["export", "project"])
def test_the_help_lists_every_format(run, command):
    _, printed = run(command, "--help")
    assert [extension for extension in WRITERS if extension not in printed] == []
