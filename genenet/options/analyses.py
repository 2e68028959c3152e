"""The options of the studies and of the analyses of gene sets, lists and literature."""

from genenet.options.declaration import (
    COUNT,
    FILE,
    FLAG,
    NAME,
    NUMBER,
    Option,
    Value,
    list_of,
    one_of,
)

RUNS = Value(int, "N", least=2)

COMPARISON = (
    Option(
        "scorers",
        Value(str, "NAME", several=True),
        "The scorers to compare; glass:alpha=0.5,1,2 is a sweep. Repeat it for several.",
        default="one of each kind",
        flags=("--scorer",),
    ),
    Option(
        "calls",
        list_of("N,N", int),
        "Give the precision (PPV) among the best N pairs, for each of these N.",
        "PPV was taken at {} calls.",
    ),
)

COMMUNITY_STUDIES = (
    Option(
        "methods",
        list_of("NAMES"),
        "One or more methods; the first gives the communities.",
        default="leiden",
        flags=("--method",),
    ),
    Option(
        "sweep",
        list_of("R,R", float),
        "Other resolutions to try, and compare with the one in use; for mcl, inflations.",
    ),
    Option(
        "stability_runs",
        RUNS,
        "Cluster with this many random seeds, to see how stable the communities are.",
        "Stability is the mean Jaccard index over {} seeds.",
        flags=("--stability",),
    ),
    Option(
        "random_runs",
        RUNS,
        "Compare modularity with that of this many random networks.",
        "Modularity was compared with that of {} networks rewired with their degrees kept.",
        flags=("--random",),
    ),
)

UNIVERSE = Option(
    "universe",
    FILE,
    "The background: all genes that could have been on your list.",
    default="all annotated genes",
)
SET_SIZES = (
    Option("min_size", COUNT, "Test only sets of this many genes or more."),
    Option("max_size", COUNT, "Test only sets of this many genes or fewer."),
)
ENRICHMENT = (
    Option(
        "rank_by",
        one_of("hypergeometric", "oscal"),
        "How to order the terms; oscal holds back large and general ones.",
        default="hypergeometric",
    ),
    *SET_SIZES,
)
GENE_SET_ANALYSIS = (
    Option("contrast", list_of("A,B"), "The two classes to compare; a positive score favours A."),
    Option(
        "method", NAME, "gsea, gsea-2003, tian-nt, tian-et, page or t-profiler.", default="gsea"
    ),
    Option(
        "statistic",
        one_of("signal-to-noise", "t", "fold-change"),
        "The score of each gene, in place of the method's own.",
    ),
    Option("permute", one_of("samples", "genes"), "What to permute, in place of the default."),
    Option("permutations", COUNT, "How many permutations.", default="1000"),
    *SET_SIZES,
)

GENE_RANKING = (
    Option(
        "method",
        one_of("auto", "walk"),
        "auto is a regression on annotations, and on networks a walk that holds hubs back. walk is "
        "the plain random walk with restart, on each source's network.",
        default="auto",
    ),
    Option(
        "top",
        COUNT,
        "How many candidates to list.",
        "The best {} candidates were listed.",
        default="all for one list, and 20 for each set",
    ),
    Option(
        "min_size",
        COUNT,
        "Rank only for sets of this many genes or more.",
        "Sets of under {} genes were left out.",
        default="3",
    ),
    Option(
        "max_size",
        COUNT,
        "Rank only for sets of this many genes or fewer.",
        "Sets of over {} genes were left out.",
        default="500",
    ),
)
SEED_WEIGHTS = Option(
    "weights",
    Value(str, "COLUMN"),
    "The column of `genes=` that has the seeds' weights, by name or number.",
    "The seeds were weighted by the column {}.",
)

INDICES = Option("indices", list_of("1,2", int), "Use only these indices.")

PROFILES = (
    Option(
        "scorer",
        NAME,
        "combined-p, fisher, l2-log-p, cosine, morisita-horn, manhattan, euclidean, or any of "
        "`genenet scorers`.",
        default="combined-p",
    ),
    Option(
        "max_term_share",
        NUMBER,
        "Leave out the terms that more than this share of all articles carry.",
        "Terms on more than a share of {} of the articles were left out.",
    ),
    Option(
        "top_k",
        COUNT,
        "How many candidates to list for each disease.",
        "The best {} candidates of each were listed.",
        default="20",
    ),
    Option(
        "write_profiles",
        FLAG,
        "Also write the profiles themselves.",
        "The profiles themselves were saved.",
    ),
)
