"""Fitting class labels to the samples of expression data."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pandas as pd

from genenet._utils.arrays import Array, Ints, Mask, text_index
from genenet._utils.texts import as_str
from genenet.data.expression import Expression
from genenet.data.names import match_names
from genenet.errors import InputError, OptionError, examples

Classes: TypeAlias = Sequence[str] | Mapping[str, str] | pd.Series


def first_class(
    data: Expression, classes: Classes, contrast: tuple[str, str] | None
) -> tuple[Expression, Mask, tuple[str, str]]:
    """The samples of the two classes, which of them are of the first, and the classes' names.

    Without a contrast, the first class is the first category, or the one mentioned first.
    """
    given = pd.Series(classes if isinstance(classes, Mapping | pd.Series) else list(classes))
    labels = _sample_labels(as_str(given), data.samples)
    present = [name for name in _stated_order(given) if name in labels]
    first, second = _compared_classes(present, contrast)

    used = np.isin(labels, [first, second])
    account = data.account.copy()
    if not isinstance(given.index, pd.RangeIndex) and len(given) > len(data.samples):
        named = text_index(given.index)
        absent = named.delete(_rows_in_sheet(data.samples, named))
        account.note(f"These samples have a class but are not in the data: {examples(absent)}.")
    account.skip("samples of other classes", (~used).sum())
    data = replace(data, values=data.values[:, used], samples=data.samples[used], account=account)
    return data, labels[used] == first, (first, second)


def _stated_order(given: pd.Series) -> list[str]:
    if isinstance(given.dtype, pd.CategoricalDtype):
        return list(map(str, given.cat.categories))
    return list(map(str, given.dropna().unique()))


def _sample_labels(given: pd.Series, samples: pd.Index) -> Array:
    """Each sample's label: by name if the labels have names, and else in order."""
    labels = given.to_numpy(dtype=object)
    if isinstance(given.index, pd.RangeIndex):
        if len(given) != len(samples):
            raise InputError(
                f"There are {len(given)} class labels, but {len(samples)} samples "
                f"({examples(samples, 3)}). Give one label for each sample."
            )
        return np.asarray(labels)

    return np.asarray(labels[_rows_in_sheet(samples, text_index(given.index))])


def _rows_in_sheet(samples: pd.Index, named: pd.Index) -> Ints:
    """Each sample's place among the named ones."""
    if named.has_duplicates:
        raise InputError(f"These samples are listed twice: {examples(named[named.duplicated()])}.")
    rows = match_names(samples, pd.DataFrame(index=named)).positions
    unlabelled = samples[rows < 0]
    if len(unlabelled):
        raise InputError(
            f"{len(unlabelled)} of the samples have no class ({examples(unlabelled)}). The sheet "
            f"names {examples(named)}; spell them there as the data does, or leave samples out "
            "with `columns=`."
        )
    return rows


def _compared_classes(present: list[str], contrast: tuple[str, str] | None) -> list[str]:
    if contrast is None and len(present) != 2:
        raise InputError(
            f"Two classes are needed, and there are {len(present)} ({examples(present)}). Choose "
            "two with `contrast=`."
        )
    names = list(contrast or present)
    two_different = len(names) == 2 and names[0] != names[1]
    if not two_different or not set(names) <= set(present):
        raise OptionError(f"The contrast must name two of the classes {examples(present, 12)}.")
    return names
