"""The whole chain: score, threshold, evaluate, cluster."""

from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any, Literal, NamedTuple

import pandas as pd

from genenet.community.cluster import Clusterer
from genenet.community.methods import Settings
from genenet.data.annotations import Annotations
from genenet.data.given_genes import Genes
from genenet.data.network import Network
from genenet.engine.pair_scores import PairScores
from genenet.engine.threshold import Cut, cut_scores
from genenet.errors import OptionError
from genenet.evaluation.accuracy import Evaluation
from genenet.evaluation.evaluate import evaluate_scores
from genenet.evaluation.holdout import FairTest, without_circular_evidence
from genenet.evaluation.network_accuracy import mark_reference, network_calls
from genenet.evaluation.universe import Universe
from genenet.genesets.enrichment import background_of
from genenet.graph.paths import with_importance
from genenet.learning.combine import Combination
from genenet.learning.cuts import ChosenCut, fit_cut
from genenet.options import reading, steps
from genenet.options.declaration import declared
from genenet.options.given import GivenOptions
from genenet.report.section import Section
from genenet.report.sections.accuracy_section import AccuracySection, NoReferenceSection
from genenet.report.sections.combination_section import CombinationSection
from genenet.report.sections.community_section import CommunitySection
from genenet.report.sections.input_section import InputSection, accounts_of
from genenet.report.sections.name_section import NameSection
from genenet.report.sections.network_section import CutSection, NetworkSection
from genenet.report.sections.score_section import AnnotationSection, ScoreSection
from genenet.report.sections.setting_section import SettingSection
from genenet.report.wording import edge_meaning
from genenet.scorers.catalogue import ScorerLike, get_scorer
from genenet.scorers.explain import with_top_terms
from genenet.scorers.projection import project
from genenet.workflows.gene_list_study import has_gene_list, study_gene_list
from genenet.workflows.node_columns import list_columns, names_of, with_users_columns
from genenet.workflows.result import Result, title_from

OWN_OPTIONS = (steps.TOP_TERMS, steps.IMPORTANCE, steps.REGULATORS, *steps.NODE_COLUMNS, steps.SEED)
UNIVERSE_NEEDS_LIST = "`universe=` is the background of a gene list: give `genes=`."


class CutGoal(NamedTuple):
    """What a cutoff is fitted for: this PPV or, without one, the best F."""

    min_ppv: float | None


class Thresholded(NamedTuple):
    """A network, the cut that made it and, with a reference, how good it is."""

    network: Network
    cut: Cut
    chosen: ChosenCut | None = None
    evaluation: Evaluation | None = None


@declared(
    (
        *steps.SCORER,
        *steps.PROJECTION,
        reading.BACKGROUND,
        *steps.CUT,
        steps.FDR,
        steps.KEEP_VAGUE,
        *steps.FITTED_CUT,
        steps.METHOD,
        *steps.CLUSTERING,
        *OWN_OPTIONS,
        steps.THREADS,
    )
)
def build(
    source: Annotations | PairScores | Combination,
    *,
    reference: Network | None = None,
    scorer: ScorerLike | None = None,
    genes: Iterable[str] | None = None,
    around: bool = False,
    universe: Genes | None = None,
    nodes: Literal["genes", "terms"] | None = None,
    against: Annotations | None = None,
    min_term_size: int | None = None,
    max_term_size: int | None = None,
    exclude_terms: Iterable[str] = (),
    min_overlap: int | None = None,
    background: int | None = None,
    top_k: int | None = None,
    mutual: bool = False,
    top_edges: int | None = None,
    cutoff: float | None = None,
    fdr: float | None = None,
    keep_vague: bool = False,
    min_ppv: float | None = None,
    best_f: bool = False,
    regulators: bool = False,
    top_terms: int = 0,
    importance: bool = False,
    node_data: pd.DataFrame | None = None,
    colour_by: str | None = None,
    method: str = "leiden",
    resolution: float | None = None,
    inflation: float | None = None,
    max_size: int | None = None,
    split: bool | None = None,
    seed: int = 0,
    threads: int | None = None,
    **parameters: Any,
) -> Result:
    """Make a network from annotations or from any scores, judge it, and cluster it.

    A cutoff from `min_ppv` or `best_f` is chosen on half of the genes; the network's figures are
    then for the other half.

    Parameters
    ----------
    source
        Annotations to score, or scores that are made already.
    reference
        The pairs that count as true. Without them, accuracy is not measured.
    universe
        The genes that could have been on the list; by default, all annotated genes.
    scorer
        A name from `list_scorers`, a `Scorer` or a plain function. By default `accretion` if the
        annotations have an ontology, and else `oscal`.
    **parameters
        The scorer's own, such as `alpha` or `combine`.

    Returns
    -------
    The network, its communities and its evaluation. `Result.write` saves them all.

    Examples
    --------
    >>> import genenet as gn
    >>> toy = gn.toy_data()
    >>> result = gn.build(toy.annotations, reference=toy.reference, top_edges=100)
    >>> len(result.network)
    100
    """
    is_fitted = min_ppv is not None or best_f
    _refuse_several_cutoffs(cutoff, min_ppv, best_f)
    if (is_fitted or regulators) and reference is None:
        raise OptionError(
            "`min_ppv=`, `best_f=True` and `regulators=True` need a reference: give `reference=`."
        )
    clustering = Settings(method, resolution, inflation, max_size, seed)
    cut = Cut(top_k, mutual, top_edges, cutoff, keep_vague, fdr)
    projection = GivenOptions(
        scorer=scorer,
        nodes=nodes,
        against=against,
        min_term_size=min_term_size,
        max_term_size=max_term_size,
        exclude_terms=exclude_terms,
        min_overlap=min_overlap,
        background=background,
        **parameters,
    )
    combination = source if isinstance(source, Combination) else None
    listed = list_columns(genes)
    genes = names_of(genes)
    scores = _scores_of(source, projection, threads).limited_to(genes, around=around)
    if universe is not None and not has_gene_list(scores):
        raise OptionError(UNIVERSE_NEEDS_LIST)
    if top_terms and scores.annotations is None:
        raise OptionError("`top_terms=` needs scores that were made from annotations.")

    if reference is None:
        thresholded = Thresholded(cut_scores(scores, cut), cut)
    else:
        scores = without_circular_evidence(scores, reference)
        goal = CutGoal(min_ppv) if is_fitted else None
        thresholded = _cut_and_judge(scores, cut, reference, combination, goal, regulators, seed)
    network = thresholded.network
    if top_terms:
        network = with_top_terms(network, top_terms)
    if importance:
        network = with_importance(network)
    network, matches = with_users_columns(network, listed, node_data, colour_by)
    scores = replace(scores, matches={**scores.matches, **matches})
    naming_terms = combination.naming_annotations if combination else None
    communities = Clusterer(network).named_communities(clustering, split, naming_terms)
    list_sections = []
    if scores.annotations and has_gene_list(scores):
        background_genes = background_of(scores.annotations, universe)
        scores = replace(scores, matches={**scores.matches, **background_genes.matches})
        list_sections.append(study_gene_list(scores, communities, background_genes, seed))
        communities = list_sections[0].communities

    settings = {
        **network.parameters,
        **communities.parameters,
        "min_ppv": min_ppv,
        "best_f": best_f,
        "regulators": regulators,
        "top_terms": top_terms or None,
        "importance": importance,
    }
    evaluation = thresholded.evaluation
    kind = "combine" if combination else "build" if scores.annotations else "coexpress"
    by_partners = bool(scores.annotations and scores.annotations.partners)
    # A page opens with few sentences, so those on a learned score or a list displace others.
    is_learned = bool(combination and combination.evaluation)
    name_sections = _name_sections(scores, network)
    accuracy: Section = NoReferenceSection()
    if evaluation:
        accuracy = AccuracySection(evaluation, network, settings, leads=not is_learned)
    sections = (
        *name_sections,
        *list_sections,
        *_source_sections(scores, combination, against, reference, evaluation),
        NetworkSection(network, edge_meaning(kind, scores.parameters, by_partners)),
        CutSection(network, thresholded.cut, thresholded.chosen),
        accuracy,
        CommunitySection(communities, leads=not (is_learned or name_sections)),
        SettingSection(settings, OWN_OPTIONS),
    )
    if combination:
        title = title_from("Combined network from", *combination.source_accounts.values())
    elif scores.annotations is None:
        title = title_from("Co-expression network from", scores.account)
    else:
        opening = f"{network.node_word.capitalize()} network from"
        title = title_from(opening, scores.annotations.account)
    return Result(kind, title, sections)


def check_choices(given: GivenOptions) -> None:
    """Refuse those of `build`'s options that no data could make right, ahead of a long wait."""
    _refuse_several_cutoffs(given.peek("cutoff"), given.peek("min_ppv"), given.peek("best_f"))
    for step in (Settings, Cut):  # each checks itself as it is made
        names = [field.name for field in fields(step) if field.name in given]
        step(**{name: given.peek(name) for name in names})
    if "scorer" in given:
        parameters = given.use_all(steps.SCORER)
        get_scorer(parameters.pop("scorer"), **parameters)
    if "genes" not in given:
        given.refuse(steps.GENE_LIST, "without `genes=`")
        if "universe" in given:
            raise OptionError(UNIVERSE_NEEDS_LIST)


def _refuse_several_cutoffs(cutoff: float | None, min_ppv: float | None, best_f: bool) -> None:
    ways_to_a_cutoff = [cutoff is not None, min_ppv is not None, bool(best_f)]
    if sum(ways_to_a_cutoff) > 1:
        raise OptionError("Give only one of `cutoff=`, `min_ppv=` and `best_f=True`.")


def _name_sections(scores: PairScores, network: Network) -> list[Section]:
    """What became of the user's list, if there is one."""
    if "gene list" not in scores.matches:
        return []
    around = network if scores.parameters.get("around") else None
    return [NameSection(scores.matches["gene list"], network.node_word, around)]


def _scores_of(
    source: Annotations | PairScores | Combination, projection: GivenOptions, threads: int | None
) -> PairScores:
    if not isinstance(source, PairScores | Combination):
        return project(source, threads=threads, **projection.values)
    projection.refuse_unused("to scores that are made already")
    scores = source.scores if isinstance(source, Combination) else source
    return replace(scores, threads=threads or scores.threads)


def _cut_and_judge(
    scores: PairScores,
    cut: Cut,
    reference: Network,
    combination: Combination | None,
    goal: CutGoal | None,
    regulators: bool,
    seed: int,
) -> Thresholded:
    """Cut the scores, at a fitted cutoff if there is a goal, and judge that cut fairly."""
    test = FairTest.of(scores, reference, regulators, seed)
    if combination and combination.held_out and len(combination.held_out.excluded):
        test = replace(test, universe=test.universe.without(combination.held_out.excluded))
    judged_pairs = test.universe
    chosen = None
    if goal is not None:
        chosen, judged_pairs = fit_cut(test.scores, test.universe, goal.min_ppv, seed)
        cut = replace(cut, cutoff=chosen.cutoff)

    # The network that is kept has all the data; the one judged has not seen the answers.
    network = cut_scores(scores, cut)
    judged_network = network
    whole_universe = test.universe
    if test.edges_held_out:
        judged_network = cut_scores(test.scores, cut)
        whole_universe = Universe.of(scores.node_data, scores.region, reference)
    calls = network_calls(judged_network, test.scores.nodes, judged_pairs)

    if combination and combination.evaluation:
        evaluation = combination.evaluation
    else:
        evaluation = evaluate_scores(test)
    network = mark_reference(network, scores.nodes, whole_universe)
    return Thresholded(network, cut, chosen, replace(evaluation, network=calls))


def _source_sections(
    scores: PairScores,
    combination: Combination | None,
    against: Annotations | None,
    reference: Network | None,
    evaluation: Evaluation | None,
) -> list[Section]:
    """The sections on what went in, and on the scores."""
    accounts = {} if combination else accounts_of(scores.annotations)
    accounts |= accounts_of(against, "second set")
    matches = dict(scores.matches)
    if scores.account:
        accounts["expression data"] = scores.account
    if combination:
        accounts |= combination.source_accounts | combination.ontology_accounts
    if reference and evaluation:
        accounts["reference"] = reference.account
        matches["reference"] = evaluation.match
    sections: list[Section] = [InputSection(accounts, matches)]
    if scores.annotations:
        sections.append(AnnotationSection(scores.annotations, scores.parameters))
    if combination:
        sections.append(CombinationSection(combination))
    return [*sections, ScoreSection(scores)]
