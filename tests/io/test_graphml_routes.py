"""The quick way through a regular GraphML file must give what the XML parser gives."""

import random

import networkx as nx
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import genenet as gn
from genenet.io import files
from genenet.io.formats import graphml
from genenet.io.formats.regular_graphml import IrregularError

REGULAR = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="n0" for="node" attr.name="note" attr.type="string"><default>none</default></key>
<key id="n1" for="node" attr.name="terms" attr.type="int"/>
<key id="n2" for="node" attr.name="known" attr.type="boolean"/>
<key id="e0" for="edge" attr.name="weight" attr.type="double"><default>1</default></key>
<graph id="network" edgedefault="undirected">
<node id="A&amp;B"><data key="n0">say "&amp;lt;" é&#10;x</data><data key="n1">3</data></node>
<node id="β"><data key="n0"></data> <data key="n1">4</data><data key="n1">5</data></node>
<node id="C"/>
<edge source="A&amp;B" target="β"><data key="e0">0.5</data><data key="n2">true</data></edge>
<node id="D"><data key="n2">false</data><data key="undeclared">7</data></node>
<edge id="e" source="C" target="D" />
<edge source="C" target="β"><data key="e0">2e-3</data></edge>
</graph>
</graphml>
""".encode()
INSERTS = [
    *(character.encode() for character in "<>&\"'/= \t\r\n\x01\x7f\x85\ufffe\ufeffé1x"),
    *b"&amp; &apos; &#65; &#x41; &#9; &#13; &#0; &nbsp; ]]> <![CDATA[<a>]]> <!-- --> <?a?>".split(),
    *b"\xe9 \xed\xa0\x80 \xc0\xaf <desc>a</desc> </graph> <graph> </node> </graphml> y:".split(),
    b'<!-- <node id="E"/> -->',
    b'<node id="E"/>',
    b'<node\nid="F"/>',
    b'<edge target="C" source="A&amp;B"/>',
    b'<data key="n1">9</data>',
    b'<key id="undeclared" attr.type="int"/>',
    b' id="G"',
    b'<!DOCTYPE graphml [<!ENTITY a "b">]>',
    b'<!DOCTYPE graphml [<!ATTLIST node id CDATA "H">]>',
]


def refuse(*_):
    raise IrregularError


def outcome(path):
    try:
        network = gn.read_network(path, format="graphml", threads=1)
    except gn.InputError as error:
        return str(error)
    return network.to_pandas(), network.node_data, network.account


def assert_same_by_both_routes(path):
    quick = outcome(path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(graphml, "_split_regular", refuse)
        general = outcome(path)
    if isinstance(general, str):
        assert quick == general
        return
    assert_frame_equal(quick[0], general[0], check_exact=True)
    assert_frame_equal(quick[1], general[1], check_exact=True)
    assert quick[2] == general[2]


def is_regular(path):
    try:
        graphml._split_regular(files.InputFile(path))
    except IrregularError:
        return False
    return True


def mutated(generator):
    # Half of the changes are at the edge of a tag, where more of them leave the file valid.
    edges_of_tags = [at + 1 for at, byte in enumerate(REGULAR) if byte in b'>"']
    at = generator.choice(generator.choice([edges_of_tags, range(len(REGULAR))]))
    if generator.random() < 0.2:
        return REGULAR[:at] + REGULAR[at + generator.choice([1, 5, 20]) :]
    return REGULAR[:at] + generator.choice(INSERTS) + REGULAR[at:]


def test_a_regular_file(tmp_path):
    (path := tmp_path / "a.graphml").write_bytes(REGULAR)
    assert is_regular(path)
    network = gn.read_network(path)
    assert network.node_data["note"].to_dict() == {
        "A&B": 'say "&lt;" é\nx',
        "C": "none",
        "D": "none",
        "β": "none",
    }
    assert network.node_data["terms"].dropna().to_dict() == {"A&B": 3, "β": 5}
    assert network.weight.tolist() == [1, 0.5, 0.002]


def test_mutated_files(tmp_path, monkeypatch):
    generator = random.Random(0)
    path = tmp_path / "a.graphml"
    regular = 0
    for _ in range(600):
        monkeypatch.setattr(files, "CHUNK", generator.randrange(480, len(REGULAR) + 100))
        path.write_bytes(mutated(generator))
        if is_regular(path):  # any other file has only one route
            regular += 1
            assert_same_by_both_routes(path)
    assert 40 < regular < 300


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('source="C" target="β"', "target='β' source='C'"),
        (">0.5<", "><![CDATA[0.5]]><"),
        ('<node id="C"/>', '<node id="&#67;"/><!-- <node id="E"/> -->'),
        ('<node id="C"/>', '<g:node xmlns:g="urn:g" id="C"/>'),
        ("<graph id", '<!-- <node id="E"/> --><graph id'),
    ],
)
def test_other_spellings_read_the_same(old, new, tmp_path):
    (first := tmp_path / "a.graphml").write_bytes(REGULAR)
    (second := tmp_path / "b.graphml").write_bytes(REGULAR.replace(old.encode(), new.encode()))
    assert not is_regular(second)
    assert_frame_equal(outcome(first)[0], outcome(second)[0])
    assert_frame_equal(outcome(first)[1], outcome(second)[1])


def test_the_declared_encoding_holds_even_if_the_bytes_would_pass_for_utf8(tmp_path):
    (path := tmp_path / "a.graphml").write_bytes(REGULAR.replace(b"UTF-8", b"ISO-8859-1"))
    assert "β".encode().decode("latin-1") in gn.read_network(path).nodes


@pytest.mark.parametrize("writer", ["genenet", "networkx", "igraph"])
def test_what_programs_write_is_regular(writer, tmp_path):
    edges = pd.DataFrame({"source": ["a<b", "c"], "target": ["c", 'd"'], "weight": [0.1, 1 / 3]})
    network = gn.Network.from_pandas(edges).with_node_data(size=[1, 2, 3])
    path = tmp_path / "a.graphml"
    {
        "genenet": lambda: gn.write_network(network, path),
        "networkx": lambda: nx.write_graphml(network.to_networkx(), path),
        "igraph": lambda: network.to_igraph().write_graphml(str(path)),
    }[writer]()
    assert is_regular(path)
    assert_same_by_both_routes(path)
    assert gn.read_network(path).nodes.equals(network.nodes)
