"""The names of the files in a results folder, and which of them each kind of run may write.

A command claims its files before any work, so this module imports nothing.
"""

MATCHED = "matched.tsv"
UNMATCHED = "unmatched.tsv"
EDGES = "edges.tsv"
NODES = "nodes.tsv"
METRICS = "metrics.tsv"
CURVE = "curve.tsv"
INTERVALS = "intervals.tsv"
PLANE = "plane.tsv"
RESPONSE = "response.tsv"
COMMUNITIES = "communities.tsv"
COMMUNITY_TABLE = "community_table.tsv"
MODULE_TABLE = "module_table.tsv"
GROUPS = "modules.gmt"
GROUP_TABLE = "group_table.tsv"
GRAPHML = "network.graphml"
CX2 = "network.cx2"
OVERVIEW = "overview.cx2"
FIGURE = "network.svg"
MODEL = "model.json"
CONTRIBUTIONS = "contributions.tsv"
CALIBRATION = "calibration.tsv"
METHODS = "methods.tsv"
PARTITIONS = "partitions.tsv"
AGREEMENT = "agreement.tsv"
KNOWN = "known.tsv"
KNOWN_SETS = "known_sets.tsv"
SWEEP = "sweep.tsv"
STABILITY = "stability.tsv"
GENE_STABILITY = "gene_stability.tsv"
RANDOM = "random.tsv"
SETS = "sets.tsv"
THEMES = "themes.tsv"
LISTS = "lists.tsv"
PAIRS = "pairs.tsv"
CANDIDATES = "candidates.tsv"
PROFILES = "profiles.tsv"
VALIDATION = "validation.tsv"
BY_GENE = "by_gene.tsv"
EDGE_CHANGES = "edge_changes.tsv"
GENE_CHANGES = "gene_changes.tsv"
MODULE_MATCHES = "module_matches.tsv"
NOT_COMPARED = "edges_not_compared.tsv"

OF_NAMES = (MATCHED, UNMATCHED)
OF_ACCURACY = (METRICS, CURVE, *OF_NAMES)
OF_COMMUNITIES = (
    COMMUNITIES,
    COMMUNITY_TABLE,
    MODULE_TABLE,
    GROUPS,
    GROUP_TABLE,
    GRAPHML,
    CX2,
    OVERVIEW,
    FIGURE,
)
OF_STUDIES = (
    METHODS,
    PARTITIONS,
    AGREEMENT,
    KNOWN,
    KNOWN_SETS,
    SWEEP,
    STABILITY,
    GENE_STABILITY,
    RANDOM,
)
OF_LEARNING = (MODEL, CONTRIBUTIONS, CALIBRATION)

OF_BUILD = (EDGES, NODES, *OF_COMMUNITIES, *OF_ACCURACY)
OF_CLUSTER = (*OF_COMMUNITIES, *OF_STUDIES, *OF_NAMES)
OF_COMPARE = (*OF_ACCURACY, INTERVALS, PLANE, RESPONSE)
OF_THEMES = (SETS, THEMES, CX2, FIGURE, *OF_NAMES)
OF_LISTS = (LISTS, PAIRS, *OF_NAMES)
OF_RANKING = (CANDIDATES, VALIDATION, BY_GENE, *OF_NAMES)
OF_PROFILES = (CANDIDATES, PROFILES, *OF_ACCURACY)
OF_DIFF = (EDGE_CHANGES, GENE_CHANGES, MODULE_MATCHES, NOT_COMPARED, CX2, *OF_NAMES)
