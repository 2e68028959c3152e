"""The overview as a viewer would draw it: from the file's own positions, style and labels."""

import json

import made
import numpy as np
import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

import genenet as gn

LINE_HEIGHT = 1.2  # in font sizes


def aspects_of(path):
    return {name: value for one in json.loads(path.read_text()) for name, value in one.items()}


def mapped(mapping, node):
    definition = mapping["definition"]
    value = node["v"][definition["attribute"]]
    if mapping["type"] == "PASSTHROUGH":
        return value
    _, rule, _ = definition["map"]
    return np.interp(value, [rule["min"], rule["max"]], [rule["minVPValue"], rule["maxVPValue"]])


def overlaps(path):
    """How many pairs of nodes touch, each with its disc and its label measured in a real font."""
    aspects = aspects_of(path)
    (style,) = aspects["visualProperties"]
    font = FontProperties(
        family="DejaVu Sans", size=style["default"]["node"]["NODE_LABEL_FONT_SIZE"]
    )
    mappings = style["nodeMapping"]
    sizes = []
    for node in aspects["nodes"]:
        lines = mapped(mappings["NODE_LABEL"], node).split("\n")
        widths = [text_to_path.get_text_width_height_descent(x, font, False)[0] for x in lines]
        width = max(*widths, mapped(mappings["NODE_WIDTH"], node))
        text_height = LINE_HEIGHT * font.get_size() * len(lines)
        sizes.append((width, max(text_height, mapped(mappings["NODE_HEIGHT"], node))))
    sizes = np.array(sizes)
    points = np.array([(node["x"], node["y"]) for node in aspects["nodes"]])
    touch = np.abs(points[:, None] - points) < (sizes[:, None] + sizes) / 2
    return np.triu(touch.all(axis=2), 1).sum()


def triangles(count):
    """Small communities in a ring."""
    inside = [(f"{n}{a}", f"{n}{b}", 9) for n in range(count) for a, b in ("ab", "bc", "ac")]
    between = [(f"{n}a", f"{(n + 1) % count}b", 0.01) for n in range(count)]
    return made.network(inside + between)


@pytest.mark.slow
def test_no_labels_overlap_in_a_genome(human, tmp_path):
    result = gn.build(human[0])
    result.write(tmp_path, report=False)
    overview = gn.read_network(tmp_path / "overview.cx2")
    assert overview.node_data["genes"].tolist() == result.communities.table()["size"].tolist()
    assert overlaps(tmp_path / "overview.cx2") == 0
    gn.write_network(gn.community_network(result, level="module"), tmp_path / "modules.cx2")
    assert overlaps(tmp_path / "modules.cx2") == 0


@pytest.mark.parametrize("count", [1, 2, 40, 700])
def test_no_labels_overlap_in_an_exported_overview(count, tmp_path):
    communities = gn.cluster(triangles(count))
    names = [f"Wide WWW name {'of many words ' * (n % 5)}" for n in range(count)]
    overview = gn.community_network(communities.with_names({"community": names}))
    gn.write_network(overview, tmp_path / "overview.cx2")
    assert (len(overview.nodes), overlaps(tmp_path / "overview.cx2")) == (count, 0)


def test_a_folder_has_a_small_overview_only_if_its_network_is_large(run, tmp_path):
    gn.write_network(triangles(250), tmp_path / "large.tsv")
    gn.write_network(triangles(5), tmp_path / "small.tsv")
    out = tmp_path / "out"
    assert run("cluster", tmp_path / "large.tsv", "--no-report", "-o", out)[0] == 0
    aspects = aspects_of(out / "overview.cx2")
    assert "the 100 largest of 250" in aspects["networkAttributes"][0]["name"]
    assert (len(aspects["nodes"]), overlaps(out / "overview.cx2")) == (100, 0)
    gn.load(out).write(tmp_path / "copy", report=False)
    assert aspects_of(tmp_path / "copy" / "overview.cx2") == aspects
    assert run("cluster", tmp_path / "small.tsv", "--no-report", "-o", out)[0] == 0
    assert not (out / "overview.cx2").exists()
