import numpy as np
import pytest
from scipy import signal, stats

from pcareport.stats.periods import ALPHA
from pcareport.stats.periods.jumps import find_jumps
from pcareport.stats.periods.levels import (
    Distribution,
    Sample,
    growth,
    levels_differ,
    paired_levels_differ,
)
from pcareport.stats.periods.movement import normal_scores
from pcareport.stats.periods.serial import inflation, looks_serial


def test_normal_scores_agree_with_scipy():
    rows = np.random.default_rng(0).integers(6, size=(40, 5)).astype(float)
    assert np.allclose(normal_scores(rows), stats.norm.ppf(stats.rankdata(rows, axis=0) / 41))


def test_the_tests_of_levels_agree_with_scipy():
    rng, weights = np.random.default_rng(0), np.ones(30)
    before = rng.normal(size=(30, 200))
    after = before + rng.normal(np.linspace(0, 2, 200), size=before.shape)
    paired = paired_levels_differ(before, after, weights, np.zeros(200, bool))
    assert list(paired) == list(stats.ttest_rel(after, before).pvalue < ALPHA / 200)
    samples = (Sample(Distribution.of(x, weights), np.full(200, 30), 30) for x in (before, after))
    welch = stats.ttest_ind(after, before, equal_var=False).pvalue
    differ = levels_differ(*samples)
    assert list(differ) == list(welch < ALPHA / 200)
    assert 0 < differ.sum() < paired.sum() < 200


def test_growth_is_symmetric_and_safe_at_zero():
    before, after = np.array([100, 0, 0, 100.0]), np.array([101, 0, 5, 0.0])
    assert growth(before, after) == pytest.approx([np.log(1.01), 0, 2, -2], rel=1e-4)
    assert np.array_equal(growth(after, before), -growth(before, after))


def test_inflation_is_that_of_a_first_order_series():
    noise = np.random.default_rng(0).normal(size=(20_000, 4))
    series = signal.lfilter([1], [1, -0.8], noise, axis=0)
    for_means, for_products = inflation(series)
    assert np.median(for_means) == pytest.approx(1.8 / 0.2, rel=0.15)
    assert for_products == pytest.approx(1.64 / 0.36, rel=0.1)
    assert looks_serial(series) and not looks_serial(noise)
    assert not looks_serial(series[series[:, 0].argsort()])


@pytest.mark.parametrize("seed", range(10))
def test_counts_ratings_and_sparse_amounts_do_not_jump(seed):
    rng = np.random.default_rng(seed)
    size, rating = np.exp(rng.normal(size=80)), rng.integers(1, 5, 80)

    def month():
        sparse = (rng.random(80) < 0.2) * rng.gamma(2, 500, 80)
        counts = rng.poisson(size[:, None] * [0.5, 5, 50, 5000])
        return np.column_stack([counts, rating + (rng.random(80) < 0.03), sparse])

    before, after, known = month(), month(), np.ones((80, 6), bool)
    assert find_jumps(before, after, known[0], known).rows == []
    after[size.argmax(), :4] *= 0.4
    assert find_jumps(before, after, known[0], known).rows == [size.argmax()]
