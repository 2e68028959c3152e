"""The evidence on a table of numbers: where its header is, and which columns are samples."""

import re
from itertools import pairwise
from statistics import median, median_low

from genenet.errors import InputError, examples
from genenet.io.tables import headers
from genenet.io.tables.cells import MISSING
from genenet.io.tables.choice import data_columns, index_of_ids, question, refuse_shifted_header
from genenet.io.tables.contents import CELLS_TO_JUDGE, P_VALUE_NAME, Holds, SampledColumn
from genenet.io.tables.roles import named_twins
from genenet.io.tables.sniff import Preview, Row
from genenet.io.tables.table import Table

TITLE = "a table of numbers"
ROLES = ("the genes", "the samples")
ID_NAME = (
    "(entrez|gene|ncbi|probe|probeset|feature|tax|pubmed)(gene)?(id)?"
    "|id|idref|name|description|pmid|year"
)
# The columns of DESeq2, edgeR and limma, and one sample's of salmon, kallisto and RSEM. The short
# ones could name samples too, so they count only beside one of the others.
TEST_RESULT_NAME = (
    "basemean|(log2?)?(fc|foldchange)|lfcse|stat|aveexpr|logcpm|p(val|value|adj|adjust)|adjpval"
    "|qval(ue)?|fdr|numreads|estcounts|expectedcount"
)
SHORT_RESULT_NAME = "t|b|f|p|q|lr|z|se|mean|median|sd|total|sum|average|tpm|fpkm"
# What to suggest for ranking genes, best first.
SCORE_NAMES = ("stat|t|z", "(log2?)?(fc|foldchange)", "tpm", ".*")
# Samples of one experiment are on one scale. Lengths beside logged values are a thousand times off.
OFF_SCALE = 100
LEAST_TIME_POINTS = 4


def open_numbers(view: Preview, header: bool | None) -> Table:
    """The data starts at the first row of numbers, unless those numbers name the samples."""
    body = view.body
    # Beside one score there may be many columns of text. Then the rows are like a later one.
    later = _places_of_numbers(body[len(body) // 2])
    are_data = (_has_numbers(row) or _places_of_numbers(row) == later != [] for row in body)
    first = next((place for place, is_data in enumerate(are_data) if is_data), 0)
    least_filled = max(body[first].filled - 1, 1 if body[first].filled == 2 else 2)
    above = [row for row in view.rows if row.line < body[first].line]
    above = [row for row in above if _names_columns(row) >= least_filled]
    above = [row for row in above if row.filled > 1 or " " not in "".join(row.cells)]
    if header is None and not above:
        header = _numbers_name_samples(view, body[first])
    if header and not above:
        above = [body[first]]
        first += 1
    start = body[first].line if first < len(body) else body[-1].line + 1
    table = Table.at(view, TITLE, above[-1] if above and header is not False else None, start)
    table.even = True
    return table


def _names_columns(row: Row) -> int:
    """How many columns a row would head. The levels of pandas' index come first, nameless."""
    levels = next(place for place, cell in enumerate(row.cells) if cell)
    return row.filled + (max(levels - 1, 0) if row.filled > 1 else 0)


def _places_of_numbers(row: Row) -> list[int]:
    return [place for place, cell in enumerate(row.cells) if headers.is_number(cell)]


def _has_numbers(row: Row) -> bool:
    cells = [cell for cell in row.cells if cell]
    is_gene_and_score = len(cells) == 2 and re.fullmatch(r"[A-Z\d-]+", cells[0])
    if is_gene_and_score and re.search(r"\d|#", cells[1]):
        return not all(map(headers.is_known, cells))  # a spoiled score makes no header
    mostly_numbers = 2 * sum(map(headers.is_number, cells)) >= len(cells) - 1 > 0
    ends_in_a_gap = row.filled > 1 and row.cells[-1].lower() in (*MISSING[2:], "inf", "-inf")
    return mostly_numbers or ends_in_a_gap


def _numbers_name_samples(view: Preview, row: Row) -> bool:
    """Whether a first row of numbers is a header, such as the hours of a time course."""
    name = row.cells[0]
    below = view.below(row)
    if not name:
        return all(cells[0] for cells in below)
    if headers.is_plain_column_name(name) and not headers.may_be_gene(name):
        return True
    if not _rises(row.cells[1:]) or 2 * sum(_rises(cells[1:]) for cells in below) > len(below):
        return False
    if headers.shape(name) not in {headers.shape(cells[0]) for cells in below}:
        return True
    raise InputError(
        f"{view.file.label}, line {row.line}: '{' '.join(row.cells)[:80]}' could be a header or a "
        "gene. Say which with `header=True` or `header=False`."
    )


def _rises(cells: list[str]) -> bool:
    """Round numbers in rising order."""
    if len(cells) < LEAST_TIME_POINTS or not all(
        re.fullmatch(r"-?\d+(\.(0|2?5|75))?", c) for c in cells
    ):
        return False
    return all(float(earlier) < float(later) for earlier, later in pairwise(cells))


def gene_and_samples(table: Table) -> tuple[SampledColumn, list[SampledColumn]]:
    """The column of the genes, and the columns of the samples or the one of a ranked list."""
    refuse_shifted_header(table, ROLES)
    columns = data_columns(table)
    gene = _gene_column(table, columns)
    # Nameless numbers before the genes' names count the rows, or are ids.
    numbers = [
        column
        for column in columns
        if column is not gene
        and _may_be_sample(column)
        and (column.header or column.place > gene.place)
    ]
    filled = [column for column in numbers if column.values]
    if not filled:
        raise InputError(
            f"{table.account.label} has no column of numbers, so it is not expression data. "
            "To find the terms in a plain list of genes, use `enrich`."
        )
    _refuse_edges(table, gene, columns)
    samples = _without_empty_remarks(_without_test_results(numbers))
    samples = samples or [_only_score(table, gene, filled)]
    if len(samples) == 1:
        _refuse_what_is_no_score(table, gene, samples[0])
    else:
        _refuse_unlike(table, gene, samples)
    if left := [one.title for one in columns if one is not gene and one not in samples]:
        table.account.skip(f"columns that are no samples ({examples(left)})", len(left))
    shown = examples((column.title for column in samples), 12)
    table.account.note(f"Genes are from {gene.title}, and values from {shown}.")
    return gene, samples


def _refuse_edges(table: Table, gene: SampledColumn, columns: list[SampledColumn]) -> None:
    """Where the genes are one end of edges, the numbers are about pairs and not about genes."""
    names = [column for column in columns if not column.is_numeric]
    for ends in named_twins(names):
        if gene in ends and not all(end.is_distinct for end in ends):
            problem = f"{ends[0].title} and {ends[1].title} make each row an edge, not a gene"
            raise question(table, ROLES, [gene, *filter(_may_be_sample, columns)], problem)


def _may_be_sample(column: SampledColumn) -> bool:
    if not column.values:
        return column.header is not None  # a sample that failed
    if not column.is_numeric or column.is_named(ID_NAME):
        return False
    return not (column.header and column.holds is Holds.COORDINATES)


def _without_empty_remarks(columns: list[SampledColumn]) -> list[SampledColumn]:
    """An empty column is a sample that failed only if it is named as the other samples are."""
    shapes = {headers.shape(column.title) for column in columns if column.values}
    return [column for column in columns if headers.shape(column.title) in shapes]


def _gene_column(table: Table, columns: list[SampledColumn]) -> SampledColumn:
    """The row names, else the first column that is named as genes, else the only candidate."""
    first = columns[0]
    names = [one for one in columns if not _may_be_sample(one) and one.may_be_genes]
    names = [one for one in names if one.names_its_rows] or names
    if len(names) > 1:
        names = [column for column in names if not column.is_count_of_rows] or names
    named = [column for column in names if column.mentions(headers.GENE_WORDS)]
    starts_with_names = first in names and not first.is_whole and first.names_its_rows
    if starts_with_names and not (first.header and named):
        return first
    if named:
        return named[0]
    # Entrez ids look like a sample or like row numbers, so they come last.
    ids = index_of_ids(table) or [one for one in [first] if not one.has_fractions]
    ids = ids or [one for one in columns if one.is_whole and one.is_distinct]
    if not names and not ids:
        raise InputError(f"{table.account.label} has no column of gene names, only numbers.")
    candidates = [one for one in names if one.names_its_rows] or list(dict.fromkeys(ids + names))
    if len(candidates) > 1 or (not names and candidates[0].place > first.place):
        samples = [one for one in columns if _may_be_sample(one) and one is not candidates[0]]
        raise question(table, ROLES, [candidates[0], *samples])
    return candidates[0]


def _only_score(table: Table, gene: SampledColumn, results: list[SampledColumn]) -> SampledColumn:
    scores = [column for column in results if not column.is_named(P_VALUE_NAME)] or results[:1]
    if len(scores) > 1:
        best = next(one for name in SCORE_NAMES for one in scores if one.is_named(name))
        problem = "the numbers are statistics and not samples, and a ranked list has one score"
        raise question(table, ("the genes", "the score"), [gene, best], problem)
    return scores[0]


def _without_test_results(numbers: list[SampledColumn]) -> list[SampledColumn]:
    if not any(column.is_named(TEST_RESULT_NAME) for column in numbers):
        return numbers
    return [one for one in numbers if not one.is_named(f"{TEST_RESULT_NAME}|{SHORT_RESULT_NAME}")]


def _refuse_what_is_no_score(table: Table, gene: SampledColumn, score: SampledColumn) -> None:
    """The highest score is the best, but the lowest position or p-value."""
    are_positions = score.is_count_of_rows and len(score.cells) > 5
    if are_positions or score.is_named(P_VALUE_NAME):
        problem = (
            f"{score.title} holds {'positions' if are_positions else 'p-values'}, not scores: the "
            "best gene would come last. Give a signed score, such as a t statistic"
        )
        raise question(table, ("the genes", "the score"), [gene, score], problem)


def _refuse_unlike(table: Table, gene: SampledColumn, samples: list[SampledColumn]) -> None:
    """The samples of one experiment are numbers of one kind, on one scale."""
    sizes = {column: size for column in samples if (size := _typical_size(column))}
    usual = median_low(sizes.values() or [0])
    odd = [column for column, size in sizes.items() if size > OFF_SCALE * usual]
    decimals = [column for column in sizes if _has_mostly_decimals(column)]
    whole = [column for column in sizes if column.is_whole and column.names_its_rows]
    odd += whole if len(whole) <= len(decimals) else decimals
    if not table.header:
        small = [column for column in samples if _typical_size(column) < 1]
        p_values = [column for column in small if column.may_be_p_values]
        odd += p_values if len(p_values) < len(samples) else []
    if odd:
        titles = examples(column.title for column in dict.fromkeys(odd))
        example = [gene, *(column for column in samples if column not in odd)]
        problem = f"the numbers in {titles} are unlike the rest, and may be no samples"
        raise question(table, ROLES, example, problem)


def _has_mostly_decimals(column: SampledColumn) -> bool:
    values = column.values[:CELLS_TO_JUDGE]
    return 2 * sum(bool(re.search(r"[.,]\d*[1-9]", value)) for value in values) > len(values)


def _typical_size(column: SampledColumn) -> float:
    """The median size of the plain numbers other than 0, which sparse counts mostly are."""
    plain = (
        value for value in column.values[:CELLS_TO_JUDGE] if re.fullmatch(r"-?\d+(\.\d+)?", value)
    )
    sizes = [abs(float(value)) for value in plain if float(value)]
    return median(sizes) if sizes else 0.0
