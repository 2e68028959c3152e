"""The commands that use gene sets and profiles."""

from typing import Any

import click

import genenet as gn
from genenet.cli import options as o
from genenet.cli import running
from genenet.cli.options import Group, given, listed, option
from genenet.cli.running import tell
from genenet.cli.studies import LEVEL
from genenet.errors import OptionError

SIZES = Group(
    option("--min-size", "Test only sets of this many genes or more.", "N", type=o.COUNT),
    option("--max-size", "Test only sets of this many genes or fewer.", "N", type=o.COUNT),
)


def _check_plot(path: str | None) -> None:
    if path:
        from genenet.report.axes import image_format

        image_format(path)


def _show(table: Any, columns: list[str], output: str) -> None:
    gn.write_table(table, output)
    click.echo(
        table[columns]
        .head(10)
        .to_string(index=False, float_format="{:.3g}".format, max_colwidth=60)
    )
    click.echo(f"wrote {output}: {len(table):,} rows")


@(
    o.output_file("The table of results.")
    + Group(
        option(
            "--sets --annotations",
            "A GMT, any annotations, or communities.tsv.",
            "FILE",
            required=True,
        ),
        option("--universe", "The background genes. [all annotated genes]", "FILE"),
        option(
            "--rank-by", "How to order the terms.", type=click.Choice(["hypergeometric", "oscal"])
        ),
        option("--plot", "Draw the best terms to this .svg, .pdf or .png.", "FILE"),
        LEVEL,
    )
    + (SIZES + o.GO + o.NAMES + o.TABLE)
)
@click.command()
@click.argument("genes")
def enrich(
    genes: str, sets: str, universe: str | None, plot: str | None, output: str, **values: Any
) -> None:
    """Find the terms that are over-represented in a list of genes."""
    running.protect_inputs(output)
    _check_plot(plot)
    wanted = gn.read_genes(genes, **o.TABLE.take(values)).index
    terms = gn.read_sets(
        sets, **given({"level": values.pop("level")}), **(o.GO + o.NAMES).take(values)
    )
    found = gn.enrich(
        wanted, terms, universe=gn.read_genes(universe).index if universe else None, **given(values)
    )
    tell(terms.account)
    running.tell_unmatched("gene list", found.match, output)
    tell(found)
    _show(found.table, ["term", "name", "overlap", "term_size", "fold", "fdr"], output)
    if plot:
        gn.plot.save(gn.plot.dot_plot(found), plot)


@(
    o.output_file("The table of results.")
    + Group(
        option("--sets", "A GMT, any annotations, or communities.tsv.", "FILE", required=True),
        option("--classes", "A CLS file or a sample sheet. A ranked list needs none.", "FILE"),
        option("--class-column", "The sample sheet's column of classes.", "NAME"),
        option(
            "--contrast",
            "The two classes to compare; a positive score favours A.",
            "A,B",
            **listed(),
        ),
        option("--method", "gsea, gsea-2003, tian-nt, tian-et, page or t-profiler. [gsea]", "NAME"),
        option(
            "--statistic",
            "The score of each gene.",
            type=click.Choice(["signal-to-noise", "t", "fold-change"]),
        ),
        option(
            "--permute",
            "What to permute, in place of the default.",
            type=click.Choice(["samples", "genes"]),
        ),
        option("--permutations", "How many. [1000]", "N", type=o.COUNT),
        option("--probes", "A map from the data's probes to genes.", "FILE"),
        option("--plot", "Draw the top set's running sum to this .svg, .pdf or .png.", "FILE"),
        LEVEL,
    )
    + (SIZES + o.GO + o.NAMES + o.TABLE + o.SEED + o.THREADS)
)
@click.command()
@click.argument("expression")
def gsa(
    expression: str,
    sets: str,
    classes: str | None,
    class_column: str | None,
    probes: str | None,
    plot: str | None,
    output: str,
    **values: Any,
) -> None:
    """Find the gene sets that respond in an experiment."""
    running.protect_inputs(output)
    _check_plot(plot)
    data = gn.read_expression(expression, names=probes, **o.TABLE.take(values))
    terms = gn.read_sets(
        sets, **given({"level": values.pop("level")}), **(o.GO + o.NAMES).take(values)
    )
    found = gn.gsa(
        data,
        terms,
        classes=gn.read_classes(classes, column=class_column) if classes else None,
        **given(values),
    )
    tell(found.accounts[0], terms.account, found)
    _show(
        found.table,
        [c for c in ("set", "size", "score", "nes", "p", "fdr") if c in found.table],
        output,
    )
    if plot:
        gn.plot.save(gn.plot.running_sum(found), plot)


@(
    o.FOLDER
    + Group(
        option(
            "--articles",
            "Articles with their terms: PubMed XML, MEDLINE or a table.",
            "FILE",
            required=True,
        ),
        option("--ontology", "The MeSH tree, or another ontology of those terms.", "FILE"),
        option(
            "--diseases",
            "Each disease with its articles. Without diseases, genes meet genes.",
            "FILE",
        ),
        option(
            "--disease-genes",
            "Genes with their diseases: a disease gets its genes' articles.",
            "FILE",
        ),
        option(
            "--scorer",
            "combined-p, fisher, l2-log-p, cosine, morisita-horn, manhattan, euclidean, or any of "
            "`genenet scorers`. [combined-p]",
            "NAME",
        ),
        option(
            "--max-term-share",
            "Leave out terms that more than this share of articles carry.",
            "P",
            type=float,
        ),
        option("--top-k", "The candidates to list for each disease. [20]", "K", type=o.COUNT),
        option("--reference", "Known links, as gene and disease, to validate against.", "FILE"),
        option("--write-profiles", "Also write the profiles themselves."),
    )
    + (o.NAMES + o.TABLE + o.SEED + o.THREADS)
)
@click.command()
@click.argument("links")
def profiles(
    links: str,
    articles: str,
    ontology: str | None,
    diseases: str | None,
    disease_genes: str | None,
    reference: str | None,
    seed: int | None,
    **values: Any,
) -> None:
    """Rank genes for diseases by what their literature is about.

    LINKS gives each gene its articles, as gene2pubmed does.
    """
    if diseases and disease_genes:
        raise OptionError("Give --diseases or --disease-genes, not both.")
    folder, naming = o.FOLDER.take(values), o.NAMES.take(values)
    cited = gn.read_annotations(links, partners=False, **naming, **o.TABLE.take(values))
    corpus = gn.read_articles(articles, ontology=ontology)
    others = gn.read_annotations(diseases, partners=False, columns=[1, 2]) if diseases else None
    through = (
        gn.read_annotations(disease_genes, partners=False, transpose=True)
        if disease_genes
        else None
    )
    known = gn.read_annotations(reference, partners=False) if reference else None
    running.finish(
        gn.profiles_run(
            cited, corpus, diseases=others, disease_genes=through, known=known, **given(values)
        ),
        **folder,
    )
