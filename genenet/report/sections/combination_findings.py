"""The conclusions of `combine`: does learning help, which source matters, do probabilities hold?"""

from math import sqrt

import pandas as pd

from genenet._utils.plurals import counted
from genenet.evaluation.accuracy import BASELINE_WORDS, Evaluation, percent
from genenet.report.wording import is_clearly_more

CLEAR_ERRORS = 2  # standard errors, for about 95%
FEWEST_TRUE_PAIRS = 10  # expected or found in a band; with fewer, its share is mostly noise
TOLERATED_RATIO = 1.5  # a probability of 30% holds if 20% to 45% of such pairs are true
HOW_JUDGED = (
    "One average precision counts as clearly above another if they differ by two standard errors, "
    "taken from the number of true pairs. That is a rough guide. The learned score can also gain "
    "by learning which genes have many partners, and sources that repeat each other hide each "
    "other's worth."
)


def is_clearly_above(first: float, second: float, true_pairs: int) -> bool:
    """Whether one average precision exceeds another by more than noise.

    Average precision is a mean, over the n true pairs, of numbers between 0 and 1. With mean a,
    their variance is at most a(1 - a), so that of the mean is about a(1 - a) / n (Boyd, Eng and
    Page 2013). The two variances are added. That ignores that both figures come from the same
    pairs, which makes the test too strict, and that pairs share genes, which makes it too lax.
    """
    variance = (first * (1 - first) + second * (1 - second)) / true_pairs
    return first - second > CLEAR_ERRORS * sqrt(variance)


def beside_best_source(evaluation: Evaluation) -> str:
    learned, *others = evaluation.curves
    sources = [curve for curve in others if curve.scorer not in BASELINE_WORDS]
    best = max(sources, key=lambda curve: curve.average_precision)
    own, rival = learned.average_precision, best.average_precision
    if is_clearly_above(rival, own, learned.positives):
        verdict = "does worse than"
    elif not is_clearly_above(own, learned.base_rate, learned.positives):
        verdict = "does not clearly beat chance, or"
    elif is_clearly_above(own, rival, learned.positives):
        verdict = "beats"
    else:
        verdict = "does not clearly beat"
    return (
        f"On genes held out of learning, the learned score {verdict} its best single source, "
        f"“{best.scorer}”: average precision {own:.2g} against {rival:.2g} (chance "
        f"{learned.base_rate:.2g}, perfect 1)."
    )


def chief_source(evaluation: Evaluation, contributions: pd.DataFrame) -> list[str]:
    """The source whose loss costs clearly more than nothing, and than that of any other."""
    if len(contributions) < 2:
        return []
    without = contributions.set_index("source")["average_precision_without"].sort_values()
    next_lowest = min(without.iloc[1], evaluation.average_precision)
    if is_clearly_above(next_lowest, without.iloc[0], evaluation.positives):
        return [
            f"“{without.index[0]}” matters most: without it, that falls to {without.iloc[0]:.2g}."
        ]
    return [f"No source stands out: without any one, that is still {without.iloc[0]:.2g} or more."]


def probabilities_hold(calibration: pd.DataFrame) -> str:
    """Judged on the bands of probability with enough pairs. The highest is the example."""
    expected = calibration["pairs"] * calibration["mean_score"]
    found = calibration["pairs"] * calibration["ppv"]
    bands = calibration[(expected >= FEWEST_TRUE_PAIRS) | (found >= FEWEST_TRUE_PAIRS)]
    if bands.empty:
        return "Too few pairs were held out to tell whether the probabilities hold."
    failing = bands[bands.apply(_is_off, axis="columns")]
    if failing.empty:
        verdict, example = "hold", bands.iloc[-1]
    else:
        verdict = f"are off in {len(failing)} of {counted(len(bands), 'range')}"
        example = failing.iloc[-1]
    return (
        f"The probabilities {verdict}: where the model says {percent(example['mean_score'])}, the "
        f"reference has {percent(example['ppv'])} of the pairs."
    )


def _is_off(band: pd.Series) -> bool:
    """Whether the true share is far from the promised one, and by more than chance."""
    pairs, promised, share = int(band["pairs"]), band["mean_score"], band["ppv"]
    if share > promised * TOLERATED_RATIO:
        return is_clearly_more(share * pairs, pairs, promised)
    if share < promised / TOLERATED_RATIO:
        return is_clearly_more((1 - share) * pairs, pairs, 1 - promised)
    return False
