"""Saying what a file is taken for, and what reading it would keep and drop."""

import inspect as signatures
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from genenet._utils.pipes import holding_pipes
from genenet._utils.plurals import counted
from genenet.data.ontology import Ontology
from genenet.errors import examples
from genenet.io.files import PathLike
from genenet.io.formats import detection
from genenet.io.formats.annotation_files import read_annotations
from genenet.io.formats.articles import read_articles
from genenet.io.formats.class_files import read_classes
from genenet.io.formats.evidence_codes import Codes
from genenet.io.formats.expression_files import read_expression
from genenet.io.formats.gene_lists import read_genes
from genenet.io.formats.layouts import Content
from genenet.io.formats.mesh import tree_column
from genenet.io.formats.name_files import NamesLike, read_names
from genenet.io.formats.network_files import read_network
from genenet.io.formats.ontology_files import read_ontology
from genenet.io.tables.choice import data_columns
from genenet.io.tables.contents import COORDINATE_NAME, GO_ID, Holds
from genenet.io.tables.roles import named_twins
from genenet.io.tables.table import Columns, Table, open_input
from genenet.options import reading
from genenet.options.declaration import declared
from genenet.options.given import GivenOptions

_KINDS = {
    Content.NETWORK: "network",
    Content.ONTOLOGY: "ontology",
    Content.NAMES: "names",
    Content.EXPRESSION: "expression",
    Content.ARTICLES: "articles",
}
READERS: dict[str, Any] = {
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
    settings = GivenOptions(**options)
    file = open_input(path, settings)
    if file.suffix == ".cls":
        return "classes", False

    found, table = detection.identify(file, settings)
    has_go = table is not None and len(GO_ID.findall(file.head)) > 2
    if found is detection.PLAIN and table is not None and not has_go:
        return _kind_of_table(table), False
    kind = _KINDS.get(found.content, "annotations")
    # A file of interactions may mention GO terms without being about them.
    return kind, has_go and kind != "network"


def _kind_of_table(table: Table) -> str:
    columns = [column for column in data_columns(table) if column.values or not table.sample]
    if len(columns) < 2:
        return "genes"
    if tree_column(table) is not None:
        return "ontology"
    numeric = [column for column in columns if column.is_numeric]
    decimals = [column for column in numeric if column.has_fractions]
    ends_are_named = any(not first.is_numeric for first, _ in named_twins(columns))
    is_weighted_pair = len(columns) == 3 and decimals == columns[2:]
    if table.is_ours or is_weighted_pair or (ends_are_named and len(columns) > 2):
        return "network"
    # Beside its samples, expression data has at most an id, a name and the gene's place.
    texts = [one for one in columns if not one.is_numeric and one.holds is not Holds.COORDINATES]
    mostly_numbers = len([one for one in texts if not one.is_named(COORDINATE_NAME)]) <= 2
    are_counts = len(numeric) > 2 and len(columns) > 4 and not set(columns[-1].values) <= {"0", "1"}
    return "expression" if mostly_numbers and (decimals or are_counts) else "annotations"


def reader_options(kind: str) -> set[str]:
    """The keywords of the reader for a kind of file."""
    return set(signatures.signature(READERS[kind]).parameters) - {"path", "paths"}


@declared(reading.ANNOTATIONS + reading.INTERACTIONS)
@holding_pipes()
def inspect(
    path: PathLike,
    *,
    ontology: Ontology | PathLike | None = None,
    aspect: str | Iterable[str] | None = None,
    exclude_evidence: Codes = (),
    keep_evidence: Codes = (),
    only_evidence: Codes = (),
    keep_rna: bool = False,
    background: int | None = None,
    transpose: bool = False,
    partners: bool | None = None,
    names: NamesLike | None = None,
    gpi: PathLike | None = None,
    list_separator: str | None = None,
    gmt_descriptions: bool | None = None,
    format: str | None = None,
    columns: Columns | None = None,
    header: bool | None = None,
    separator: str | None = None,
    member: str | None = None,
    taxon: str | int | None = None,
    min_score: float | None = None,
    channel: str | None = None,
    genetic: bool = False,
    negative: Literal["drop", "absolute"] | None = None,
) -> str:
    """Say what a file is taken for, and what reading it would keep and drop.

    Parameters
    ----------
    path
        Any input file.

    Returns
    -------
    A description for people.

    Examples
    --------
    >>> from pathlib import Path
    >>> import genenet as gn
    >>> size = Path("mine.csv").write_text("gene,pathway\\nTP53,repair\\nATM,repair\\n")
    >>> gn.inspect("mine.csv").splitlines()[:2]
    ['mine.csv: read as a table', '  kept 2 of 2 rows']
    """
    options = GivenOptions(
        ontology=ontology,
        aspect=aspect,
        exclude_evidence=exclude_evidence,
        keep_evidence=keep_evidence,
        only_evidence=only_evidence,
        keep_rna=keep_rna or None,
        background=background,
        transpose=transpose or None,
        partners=partners,
        names=names,
        gpi=gpi,
        list_separator=list_separator,
        gmt_descriptions=gmt_descriptions,
        format=format,
        columns=columns,
        header=header,
        separator=separator,
        member=member,
        taxon=taxon,
        min_score=min_score,
        channel=channel,
        genetic=genetic or None,
        negative=negative,
    )
    kind = guess_kind(path, options.values)[0]
    if kind == "annotations" and any(option.name in options for option in reading.INTERACTIONS):
        kind = "network"
    keywords = {name: options.use(name) for name in reader_options(kind) if name in options}
    options.refuse_unused(f"to {path}, which is taken for {kind}")
    found = READERS[kind](path, **keywords)
    if kind == "classes":
        sizes = (f"{name} ({size})" for name, size in found.value_counts(sort=False).items())
        return f"{path}: read as the classes of {len(found)} samples: {examples(sizes, 12)}"
    if kind == "genes":
        return f"{path}: read as a list of {counted(len(found), 'gene')}: {examples(found.index)}"
    lines = [str(found.account), repr(found).strip("<>")]
    shown = (name for name in ("nodes", "genes", "terms", "samples") if hasattr(found, name))
    lines += [f"{name}: {examples(getattr(found, name))}" for name in shown]
    if kind == "annotations":
        lines.append(f"background: N = {found.background:,}")
    if kind == "annotations" and found.partners:
        lines.append(f"as a network or a reference: {found.matrix.nnz // 2:,} edges")
    return "\n".join(lines)
