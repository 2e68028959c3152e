"""From the files of `rank-genes` to its results folder."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from genenet._utils.pipes import is_same_input
from genenet.data.account import Account
from genenet.data.annotations import Annotations
from genenet.data.names import unite
from genenet.engine.pair_scores import PairScores
from genenet.io.formats.seed_files import read_weighted_genes
from genenet.io.formats.set_files import read_sets
from genenet.learning.source_scores import Evidence
from genenet.options import analyses, reading, steps
from genenet.options.declaration import Options
from genenet.ranking.gene_ranking import GeneRanking
from genenet.ranking.ranker import NO_REASON
from genenet.report import file_names
from genenet.report.sections.input_section import InputSection
from genenet.report.sections.name_section import NameSection
from genenet.report.sections.setting_section import SettingSection
from genenet.report.sections.table_section import ResultTable, TableSection
from genenet.report.wording import in_a_row
from genenet.workflows.input_files import InputFiles
from genenet.workflows.inspection import guess_kind
from genenet.workflows.result import Result, title_from
from genenet.workflows.sources import read_sources

NAMED_CANDIDATES = 5
SETS_RANKED = (
    "For each set, the other genes are ranked by how well they fit it. To test that, some of the "
    "set's own genes were hidden and looked for."
)


def read_ranking_inputs(
    files: InputFiles, paths: Sequence[str], source_options: Options
) -> tuple[dict[str, Any], dict[str, Account]]:
    """The sources and seeds as keywords for `rank_genes`, and each file's account by its role."""
    given = files.given
    options = given.use_all(source_options)
    sets_have_go = "sets" in given and _has_go(files, given.peek("sets"))
    if sets_have_go and not any(_has_go(files, path) for path in paths):
        for option in reading.GO:  # they are for the sets alone
            options.pop(option.name, None)
    sources, accounts = read_sources(paths, **options, **files.naming())
    files.note(accounts.values())
    inputs: dict[str, Any] = {"sources": sources}
    if "sets" in given:
        inputs["sets"] = _read_sets(files, paths)
        accounts["sets"] = inputs["sets"].account
    if "genes" in given:
        inputs["genes"], accounts["seeds"] = _read_seeds(files, sources)
    files.done()
    return inputs, accounts


def _has_go(files: InputFiles, path: str) -> bool:
    taxon = {name: value for name, value in files.naming().items() if name == "taxon"}
    return not path.lower().endswith(".toml") and guess_kind(path, taxon)[1]


def _read_sets(files: InputFiles, source_paths: Sequence[str]) -> Annotations:
    """The ontology's options are for sets of GO terms, or sets that are a source too."""
    path = files.given.peek("sets")
    if _has_go(files, path) or any(is_same_input(path, source) for source in source_paths):
        return files.sets()
    options = files.given.use_all((reading.LEVEL,)) | files.naming()
    return files.noted(read_sets(**files.file("sets"), **options))


def _read_seeds(
    files: InputFiles, sources: Mapping[str, Evidence]
) -> tuple[pd.Index | pd.Series, Account]:
    tables = {
        name: source.node_data if isinstance(source, PairScores) else source.gene_data
        for name, source in sources.items()
    }
    known, _, _ = unite(tables)
    if weights := files.given.use("weights"):
        return read_weighted_genes(weights=weights, among=known, **files.file("genes"))
    genes = files.genes("seeds", among=known, **files.file("genes"))
    return genes.index, genes.attrs["account"]


def ranking_result(ranking: GeneRanking, accounts: Mapping[str, Account], weights: str) -> Result:
    """The folder and the report of a ranking. `weights` is the seeds' column of those, if any."""
    tables = [
        ResultTable(file_names.CANDIDATES, ranking.table, "The best candidates"),
        ResultTable(file_names.VALIDATION, ranking.validation, "Cross-validation"),
    ]
    if "set" in ranking.table:
        tables.append(ResultTable(file_names.BY_GENE, ranking.by_gene(), "Predictions by gene"))
    is_one_list = "set" not in ranking.table
    verdict, *figures = ranking.trust
    conclusions = _of_one_list(ranking) if is_one_list else [SETS_RANKED, verdict]
    trust = [*figures, *ranking.notes]
    sections = (
        *([NameSection(ranking.matches["seeds"], "seed")] if is_one_list else []),
        InputSection(accounts, ranking.matches),
        TableSection("Candidates", tables, ranking.methods, trust, conclusions=conclusions),
        SettingSection(
            {**ranking.parameters, "weights": weights},
            (*analyses.GENE_RANKING, analyses.SEED_WEIGHTS, steps.SEED),
        ),
    )
    sources = [account for role, account in accounts.items() if role.startswith("source")]
    return Result("rank-genes", title_from("Candidate genes from", *sources), sections)


def _of_one_list(ranking: GeneRanking) -> list[str]:
    """The verdict and its grounds. Candidates are named only if the ranking may be of use."""
    row = ranking.validation.iloc[0]
    sentences = [ranking.trust[0]]
    if row["trust"] != "untested":
        sentences.append(
            f"When seeds were hidden in turn, {row['found']} of {row['seeds']} came back near the "
            f"top, against {row['baseline_found']} by picking well-studied genes."
        )
    best = ranking.table[ranking.table["because"] != NO_REASON].head(NAMED_CANDIDATES)
    if row["trust"] != "none" and len(best):
        sentences.append(f"The genes that fit your seeds best: {in_a_row(best['gene'])}.")
    return sentences
