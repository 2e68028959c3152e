"""Plain words that the conclusions of several kinds of page share."""

from collections.abc import Iterable, Mapping
from typing import Any

from scipy.special import bdtrc

from genenet.data.network import node_words

# Pairs that share a gene are not independent, as a binomial test takes them to be. So "clearly"
# asks for much more than the usual 0.05.
CLEAR_P = 0.001


def is_clearly_more(hits: float, trials: int, share: float) -> bool:
    """Whether so many hits are too many for a binomial count with this share."""
    return bool(hits >= 1 and bdtrc(round(hits) - 1, trials, min(share, 1)) < CLEAR_P)


def in_a_row(names: Iterable[str]) -> str:
    """Such as `A, B and C`."""
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def as_sentence(note: str) -> str:
    return f"{note[0].upper()}{note[1:]}."


def edge_meaning(kind: str, parameters: Mapping[str, Any], by_partners: bool = False) -> str:
    """What an edge says, in a network that this kind of run made. Nothing for a given network."""
    if kind == "coexpress":
        # Of the scores, only a correlation with its sign tells opposite changes from like ones.
        is_signed = parameters.get("absolute") is False
        how = "rise and fall together" if is_signed else "vary together, or in opposite ways"
        return (
            f"An edge means that two genes are co-expressed: their levels {how}. It does not show "
            "that one regulates the other."
        )
    if kind == "combine":
        return (
            "An edge means that the sources suggest a link between two genes; it is a prediction."
        )
    if kind != "build":
        return ""
    if node_words(parameters).node == "term":
        return "An edge means that two terms annotate many of the same genes."
    if by_partners:
        return "An edge means that two genes share interaction partners, not that they interact."
    return "An edge means that two genes are annotated alike, not that they physically interact."


def judged_pairs(parameters: Mapping[str, Any], edges_held_out: bool = False) -> str:
    """Which of the reference's pairs a run's recall counts, such as `pairs within your list`."""
    node = node_words(parameters).node
    limits = []
    if parameters.get("genes"):
        limits.append("touch your list" if parameters.get("around") else "lie within your list")
    if parameters.get("regulators"):
        limits.append("include a regulator")
    if parameters.get("learner"):
        limits.append(f"join two {node}s held out of learning")
    if parameters.get("min_ppv") or parameters.get("best_f"):
        limits.append(f"join two {node}s held out when the cutoff was chosen")
    if edges_held_out:
        limits.append("were held out before scoring")
    return f"pairs that {in_a_row(limits or [f'join two {node}s of this run'])}"
