"""Finding a scorer by name, by `module:function` or through an entry point."""

import inspect
import sys
from collections.abc import Callable
from importlib import import_module, util
from importlib.machinery import PathFinder
from importlib.metadata import entry_points
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from genenet.errors import OptionError, unknown
from genenet.scorers.accretion import ACCRETION
from genenet.scorers.base import CountScorer, Scorer, WeightedScorer
from genenet.scorers.counts import COUNT_SCORERS
from genenet.scorers.sdsm import SDSM
from genenet.scorers.semantic import COMBINE, SEMANTIC_SCORERS
from genenet.scorers.weighted import WEIGHTED_SCORERS, information

ENTRY_POINTS = "genenet.scorers"
BUILT_IN: dict[str, Scorer] = {
    scorer.name: scorer
    for scorer in (*COUNT_SCORERS, SDSM, ACCRETION, *WEIGHTED_SCORERS, *SEMANTIC_SCORERS)
}
ScorerLike = str | Scorer | Callable[..., Any]


def list_scorers() -> pd.DataFrame:
    """List the built-in scorers, and those that installed packages publish.

    Returns
    -------
    A row for each scorer: `name`, `family`, `parameters` with their defaults, and `summary`.

    Examples
    --------
    >>> import genenet as gn
    >>> scorers = gn.list_scorers().set_index("name")
    >>> scorers.loc["jaccard", "summary"]
    'd/(m + n - d)'
    """
    rows = []
    for scorer in BUILT_IN.values():
        parameters = ", ".join(f"{name}={value}" for name, value in scorer.defaults().items())
        rows.append((scorer.name, scorer.family, parameters, scorer.summary))
    for entry_point in entry_points(group=ENTRY_POINTS):
        rows.append((entry_point.name, "plug-in", "", entry_point.value))
    return pd.DataFrame(rows, columns=["name", "family", "parameters", "summary"])


def get_scorer(scorer: ScorerLike, **parameters: Any) -> Scorer:
    """Find a scorer by its name, or make one from a function.

    Parameters
    ----------
    scorer
        A name from `list_scorers`, with any parameters, as in `glass:alpha=2`; `module:function`
        or `file.py:function`; a `Scorer`; or a plain function. A function of (d, m, n, N) scores
        counts, one of (k, ic) weighs terms, and one of (shared, a, b) scores sums of IC.
    **parameters
        The scorer's own parameters, such as `alpha` or `combine`.

    Returns
    -------
    The scorer, with its parameters set.

    Examples
    --------
    >>> import genenet as gn
    >>> gn.get_scorer("resnik", combine="max")
    <SemanticScorer: resnik:combine=max>
    >>> float(gn.get_scorer("jaccard").score(2, 4, 6, 100))
    0.25
    """
    first, *others = expand(scorer)
    if others:
        raise OptionError(f"{scorer} lists several values; only `compare` takes a sweep.")
    return first.with_parameters(**parameters)


def expand(scorer: ScorerLike) -> list[Scorer]:
    """A scorer for each combination of the values in text such as `glass:alpha=0.5,1,2`."""
    if not isinstance(scorer, str):
        return [_wrap(scorer, getattr(scorer, "__name__", "custom"))]
    name, settings = _parse(scorer)
    base = _find(name)
    return [
        base.with_parameters(**dict(zip(settings, values, strict=True)))
        for values in product(*settings.values())
    ]


def _parse(text: str) -> tuple[str, dict[str, list[Any]]]:
    """The scorer's name, which may have colons of its own, and each parameter's values."""
    parts = [part.strip() for part in text.split(":")]
    built_in = parts[0].lower() in BUILT_IN
    name_parts = []
    settings = {}
    for part in parts:
        if built_in and part.split(",")[0] in COMBINE:
            part = f"combine={part}"  # `resnik:max` is short for `resnik:combine=max`
        if "=" in part:
            parameter, values = part.split("=", 1)
            settings[parameter] = [_value(value) for value in values.split(",")]
        else:
            name_parts.append(part)
    return ":".join(name_parts), settings


def _value(text: str) -> Any:
    try:
        return float(text)
    except ValueError:
        return text.strip()


def _find(name: str) -> Scorer:
    built_in = BUILT_IN.get(name.lower().replace("_", "-"))
    if built_in:
        return built_in
    published = entry_points(group=ENTRY_POINTS)
    module, _, function = name.rpartition(":")
    if name not in published.names and (not module or module in BUILT_IN):
        raise unknown("scorer", name, [*BUILT_IN, *published.names])
    try:
        loaded = _load(module, function) if module else published[name].load()
    except (Exception, SystemExit) as error:  # a script may call sys.exit as it is imported
        raise OptionError(
            f"The scorer {name} could not be loaded: {type(error).__name__}: {error}"
        ) from error
    # A file's folder is left out of the name, which goes into reports.
    return _wrap(loaded, f"{Path(module).name}:{function}" if module else name)


def _load(module: str, name: str) -> Any:
    """An object of a `.py` file, of a module in the working folder, or of an installed module."""
    spec = None
    if module.endswith(".py"):
        spec = util.spec_from_file_location(Path(module).stem, module)
    elif module not in sys.modules and "." not in module:
        # Not ".", which Python would go on taking for the folder where it was first used.
        spec = PathFinder.find_spec(module, [str(Path.cwd())])
    if spec is None or spec.loader is None or spec.origin is None:
        return getattr(import_module(module), name)
    namespace = util.module_from_spec(spec)
    spec.loader.exec_module(namespace)
    loaded = getattr(namespace, name)
    if inspect.isfunction(loaded):
        return _FunctionFromFile(loaded, Path(spec.origin).resolve(), name)
    return loaded


class _FunctionFromFile:
    """A function that Python cannot import by name, so it is pickled as its file and name."""

    def __init__(self, function: Callable[..., Any], path: Path, name: str) -> None:
        self.__wrapped__ = function  # where `inspect.signature` looks
        self.path = path
        self.name = name

    def __call__(self, *arguments: Any, **parameters: Any) -> Any:
        return self.__wrapped__(*arguments, **parameters)

    def __reduce__(self) -> tuple[Any, ...]:
        return _load, (str(self.path), self.name)


def _wrap(function: Any, name: str) -> Scorer:
    """A plain function's kind follows from the number of its arguments."""
    if isinstance(function, Scorer):
        return function
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):  # not a function, or one in C that does not name its arguments
        parameters = []
    required = [p for p in parameters if p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD]
    match len(required):
        case 4:
            return CountScorer(name, function)
        case 3:
            return WeightedScorer(name, information, function)
        case 2:
            return WeightedScorer(name, function)
    raise OptionError(
        f"{name} is not a scorer. Give a function of (d, m, n, N), of (k, ic) for term weights, "
        "or of (shared, a, b) for sums of IC."
    )
