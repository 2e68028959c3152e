"""The files that state edges one by one: tables, SIF, GraphML and CX2."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from genenet._utils.arrays import Floats, Ints, text_index
from genenet.data.account import Account
from genenet.data.names import gene_table, note_odd_names
from genenet.data.network import Network
from genenet.errors import InputError
from genenet.io.files import InputFile
from genenet.io.formats import detection, interactions
from genenet.io.formats.cx2 import read_cx2
from genenet.io.formats.graphml import read_graphml
from genenet.io.formats.layout_rows import read_layout
from genenet.io.formats.layouts import GENE_TO_TERM, Content, Layout
from genenet.io.formats.name_files import to_names
from genenet.io.formats.own_tables import as_written
from genenet.io.formats.sif import literal_rows
from genenet.io.limits import check_rows
from genenet.io.tables import roles
from genenet.io.tables.cell_numbers import numbers
from genenet.io.tables.cells import Batch, clean
from genenet.io.tables.choice import question, users_columns
from genenet.io.tables.contents import NO
from genenet.io.tables.rows import Column, Rows, distinct_rows
from genenet.io.tables.table import (
    Table,
    keep_one_taxon,
)
from genenet.io.taxa import taxon_option
from genenet.options.given import GivenOptions

# Fewer negative weights than this are strays. More are a second kind of edge, as among
# correlations.
MANY_NEGATIVE = 0.1
STRING_LAYOUTS = ("string", "string-export")


def network_from(
    file: InputFile, layout: Layout, table: Table | None, options: GivenOptions
) -> Network:
    """The network in a file whose format is known."""
    if (
        layout.content not in (Content.NETWORK, Content.ANYTHING)
        and layout.as_network != GENE_TO_TERM
    ):
        raise detection.wrong_kind(file, layout, "a network")
    if table is None:
        readers = {"graphml": read_graphml, "cx2": read_cx2, "networkx": _read_networkx}
        network = readers[layout.name](file)
    elif layout is detection.SIF:
        network = _read_sif(table)
    elif layout is detection.PLAIN and "columns" not in options and _is_matrix(table):
        network = _read_matrix(table, options)
    elif layout.name == "string-export" and not ("channel" in options or "min_score" in options):
        return _read_string_export(layout, table, options)
    else:
        table.account.release = interactions.release(file.member or file.path.name)
        network = _read_table(layout, table, options)
    is_weighted = bool((network.weight != 1).any())
    if "min_score" in options and is_weighted and layout.name not in STRING_LAYOUTS:
        min_score = options.use("min_score")
        network.account.drop(f"weight below {min_score:g}", (network.weight < min_score).sum())
        network = network.take_edges(network.weight >= min_score)
        network = network if network.lists_nodes else network.without_isolated()
    if not len(network.nodes) and network.account.rows:
        raise InputError(f"No edges are left in {network.account}")
    if layout.name not in ("biogrid", "mitab", *STRING_LAYOUTS) and options.use("genetic"):
        network = replace(network, genetic=True)  # the file cannot say so itself
        network.account.note("Its interactions are taken as genetic.")
    if (names := options.use("names")) is None:
        return network
    taxon = network.account.taxon or taxon_option(options.peek("taxon"))
    return network.relabel(to_names(names, taxon))


def _read_string_export(layout: Layout, table: Table, options: GivenOptions) -> Network:
    """The user chose these edges on STRING's site, so all stay. A reference takes fewer."""
    as_reference = replace(table, account=table.account.copy())
    places = detection.places_in(layout, table)
    rows = read_layout(layout, table, places, None)
    whole = _assemble(rows, rows.numbers("weight", "a score"))
    whole.account.note("As a reference, only its experimental channel counts, from 0.4 up.")
    experimental = _read_table(layout, as_reference, options)
    if (names := options.use("names")) is not None:
        name_map = to_names(names, taxon_option(options.peek("taxon")))
        whole, experimental = whole.relabel(name_map), experimental.relabel(name_map)
    return replace(whole, reference_part=experimental)


def _read_table(layout: Layout, table: Table, options: GivenOptions) -> Network:
    taxon = taxon_option(options.peek("taxon"))
    places = _edge_columns(layout, table, options)
    # genenet's own table keeps its further columns.
    further = [name for name in (table.header or [])[3:] if table.is_ours and name]
    further = [name for name in dict.fromkeys(further) if name not in places]
    rows = read_layout(
        layout, table, places | {name: table.locate(name) for name in further}, taxon
    )
    if layout.name == "biogrid":
        interactions.biogrid(rows, options.use("genetic", False))
    if layout.name == "mitab":
        interactions.mitab(rows, options.use("genetic", False))
    keep_one_taxon(rows, taxon, 0)
    rows.drop_where("label", lambda cell: cell.lower() in NO, "labelled as no interaction")
    weight = None
    if layout.name in STRING_LAYOUTS:
        weight = interactions.string(rows, table.name(places["weight"]), options.use("min_score"))
    elif "weight" in rows:
        rows.drop(rows["gene_a"].equals("") | rows["gene_b"].equals(""), "no gene name")
        weight = rows.numbers("weight", "a weight")
        problem = "is not a weight. Give every edge a finite number, or ignore them by `columns=`"
        rows.refuse(~np.isfinite(weight), "weight", problem)
        weight = _settle_negative(weight, table, options)
    columns = {name: as_written(rows[name].cells) for name in further}
    network = _assemble(rows, weight, pd.DataFrame(columns) if columns else None)
    return replace(network, genetic=interactions.has_genetic(rows))


def _edge_columns(layout: Layout, table: Table, options: GivenOptions) -> dict[str, int]:
    if "columns" in options and (layout is detection.PLAIN or layout.as_network):
        return users_columns(table, options, "gene_a", "gene_b", "weight", least=2)
    places = detection.places_in(layout, table)
    if layout.as_network:
        return {"gene_a": places["gene"], "gene_b": places["term"]}
    if layout.name in STRING_LAYOUTS:
        channel = options.use("channel")
        experimental = places.get("experimental", places["weight"])
        places["weight"] = table.locate(channel) if channel else experimental
    if layout is detection.PLAIN:
        places = roles.edge_ends(table).places
        _refuse_annotations(table, places)
    return places


def _refuse_annotations(table: Table, places: dict[str, int]) -> None:
    ends = [table.column(places[role]) for role in ("gene_a", "gene_b")]
    if sum(end.has_go_ids for end in ends) == 1:
        problem = "one column holds GO terms and the other genes, so it is not a network"
        raise question(table, ("one end", "the other end"), ends, problem)


def _settle_negative(weight: Floats, table: Table, options: GivenOptions) -> Floats:
    """Whether opposite is alike, or is no edge, is for the user to say."""
    negative = int((weight < 0).sum())
    rule = options.use("negative") if negative else None
    if rule == "absolute":
        table.account.map("a negative weight, taken by its size", negative)
        return np.abs(weight)
    if rule is None and negative > max(MANY_NEGATIVE * len(weight), 1):
        raise InputError(
            f"In {table.account.label}, {negative:,} of the {len(weight):,} weights are negative. "
            'Give `negative="absolute"` to take their size, or `negative="drop"` to leave those '
            "edges out."
        )
    return weight


def _is_matrix(table: Table) -> bool:
    """Whether the rows start with the names that the header has."""
    first, *others = table.columns
    names = [column.title for column in others]
    same = len(set(names) & set(first.cells))
    return len(names) > 1 and same == min(len(names), len(first.cells)) and others[0].is_numeric


def _read_matrix(table: Table, options: GivenOptions) -> Network:
    """A row and a column for each gene. Zeros and empty cells are no edges."""
    names = Column.of(table.header or [])
    sources, targets, weights = [], [], []
    for row_names, rows, places, values in table.batches(lambda batch: _entries(table, batch)):
        table.account.rows += len(values)
        check_rows(table.account.label, table.account.rows)
        sources.append(row_names[rows])
        targets.append(names.cells[places])
        weights.append(values)
    table.account.format = "a matrix of genes by genes"
    edges = pd.DataFrame(
        {
            "source": sources[0].append(sources[1:]),
            "target": targets[0].append(targets[1:]),
            "weight": _settle_negative(np.concatenate(weights), table, options),
        }
    )
    return Network.from_pandas(edges, nodes=names.cells[1:], account=table.account)


def _entries(table: Table, batch: Batch) -> tuple[pd.Index, Ints, Ints, Floats]:
    """The names of some rows of a matrix, and the row, column and value of each edge in them."""
    separator = table.view.separator
    rows, places, cells = batch.rest(1)
    values, is_text = numbers(clean(cells, separator), table.account.label)
    is_beyond = places >= len(table.header or [])
    if (wrong := is_text | is_beyond).any():
        line = batch.lines[rows[wrong][0]]
        raise InputError(
            f"{table.account.label}, line {line}: a matrix has one number for each gene."
        )
    is_edge = np.nan_to_num(values) != 0
    names = text_index(clean(batch.column(0), separator).to_pandas())
    return names, rows[is_edge], places[is_edge], values[is_edge]


def _read_networkx(file: InputFile) -> Network:
    """Two names and a dict of attributes on each line, as `write_edgelist` leaves them."""
    edges = []
    lines = (line for chunk in file.chunks() for line in chunk.splitlines())
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.startswith("#"):
            continue
        parts = re.fullmatch(r"([^\s,]+)[\s,]+([^\s,]+)[\s,]+\{(.*)\}\s*", line)
        if parts is None:
            raise InputError(
                f"{file.label}, line {number}: expected two names and their attributes."
            )
        weight = re.search(r"'weight': (?:np\.\w+\()?([^,)]+)", parts[3])
        edges.append((parts[1], parts[2], weight[1] if weight else "1"))
    table = pd.DataFrame(edges, columns=["source", "target", "weight"])
    account = Account(file.label, "NetworkX's edge list", rows=len(table))
    return Network.from_pandas(table, account=account)


def _assemble(rows: Rows, weight: Floats | None, edge_data: pd.DataFrame | None = None) -> Network:
    rows.check_names("gene_a", "gene_b")
    ends = rows["gene_a"].append(rows["gene_b"]).sorted()
    ids = [r for r in ("accession", "locus", "protein") if f"{r}_a" in rows and f"{r}_b" in rows]
    nodes = pd.DataFrame(index=ends.values)
    if ids and len(ends.codes):
        found = distinct_rows([ends, *(rows[f"{r}_a"].append(rows[f"{r}_b"]) for r in ids)])
        nodes = gene_table((gene, "", "|".join(others), "") for gene, *others in found)
    note_odd_names(nodes.index, rows.account)
    source, target = np.split(ends.codes, 2)
    return Network.from_codes(
        nodes, source, target, weight, edge_data=edge_data, account=rows.account, lists_nodes=False
    )


def _read_sif(table: Table) -> Network:
    """`source type target ...` on each row; a name alone is an isolated node."""
    has_title = bool(table.account.skipped)
    if not has_title and (literal := literal_rows(table.view.file)) is not None:
        is_edge = literal["target"] != ""
        table.account.rows = int(is_edge.sum())
        lone = literal["source"][~is_edge]
        return Network.from_pandas(
            literal[is_edge], nodes=lone if len(lone) else None, account=table.account
        )
    rows = table.read({"gene_a": 0, "type": 1}, rest=2)
    rows["gene_b"] = rows.columns.pop("item")
    alone = rows["gene_b"].equals("")
    rows.refuse(alone & ~rows["type"].equals(""), "type", "has no target after it, as SIF requires")
    rows.check_names("gene_a", "gene_b")
    isolated = rows["gene_a"].cells[alone]
    rows.take(~alone)
    rows.account.rows -= len(isolated)
    edges = pd.DataFrame({"source": rows["gene_a"].cells, "target": rows["gene_b"].cells})
    edges["interaction"] = rows["type"].cells
    return Network.from_pandas(
        edges, nodes=isolated if len(isolated) else None, account=rows.account
    )
