"""Expression data: a table of genes by samples, or one score per gene."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from genenet._utils.arrays import Floats, Ints, encode, ratio, run_starts, text_index
from genenet._utils.threads import slices
from genenet.data.account import Account
from genenet.data.names import NO_NAME, Names, note_odd_names
from genenet.data.selection import Selection, Selector
from genenet.errors import InputError, examples

BATCH_VALUES = 1 << 20  # steps that copy their input take this many values at a time


@dataclass(frozen=True, repr=False, eq=False)
class Expression:
    """Expression levels, or a ranked list, with the genes sorted by name.

    Attributes
    ----------
    values
        Genes by samples, with NaN for a missing value. A ranked list has one column.
    gene_data
        Descriptions and other names, indexed by gene.
    samples
        The names of the columns.
    account
        What became of the input.

    Examples
    --------
    >>> import genenet as gn
    >>> expression = gn.toy_data().expression
    >>> expression.without(["REP1"], "an outlier")
    <Expression: 71 genes, 16 samples>
    """

    values: Floats
    gene_data: pd.DataFrame
    samples: pd.Index
    account: Account

    @classmethod
    def from_pandas(
        cls,
        table: pd.DataFrame | pd.Series,
        *,
        names: Names | None = None,
        account: Account | None = None,
    ) -> "Expression":
        """From a frame with a row per gene, or a Series of scores. `names` maps probes to genes.

        An infinite value counts as missing. Of rows with one name, that with the highest mean
        stays; in a ranked list, that with the score farthest from 0.
        """
        table = pd.DataFrame(table)
        account = account or Account(rows=len(table))
        try:
            values = table.to_numpy(dtype=float, na_value=np.nan)  # may be the caller's own array
        except (TypeError, ValueError) as error:
            raise InputError(
                f"Expression values must be numbers, with genes as the index: {error}"
            ) from error
        account.map("infinite values, taken as missing", np.isinf(values).sum())
        codes, genes = encode(table.index.fillna("") if table.index.hasnans else table.index)
        gene_data = pd.DataFrame(index=genes)
        nameless = genes.isin(NO_NAME)[codes]
        if names is not None:
            renamed, gene_data = names.relabel(gene_data, account)
            codes = renamed[codes]
        counts = np.isfinite(values).sum(axis=1)
        account.drop("no gene name", nameless.sum())
        account.drop("no finite value", (~nameless & (counts == 0)).sum())
        usable = np.flatnonzero(~nameless & (counts > 0))
        if not len(usable):
            raise InputError(f"No rows of numbers are left in {account}")
        rows = _strongest_rows(values, usable, codes[usable])
        account.drop("repeats a gene that has a stronger row", len(usable) - len(rows))
        gene_data = gene_data.iloc[codes[rows]]
        note_odd_names(gene_data.index, account)
        return cls(_finite_rows(values, rows), gene_data, text_index(table.columns), account)

    @property
    def genes(self) -> pd.Index:
        """The names of the rows."""
        return self.gene_data.index

    @cached_property
    def _selector(self) -> Selector:
        return Selector(self.gene_data, "gene")

    def __contains__(self, gene: object) -> bool:
        return gene in self._selector

    def without(self, genes: Selection, reason: str) -> "Expression":
        """Less these genes, given as names, positions or a mask. The account names them."""
        unwanted = np.zeros(len(self.genes), dtype=bool)
        unwanted[self._selector.rows(genes)] = True
        if not unwanted.any():
            return self
        account = self.account.copy()
        drop_genes(account, self.genes[unwanted], reason)
        if unwanted.all():
            raise InputError(f"No genes are left in {account}")
        return Expression(self.values[~unwanted], self.gene_data[~unwanted], self.samples, account)

    def to_pandas(self) -> pd.DataFrame:
        """The values as a frame of genes by samples."""
        return pd.DataFrame(self.values, self.genes, self.samples)

    def __repr__(self) -> str:
        return f"<Expression: {len(self.genes):,} genes, {len(self.samples):,} samples>"


def drop_genes(account: Account, genes: pd.Index, reason: str) -> None:
    """Count these genes as left out, and name the first few."""
    account.drop(f"{reason} ({examples(genes, 3)})", len(genes))


def row_batches(values: np.ndarray) -> list[slice]:
    """Runs of rows that are small enough to copy."""
    genes, samples = values.shape
    return slices(genes, max(BATCH_VALUES // samples, 1))


def _finite_rows(values: Floats, rows: Ints) -> Floats:
    """A copy of these rows, with NaN for an infinite value."""
    chosen = values[rows]
    chosen[np.isinf(chosen)] = np.nan
    return chosen


def _strongest_rows(values: Floats, rows: Ints, genes: Ints) -> Ints:
    """Of `rows`, for each of their genes in order: the highest mean, or score farthest from 0."""
    samples = values.shape[1]
    mean, tie_break = np.empty((2, len(values)))
    for batch in row_batches(values):
        is_finite = np.isfinite(values[batch])
        filled = np.where(is_finite, values[batch], 0)
        mean[batch] = ratio(filled.sum(axis=1), is_finite.sum(axis=1))
        # Ties are broken by the values themselves, so that the order of the rows does not matter.
        tie_break[batch] = filled @ np.arange(1, samples + 1)
    strength = np.abs(mean) if samples == 1 else mean
    order = np.lexsort((-tie_break[rows], -strength[rows], genes))
    strongest: Ints = rows[order[run_starts(genes[order])]]
    return strongest


def as_expression(data: Expression | pd.DataFrame | pd.Series) -> Expression:
    return data if isinstance(data, Expression) else Expression.from_pandas(data)
