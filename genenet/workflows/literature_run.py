"""From literature to ranked candidate genes."""

from functools import partial
from typing import Any

import pandas as pd

from genenet import report
from genenet._utils.arrays import among, pair_keys
from genenet._utils.plurals import counted
from genenet.data.annotations import Annotations
from genenet.data.network import Network
from genenet.errors import OptionError
from genenet.evaluation.accuracy import Evaluation
from genenet.evaluation.evaluate import evaluate
from genenet.evaluation.universe import matched_pairs
from genenet.literature.candidate_genes import candidates
from genenet.literature.profile_scoring import score_profiles
from genenet.literature.profiles import build_profiles
from genenet.options.analyses import PROFILES
from genenet.options.declaration import declared
from genenet.options.steps import THREADS
from genenet.report import file_names
from genenet.report.section import Figure, Section
from genenet.report.sections.accuracy_section import AccuracySection, NoReferenceSection
from genenet.report.sections.input_section import InputSection, accounts_of
from genenet.report.sections.score_section import ScoreSection
from genenet.report.sections.setting_section import SettingSection
from genenet.report.sections.table_section import ResultTable, TableSection
from genenet.scorers.catalogue import ScorerLike
from genenet.workflows.result import Result, title_from


@declared((*PROFILES, THREADS))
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
    """Build literature profiles, score them and list candidates, as `genenet profiles` does.

    Parameters
    ----------
    links
        Each gene with its articles.
    corpus
        Each article with its terms.
    diseases
        Each disease with its articles. Without diseases, genes are scored against genes.
    disease_genes
        In its place, each disease with its genes. A link that went into a disease's profile is
        marked among the candidates, and counts neither way in the validation.
    known
        Genes with their diseases, to validate against.

    Returns
    -------
    A `Result` with `scores`, the table `candidates.tsv` and, with `known`, an `evaluation`.

    Examples
    --------
    >>> import pandas as pd
    >>> import genenet as gn
    >>> links = gn.Annotations.from_pandas(pd.DataFrame([("A", "1"), ("B", "2"), ("C", "3")]))
    >>> terms = pd.DataFrame([("1", "repair"), ("2", "repair"), ("3", "growth")])
    >>> result = gn.profiles_run(links, gn.Annotations.from_pandas(terms))
    >>> result.tables["candidates.tsv"][["query", "gene"]].values.tolist()
    [['A', 'B'], ['B', 'A']]
    """
    if diseases and disease_genes:
        raise OptionError("Give `diseases=` or `disease_genes=`, not both.")
    genes = build_profiles(links, corpus)
    others = None
    if diseases or disease_genes:
        others = build_profiles(diseases or links, corpus, through=disease_genes)
    scores = score_profiles(
        genes, others, scorer=scorer, max_term_share=max_term_share, threads=threads
    )
    best = candidates(scores, top=top_k)
    tables = [ResultTable(file_names.CANDIDATES, best, "The best candidates")]
    links_in_profiles = None
    if disease_genes:
        links_in_profiles = _as_network(disease_genes.transpose())
        used, _ = matched_pairs(links_in_profiles, scores.node_data)
        gene = scores.nodes.get_indexer(best["gene"])
        disease = scores.nodes.get_indexer(best["disease"])
        best["in_profile"] = among(pair_keys(gene, disease), used)
    if write_profiles:
        profiles = pd.concat([side.to_pandas() for side in (genes, others) if side])
        tables.append(ResultTable(file_names.PROFILES, profiles))

    accounts = {"links": genes.annotations.account} | accounts_of(corpus, "articles")
    if others:
        accounts["diseases"] = others.annotations.account
    matches = dict(scores.matches)
    accuracy: Section = NoReferenceSection()
    figures = []
    if known:
        evaluation = evaluate(scores, _as_network(known), ignore=links_in_profiles)
        accounts["reference"] = known.account
        matches["reference"] = evaluation.match
        accuracy = AccuracySection(evaluation)
        caption = "Known links recovered. The degree baseline is volume alone."
        figures.append(Figure(caption, partial(_recovery, evaluation)))
    settings = {
        "scorer": scores.name,
        "max_term_share": max_term_share,
        "top_k": top_k,
        "write_profiles": write_profiles,
    }
    conclusions = _conclusions(best, "disease" if others else "gene", is_tested=bool(known))
    sections = (
        InputSection(accounts, matches),
        ScoreSection(scores),
        TableSection("Candidates", tables, plots=figures, conclusions=conclusions),
        accuracy,
        SettingSection(settings, PROFILES),
    )
    return Result("profiles", title_from("Literature profiles from", links.account), sections)


def _conclusions(best: pd.DataFrame, query: str, is_tested: bool) -> list[str]:
    if best.empty:
        return [f"No {query} has a candidate: no gene's articles share topics with its own."]
    queries = best.iloc[:, 0].nunique()
    sentences = [
        f"Candidate genes are listed for {counted(queries, query)}.",
        f"A candidate's articles cover the same topics as the {query}'s. That is a lead to read up "
        "on, not evidence of a link.",
    ]
    if not is_tested:
        sentences.append("How often candidates are right was not measured: give `known=`.")
    return sentences


def _recovery(evaluation: Evaluation, ax: Any) -> None:
    report.plot.recovery(evaluation, ax)  # matplotlib loads only if there is a report


def _as_network(links: Annotations) -> Network:
    nodes = pd.concat([links.gene_data, links.term_data]).fillna("")
    return Network.from_pandas(links.to_pandas(), nodes=nodes[~nodes.index.duplicated()])
