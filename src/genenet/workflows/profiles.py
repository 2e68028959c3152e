"""From literature to ranked candidate genes."""

import pandas as pd

from genenet.annotations import Annotations
from genenet.arrays import among, pair_keys
from genenet.evaluation.evaluate import evaluate
from genenet.evaluation.universe import matched_pairs
from genenet.network import Network
from genenet.scorers.catalogue import ScorerLike
from genenet.scorers.profiles import build_profiles, candidates, score_profiles
from genenet.workflows.result import Result


def profiles_run(
    links: Annotations,
    corpus: Annotations,
    *,
    diseases: Annotations | None = None,
    disease_genes: Annotations | None = None,
    known: Annotations | None = None,
    scorer: ScorerLike = "combined-p",
    max_term_share: float | None = None,
    top_k: int = 20,
    write_profiles: bool = False,
    threads: int | None = None,
) -> Result:
    """Build profiles, score them, and list candidates, as a result that can be written.

    `diseases` gives each disease its articles; `disease_genes` gives it genes instead. `known`
    has genes with their diseases, to validate against. A link that went into a disease's profile
    is marked among the candidates, and counts neither way in the validation.
    """
    genes, others = build_profiles(links, corpus), None
    if diseases or disease_genes:
        others = build_profiles(diseases or links, corpus, through=disease_genes)
    scores = score_profiles(
        genes, others, scorer=scorer, max_term_share=max_term_share, threads=threads
    )
    tables = {"candidates.tsv": (best := candidates(scores, top=top_k))}
    seeds = disease_genes and _as_network(disease_genes.transpose())
    if seeds:
        listed = pair_keys(*(scores.nodes.get_indexer(best[end]) for end in ("gene", "disease")))
        best["in_profile"] = among(listed, matched_pairs(seeds, scores.node_data)[0])
    if write_profiles:
        tables["profiles.tsv"] = pd.concat([side.to_pandas() for side in (genes, others) if side])
    inputs = {"links": genes.annotations.account, "articles": corpus.account}
    inputs |= {"diseases": others.annotations.account} if others else {}
    inputs |= {"reference": known.account} if known else {}
    evaluation = known and evaluate(scores, _as_network(known), ignore=seeds)
    parameters = {"scorer": scores.name, "max_term_share": max_term_share, "top_k": top_k}
    return Result(
        "profiles", inputs, parameters, scores=scores, evaluation=evaluation, tables=tables
    )


def _as_network(links: Annotations) -> Network:
    nodes = pd.concat([links.gene_data, links.term_data]).fillna("")
    return Network.from_pandas(links.to_pandas(), nodes=nodes[~nodes.index.duplicated()])
