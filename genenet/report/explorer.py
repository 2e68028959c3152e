"""The data that the page's scripts work on."""

import json
import zlib
from base64 import b64encode
from typing import Any

import numpy as np
import pandas as pd

from genenet._utils.arrays import column_sizes, positions, take_or
from genenet._utils.texts import as_str
from genenet.community.communities import Communities
from genenet.community.seed_stability import Stability
from genenet.data.network import Network, node_words
from genenet.graph.colouring import MISSING_COLOUR, colouring
from genenet.graph.layout import COLOURS, NODE_SIZE
from genenet.graph.small_layout import LABEL_FONT, THEME_FONT, Drawing
from genenet.report.explorer_terms import term_index
from genenet.report.section import Widget
from genenet.scorers.explain import first_terms

SCRIPTS = tuple(
    f"explorer/{name}.js"
    for name in (
        "network search camera gestures pen whole_scene ring_scene map legend panel_parts views "
        "explorer"
    ).split()
)

# These limits keep the page of a whole genome small enough to mail.
MOST_EDGES = 300_000
MOST_SOURCE_SCORES = 1_500_000
SHOWN_TERMS = 5
LONGEST_TEXT = 200
SHOWN_DIGITS = 4


def explorer(data: dict[str, Any], hints: list[str]) -> Widget:
    """The map with its panel, for the data from `network_data`."""
    return Widget("explorer/explorer.html", SCRIPTS, data, hints, ("explorer/explorer.css",))


def packed(data: dict[str, Any]) -> str:
    """Deflated JSON in base64: small, and no name in it can end the element that holds it."""
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return b64encode(zlib.compress(text.encode(), level=1)).decode()


def _numbers(values: Any) -> list[float | None]:
    """The values with fewer decimals, and None for those that JSON cannot hold."""
    values = np.asarray(values, dtype=float)
    with np.errstate(all="ignore"):
        magnitude = np.floor(np.log10(np.abs(values) + 1e-300))
        scale = 10 ** np.clip(SHOWN_DIGITS - 1 - magnitude, 0, 300)  # 1e300 is still a float
    rounded = (np.rint(values * scale) / scale).astype(object)
    rounded[~np.isfinite(values)] = None
    return list(rounded)


def _texts(column: pd.Series) -> pd.Series:
    return as_str(column).fillna("")


def _abridged(text: str) -> str:
    """A long text ends after a whole word: a gene's symbol that is cut may be another gene's."""
    if len(text) <= LONGEST_TEXT:
        return text
    return text[:LONGEST_TEXT].rsplit(" ", 1)[0] + " …"


def _flags(table: pd.DataFrame, column: str) -> list[int] | None:
    """A column of booleans as 0 and 1, which are shorter; None if the table lacks it."""
    return table[column].isin([True]).astype(int).tolist() if column in table else None


def network_data(
    network: Network,
    communities: Communities,
    drawing: Drawing | None,
    stability: Stability | None = None,
) -> dict[str, Any]:
    """What the explorer shows. `network` is the communities' own, with positions."""
    shown = network.take_edges(np.arange(len(network)) < MOST_EDGES)
    return {
        "colours": COLOURS,
        "nodeSize": NODE_SIZE,
        "words": {**node_words(network.parameters)._asdict(), "community": "community"},
        "allEdges": len(network),
        "colouring": _colour_data(network),
        "drawing": drawing and _drawing_data(drawing),
        "stability": stability and _stability_data(stability),
        **_gene_data(network),
        **_community_data(communities),
        **_edge_data(shown),
        **_term_data(shown),
    }


def _colour_data(network: Network) -> dict[str, Any] | None:
    colours = colouring(network)
    if colours is None:
        return None
    return {
        "column": colours.column,
        "labels": colours.labels,
        "colours": colours.colours,
        "missing": MISSING_COLOUR if colours.has_missing else None,
        "ofGenes": colours.of_nodes,
        "values": as_str(network.node_data[colours.column]).fillna("no value").tolist(),
    }


def _drawing_data(drawing: Drawing) -> dict[str, Any]:
    """The themes of a small network, each with one of its genes."""
    themes = [
        {
            "gene": int(np.argmax(drawing.theme_of == theme.number)),
            "name": theme.name,
            "nameAt": theme.name_at.round().tolist(),
            "outline": theme.outline.round().tolist(),
        }
        for theme in drawing.themes
    ]
    return {
        "themes": themes,
        "labels": drawing.labels,
        "frame": drawing.frame.tolist(),
        "labelFont": LABEL_FONT,
        "themeFont": THEME_FONT,
    }


def _stability_data(stability: Stability) -> dict[str, Any]:
    return {
        "level": stability.level,
        "seeds": stability.runs,
        "ofGroups": _numbers(stability.groups["stability"]),
        "ofGenes": _numbers(stability.genes["stability"]),
    }


def _gene_data(network: Network) -> dict[str, Any]:
    nodes = network.node_data
    data: dict[str, Any] = {
        "genes": network.nodes.tolist(),
        "x": nodes["x"].round().astype(int).tolist(),
        "y": nodes["y"].round().astype(int).tolist(),
        "listed": [],
        "geneInReference": _flags(nodes, "in_reference"),
    }
    if "listed" in nodes:
        data["listed"] = np.flatnonzero(nodes["listed"].isin([True])).tolist()
    for column in ("accession", "synonyms"):
        data[column] = _texts(nodes[column]).tolist() if column in nodes else None
    if "description" in nodes:
        data["description"] = [_abridged(text) for text in _texts(nodes["description"]).tolist()]
    return data


def _community_data(communities: Communities) -> dict[str, Any]:
    """Each gene's group, counted from 0. A group without a name is called after two hubs."""
    data: dict[str, Any] = {}
    for level in ("community", "module"):
        data[level] = (communities.labels(level) - 1).tolist()
        names = communities.names.get(level)
        data[f"{level}Names"] = communities.hubs(level, 2) if names is None else list(names)
    return data


def _edge_data(network: Network) -> dict[str, Any]:
    edges = network.edge_data
    data: dict[str, Any] = {
        "source": network.source.tolist(),
        "target": network.target.tolist(),
        "weight": _numbers(network.weight),
        "scorer": str(network.parameters.get("scorer", "weight")),
        "inReference": _flags(edges, "in_reference"),
        "inTraining": _flags(edges, "in_training"),
    }

    source_scores = [
        column
        for column in edges
        if str(column).startswith("score_") and pd.api.types.is_float_dtype(edges[column])
    ]
    edges_with_scores = MOST_SOURCE_SCORES // max(len(source_scores), 1)
    data["vector"] = {
        column.removeprefix("score_"): _numbers(edges[column][:edges_with_scores])
        for column in source_scores
    }
    return data


def _term_data(network: Network) -> dict[str, Any]:
    """The terms to search, and why each edge is there: from them, or from a file's own text."""
    edges, annotations = network.edge_data, network.annotations
    data: dict[str, Any] = {}
    if annotations:
        terms = np.flatnonzero(column_sizes(annotations.matrix))
        data["terms"] = term_index(annotations, terms)
    if annotations and "shared_terms" in edges:
        shared = first_terms(network, network.source, network.target, SHOWN_TERMS).ravel()
        data["shared"] = edges["shared_terms"].tolist()
        data["shownTerms"] = SHOWN_TERMS
        # An edge with fewer terms is padded with -1.
        data["edgeTerms"] = take_or(positions(terms, len(annotations.terms)), shared, -1).tolist()
    elif "top_terms" in edges:
        data["topTerms"] = _texts(edges["top_terms"]).tolist()
    return data
