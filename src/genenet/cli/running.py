"""What commands share at run time: reading the files that options name, and telling the user."""

import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import click

import genenet as gn
from genenet.cli import options
from genenet.errors import InputError, OptionError, examples

Values = dict[str, Any]
_TABLE = [option.name for option in (options.TABLE + options.NAMES).options]


def tell(*parts: object) -> None:
    for part in parts:
        click.echo(str(part), err=True)


def annotations(path: str, values: Values) -> tuple["gn.Annotations", Values]:
    """The annotations, and the options of `project` with the files that they name read."""
    reading = options.READING.take(values)
    # An edge list that is its own reference is a network, unless its first column regulates.
    directed = values.get("regulators") or reading.get("transpose") or "partners" in reading
    if not directed and _same_file(path, values.get("reference")):
        reading["partners"] = (
            gn.read_network(path, **{k: v for k, v in reading.items() if k in _TABLE}).named_first
            is not None
        )
    if "ontology" in reading:
        reading["ontology"] = gn.read_ontology(reading["ontology"])
    made = gn.read_annotations(path, **reading)
    filters = options.FILTERS.take(values) if "against" in values else {}
    if "against" in filters:
        filters["against"] = gn.read_annotations(filters["against"], **reading)
    if "genes" in filters:
        filters["genes"] = gn.read_genes(filters["genes"]).index
    return made, filters


def listed(scores: "gn.PairScores", values: Values) -> "gn.PairScores":
    """The scores of the genes that --genes lists, or all of them."""
    chosen = options.GENES.take(values)
    if "genes" in chosen:
        return scores.select(gn.read_genes(chosen.pop("genes")).index, **chosen)
    if chosen:
        raise OptionError("--around needs a gene list: give --genes.")
    return scores


def reference(
    values: Values, *, names: Any = None, taxon: str | None = None, needed: bool = False
) -> "gn.Network | None":
    reading = {
        name.removeprefix("reference_"): value
        for name, value in options.REFERENCE.take(values).items()
    }
    if "reference" not in reading:
        if needed or reading:
            raise OptionError("Give the known interactions with --reference.")
        return None
    with _advice_for("reference"):
        return gn.read_network(
            reading.pop("reference"), names=names or None, taxon=taxon, **reading
        )


@contextmanager
def _advice_for(role: str) -> Iterator[None]:
    """Readers name the options of the main input; the reference has its own."""
    try:
        yield
    except InputError as error:
        advice = str(error).replace("--no-header", f"--no-{role}-header")
        for name in ("columns", "header", "member"):
            advice = advice.replace(f"--{name}", f"--{role}-{name}")
        raise InputError(advice) from error


def _same_file(first: object, second: object) -> bool:
    paths = [path for path in (first, second) if isinstance(path, str) and os.path.isfile(path)]
    return len(paths) == 2 and os.path.samefile(paths[0], paths[1])


def protect_inputs(output: str) -> None:
    """Refuse to write over a file that the command line also names as an input."""
    for name, value in click.get_current_context().params.items():
        paths = value if isinstance(value, tuple) else [value]
        if name != "output" and any(_same_file(path, output) for path in paths):
            raise OptionError(f"The output {output} is also an input. Choose another name.")


def tell_unmatched(role: str, match: "gn.NameMatch", output: str | None = None) -> None:
    """Count the matches. More names than a line shows are written beside the output."""
    left = match.unmatched
    tell(f"{role}: {match}")
    if len(left) > 20 and output:
        gn.write_table(left, path := f"{output}.unmatched.tsv")
        tell(f"  unmatched: {examples(left['name'])} (all in {path})")
    elif len(left):
        tell(f"  unmatched: {examples(left['name'], 20)}")


def finish(result: "gn.Result", output: str, report: bool | None = None) -> None:
    """Write the folder, and give the account."""
    arguments = iter(click.get_current_context().obj or [])
    # The command in the report leaves out what does not change the result.
    kept = [
        word
        for word in arguments
        if word not in ("-o", "--output", "--threads") or not next(arguments, "")
    ]
    result = replace(result, command=shlex.join(["genenet", *kept, "-o", "repeated"]))
    names = result.write(output, report=report is not False)
    click.echo(f"{result}\nwrote {output}: {', '.join(names)}")
