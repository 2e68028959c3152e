"""Saying what a file is taken for, and what reading it would keep and drop."""

import inspect as signatures
from collections.abc import Mapping
from typing import Any

from genenet.annotations import Annotations
from genenet.errors import examples
from genenet.io import columns, formats, headers
from genenet.io.annotations import read_annotations
from genenet.io.articles import read_articles
from genenet.io.expression import read_expression
from genenet.io.files import InputFile, PathLike
from genenet.io.mesh import tree_column
from genenet.io.names import read_names
from genenet.io.networks import read_network
from genenet.io.ontology import read_ontology
from genenet.io.table import TableOptions
from genenet.io.taxa import taxon_option
from genenet.network import Network

_KINDS = {
    formats.NETWORK: "network",
    formats.ONTOLOGY: "ontology",
    formats.NAMES: "names",
    formats.EXPRESSION: "expression",
    formats.ARTICLES: "articles",
}
_READERS: dict[str, Any] = {
    "annotations": read_annotations,
    "network": read_network,
    "ontology": read_ontology,
    "names": read_names,
    "expression": read_expression,
    "articles": read_articles,
}


def guess_kind(path: PathLike, options: Mapping[str, Any]) -> tuple[str, bool]:
    """What a file holds when no command says, and whether it has GO terms.

    A list of interactions counts as annotations (partners), unless it has weights.
    """
    file = InputFile(path, options.get("member"), taxon_option(options.get("taxon")))
    found, table = formats.identify(
        file, {k: v for k, v in options.items() if k in TableOptions.__annotations__}
    )  # type: ignore[arg-type]
    has_go = bool(table) and len(columns.GO_ID.findall(file.head)) > 2
    if found.name in ("biogrid", "mitab", "sif"):
        return "annotations", False
    if found is not formats.PLAIN or table is None or has_go:
        return _KINDS.get(found.holds, "annotations"), has_go and found.holds != formats.NETWORK
    if tree_column(table) is not None:
        return "ontology", False
    used = table.used
    numeric = [
        at
        for at in used
        if (cells := table.values(at)) and 2 * sum(map(headers.is_number, cells)) > len(cells)
    ]
    decimals = [
        at for at in numeric if any(not cell.lstrip("-").isdigit() for cell in table.values(at))
    ]
    counts = len(used) > 4 and not set(table.values(used[-1])) <= {"0", "1"}
    if (table.header or [])[:3] == ["source", "target", "weight"] or (
        len(used) == 3 and decimals == used[2:]
    ):
        return "network", False
    return "expression" if (decimals or counts) and len(numeric) >= len(
        used
    ) - 2 else "annotations", False


def inspect(path: PathLike, **options: Any) -> str:
    """Read a file as the commands would, and describe the outcome."""
    kind = guess_kind(path, options)[0]
    accepted = {*signatures.signature(_READERS[kind]).parameters, *TableOptions.__annotations__}
    found = _READERS[kind](
        path, **{k: v for k, v in options.items() if k in accepted and kind != "ontology"}
    )
    lines = [str(found.account), repr(found).strip("<>")]
    if isinstance(found, Network):
        lines.append(f"nodes: {examples(found.nodes)}")
    elif kind == "ontology":
        lines.append(f"terms: {examples(found.terms)}")
    elif kind == "names":
        lines.append(f"genes: {examples(found.table.index)}")
    else:
        lines.append(f"{'articles' if kind == 'articles' else 'genes'}: {examples(found.genes)}")
        lines.append(
            f"terms: {examples(found.terms)}"
            if isinstance(found, Annotations)
            else f"samples: {examples(found.samples)}"
        )
    if isinstance(found, Annotations) and found.partners:
        lines.append(
            f"As a network or a reference: {len(found.genes):,} nodes, {found.matrix.nnz // 2:,} edges."
        )
    return "\n".join(lines)
