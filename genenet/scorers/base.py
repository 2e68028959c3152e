"""The kinds of scorer, and the checks on what a formula returns."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np

from genenet._utils.arrays import Floats, Mask
from genenet.data.annotations import Annotations
from genenet.engine.count_source import CountSource
from genenet.engine.source import Source
from genenet.engine.weighted_source import WeightedSource
from genenet.errors import GenenetError, OptionError, unknown

# A formula is tried at d = 0 on at most so many gene sizes, each against each.
TRIAL_SIZES = 100


@dataclass(frozen=True, repr=False)
class Scorer(ABC):
    """A formula for a pair of genes, and what users need to know of it. Higher means closer.

    `get_scorer` gives a built-in one. Make your own with `CountScorer` or `WeightedScorer`.

    Attributes
    ----------
    name
        What tables and reports call it.
    family
        The kind of formula, such as `count`, `weighted` or `semantic`.
    summary
        The formula in one line.
    citation
        Where it was published.
    maximum
        The highest possible score; infinite if there is none.
    is_p_value
        Whether the score is -log10 of a p-value, P(X >= d) under some null. `fdr=` needs that.
    parameters
        The parameters that were set. `defaults` lists all that it takes.

    Examples
    --------
    >>> import genenet as gn
    >>> glass = gn.get_scorer("glass")
    >>> glass.defaults()
    {'alpha': 1.0}
    >>> glass.with_parameters(alpha=2).label
    'glass:alpha=2'
    """

    family: ClassVar[str]
    name: str
    _: KW_ONLY
    summary: str = ""
    citation: str = ""
    maximum: float = np.inf
    is_p_value: bool = False
    parameters: Mapping[str, Any] = field(default_factory=dict)

    @abstractmethod
    def source(self, annotations: Annotations, usable: Mask) -> Source:
        """The scores of all the genes, on the marked terms."""

    def defaults(self) -> dict[str, Any]:
        """The parameters that it takes."""
        return {}

    def with_parameters(self, **parameters: Any) -> Self:
        """A copy with these parameters set. One that it does not take is refused."""
        accepted = self.defaults()
        for name in parameters:
            if not accepted:
                raise OptionError(f"The scorer {self.name} takes no parameters, but got {name}.")
            if name not in accepted:
                raise unknown(f"parameter of {self.name}", name, accepted)
        return replace(self, parameters={**self.parameters, **parameters})

    @property
    def label(self) -> str:
        """The name with any parameters that were set, as the command line takes it."""
        parts = [self.name]
        for name, value in self.parameters.items():
            parts.append(f"{name}={value:g}" if isinstance(value, float) else f"{name}={value}")
        return ":".join(parts)

    def call(self, function: Callable[..., Any], names: str, *arguments: Any) -> Floats:
        """Run a formula on arrays, and refuse a result that is not one number for each."""
        shape = arguments[0].shape
        if not arguments[0].size:
            return np.zeros(shape)
        try:
            with np.errstate(all="ignore"):
                result = np.asarray(function(*arguments), dtype=float)
        except (GenenetError, MemoryError):
            raise
        except Exception as error:
            raise OptionError(
                f"The scorer {self.label} failed: {type(error).__name__}: {error}. It is given "
                f"NumPy arrays ({names}) and must work on them element by element."
            ) from error
        if result.shape != shape:
            raise OptionError(
                f"The scorer {self.label} returned the wrong shape: {result.shape} for input of "
                f"shape {shape}. It must return one number for each element."
            )
        if not result.max() < np.inf:  # true of NaN too
            first_bad = int(np.argmax(~(result < np.inf)))
            returned = "NaN" if np.isnan(result.flat[first_bad]) else "inf"
            inputs = [np.broadcast_to(argument, shape).flat[first_bad] for argument in arguments]
            shown = ", ".join(f"{value:g}" for value in inputs)
            raise OptionError(
                f"The scorer {self.label} returned {returned} for ({names}) = ({shown}). It must "
                "return a finite number; 0 means no edge."
            )
        # A read-only or strided array would make Numba compile each kernel again.
        return np.require(result, requirements=["C", "W"])

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.label}>"


def keyword_defaults(function: Callable[..., Any]) -> dict[str, Any]:
    """A function's arguments that have defaults, and those defaults."""
    parameters = inspect.signature(function).parameters.values()
    return {p.name: p.default for p in parameters if p.default is not p.empty}


@dataclass(frozen=True, repr=False)
class CountScorer(Scorer):
    """A score from four counts: two genes with m <= n terms share d, out of N.

    Parameters
    ----------
    name
        What tables and reports call it.
    formula
        A function of (d, m, n, N). d, m and n are float arrays of one shape, and it returns a
        score for each element; 0 or less means no edge. Its keyword arguments become the
        scorer's parameters. Only a function defined at the top of a module can be pickled.
    needs_overlap
        Whether pairs with d = 0 score 0. If not stated, the formula is tried at d = 0.
    summary, citation, maximum, is_p_value, parameters
        As in `Scorer`.

    Examples
    --------
    >>> import genenet as gn
    >>> def excess(d, m, n, N):
    ...     return d - m * n / N
    >>> scorer = gn.CountScorer("excess", excess)
    >>> float(scorer.score(3, 5, 10, 100))
    2.5
    >>> scores = gn.project(gn.toy_data().annotations, scorer)
    >>> len(gn.threshold(scores, top_edges=10))
    10
    """

    family = "count"
    formula: Callable[..., Any]
    needs_overlap: bool | None = None

    def defaults(self) -> dict[str, Any]:
        """The formula's keyword arguments, with their defaults."""
        return keyword_defaults(self.formula)

    def score(self, d: Any, m: Any, n: Any, background: float) -> Floats:
        """The score of given counts, which broadcast against each other."""
        d, m, n = np.broadcast_arrays(*(np.asarray(x, dtype=float) for x in (d, m, n)))
        smaller = np.minimum(m, n).flatten()
        larger = np.maximum(m, n).flatten()
        scores = self._apply(background, d.flatten(), smaller, larger)
        return np.maximum(scores, 0).reshape(d.shape)

    def _apply(self, background: float, d: Floats, m: Floats, n: Floats) -> Floats:
        formula = partial(self.formula, **self.parameters)
        return self.call(formula, "d, m, n, N", d, m, n, float(background))

    def source(self, annotations: Annotations, usable: Mask, least_overlap: int = 0) -> Source:
        """The scores on the marked terms, of the pairs that share `least_overlap` or more."""
        kept = annotations if usable.all() else annotations.keep_terms(usable)
        if not least_overlap and not self._scores_without_overlap(kept):
            least_overlap = 1
        formula = partial(self._apply, kept.background)
        return CountSource(kept.matrix, formula, least=least_overlap)

    def _scores_without_overlap(self, annotations: Annotations) -> bool:
        """Whether two genes that share no term can score above 0."""
        if self.needs_overlap is not None:
            return not self.needs_overlap
        sizes = np.unique(np.maximum(annotations.gene_size_array, 1))
        evenly_spaced = np.linspace(0, len(sizes) - 1, TRIAL_SIZES).astype(int)
        sizes = sizes[np.unique(evenly_spaced)]
        try:
            return bool(self.score(0, sizes[:, None], sizes, annotations.background).any())
        except OptionError:  # undefined at d = 0, as anything that divides by d is
            return False


@dataclass(frozen=True, repr=False)
class WeightedScorer(Scorer):
    """The sum of the weights of two genes' shared terms, or a function of that sum.

    Parameters
    ----------
    name
        What tables and reports call it.
    weights
        A function of the arrays (k, ic): each term's number of genes and its information
        content. It returns a weight of 0 or more for each term. Its keyword arguments become
        the scorer's parameters.
    combine
        A function of the arrays (shared, a, b): the sum, and the two genes' total weights,
        a <= b. It returns the scores. Without it, the score is the sum.
    summary, citation, maximum, is_p_value, parameters
        As in `Scorer`.

    Examples
    --------
    >>> import genenet as gn
    >>> def rarity(k, ic):
    ...     return 1 / k**0.5
    >>> scorer = gn.WeightedScorer("rarity", rarity)
    >>> scores = gn.project(gn.toy_data().annotations, scorer)
    >>> len(gn.threshold(scores, top_edges=10))
    10
    """

    family = "weighted"
    weights: Callable[..., Any]
    combine: Callable[..., Any] | None = None

    def defaults(self) -> dict[str, Any]:
        """The keyword arguments of `weights`, with their defaults."""
        return keyword_defaults(self.weights)

    def source(self, annotations: Annotations, usable: Mask) -> Source:
        """The scores of all the genes. A term that is not marked weighs nothing."""
        function = partial(self.weights, **self.parameters)
        sizes = annotations.term_size_array.astype(float)
        weights = self.call(function, "k, ic", sizes, annotations.information_array.copy())
        if weights.min() < 0:
            raise OptionError(f"The scorer {self.label} gave a term a negative weight.")
        combine = partial(self.call, self.combine, "shared, a, b") if self.combine else None
        return WeightedSource(annotations.matrix, weights * usable, combine)
