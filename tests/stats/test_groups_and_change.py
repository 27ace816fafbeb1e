import itertools

import numpy as np
import pytest
from scipy import stats

from pcareport.stats.groups import MOST_COMPARED, compare_groups
from pcareport.stats.stability import too_close


@pytest.mark.parametrize("seed", range(10))
def test_groups_agree_with_scipy(seed):
    rng = np.random.default_rng(seed)
    samples = [rng.normal(0.6 * at, 1 + at / 4, size) for at, size in enumerate((9, 30, 14, 20))]
    scores, sizes = np.concatenate(samples), list(map(len, samples))
    effects = compare_groups(scores[:, None], np.repeat(range(4), sizes))
    means = [sample.mean() for sample in samples]
    assert effects.means[:, 0] == pytest.approx(means)
    assert effects.p[0] == pytest.approx(stats.f_oneway(*samples, equal_var=False).pvalue)
    assert effects.between[0] == pytest.approx(np.repeat(means, sizes).var() / scores.var())

    tests = sorted(
        (stats.ttest_ind(samples[a], samples[b], equal_var=False).pvalue, (a, b))
        for a, b in itertools.permutations(range(4), 2)
        if means[a] > means[b]
    )
    holm = itertools.takewhile(lambda test: test[1][0] < 0.05 / (6 - test[0]), enumerate(tests))
    assert effects.differing[0] == [pair for _, (_, pair) in holm]


def test_only_the_largest_groups_and_no_single_rows_are_paired():
    for sizes, compared in (([3] * 100, MOST_COMPARED), ([5, 5, 1], 2), ([5, 1], 1)):
        codes = np.repeat(range(len(sizes)), sizes)
        effects = compare_groups(np.random.default_rng(0).normal(size=(len(codes), 2)), codes)
        assert effects.pairs_tested == compared * (compared - 1) // 2


def test_close_components_separate_as_rows_are_added():
    eigenvalues = np.array([4, 2, 1.8, 0.1, 0.1])
    assert [too_close(eigenvalues, n, 3) for n in (100, 10_000)] == [[1], []]


def test_the_overall_test_of_two_groups_on_one_component_is_welchs():
    rng = np.random.default_rng(0)
    a, b = rng.normal(1, 3, 12), rng.normal(0, 1, 40)
    test = compare_groups(np.append(a, b)[:, None], np.repeat([0, 1], [12, 40])).overall
    expected = stats.ttest_ind(a, b, equal_var=False)
    assert [test.f, test.df1, test.df2, test.p] == pytest.approx(
        [expected.statistic**2, 1, expected.df, expected.pvalue]
    )


def test_groups_of_unequal_size_and_spread_seldom_differ_by_chance():
    rng, codes = np.random.default_rng(0), np.repeat(range(3), [10, 30, 100])
    spread = np.array([3, 1.5, 1])[codes, None]
    found = [compare_groups(rng.normal(size=(140, 2)) * spread, codes) for _ in range(200)]
    assert np.mean([each.differ for each in found]) < 0.09
    assert not any(each.significant or any(each.differing) for each in found if not each.differ)


def test_groups_can_differ_on_all_components_together_and_on_none_alone():
    noise = np.random.default_rng(0).normal(size=(100, 6))
    effects = compare_groups(np.vstack([noise, noise + 0.24]), np.repeat([0, 1], 100))
    assert effects.differ and not effects.significant
