"""The short runs that end in one file: a network, a part of one, or a table with its figure."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from genenet._utils.terminal import WIDEST_PRINTED_CELL, table_text
from genenet.community.cluster import cluster
from genenet.community.communities import Communities
from genenet.data.names import NameMatch, match_names
from genenet.data.network import Network
from genenet.engine.pair_scores import PairScores
from genenet.engine.threshold import threshold
from genenet.errors import OptionError, OutputError, examples
from genenet.graph.layout import with_layout
from genenet.graph.parts import community_network, neighbourhood, one_community
from genenet.graph.paths import with_importance
from genenet.io.files import PathLike
from genenet.io.writing.atomic import Content, write_together
from genenet.io.writing.export import network_content, network_extension
from genenet.io.writing.tsv import table_bytes, table_separator
from genenet.options import steps
from genenet.options.given import GivenOptions
from genenet.scorers.explain import with_top_terms

MOST_PRINTED_NAMES = 20
PRINTED_ROWS = 10
EDGE_COLUMNS = (steps.TOP_TERMS, steps.IMPORTANCE)


def unmatched_file(output: PathLike) -> Path:
    """Where the unmatched names go when they are too many to print."""
    path = Path(f"{output}.unmatched.tsv").expanduser()
    if path.is_file() and not path.read_bytes().startswith(b"name\treason\n"):
        raise OutputError(f"genenet did not write {path}, and would replace it. Rename it first.")
    return path


def holds_node_columns(output: PathLike) -> bool:
    return network_extension(output) in (".cx2", ".graphml")


def refuse_lost_columns(output: PathLike, given: GivenOptions) -> None:
    if not holds_node_columns(output):
        given.refuse((steps.NODE_DATA,), "to this format: only CX2 and GraphML have node columns")
    if network_extension(output) != ".cx2":
        given.refuse((steps.COLOUR_BY,), "to this format: only CX2 has colours")
    if network_extension(output) == ".sif":
        given.refuse(EDGE_COLUMNS, "to SIF, which has no columns")


def check_network_file(output: PathLike, given: GivenOptions) -> None:
    """Before scoring: refuse a name that says no format, and options that the format loses."""
    refuse_lost_columns(output, given)
    if network_extension(output) != ".cx2" and given.use("seed", 0):
        given.refuse((steps.SEED,), "here: only the layout of a CX2 is random")


def check_table_and_figure(table: PathLike, figure: PathLike | None) -> None:
    """Refuse names that say no format."""
    table_separator(table)
    if figure:
        from genenet.report.figures.axes import image_format  # loads matplotlib

        image_format(figure)


def best_rows(table: pd.DataFrame, columns: str) -> str:
    """The top of a table for the terminal, with those of the columns that it has."""
    shown = table[[name for name in columns.split() if name in table]].head(PRINTED_ROWS)
    return table_text(shown, WIDEST_PRINTED_CELL)


def cut_network(scores: PairScores | Network, given: GivenOptions) -> Network:
    """The network that the options of the cut give, with the columns that they ask for."""
    cut = given.use_all((*steps.CUT, steps.FDR, steps.KEEP_VAGUE))
    network = scores if isinstance(scores, Network) and not cut else threshold(scores, **cut)
    if top_terms := given.use("top_terms"):
        network = with_top_terms(network, top_terms)
    if given.use("importance"):
        network = with_importance(network)
    return network


def part_of_network(network: Network, genes: Iterable[str] | None, given: GivenOptions) -> Network:
    """One group, the overview of all groups, a neighbourhood, or else the whole network."""
    asked = [name for name in ("community", "module", "overview", "genes") if name in given]
    if len(asked) > 1:
        raise OptionError("Give only one of `community=`, `module=`, `genes=` and `overview=`.")
    if genes is not None:
        match = match_names(genes, network.gene_data, what="the gene list")
        part = neighbourhood(network, match.genes, steps=given.use("steps", 1))
        part = part.noting(f"Of the gene list, {match}.")
        if unmatched := match.missing:
            part = part.noting(f"Unmatched: {examples(unmatched, MOST_PRINTED_NAMES)}.")
        return part
    if not asked:
        return network
    communities = communities_of(network, given)
    if "overview" in given:
        given.refuse(EDGE_COLUMNS, "to an overview, whose edges are sums")
        return community_network(communities, level=given.use("overview"))
    return one_community(communities, given.use(asked[0]), level=asked[0])


def communities_of(network: Network, given: GivenOptions) -> Communities:
    """Those on the network's nodes, or else those of a new clustering."""
    if "community" in network.node_data:
        return Communities.from_network(network)
    return cluster(network, seed=given.use("seed", 0))


def laid_out(network: Network, given: GivenOptions) -> Network:
    """The network with positions. Only a new layout has a use for the seed."""
    if "x" in network.node_data:
        return with_layout(network)
    return with_layout(network, seed=given.use("seed", 0))


def network_file(network: Network, output: PathLike, given: GivenOptions) -> Content:
    """The bytes of a network file. Only the layout of a CX2 is random."""
    if network_extension(output) == ".cx2":
        network = laid_out(network, given)
    return network_content(network, output)


def table_file(table: pd.DataFrame, output: PathLike) -> Content:
    return table_bytes(table, table_separator(output))


def figure_file(ax: Any, path: PathLike) -> Content:
    from genenet.report.figures.axes import figure_bytes  # loads matplotlib

    return [figure_bytes(ax, path)]


def write_with_unmatched(
    files: Mapping[str, Content], matches: Mapping[str, NameMatch]
) -> list[str]:
    """Write the files, of which the first is the main one, and say how the names matched."""
    side_file = unmatched_file(next(iter(files)))
    lines = []
    unprinted = []
    for role, match in matches.items():
        lines.append(f"{role}: {match}")
        unmatched = match.unmatched
        if len(unmatched) > MOST_PRINTED_NAMES:
            unprinted.append(unmatched)
            lines.append(f"  unmatched: {examples(unmatched['name'])} (all in {side_file})")
        elif len(unmatched):
            lines.append(f"  unmatched: {examples(match.missing, MOST_PRINTED_NAMES)}")
    if unprinted:
        files = {**files, str(side_file): table_bytes(pd.concat(unprinted))}
    write_together(files, stale=[side_file])
    return lines
