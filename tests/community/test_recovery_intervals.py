import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from genenet._utils.arrays import binary_matrix, column_sizes
from genenet.community.known_sets import KnownSets, Recovery, recovery, recovery_intervals
from genenet.community.recovery_intervals import interval, resampled_shares

BLOCK = 14  # the genes set aside for each complex


def matrix(rows, genes):
    row = np.repeat(np.arange(len(rows)), [len(members) for members in rows])
    return binary_matrix(row, np.concatenate(rows), (len(rows), genes))


def study(random, complexes, chance_of_finding):
    """Each complex is listed in up to three variants, and is found, broken or missed."""
    sets, groups = [], []
    for number in range(complexes):
        genes = number * BLOCK + np.arange(BLOCK)
        size = random.choice([7, 10])
        sets += [genes[: size + extra] for extra in range(random.integers(1, 4))]
        if random.random() < chance_of_finding:
            groups += [genes[: size + extra] for extra in range(random.integers(1, 3))]
        elif random.random() < 0.7:
            groups += [genes[:3], genes[3:6]]
    members = matrix(sets, complexes * BLOCK)
    ids = pd.RangeIndex(len(sets))
    known = KnownSets(members, ids, ids, column_sizes(members) > 0, None)
    return matrix(groups, complexes * BLOCK), known


def coverage(complexes, chance_of_finding, studies):
    """For each figure, how often its interval holds that of a huge study of the same kind."""
    random = np.random.default_rng(0)
    truth = recovery(*study(random, 20_000, chance_of_finding))._asdict()
    found = pd.DataFrame(
        recovery_intervals(*study(random, complexes, chance_of_finding), seed)
        for seed in range(studies)
    )
    return {
        figure: ((found[f"{figure}_low"] <= value) & (value <= found[f"{figure}_high"])).mean()
        for figure, value in truth.items()
    }


@pytest.mark.parametrize(("complexes", "chance_of_finding"), [(80, 0.5), (30, 0.1)])
def test_intervals_cover_the_truth(complexes, chance_of_finding):
    covered = coverage(complexes, chance_of_finding, studies=200)
    assert set(covered) == set(Recovery._fields)
    assert 0.91 <= min(covered.values()) <= 0.98


@pytest.mark.parametrize("matches", [0, 3, 20])
def test_independent_sets_give_the_mid_p_interval(matches):
    def bound(tail):
        def beyond(share):
            return stats.binom.sf(matches, 40, share) + stats.binom.pmf(matches, 40, share) / 2

        return 0 if beyond(0) > tail else optimize.brentq(lambda share: beyond(share) - tail, 0, 1)

    (resamples,) = resampled_shares([(np.arange(40), np.arange(40) < matches)], seed=0)
    assert interval(resamples) == pytest.approx((bound(0.025), bound(0.975)), abs=0.01)
