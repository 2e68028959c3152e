"""The sources of `combine`: files named on the command line, or described in a TOML file."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from genenet._utils.pipes import holding_pipes
from genenet.data.account import Account
from genenet.data.annotations import Annotations
from genenet.errors import InputError, OptionError, unknown
from genenet.io.files import InputFile, PathLike
from genenet.io.formats import detection
from genenet.io.formats.edge_files import STRING_LAYOUTS
from genenet.io.formats.evidence_codes import Codes
from genenet.io.formats.name_files import NamesLike
from genenet.io.formats.ontology_files import read_ontology
from genenet.io.tables.table import open_input
from genenet.io.taxa import TaxonOfRun
from genenet.learning.source_names import as_column, has_letter, name_from_file
from genenet.learning.source_scores import Evidence
from genenet.options import reading, steps
from genenet.options.arguments import as_list
from genenet.options.declaration import declared
from genenet.options.given import GivenOptions
from genenet.scorers.catalogue import ScorerLike
from genenet.scorers.coexpression import coexpress
from genenet.scorers.projection import project
from genenet.workflows.inspection import READERS, guess_kind, reader_options

# Each kind of source, with the options that say how to score it.
SCORING_OPTIONS = {
    "annotations": {"scorer", *(option.name for option in steps.TERM_FILTERS)},
    "expression": {"scorer", *(option.name for option in steps.COEXPRESSION)},
    "network": set(),
}
FOR_ANNOTATIONS = (steps.SOURCE_SCORER, reading.BACKGROUND, reading.TRANSPOSE)
_PATHS = ("path", "ontology", "names", "gpi")


@declared((*reading.GO, *FOR_ANNOTATIONS, *reading.NAMES, steps.THREADS))
@holding_pipes()
def read_sources(
    paths: PathLike | Iterable[PathLike],
    *,
    ontology: PathLike | None = None,
    aspect: str | Iterable[str] | None = None,
    exclude_evidence: Codes = (),
    keep_evidence: Codes = (),
    only_evidence: Codes = (),
    scorer: ScorerLike | None = None,
    background: int | None = None,
    transpose: bool = False,
    names: NamesLike | None = None,
    taxon: str | int | None = None,
    threads: int | None = None,
) -> tuple[dict[str, Evidence], dict[str, Account]]:
    """Read the sources of `combine`, telling each file's kind from its content.

    A `.toml` file describes a source in each of its tables: `path`, and optionally `kind`,
    `scorer` and any option of the reader or the projection. The options given here go to the
    other files, where they apply: an ontology only to a file of its terms, and a scorer only to
    annotations. One that applies to no file is refused.

    Parameters
    ----------
    paths
        Annotations, expression data, networks, results folders or `.toml` files.

    Returns
    -------
    The sources by name, ready for `combine`, and each file's account by its role.

    Examples
    --------
    >>> import genenet as gn
    >>> toy = gn.toy_data()
    >>> gn.write_table(toy.annotations.to_pandas(), "pathways.tsv")
    >>> sources, accounts = gn.read_sources(["pathways.tsv"], scorer="jaccard")
    >>> sources["pathways"].name
    'jaccard'
    """
    shared = GivenOptions(
        ontology=ontology,
        aspect=aspect,
        exclude_evidence=exclude_evidence,
        keep_evidence=keep_evidence,
        only_evidence=only_evidence,
        scorer=scorer,
        background=background,
        transpose=transpose or None,
        names=names,
    )
    read_ontology_once = cache(read_ontology)
    terms = read_ontology_once(str(ontology)).terms if ontology else pd.Index([])
    described: list[tuple[str, dict[str, Any]]] = []
    for path in as_list(paths):
        if str(path).lower().endswith(".toml"):
            described += _read_toml(path)
        else:
            described.append(_describe(path, shared, taxon, terms))
    shared.refuse_unused("to any of these sources")

    sources: dict[str, Evidence] = {}
    accounts: dict[str, Account] = {}
    for name, options in described:
        name = as_column(name)
        if name in sources:
            name += f"_{len(sources) + 1}"
        if "ontology" in options:
            options["ontology"] = read_ontology_once(str(options["ontology"]))
            role = "ontology" if "ontology" not in accounts else f"ontology of {name}"
            accounts[role] = options["ontology"].account
        sources[name], accounts[f"source {name}"] = _read_source(name, options)
    read = [each for account in accounts.values() for each in account.with_lookups()]
    if taxon and not isinstance(taxon, TaxonOfRun) and not any(each.taxon for each in read):
        raise OptionError("`taxon=` does not apply to these sources, which name no organisms.")
    return sources, accounts


def _describe(
    path: PathLike, shared: GivenOptions, taxon: str | int | None, ontology_terms: pd.Index
) -> tuple[str, dict[str, Any]]:
    """A file's name as a source, and those of the shared options that apply to it."""
    options: dict[str, Any] = {"taxon": TaxonOfRun(taxon)} if taxon else {}
    kind, has_go = guess_kind(path, options)
    options |= shared.use_all((reading.NAME_MAP,))
    if kind == "annotations":
        options |= shared.use_all(FOR_ANNOTATIONS)
    if has_go or (kind == "annotations" and _mentions(path, ontology_terms)):
        options |= shared.use_all(reading.GO)
    name = "go" if has_go else _default_name(path, kind)
    return name, {"path": path, **options}


def _default_name(path: PathLike, kind: str) -> str:
    """STRING's downloads open with a taxon, as in 4932.protein.links, and never say STRING."""
    if kind == "network" and Path(path).is_file() and not has_letter(Path(path).name.split(".")[0]):
        found, _ = detection.identify(open_input(path, GivenOptions()), GivenOptions())
        if found.name in STRING_LAYOUTS:
            return "string"
    return name_from_file(Path(path).name)


def _mentions(path: PathLike, terms: pd.Index) -> bool:
    """Whether the start of a file has any of the terms."""
    words = re.findall(r"[\w:.]+", open_input(path, GivenOptions()).head) if len(terms) else []
    return bool(terms.isin(words).any())


def _read_source(name: str, options: dict[str, Any]) -> tuple[Evidence, Account]:
    path = options.pop("path")
    stated_kind = options.pop("kind", None)
    kind = stated_kind or guess_kind(path, options)[0]
    if kind not in SCORING_OPTIONS:
        raise unknown(f"kind of source for {path}:", kind, SCORING_OPTIONS)
    allowed = reader_options(kind) | SCORING_OPTIONS[kind]
    if refused := sorted(options.keys() - allowed):
        raise unknown(f"option of the source {name}:", refused[0], sorted(allowed))
    scoring = {key: value for key, value in options.items() if key in SCORING_OPTIONS[kind]}
    for_reader = {key: value for key, value in options.items() if key not in scoring}
    evidence = READERS[kind](path, **for_reader)
    if kind == "network" and not stated_kind and (evidence.weight == 1).all():
        # Shared partners say more than a bare edge.
        evidence = Annotations.from_network(evidence)
    if kind == "expression":
        evidence = coexpress(evidence, scoring.pop("scorer", "clr"), **scoring)
    if kind == "annotations" and scoring:
        return project(evidence, **scoring), evidence.account
    return evidence, evidence.account


def _read_toml(path: PathLike) -> list[tuple[str, dict[str, Any]]]:
    file = InputFile(path)
    try:
        tables = tomllib.loads("".join(file.chunks()))
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{file.label} is not valid TOML: {error}. Write any path with /, even on Windows."
        ) from error

    is_described = (isinstance(table, dict) and "path" in table for table in tables.values())
    if not tables or not all(is_described):
        raise InputError(
            f'{file.label} needs a table for each source, such as [sets] with path = "a.gmt".'
        )
    described = []
    for name, table in tables.items():
        options = {key.replace("-", "_"): value for key, value in table.items()}
        for key in options.keys() & _PATHS:
            options[key] = _beside(file.path, options[key])
        described.append((name, options))
    return described


def _beside(toml: Path, paths: Any) -> Path | list[Path]:
    """A path in a TOML file, or a list of them, is relative to that file."""
    if isinstance(paths, list):
        return [toml.parent / Path(str(path)).expanduser() for path in paths]
    return toml.parent / Path(str(paths)).expanduser()
