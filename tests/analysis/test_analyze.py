import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA

from pcareport import analyze
from pcareport.analysis import digest
from pcareport.errors import PcaReportError


def standardised(table):
    return (table - table.mean()) / table.std()


def with_gaps(table, share, seed=0):
    return table.mask(np.random.default_rng(seed).random(table.shape) < share)


def test_inputs_are_left_unchanged_and_later_edits_do_not_reach_the_analysis(planted):
    frame = with_gaps(np.exp(planted()), 0.05)
    for given, logged in ((frame.copy(), "v01"), (frame.to_numpy(copy=True), "X1")):
        analysis = analyze(given, missing="impute", log=logged)
        assert np.array_equal(given, frame, equal_nan=True)
        given[:] = 1.0
        assert np.allclose(analysis.scores.var(), analysis.eigenvalues[:2], rtol=0.03)


@pytest.mark.parametrize(
    "index",
    [
        pd.Index(np.arange(40)[::-1] * 3),
        pd.Index([f"shop {at % 30}" for at in range(40)], name="shop"),
        pd.date_range("2026-01-01", periods=40),
        pd.MultiIndex.from_product([list("ab"), range(20)]),
    ],
)
def test_scores_keep_the_index_of_the_rows_used(index, planted):
    frame = planted(40).set_axis(index)
    frame.iloc[3, 0] = np.nan
    analysis = analyze(frame)
    assert analysis.scores.index.equals(index.delete(3))
    assert analysis.transform(frame).index.equals(index)


def test_row_order_changes_nothing(planted):
    frame = with_gaps(planted().rename(index="r{}".format), 0.05)
    frame.iloc[7, :2] = 6, -6
    ours, theirs = (analyze(rows, missing="impute") for rows in (frame, frame[::-1]))
    assert np.allclose(ours.scores, theirs.scores[::-1])
    assert np.allclose(ours.stability.correlations, theirs.stability.correlations)
    assert ours.outliers == theirs.outliers


def test_transform_matches_columns_by_name(planted):
    old, new = planted(), planted(9, seed=1)
    analysis = analyze(old)
    pca = PCA(2).fit(standardised(old))
    expected = pca.transform((new - old.mean()) / old.std())
    assert np.allclose(analysis.transform(new), expected)
    assert np.allclose(analysis.transform(new.iloc[:, ::-1].assign(other=1.5)), expected)
    assert np.allclose(analysis.transform(new[4:5]), expected[4])
    assert np.allclose(analysis.transform(new.to_numpy()[4]), expected[4])
    with pytest.raises(PcaReportError, match="v03"):
        analysis.transform(new.drop(columns="v03"))


def test_transform_fills_gaps_only_if_the_analysis_did(planted):
    old, new = with_gaps(planted(), 0.03), planted(5, seed=1)
    gappy = new.copy()
    gappy.iloc[2, 0] = np.nan
    dropping = analyze(old, missing="drop")
    assert dropping.transform(gappy).PC1.isna().tolist() == [False, False, True, False, False]
    imputing = analyze(old, missing="impute")
    assert np.allclose(imputing.transform(gappy), imputing.transform(new), atol=0.6)
    assert np.allclose(imputing.transform(old), imputing.scores)


@pytest.mark.parametrize("scale", ["standard", "none", "sklearn"])
def test_contributions_and_cos2(scale, planted):
    frame = planted() * np.arange(1, 8)
    analysis = analyze(frame, k=7, scale=scale)
    correlations = np.corrcoef(frame.T, analysis.scores.T)[:7, 7:]
    assert np.allclose(analysis.cos2, correlations**2)
    assert np.allclose(analysis.communalities, 1)
    assert np.allclose(analysis.contributions, analysis.loadings**2 / analysis.eigenvalues)
    assert np.allclose(analysis.correlation([0, 5]), frame.iloc[:, [0, 5]].corr())
    rows, squares = pd.concat(analysis.score_blocks(quality=True)), analysis.scores**2
    assert np.allclose(rows.filter(like="contribution"), squares / squares.sum())
    assert np.allclose(rows.filter(like="cos2"), squares.div(squares.sum(axis=1), axis=0))


def test_a_supplementary_variable_shapes_nothing(planted):
    frame = planted()
    frame.loc[:20, "v07"] = np.nan
    analysis = analyze(frame, supplementary="v07")
    assert np.allclose(analysis.loadings, analyze(frame.drop(columns="v07")).loadings)
    assert np.allclose(analysis.supplementary.loc["v07"], analysis.scores.corrwith(frame.v07))


def test_logarithms_apply_to_new_rows_too(planted):
    frame = planted()
    skewed = frame.assign(v01=np.exp(frame.v01))
    analysis = analyze(skewed, log="v01")
    assert np.allclose(analysis.scores, analyze(frame).scores)
    assert np.allclose(analysis.transform(skewed[:3]), analysis.scores[:3])
    assert analyze(skewed).shape.skewness[0] > 2 > 0.5 > abs(analysis.shape.skewness[0])


def test_groups_are_compared_on_the_scores(data):
    iris = pd.read_csv(data / "reference/iris.csv")
    analysis = analyze(iris)
    by_species, effects = analysis.scores.groupby(iris.species), analysis.groups.effects
    assert np.allclose(effects.means, by_species.mean())
    assert np.allclose(effects.between, by_species.transform("mean").var() / analysis.scores.var())
    assert sorted(effects.differing[0]) == [(1, 0), (2, 0), (2, 1)]


def test_outliers_cannot_mask_each_other(planted):
    frame = planted(75)
    frame[:14] = 0.3 * frame[:14] + [9, 9, 9, 9, -9, 9, 9]
    classical = PCA(2, whiten=True).fit_transform(standardised(frame))
    assert (classical[:14] ** 2).sum(axis=1).max() < 9.2  # under the 1 % limit of χ²
    analysis = analyze(frame)
    assert sorted(analysis.outliers[:14]) == list(range(14))
    assert len(analysis.outliers) <= 15
    assert analysis.n == 75


def test_the_variable_responsible_and_the_result_without_the_row(planted):
    frame = planted()
    frame.loc[10, "v02"] = -25
    analysis = analyze(frame)
    first = analysis.unusual.details[0]
    assert (first.label, first.above, first.below) == (10, (), ("v02",))
    rest = frame.drop(analysis.outliers)
    ratios = PCA(2).fit(standardised(rest)).explained_variance_ratio_
    assert np.allclose(analysis.unusual.ratios_without[:2], ratios)


def test_a_row_that_is_extreme_on_a_whole_factor_is_not_blamed_on_one_cell(planted):
    frame = planted()
    frame.iloc[10, 4:] += 9
    assert sorted(analyze(frame).unusual.details[0].above) == ["v05", "v06", "v07"]


def test_few_clean_rows_are_flagged_even_beside_a_rare_item(planted):
    frame = planted(1000)
    assert len(analyze(frame).outliers) <= 20
    assert len(analyze(frame.assign(member=(frame.index % 10 == 0) * 1)).outliers) <= 20
    assert analyze((frame > 1.5) * 1).unusual is None


def test_imputation_beats_column_means(planted):
    frame = planted(600)
    gappy = with_gaps(frame, 0.25)
    truth, imputed, by_means = (
        (loadings := analyze(table, missing="impute").loadings) @ loadings.T  # whatever their turn
        for table in (frame, gappy, gappy.fillna(gappy.mean()))
    )
    assert np.linalg.norm(imputed - truth) < 0.7 * np.linalg.norm(by_means - truth)


@pytest.mark.parametrize(("loading", "components"), [(0, 0), (0.6, 1)])
def test_imputation_invents_no_component(loading, components, planted):
    gappy = with_gaps(planted(factors=[0] * 12, loading=loading), 0.3)
    assert analyze(gappy, missing="impute").criteria["parallel"] == components


@pytest.mark.parametrize("n", [200, 6000])
def test_intervals_are_as_wide_as_normal_theory_says(n, planted):
    analysis = analyze(planted(n, factors=(0, 0)))
    low, high = analysis.stability.ratios[:, 0]
    error = (1 - 0.64**2) / np.sqrt(n) / 2  # the first ratio is (1 + r) / 2
    assert (high - low) / 2 == pytest.approx(1.96 * error, rel=0.25)
    assert low < analysis.ratios.PC1 < high
    low, high = analysis.stability.correlations
    assert ((low <= analysis.loadings) & (analysis.loadings <= high)).all(axis=None)


@pytest.mark.parametrize("gross", [300, 1e15])
def test_a_sampled_table_is_decomposed_exactly(gross, planted, monkeypatch):
    monkeypatch.setattr(digest, "HELD_CELLS", 100_000)
    frame = planted(200_000)
    frame.iloc[-2, 5] = gross
    analysis = analyze(frame)
    assert len(analysis.rows.values) == 10_000
    pca = PCA(2).fit(standardised(frame))
    assert np.allclose(analysis.eigenvalues[:2], pca.explained_variance_)
    assert np.allclose(analysis.scores, pca.transform(standardised(frame)))
    assert analysis.outliers[0] == 199_998
    assert analysis.unusual.ratios_without == pytest.approx([2.92 / 7, 2.28 / 7], abs=0.01)


def test_hundreds_of_variables_keep_only_the_leading_vectors(planted):
    frame = planted(30, factors=[0] * 150 + [1] * 100)
    analysis = analyze(frame)
    assert (len(analysis.eigenvalues), analysis.fit.vectors.shape, analysis.k) == (29, (250, 20), 2)
    assert analysis.kmo is None
    assert np.allclose(analysis.correlation([0, 200]), frame.iloc[:, [0, 200]].corr())


def test_parallel_analysis_is_refused_on_covariances(planted):
    with pytest.raises(PcaReportError, match="--scale none"):
        analyze(planted(), k="parallel", scale="none")
