"""What a questionnaire needs: oblimin, other correlations, alpha, and axes that point as asked."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from pcareport import PcaReportError, analyze, load
from pcareport.analysis import digest
from pcareport.store.saving import to_json


@pytest.fixture(scope="module")
def answers(planted):
    """Two related scales of five-point items, lopsided, with v02 worded the other way round."""
    latent = planted(400) + 0.5 * np.random.default_rng(1).normal(size=(400, 1))
    table = (latent + np.linspace(3, 4, 7)).round().clip(1, 5)
    return table.assign(v02=6 - table.v02)


def restored(analysis, folder):
    (folder / "saved.json").write_text(to_json(analysis), "utf-8")
    return load(folder / "saved.json")


def test_oblimin_minimises_the_quartimin_criterion(answers):
    analysis = analyze(answers, rotate="oblimin", k=2)
    loadings = analysis.loadings.to_numpy()

    def pattern(angles):
        return loadings @ np.linalg.inv([np.cos(angles), np.sin(angles)]).T

    def criterion(angles):
        return ((pattern(angles) ** 2).prod(axis=1) / (loadings**2).sum(axis=1) ** 2).sum()

    best = optimize.minimize(criterion, [-0.7, 0.7], method="Nelder-Mead", tol=1e-12).x
    ours = analysis.rotated_loadings.to_numpy()
    assert np.allclose(np.sort(abs(ours)), np.sort(abs(pattern(best))), atol=1e-5)
    scores = analysis.rotated_scores
    assert np.allclose(analysis.component_correlations, scores.corr())
    assert np.allclose(analysis.structure, scores.apply(answers.corrwith))


@pytest.mark.parametrize("method", ["varimax", "promax", "oblimin"])
def test_rotated_intervals_are_as_wide_as_samples_vary(planted, method):
    first, *rest = (analyze(planted(seed=seed), rotate=method, k=2) for seed in range(12))
    low, high = first.stability.rotated
    assert (low < first.rotation.loadings).all() and (first.rotation.loadings < high).all()
    spread = np.std([each.rotation.loadings for each in rest], axis=0, ddof=1).mean()
    assert (high - low).mean() / 3.92 == pytest.approx(spread, rel=0.25)


def test_alpha_keys_reversed_items_and_is_stored(answers, tmp_path):
    def alpha(items):
        count = items.shape[1]
        return count / (count - 1) * (1 - items.var().sum() / items.sum(axis=1).var())

    analysis = analyze(answers, rotate="oblimin", positive="RC1=v01")
    first, second = analysis.reliability
    keyed = answers.iloc[:, :4].assign(v02=6 - answers.v02)
    assert (first.variables, first.reversed, second.reversed) == (tuple(keyed), ("v02",), ())
    assert [first.alpha, second.alpha] == pytest.approx([alpha(keyed), alpha(answers.iloc[:, 4:])])
    assert first.alpha_without == pytest.approx([alpha(keyed.drop(columns=c)) for c in keyed])
    assert restored(analysis, tmp_path).reliability == analysis.reliability


def test_alpha_is_only_for_rotated_ratings(answers, planted):
    assert not analyze(answers).reliability
    assert not analyze(planted(), rotate="varimax").reliability


def test_polychoric_correlations_maximise_each_pairs_likelihood(answers):
    table = answers.iloc[:, [0, 1, 6]].assign(v07=lambda rows: (rows.v07 > 3) * 1)
    ours = analyze(table, correlation="polychoric").correlation([0, 1, 2])
    for a, b in itertools.combinations(range(3), 2):
        counts = pd.crosstab(table.iloc[:, a], table.iloc[:, b]).to_numpy()
        cuts = [
            stats.norm.ppf(np.append(0, counts.sum(axis).cumsum()) / 400).clip(-9, 9)
            for axis in (1, 0)
        ]
        corners = np.stack(np.meshgrid(*cuts, indexing="ij"), axis=2)

        def misfit(r, corners=corners, counts=counts):
            below = stats.multivariate_normal(cov=[[1, r], [r, 1]]).cdf(corners)
            return -(counts * np.log(np.diff(np.diff(below, axis=0)).clip(1e-15))).sum()

        best = optimize.minimize_scalar(misfit, bounds=(-0.95, 0.95)).x
        assert ours[a, b] == pytest.approx(best, abs=1e-3)


def test_floors_and_ceilings_make_no_component_of_their_own(planted):
    latent = planted(1000, factors=[0] * 16) + np.resize([1.3, -1.3], 16)
    table = pd.DataFrame(np.digitize(latent, [-1.2, -0.4, 0.4, 1.2]) + 1, columns=latent.columns)
    pearson, polychoric = analyze(table), analyze(table, correlation="polychoric")
    assert (pearson.k, pearson.checks.lopsided) == (2, 1)
    assert (polychoric.k, polychoric.checks.lopsided) == (1, None)
    assert analyze((planted(400) + 3).round().clip(1, 5)).checks.lopsided is None


@pytest.mark.parametrize("n", [5, 60, 1500])
def test_spearman_is_the_analysis_of_ranks(planted, n, tmp_path):
    table = np.exp(2 * planted(n)).round(2)
    analysis, ranked = analyze(table, correlation="spearman", k=2), analyze(table.rank() / n, k=2)
    expected = np.linalg.eigvalsh(table.corr("spearman"))[::-1][: n - 1]
    assert np.allclose(analysis.eigenvalues, expected)
    assert np.allclose(analysis.scores, ranked.scores, atol=0.03 if n > 257 else 1e-9)
    assert np.allclose(analysis.fit.mean, table.mean())
    assert np.allclose(restored(analysis, tmp_path).transform(table), analysis.scores)


@pytest.mark.parametrize("kind", ["spearman", "polychoric"])
def test_other_correlations_take_gaps(answers, kind):
    gappy = answers.mask(np.random.default_rng(0).random(answers.shape) < 0.15)
    whole, analysis = (analyze(t, correlation=kind, missing="impute") for t in (answers, gappy))
    assert np.allclose(analysis.cumulative[:2], whole.cumulative[:2], atol=0.02)
    assert analysis.scores.notna().all(axis=None)


def test_correlations_that_cannot_be_had_are_refused(planted, monkeypatch):
    with pytest.raises(PcaReportError, match="ratings of up to 11 levels"):
        analyze(planted(), correlation="polychoric")
    with pytest.raises(PcaReportError, match="--scale none"):
        analyze(planted(), correlation="spearman", scale="none")
    monkeypatch.setattr(digest, "HELD_CELLS", 100_000)
    with pytest.raises(PcaReportError, match="all the rows in memory"):
        analyze(planted(200_000), correlation="spearman")


def test_positive_turns_one_axis_everywhere_and_overrules_a_baseline(answers):
    plain = analyze(answers, rotate="promax")
    for baseline in (None, plain):
        turned = analyze(answers, rotate="promax", positive="PC1=v02", baseline=baseline)
        assert turned.loadings.PC1.v02 > 0 > plain.loadings.PC1.v02
        assert np.allclose(turned.scores, plain.scores * [-1, 1])
        assert np.allclose(turned.rotated_scores, plain.rotated_scores)
        assert turned.stability.correlations[0, 1, 0] > 0
    other = "v01" if plain.rotated_loadings.RC1.v02 > 0 else "v02"
    turned = analyze(answers, rotate="promax", positive=f"RC1={other}")
    assert np.allclose(turned.rotated_scores, plain.rotated_scores * [-1, 1])


@pytest.mark.parametrize(
    ("wish", "words"), [("PC1=v1", "v01"), ("PC5=v01", "PC1, PC2"), ("RC1=v01", "cannot turn RC1")]
)
def test_positive_names_what_there_is(answers, wish, words):
    with pytest.raises(PcaReportError, match=words):
        analyze(answers, positive=wish)


@pytest.mark.parametrize(
    "options",
    [{}, {"scale": "none"}, {"log": "v01"}, {"transform": "log1p"}, {"correlation": "spearman"}],
)
def test_every_component_rebuilds_the_table(planted, options):
    table = np.exp(planted(50))
    analysis = analyze(table, k=7, **options)
    pd.testing.assert_frame_equal(analysis.inverse_transform(analysis.scores), table)


def test_the_kept_components_rebuild_as_scikit_learn_does(answers):
    from sklearn.decomposition import PCA

    pca, analysis = PCA(2).fit(answers), analyze(answers, scale="none", k=2, rotate="oblimin")
    expected = pca.inverse_transform(pca.transform(answers))
    for scores in (analysis.transform(answers), analysis.rotated_scores, analysis.scores.values):
        assert np.allclose(analysis.inverse_transform(scores), expected)
    with pytest.raises(PcaReportError, match="takes scores"):
        analysis.inverse_transform(answers)
