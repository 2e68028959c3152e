"""What each figure of merit means. The page shows a meaning wherever its term appears."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Term(NamedTuple):
    """`pattern` finds the term in a sentence or a column's name, as whole words in any case."""

    name: str
    pattern: str
    meaning: str


TERMS = (
    Term(
        "PPV",
        "PPV",
        "positive predictive value, the share of the predicted pairs that are in the reference.",
    ),
    Term("PPV at N", r"PPV at \d+", "the PPV of the N pairs that score best."),
    Term(
        "Precision",
        "(?<!average )precision",
        "the share of the predictions that are known to be true. For pairs, it is the PPV.",
    ),
    Term("Recall", "recall", "the share of what is known to be true that was found."),
    Term(
        "F",
        "F1?",
        "the harmonic mean of precision (PPV) and recall, from 0 to 1. It is high only if both "
        "are.",
    ),
    Term("Best F", "best F", "the highest F at any cutoff, which is then the best cutoff."),
    Term(
        "Average precision",
        "average precision",
        "the precision (PPV) at each true answer down the ranking, averaged. 1 is perfect; chance "
        "gives the share of true answers.",
    ),
    Term(
        "AUROC",
        "AUROC",
        "the chance that a true answer ranks above a false one. 1 is perfect, and 0.5 is chance.",
    ),
    Term(
        "Steadiness",
        "steadiness",
        "how steadily PPV rises with the score, from -1 to 1. At 1, a higher band of scores "
        "always has a higher PPV.",
    ),
    Term(
        "Degree baseline",
        "(?<!-)degree baseline",
        "ranks pairs only by how many annotations their genes have. A useful score beats it.",
    ),
    Term(
        "Reference-degree baseline",
        "reference-degree",
        "ranks pairs only by how many partners their genes have in the reference. It uses the "
        "answers, and shows how much of the reference is well-studied hubs.",
    ),
    Term(
        "Hubs alone",
        "hubs alone",
        "the PPV against a shuffled reference in which each gene keeps its number of partners.",
    ),
    Term(
        "Modularity",
        "modularity",
        "how much more of the edges' weight lies within communities than chance would put there. "
        "It is at most 1, and even random networks score well above 0.",
    ),
    Term(
        "Stability",
        "stability",
        "how alike a group is when the clustering is repeated with other random seeds, from 0 (no "
        "gene in common) to 1 (the same genes).",
    ),
    Term(
        "FDR",
        "FDR",
        "false discovery rate, the share of chance findings to expect among those that are at "
        "least this significant. Lower is surer.",
    ),
    Term(
        "Fold",
        "^fold$",
        "how many times more of your genes a set holds than chance would give it.",
    ),
    Term(
        "NES",
        "^NES$",
        "normalised enrichment score. It is above 0 for a set near the top of the ranking, and "
        "below 0 for one near the bottom.",
    ),
    Term(
        "ARI",
        "ARI",
        "adjusted Rand index, how well two clusterings agree on which genes go together. 1 is "
        "identical, and 0 is chance.",
    ),
    Term(
        "NMI",
        "NMI",
        "normalised mutual information, how much one clustering tells of the other, from 0 to 1. "
        "Many small groups raise it even by chance.",
    ),
)

OVERALL_SCORES = {
    "ranking_score": "The sum of a list's ranks on the ticked indices. Lower is better.",
    "normalised_score": "The sum, over the ticked indices, of a list's score divided by the best "
    "list's. Higher is better.",
}

# The indices of `rank_lists`, by number.
INDEX_MEANINGS = {
    1: "How unlikely it is that a pair shares so many interaction partners by chance (-log10 P), "
    "averaged over the list.",
    2: "1 over the number of steps between a pair in the interaction network, averaged over the "
    "list. Direct partners score 1.",
    3: "How alike the annotations of a pair are, averaged over the list.",
    4: "How unlikely it is that the list holds so many of the benchmark's pairs by chance "
    "(-log10 P).",
    5: "The targets that a pair shares, over the number that chance would give, averaged over the "
    "list. 1 is chance.",
    6: "The share of the pairs of common targets that are among the 5% most co-expressed gene "
    "pairs, averaged over the list.",
    7: "The share of the pairs of common targets that are among the 5% of gene pairs annotated "
    "most alike, averaged over the list.",
    8: "The share of the pairs of common targets that are among the 5% of gene pairs with the most "
    "alike interaction partners, averaged over the list.",
}


def terms_in(texts: Iterable[str]) -> list[Term]:
    """The terms that any of the texts uses, in the glossary's order."""
    lines = "\n".join(texts)
    flags = re.IGNORECASE | re.MULTILINE
    return [term for term in TERMS if re.search(rf"\b(?:{term.pattern})\b", lines, flags)]
