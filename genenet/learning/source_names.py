"""The names of sources of evidence, when the user gives none."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from genenet.data.account import Account
from genenet.errors import OptionError
from genenet.learning.model import Model


def named_sources(sources: Any) -> dict[str, Any]:
    """One source, a list or a dict of them, each under a name. Saved models hold these names."""
    if not isinstance(sources, Mapping):
        listed = sources if isinstance(sources, Sequence) else [sources]
        sources = {f"source{number}": one for number, one in enumerate(listed, 1)}
    if not sources:
        raise OptionError("There are no sources. Give at least one source.")
    return dict(sources)


def name_from_file(file_name: str) -> str:
    """A file's name up to its first dot, or as far as it takes to reach a word.

    A number alone, such as a taxon or a year, would read as a figure in tables and sentences.
    """
    pieces = file_name.split(".")
    first_word = next((at for at, piece in enumerate(pieces) if has_letter(piece)), 0)
    return as_column(".".join(pieces[: first_word + 1]))


def has_letter(text: str) -> bool:
    return any(character.isalpha() for character in text)


def as_column(name: str) -> str:
    """Fit to be part of a column's name."""
    return re.sub(r"\W+", "_", name)


def names_in_model(model: Model, accounts: Mapping[str, Account | None]) -> dict[str, str]:
    """For each source's name, the one by which the model knows that source.

    They differ if the model calls a source by the bare number that opens its file's name, such as
    4932. A second source of that number has its place among the sources added, as in 4932_2.
    """

    def is_known(name: str) -> bool:
        return any(f"{column}_".startswith(f"{name}_") for column in model.scorers)

    names = {name: name for name in accounts}
    for place, (name, account) in enumerate(accounts.items(), 1):
        if account is None or is_known(name):
            continue
        number = as_column(account.file_name.split(".")[0])
        if number in names.values():
            number += f"_{place}"
        if not has_letter(number) and is_known(number):
            names[name] = number
    return names
