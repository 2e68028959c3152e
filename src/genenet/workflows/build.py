"""The whole chain: score, threshold, evaluate, cluster."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from genenet.account import Account
from genenet.annotations import Annotations
from genenet.community.cluster import ClusterOptions, cluster
from genenet.engine.scores import PairScores
from genenet.engine.threshold import Cut, threshold
from genenet.errors import OptionError
from genenet.evaluation.evaluate import evaluate_scores
from genenet.evaluation.holdout import fair_test
from genenet.evaluation.networks import mark_reference, network_calls
from genenet.evaluation.paths import structural_importance
from genenet.evaluation.universe import Universe
from genenet.learning.combine import Combination
from genenet.learning.cuts import fit_cut
from genenet.network import Network
from genenet.scorers.catalogue import ScorerLike
from genenet.scorers.explain import with_top_terms
from genenet.scorers.projection import project
from genenet.workflows.result import Result


def build(
    source: Annotations | PairScores | Combination,
    *,
    reference: Network | None = None,
    scorer: ScorerLike | None = None,
    min_ppv: float | None = None,
    best_f: bool = False,
    regulators: bool = False,
    top_terms: int = 0,
    importance: bool = False,
    seed: int = 0,
    threads: int | None = None,
    **options: Any,
) -> Result:
    """Make a network from annotations or from any scores, judge it, and cluster it.

    Further options are those of `project`, `threshold` and `cluster`. `Result.write` saves it all.

    Parameters
    ----------
    min_ppv, best_f
        Choose the cutoff from the reference, on half of the genes; the network's figures are then
        for the other half.
    top_terms, importance
        Give each edge its most specific shared terms, or its structural importance.
    """
    cut = {f.name: options.pop(f.name) for f in fields(Cut) if f.name in options}
    grouping = {
        name: options.pop(name) for name in ClusterOptions.__annotations__ if name in options
    }
    Cut(**cut)  # refuse a bad cut before any long work
    if (min_ppv is not None) + best_f + (cut.get("cutoff") is not None) > 1:
        raise OptionError("Give only one of --cutoff, --min-ppv and --best-f.")
    if (min_ppv is not None or best_f or regulators) and reference is None:
        raise OptionError(
            "--min-ppv, --best-f and --regulators need a reference: give --reference."
        )
    combination = source if isinstance(source, Combination) else None
    scores = source.scores if isinstance(source, Combination) else source
    if not isinstance(scores, PairScores):
        scores = project(scores, scorer, threads=threads, **options)
    elif options or scorer:
        raise OptionError(
            f"These scores are made already, so {next(iter(options), 'scorer')} does not apply."
        )

    evaluation = chosen = None
    if reference is None:
        network = threshold(scores, threads=threads, **cut)
    else:
        blind, universe, held_out = fair_test(scores, reference, regulators, seed)
        if combination and combination.held_out and len(combination.held_out.excluded):
            universe = universe.without(combination.held_out.excluded)
        judged = universe
        if min_ppv is not None or best_f:
            chosen, judged = fit_cut(blind, universe, min_ppv, seed)
            cut["cutoff"] = chosen.cutoff
        network = threshold(scores, threads=threads, **cut)
        # The network that is kept has all the data; the one judged has not seen the answers.
        calls = network_calls(
            threshold(blind, threads=threads, **cut) if held_out else network, blind.nodes, judged
        )
        evaluation = (combination and combination.evaluation) or evaluate_scores(
            blind, universe, held_out, threads=threads
        )
        evaluation = replace(evaluation, network=calls)
        known = Universe.of(scores.node_data, scores.region, reference) if held_out else universe
        network = mark_reference(network, scores.nodes, known)
    if top_terms:
        network = with_top_terms(network, top_terms)
    if importance:
        network = network.with_edge_data(
            structural_importance=structural_importance(network, threads=threads)
        )
    communities = cluster(network, seed=seed, **grouping)
    parameters = {
        **network.parameters,
        **communities.parameters,
        "min_ppv": min_ppv,
        "best_f": best_f,
        "regulators": regulators,
    }
    tables = {}
    if combination and combination.evaluation:
        tables = {
            "contributions.tsv": combination.contributions,
            "calibration.tsv": combination.calibration,
        }
    return Result(
        "combine" if combination else "coexpress" if scores.account else "build",
        accounts(
            scores.annotations,
            {"expression data": scores.account, "reference": reference and reference.account},
        ),
        parameters,
        scores.annotations,
        scores,
        network,
        communities,
        evaluation,
        chosen,
        combination=combination,
        tables=tables,
    )


def accounts(
    annotations: Annotations | None, others: Mapping[str, Account | None]
) -> dict[str, Account]:
    """The inputs of a run, by role."""
    ontology = annotations and annotations.ontology
    found = {
        "annotations": annotations and annotations.account,
        "ontology": ontology and ontology.account,
        **others,
    }
    return {role: account for role, account in found.items() if account}
