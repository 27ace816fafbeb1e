import numpy as np
import pytest

from pcareport.stats.noise import draw_count, normal_noise
from pcareport.stats.retention import by_cumulative, by_noise, retain

NOISE = np.array([1.3, 1.2, 1.1, 1.0, 0.9, 0.8])


@pytest.mark.parametrize(
    ("eigenvalues", "noise", "votes", "k", "rule"),
    [
        ([3, 2.2, 0.2, 0.2, 0.2, 0.2], NOISE, [2, 2, 2, 2], 2, "unanimous"),
        ([4, 0.9, 0.3, 0.3, 0.3, 0.2], NOISE, [2, 2, 1, 1], 2, "majority"),
        ([2.2, 1.1, 1.05, 0.6, 0.55, 0.5], NOISE, [1, 4, 3, 1], 1, "noise"),
        ([1.6, 1.15, 1.12, 0.73, 0.7, 0.7], NOISE, [3, 5, 3, 1], 1, "noise"),  # two outvoted
        ([2.4, 1.15, 0.63, 0.62, 0.6, 0.6], NOISE, [2, 4, 2, 1], 1, "noise"),  # they err together
        ([1, 1, 1, 1, 1, 1], NOISE, [1, 5, 0, 0], 1, "noise"),
        ([30, 20, 4, 4, 4, 4], None, [2, 3, 2, None], 2, "majority"),
        ([22, 11, 10.5, 6, 5.5, 5], None, [1, 4, 3, None], 4, "cumulative"),
    ],
)
def test_each_branch_of_the_rule(eigenvalues, noise, votes, k, rule):
    chosen = retain(np.array(eigenvalues, float), noise)
    assert (list(chosen.votes.values()), chosen.k, chosen.rule) == (votes, k, rule)


@pytest.mark.parametrize(
    ("wish", "k"), [(5, 5), ("elbow", 1), ("cumulative", 4), ("kaiser", 3), ("parallel", 1)]
)
def test_the_user_decides(wish, k):
    chosen = retain(np.array([2.2, 1.1, 1.05, 0.6, 0.55, 0.5]), NOISE, wish=wish)
    assert (chosen.k, chosen.rule) == (k, "number" if wish == 5 else "criterion")


def test_a_threshold_that_is_met_exactly_counts():
    eigenvalues = np.array([0.7, 0.1, 0.1, 0.1, 0])
    assert [by_cumulative(eigenvalues, share) for share in (0.8, 0.81, 1)] == [2, 3, 4]


def test_parallel_analysis_stops_at_the_first_failure():
    assert by_noise(np.array([1.4, 1.15, 1.15, 1.1, 0.6, 0.6]), NOISE) == 1


@pytest.mark.parametrize(("n", "p", "draws"), [(40, 6, 1500), (8, 20, 1500), (200, 200, 60)])
def test_noise_is_that_of_real_normal_tables(n, p, draws):
    rng = np.random.default_rng(5)
    spectra = [np.linalg.eigvalsh(np.corrcoef(rng.normal(size=(p, n)))) for _ in range(draws)]
    expected = np.quantile(spectra, 0.95, axis=0)[::-1][: n - 1]
    assert normal_noise(n, p).eigenvalues == pytest.approx(expected, rel=0.03, abs=0.005)
    assert (draw_count(n, p) < 100) == (p == 200)  # both ways to the percentile are covered
