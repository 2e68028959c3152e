"""Saying what a file is taken for, and what reading it would keep and drop."""

import inspect as signatures
from collections.abc import Mapping
from typing import Any

from genenet.errors import examples
from genenet.io import columns, formats, headers
from genenet.io.annotations import read_annotations
from genenet.io.articles import read_articles
from genenet.io.expression import read_classes, read_expression
from genenet.io.files import InputFile, PathLike
from genenet.io.mesh import tree_column
from genenet.io.names import read_genes, read_names
from genenet.io.networks import read_network
from genenet.io.ontology import read_ontology
from genenet.io.table import Table, TableOptions
from genenet.io.taxa import taxon_option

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
    "classes": read_classes,
    "genes": read_genes,
}


def guess_kind(path: PathLike, options: Mapping[str, Any]) -> tuple[str, bool]:
    """What a file holds when no command says, and whether it has GO terms."""
    file = InputFile(path, options.get("member"), taxon_option(options.get("taxon")))
    if file.suffix == ".cls":
        return "classes", False
    settings: Any = {k: v for k, v in options.items() if k in TableOptions.__annotations__}
    found, table = formats.identify(file, settings)
    has_go = table is not None and len(columns.GO_ID.findall(file.head)) > 2
    if found is not formats.PLAIN or table is None or has_go:
        return _KINDS.get(found.holds, "annotations"), has_go and found.holds != formats.NETWORK
    return _kind_of_table(table), False


def _kind_of_table(table: Table) -> str:
    used = table.used
    if len(used) < 2:
        return "genes"
    if tree_column(table) is not None:
        return "ontology"
    numbers = {at: list(filter(headers.is_number, table.values(at))) for at in used}
    numeric = [at for at in used if 2 * len(numbers[at]) > len(table.values(at))]
    decimals = [at for at in numeric if not "".join(numbers[at]).replace("-", "").isdigit()]
    if table.is_ours or (len(used) == 3 and decimals == used[2:]):
        return "network"
    counts = len(used) > 4 and not set(table.values(used[-1])) <= {"0", "1"}
    mostly_numbers = len(numeric) >= len(used) - 2
    return "expression" if mostly_numbers and (decimals or counts) else "annotations"


def inspect(path: PathLike, **options: Any) -> str:
    """Read a file as the commands would, and describe the outcome."""
    kind = guess_kind(path, options)[0]
    accepted = {*signatures.signature(_READERS[kind]).parameters}
    accepted |= set(TableOptions.__annotations__) if "options" in accepted else set()
    found = _READERS[kind](path, **{k: v for k, v in options.items() if k in accepted})
    if kind == "classes":
        sizes = (f"{name} ({size})" for name, size in found.value_counts(sort=False).items())
        return f"{path}: read as the classes of {len(found)} samples: {examples(sizes, 12)}"
    if kind == "genes":
        return f"{path}: read as a list of {len(found):,} genes: {examples(found.index)}"
    lines = [str(found.account), repr(found).strip("<>")]
    shown = (name for name in ("nodes", "genes", "terms", "samples") if hasattr(found, name))
    lines += [f"{name}: {examples(getattr(found, name))}" for name in shown]
    if getattr(found, "partners", False):
        lines.append(f"as a network or a reference: {found.matrix.nnz // 2:,} edges")
    return "\n".join(lines)
