import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pcareport
from pcareport.stats.moments import Moments
from pcareport.stats.pca import decompose


@st.composite
def weighted_tables(draw):
    n, p = draw(st.integers(4, 25)), draw(st.integers(2, 25))
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    weights = rng.lognormal(size=n) * 10.0 ** draw(st.integers(-6, 9))
    weights[0] *= draw(st.sampled_from([0, 1]))
    return rng.normal(size=(n, p)) + rng.normal(size=(n, 1)), weights


@given(weighted_tables(), st.sets(st.integers(1, 24)))
def test_weighted_moments_merge_to_numpys(table, cuts):
    rows, weights = table
    pieces = zip(np.split(rows, sorted(cuts)), np.split(weights, sorted(cuts)), strict=True)
    first, *rest = (Moments.of(part, own) for part, own in pieces if len(part))
    merged, covariance = sum(rest, first), np.cov(rows.T, aweights=weights)
    assert np.allclose(merged.mean, np.average(rows, axis=0, weights=weights))
    assert np.allclose(merged.covariance, covariance)
    fit = decompose(merged, "none")
    assert np.allclose(fit.eigenvalues, np.linalg.eigvalsh(covariance)[::-1][: len(rows) - 1])
    assert fit.effective_n == pytest.approx(weights.sum() ** 2 / (weights**2).sum())


@given(weighted_tables())
def test_weighted_moments_can_be_taken_away(table):
    rows, weights = table
    rest = Moments.of(rows, weights) - Moments.of(rows[3:], weights[3:])
    assert np.allclose(rest.covariance, np.cov(rows[:3].T, aweights=weights[:3]), atol=1e-6)


def test_weighted_contributions_add_up_to_one(planted):
    frame = planted(80).assign(weight=np.random.default_rng(0).lognormal(size=80))
    table = next(pcareport.analyze(frame, weight="weight").score_blocks(quality=True))
    squares = frame.weight.to_numpy() * table.PC1.to_numpy() ** 2
    assert np.allclose(table.contribution_PC1, squares / squares.sum())
