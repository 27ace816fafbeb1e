"""Rows that are weighted, gappy, skewed or in time order."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pcareport import PcaReportError, analyze
from pcareport.analysis import digest
from pcareport.stats.imputation import fit_imputer


def with_gaps(table, share, seed=0):
    return table.mask(np.random.default_rng(seed).random(table.shape) < share)


def daily(table):
    return table.set_axis(pd.date_range("2025-01-01", periods=len(table)))


def test_weights_enter_every_figure(planted):
    rng = np.random.default_rng(0)
    table, weights = (planted(300) + 3).round().clip(1, 5), rng.lognormal(0, 0.8, 300)
    area, extra = np.resize(["east", "west"], 300), table.v01 + rng.normal(size=300)
    given = table.assign(w=weights, area=area, extra=extra)
    analysis = analyze(given, weight="w", supplementary="extra", rotate="varimax", k=2)
    covariance = np.cov(table.T, aweights=weights)
    sd = np.sqrt(np.diag(covariance))
    correlation, n = covariance / np.outer(sd, sd), weights.sum() ** 2 / (weights**2).sum()
    assert np.allclose(analysis.eigenvalues, np.linalg.eigvalsh(correlation)[::-1])
    assert analysis.bartlett["chi2"] == pytest.approx(
        -(n - 1 - 19 / 6) * np.log(np.linalg.det(correlation))
    )
    east = np.average(analysis.scores[area == "east"], axis=0, weights=weights[area == "east"])
    assert np.allclose(analysis.groups.effects.means[0], east)
    both = np.cov(extra, analysis.scores.PC1, aweights=weights)
    assert analysis.supplementary.PC1.extra == pytest.approx(
        both[0, 1] / np.sqrt(both[0, 0] * both[1, 1])
    )
    own = covariance[:4, :4]
    assert analysis.reliability[0].alpha == pytest.approx(4 / 3 * (1 - own.trace() / own.sum()))
    plain = analyze(table, k=2)
    assert analysis.retention.noise[0] > plain.retention.noise[0]
    assert (
        analysis.checks.loading_margin
        > 1.1 * analyze(table, rotate="varimax").checks.loading_margin
    )


def test_the_unit_of_the_weights_changes_nothing(planted):
    table = with_gaps(planted(), 0.1).assign(w=np.random.default_rng(0).lognormal(size=200))
    small, large = (analyze(table.assign(w=table.w * by), weight="w") for by in (1e-6, 1e6))
    assert np.allclose(small.scores, large.scores)
    assert np.allclose(small.stability.ratios, large.stability.ratios)


def test_one_row_may_not_hold_all_the_weight(planted):
    with pytest.raises(PcaReportError, match="so uneven"):
        analyze(planted().assign(w=[1e9] + [1.5] * 199), weight="w")


def test_em_finds_andersons_closed_form(planted):
    """With gaps in one variable only, the regression on the other gives the likeliest moments."""
    rows = planted(4000).to_numpy()[:, :2].copy()
    rows[rows[:, 0] > 0.3, 1] = np.nan
    x, seen = rows[:, 0], rows[~np.isnan(rows[:, 1])]
    slope, level = np.polyfit(*seen.T, 1)
    variance = slope**2 * x.var() + (seen[:, 1] - slope * seen[:, 0]).var()
    moments = fit_imputer(rows).moments(rows)
    assert moments.mean[1] == pytest.approx(level + slope * x.mean(), abs=2e-3)
    assert moments.covariance[1] == pytest.approx([slope * x.var(), variance], abs=2e-3)


@pytest.mark.parametrize(("n", "each"), [(600, 4), (40, 60), (300, 40)])
def test_gaps_do_not_inflate_the_variance_kept(planted, n, each):
    table = planted(n, factors=np.repeat([0, 1, 2], each))
    whole, gappy = analyze(table, k=3), analyze(with_gaps(table, 0.3), k=3)
    assert gappy.n == n
    assert pytest.approx(whole.cumulative.PC3, abs=0.015) == gappy.cumulative.PC3
    assert gappy.scores.notna().all(axis=None)
    assert len(gappy.outliers) <= max(2, 0.02 * n)


def test_gaps_widen_the_intervals(planted):
    whole, gappy = (analyze(t, k=2).stability for t in (planted(), with_gaps(planted(), 0.3)))
    assert (np.diff(gappy.ratios, axis=0) > np.diff(whole.ratios, axis=0)).all()


def test_a_streamed_table_with_gaps_is_estimated_from_every_row(planted, monkeypatch):
    table = with_gaps(planted(200_000), 0.2)
    held = analyze(table, k=2)
    monkeypatch.setattr(digest, "HELD_CELLS", 100_000)
    streamed = analyze(table, k=2)
    assert len(streamed.rows.values) < streamed.n
    assert np.allclose(streamed.loadings, held.loadings, atol=0.002)


def test_unrelated_series_and_skewed_columns_seldom_beat_noise():
    rng, found = np.random.default_rng(0), {"shifted": [], "shuffled": []}
    for _ in range(12):
        noise = pd.DataFrame(rng.normal(size=(150, 8))).add_prefix("v")
        for table in (daily(noise.ewm(alpha=0.2).mean()), np.exp(2 * noise)):
            analysis = analyze(table, k=1)
            found[analysis.retention.noise_kind].append(analysis.criteria["parallel"] > 0)
    assert [(len(each), sum(each) <= 3) for each in found.values()] == [(12, True)] * 2


def test_time_order_is_judged_by_the_dates_and_the_values(planted):
    tables = daily(planted()), daily(planted().ewm(alpha=0.3).mean()), daily(planted().cumsum())
    assert [analyze(t).checks.time_order for t in tables] == [None, "serial", "drifting"]
    assert analyze(planted().cumsum()).checks.time_order is None
    assert analyze(tables[1]).stability.block > 1


def test_a_large_shop_is_not_unusual_but_a_dropped_digit_is(planted):
    sizes = np.exp(0.3 * planted(400) + np.random.default_rng(1).normal(6, 1, (400, 1)))
    sizes.iloc[7, 2] /= 10
    analysis = analyze(sizes)
    assert analysis.outliers[0] == 7 and len(analysis.outliers) <= 8
    assert analysis.unusual.details[0].below == ("v03",)


def test_a_segment_is_told_from_scattered_slips(planted):
    segment, slips = planted(), planted()
    segment.iloc[:14, :2] += [6, -6]
    for row in range(14):
        slips.iloc[row, row % 7] += 8 * (-1) ** row
    assert [analyze(table).unusual.together for table in (segment, slips)] == [True, False]


@pytest.mark.parametrize("scale", ["standard", "none"])
def test_dependent_variables_are_named(planted, scale):
    table = planted().assign(v04=lambda rows: 1000 * rows.v02 - rows.v06)
    assert analyze(table, scale=scale).checks.dependent == ("v02", "v04", "v06")


def test_groups_are_tested_on_the_rotated_axes_too(planted):
    area = np.resize(["a", "b", "b", "c"], 200)
    table = planted().add((area == "a") * 1.0, axis=0).assign(area=area)
    analysis = analyze(table, rotate="promax")
    samples = [rows for _, rows in analysis.rotated_scores.groupby(area)]
    expected = stats.f_oneway(*samples, equal_var=False)
    assert [test.f for test in analysis.groups.final.tests] == pytest.approx(expected.statistic)
    assert analysis.groups.final.differ


def test_a_matrix_gives_all_that_needs_no_rows(planted, tmp_path):
    table = planted()
    table.corr().to_csv(tmp_path / "matrix.csv")
    analysis = analyze(tmp_path / "matrix.csv", n=200, rotate="oblimin")
    whole = analyze(table, rotate="oblimin")
    assert np.allclose(analysis.rotated_loadings, whole.rotated_loadings)
    assert (analysis.criteria, analysis.stability) == (whole.criteria, None)
    assert analysis.bartlett == pytest.approx(whole.bartlett)


@pytest.mark.parametrize("transform", ["share", "clr", "snv"])
def test_a_sum_that_the_user_made_constant_is_no_caution(planted, transform):
    analysis = analyze(np.exp(planted()), transform=transform)
    assert analysis.fit.rank == 6 and not analysis.checks.is_dependent


def test_filled_gaps_do_not_make_ratings_look_skewed(planted):
    ratings = (planted(1000) + 4.2).round().clip(1, 5)
    assert analyze(with_gaps(ratings, 0.05)).screen.curves is None
