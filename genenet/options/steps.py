"""The options of the steps that make a network: project, threshold, evaluate, cluster."""

from genenet.options.declaration import (
    COUNT,
    FILE,
    FLAG,
    NAME,
    NUMBER,
    YES_OR_NO,
    Option,
    Value,
    list_of,
    one_of,
)

LARGEST_SEED = 2**31 - 1  # leidenalg takes no more

SEED = Option(
    "seed",
    Value(int, "N", least=0, most=LARGEST_SEED),
    "The random seed. The same seed gives the same results.",
    "The random seed was {}.",
    default="0",
)
THREADS = Option("threads", COUNT, "The most threads to use.", default="all cores")
REPORT = Option("report", YES_OR_NO, "Whether to write report.html.", default="yes")

SCORER = (
    Option(
        "scorer",
        NAME,
        "How to score a pair: a name from `genenet scorers`, with any parameter as in "
        "glass:alpha=2, or your own file.py:function.",
        default="accretion with an ontology, else oscal",
    ),
    Option("alpha", NUMBER, "The exponent of the scorer glass."),
    Option(
        "combine",
        one_of("bma", "max", "average"),
        "How a semantic scorer, such as resnik, sums up two genes' terms; bma is the "
        "best-match average.",
        default="bma",
    ),
)
SOURCE_SCORER = Option(
    "scorer",
    NAME,
    "One scorer for all the sources that are annotations.",
    default="chosen for each",
)
GENE_LIST = (
    Option("genes", FILE, "A list of genes: score only the pairs among them."),
    Option("around", FLAG, "With `genes=`: also score their pairs with all other genes."),
)
NODES = (
    Option(
        "nodes",
        one_of("genes", "terms"),
        "What the nodes are; terms are joined by the genes that they share.",
        "The nodes were {}.",
        default="genes",
    ),
    Option("against", FILE, "A second set of annotations, to score the first one's nodes against."),
)
TERM_FILTERS = (
    Option(
        "min_term_size",
        COUNT,
        "Use only terms with this many genes or more.",
        "Terms with fewer than {} genes were left out.",
    ),
    Option(
        "max_term_size",
        COUNT,
        "Use only terms with this many genes or fewer.",
        "Terms with more than {} genes were left out.",
    ),
    Option(
        "exclude_terms", list_of("IDS"), "Leave these terms out.", "These terms were left out: {}."
    ),
    Option(
        "min_overlap",
        COUNT,
        "Score only the pairs that share this many terms or more.",
        "Pairs that share fewer than {} terms scored 0.",
    ),
)
PROJECTION = GENE_LIST + NODES + TERM_FILTERS

CUT = (
    Option(
        "top_k",
        COUNT,
        "Each gene picks this many partners; an edge stays if either end picks it.",
        default="10, or 5 within a gene list, if there is no other cut",
    ),
    Option(
        "mutual",
        FLAG,
        "Keep an edge only if both ends pick it among their `top_k=` best, by default 10.",
    ),
    Option("top_edges", COUNT, "Keep this many of the best edges in all."),
    Option("cutoff", NUMBER, "Keep the pairs that score this much or more."),
)
P_VALUE_SCORERS = ("sdsm", "hypergeometric", "binomial")  # for messages; a test keeps it complete
FDR = Option(
    "fdr",
    Value(float, "Q"),
    "Keep the pairs that are significant at this false discovery rate, such as 0.05. For scorers "
    f"that are p-values: {', '.join(P_VALUE_SCORERS)}.",
)
KEEP_VAGUE = Option(
    "keep_vague",
    FLAG,
    "Do not drop the `top_k=` edges whose genes share only very large terms of an ontology.",
    "Edges whose genes share only very large terms were kept.",
)
MIN_PPV = Option(
    "min_ppv",
    NUMBER,
    "Take the lowest cutoff at which this share of the judged edges, such as 0.2, is in "
    "the reference (the PPV, or precision).",
)
FITTED_CUT = (
    MIN_PPV,
    Option(
        "best_f",
        FLAG,
        "Take the cutoff that best balances precision and recall (the F score) against the "
        "reference.",
    ),
)
TOP_TERMS = Option(
    "top_terms",
    Value(int, "N", least=0),
    "List this many shared terms on each edge, the most telling first.",
    "Each edge lists its {} most telling shared terms.",
)
IMPORTANCE = Option(
    "importance",
    FLAG,
    "Give each edge its structural importance: the length of the shortest path between its "
    "ends without it.",
    "An edge's structural importance is the shortest path between its ends once it is removed.",
)

NODE_DATA = Option("node_data", FILE, "A table of genes, whose columns go onto the nodes.")
COLOUR_BY = Option(
    "colour_by",
    Value(str, "COLUMN"),
    "Colour the nodes by this column of `genes=` or `node_data=`.",
    "Nodes were coloured by the column {}.",
    default="the community",
    flags=("--colour-by", "--color-by"),
)
NODE_COLUMNS = (NODE_DATA, COLOUR_BY)

REGULATORS = Option(
    "regulators",
    FLAG,
    "For a reference of regulators and targets: judge only the pairs that hold a gene of "
    "its first column.",
    "Only pairs that hold one of the reference's regulators were judged.",
)

METHOD = Option(
    "method", NAME, "How to find communities; `genenet cluster -h` lists them.", default="leiden"
)
INFLATION = Option(
    "inflation", NUMBER, "For mcl: higher values give smaller communities.", default="2"
)
CLUSTERING = (
    Option(
        "resolution",
        NUMBER,
        "Higher values give smaller communities.",
        default="1; for cpm, from the weights",
    ),
    INFLATION,
    Option(
        "max_size",
        COUNT,
        "The most genes that a community may have.",
        "No community could have more than {} genes.",
    ),
    Option(
        "split",
        YES_OR_NO,
        "Whether to split communities into modules.",
        "Modules were chosen from an average-linkage tree of each community, each branch at the "
        "level at which it stood furthest apart.",
        default="with leiden",
    ),
)

COEXPRESSION = (
    Option(
        "absolute",
        FLAG,
        "Count negative correlation too.",
        "The absolute value of the correlation was used.",
    ),
    Option(
        "bins",
        Value(int, "N", least=2),
        "For clr and mutual-information: the number of bins of expression.",
        "Mutual information was estimated with {} B-spline bins.",
        default="10",
    ),
    Option(
        "order",
        COUNT,
        "For clr and mutual-information: the order of the B-splines that smooth the bins.",
        "The splines had order {}.",
        default="3",
    ),
)
