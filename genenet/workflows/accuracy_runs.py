"""The runs that measure something: a network's accuracy, scorers, and lists of pairs."""

from collections.abc import Iterable, Mapping
from typing import Literal

from genenet.data.annotations import Annotations
from genenet.data.expression import Expression
from genenet.data.given_genes import Genes
from genenet.data.network import Network
from genenet.evaluation.compare import CALLS, COMPARE_OPTIONS, compare
from genenet.evaluation.evaluate import evaluate
from genenet.options.analyses import INDICES
from genenet.options.declaration import declared
from genenet.options.steps import REGULATORS, SEED, THREADS
from genenet.pair_lists.ranking import rank_lists
from genenet.report.sections.accuracy_section import AccuracySection
from genenet.report.sections.comparison_section import ComparisonSection
from genenet.report.sections.input_section import InputSection, accounts_of
from genenet.report.sections.list_section import ListSection
from genenet.report.sections.name_section import NameSection
from genenet.report.sections.score_section import AnnotationSection
from genenet.report.sections.setting_section import SettingSection
from genenet.scorers.catalogue import ScorerLike
from genenet.workflows.result import Result, title_from


@declared((REGULATORS, SEED, THREADS))
def evaluation_run(
    network: Network,
    reference: Network,
    *,
    universe: Genes | None = None,
    regulators: bool = False,
    ignore: Network | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Result:
    """Measure a network against a reference, as `genenet evaluate` does.

    Parameters
    ----------
    network, reference
        The network to judge, and the known interactions.
    universe
        The genes to judge over; see `evaluate`.
    ignore
        Pairs that count neither way.

    Returns
    -------
    A `Result` with an `evaluation`.

    Examples
    --------
    >>> import genenet as gn
    >>> toy = gn.toy_data()
    >>> network = gn.threshold(gn.project(toy.annotations))
    >>> gn.evaluation_run(network, toy.reference).write("judged", report=False)
    ['curve.tsv', 'metrics.tsv', 'summary.json']
    """
    evaluation = evaluate(
        network, reference, universe=universe, regulators=regulators, ignore=ignore, seed=seed
    )
    accounts = {"network": network.account, "reference": reference.account}
    if ignore:
        accounts["pairs to ignore"] = ignore.account
    sections = (
        InputSection(accounts, {"reference": evaluation.match}),
        AccuracySection(evaluation, parameters={"regulators": regulators}),
        SettingSection({"regulators": regulators, "universe": universe is not None}, (REGULATORS,)),
    )
    return Result("evaluate", title_from("Evaluation of", network.account), sections)


@declared(COMPARE_OPTIONS)
def comparison_run(
    annotations: Annotations,
    reference: Network,
    scorers: ScorerLike | Iterable[ScorerLike] | None = None,
    *,
    genes: Iterable[str] | None = None,
    around: bool = False,
    nodes: Literal["genes", "terms"] | None = None,
    against: Annotations | None = None,
    min_term_size: int | None = None,
    max_term_size: int | None = None,
    exclude_terms: Iterable[str] = (),
    min_overlap: int | None = None,
    background: int | None = None,
    calls: int | Iterable[int] = CALLS,
    regulators: bool = False,
    seed: int = 0,
    threads: int | None = None,
) -> Result:
    """Set scorers side by side, as `genenet compare` does.

    Parameters
    ----------
    annotations, reference
        What to score, and the known interactions.

    Returns
    -------
    A `Result` with a `comparison` and its `evaluation`.

    Examples
    --------
    >>> import genenet as gn
    >>> toy = gn.toy_data()
    >>> result = gn.comparison_run(toy.annotations, toy.reference, ["jaccard", "resnik"])
    >>> result.tables["metrics.tsv"]["scorer"].tolist()
    ['jaccard', 'resnik', 'degree', 'reference-degree']
    """
    comparison = compare(
        annotations,
        reference,
        scorers,
        genes=genes,
        around=around,
        nodes=nodes,
        against=against,
        min_term_size=min_term_size,
        max_term_size=max_term_size,
        exclude_terms=exclude_terms,
        min_overlap=min_overlap,
        background=background,
        calls=calls,
        regulators=regulators,
        seed=seed,
    )
    accounts = accounts_of(comparison.annotations) | accounts_of(against, "second set")
    accounts["reference"] = reference.account
    settings = {
        "scorers": [scorer.label for scorer in comparison.scorers],
        **comparison.parameters,
        "calls": comparison.calls,
        "regulators": regulators,
        "seed": seed,
    }
    listed = comparison.matches.get("gene list")
    sections = (
        *([NameSection(listed, comparison.evaluation.words.node)] if listed else []),
        InputSection(accounts, {**comparison.matches, "reference": comparison.evaluation.match}),
        AnnotationSection(comparison.annotations, comparison.parameters),
        ComparisonSection(comparison.evaluation, comparison=comparison),
        SettingSection(settings, (REGULATORS, SEED)),
    )
    return Result("compare", title_from("Scorers compared on", annotations.account), sections)


@declared((INDICES, THREADS))
def lists_run(
    lists: Mapping[str, Network],
    *,
    interactions: Network | None = None,
    annotations: Annotations | None = None,
    benchmark: Network | None = None,
    regulation: Annotations | None = None,
    expression: Expression | None = None,
    indices: Iterable[int] | None = None,
    threads: int | None = None,
) -> Result:
    """Rank lists of pairs, as `genenet rank-lists` does.

    Parameters
    ----------
    lists
        Each list of pairs, by its name.
    interactions, annotations, benchmark, regulation, expression
        The data of the indices; see `rank_lists`.

    Returns
    -------
    A `Result` with a `ranking`.

    Examples
    --------
    >>> import genenet as gn
    >>> toy = gn.toy_data()
    >>> lists = {"similar": gn.threshold(gn.project(toy.annotations), top_edges=20)}
    >>> gn.lists_run(lists, interactions=toy.reference).ranking.winners
    ['similar']
    """
    ranking = rank_lists(
        lists,
        interactions=interactions,
        annotations=annotations,
        benchmark=benchmark,
        regulation=regulation,
        expression=expression,
        indices=indices,
    )
    data: dict[str, Network | Annotations | Expression | None] = {
        "interactions": interactions,
        "benchmark": benchmark,
        "regulation": regulation,
        "expression": expression,
    }
    accounts = accounts_of(annotations)
    accounts |= {role: given.account for role, given in data.items() if given}
    accounts |= {f"list {name}": pairs.account for name, pairs in lists.items()}
    sections = (
        InputSection(accounts, ranking.matches),
        ListSection(ranking),
        SettingSection({"indices": list(ranking.scores), "skipped": dict(ranking.skipped)}),
    )
    return Result("rank-lists", f"{len(lists)} lists of pairs, ranked", sections)
