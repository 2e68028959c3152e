"""The sources of `combine`: files named on the command line, or described in a TOML file."""

import inspect
import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from genenet.account import Account
from genenet.annotations import Annotations
from genenet.errors import InputError, unknown
from genenet.io.annotations import read_annotations
from genenet.io.expression import read_expression
from genenet.io.files import InputFile, PathLike
from genenet.io.names import to_names
from genenet.io.networks import read_network
from genenet.io.ontology import read_ontology
from genenet.io.table import TableOptions
from genenet.learning.features import Evidence
from genenet.scorers.coexpression import coexpress
from genenet.scorers.projection import ProjectOptions, project
from genenet.workflows.inspection import guess_kind

_READERS: dict[str, Any] = {
    "annotations": read_annotations,
    "expression": read_expression,
    "network": read_network,
}
_SCORING = {
    "annotations": {"scorer", *ProjectOptions.__annotations__}
    - {"background", "against", "genes", "around", "nodes"}
}
_SCORING |= {"expression": {"scorer", "absolute", "bins", "order"}, "network": set()}
_PATHS = ("path", "ontology", "names", "gpi")


def read_sources(
    paths: Iterable[PathLike], **shared: Any
) -> tuple[dict[str, Evidence], dict[str, Account]]:
    """The evidence in each file, and each file's account.

    A `.toml` file describes a source in each of its tables: `path`, and optionally `kind`,
    `scorer` and any option of the reader or the projection. The `shared` options go to the other
    files, where they apply: an ontology only to a file of its terms, for instance.
    """
    described: list[tuple[str, dict[str, Any]]] = []
    for path in paths:
        if str(path).lower().endswith(".toml"):
            described += _read_toml(path)
        else:
            described.append((Path(path).name.split(".")[0], {"path": path, "shared": shared}))
    ontology, name_map = cache(read_ontology), cache(to_names)
    sources: dict[str, Evidence] = {}
    accounts: dict[str, Account] = {}
    for name, facts in described:
        path, common = facts.pop("path"), facts.pop("shared", {})
        kind, has_go = guess_kind(path, facts)
        stated, kind = "kind" in facts, facts.pop("kind", kind)
        if kind not in _READERS:
            raise unknown(f"kind of source for {path}:", kind, _READERS)
        allowed = {
            *inspect.signature(_READERS[kind]).parameters,
            *TableOptions.__annotations__,
            *_SCORING[kind],
        } - {"options"}
        for key in facts.keys() - allowed:
            raise unknown(f"option of the source {name}:", key, sorted(allowed))
        only_go = ("ontology", "aspect", "exclude_evidence", "keep_evidence", "only_evidence")
        facts = {
            k: v for k, v in common.items() if k in allowed and (has_go or k not in only_go)
        } | facts
        name = "go" if has_go and common is shared else re.sub(r"\W+", "_", name)
        name += f"_{len(sources) + 1}" * (name in sources)
        if "ontology" in facts:
            facts["ontology"] = ontology(facts["ontology"])
            accounts["ontology"] = facts["ontology"].account
        if names := facts.pop("names", None):
            facts["names"] = name_map(
                tuple(names) if isinstance(names, list) else names, facts.get("taxon")
            )
        scoring = {key: facts.pop(key) for key in _SCORING[kind] & facts.keys()}
        evidence = _READERS[kind](path, **facts)
        if kind == "network" and not stated and (evidence.weight == 1).all():
            evidence = Annotations.from_network(
                evidence
            )  # shared partners say more than a bare edge
        if kind == "expression":
            evidence = coexpress(evidence, scoring.pop("scorer", "clr"), **scoring)
        accounts[f"source {name}"] = evidence.account
        sources[name] = (
            project(evidence, **scoring) if kind == "annotations" and scoring else evidence
        )
    return sources, accounts


def _read_toml(path: PathLike) -> list[tuple[str, dict[str, Any]]]:
    file = InputFile(path)
    try:
        tables = tomllib.loads("".join(file.chunks()))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{file.label} is not valid TOML: {error}.") from error

    def beside(value: Any) -> Any:
        return (
            [beside(one) for one in value]
            if isinstance(value, list)
            else file.path.parent / Path(str(value)).expanduser()
        )

    if not tables or not all(
        isinstance(facts, dict) and "path" in facts for facts in tables.values()
    ):
        raise InputError(
            f'{file.label} needs a table for each source, such as [sets] with path = "a.gmt".'
        )
    return [
        (
            name,
            {
                key.replace("-", "_"): beside(value) if key in _PATHS else value
                for key, value in facts.items()
            },
        )
        for name, facts in tables.items()
    ]
